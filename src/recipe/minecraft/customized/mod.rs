//! The presets of Minecraft 1.8's Customized world type, read into `classic` and written back out.
//!
//! The parameters of `classic` have the game's names, types and defaults, so they are the only list of its keys.

mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::LazyLock;

use toml_edit::Value;

use self::syntax::{Entry, Scalar};
use super::server_properties::{is_modern_properties, raw_property, unescaped_property};
use crate::noise::Seed;
use crate::recipe::document::Document;
use crate::recipe::document::merge::merge_text;
use crate::recipe::document::presets::CLASSIC;
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::model::{FARTHEST_Y, Param, ParamKind, Recipe};
use crate::recipe::read::keys::TOP_LEVEL_KEYS;
use crate::suggest;

/// The one setting that is not a parameter.
const SEA_LEVEL: &str = "seaLevel";
/// The groups of parameters, in the order in which the game writes them.
const GROUPS: [&str; 3] = ["Advanced", "Basic", "Ores"];
/// Published presets have these too. They mean nothing to 1.8.
const OTHER_KEYS: [&str; 3] = ["useMansions", "lapisMinHeight", "lapisMaxHeight"];
/// A recipe that is not valid TOML is still known by one of these.
const RECIPE_HEADINGS: [&str; 2] = ["[functions]", "[source]"];

/// The game's 78 settings with their defaults, in its order.
static DEFAULTS: LazyLock<Vec<Param>> = LazyLock::new(|| {
    let mut settings = Document::new("", CLASSIC).check().map(|recipe| settings_of(&recipe)).unwrap_or_default();
    settings.sort_by_key(|setting| GROUPS.iter().position(|&group| group == setting.group));
    settings
});

/// The parameters of `recipe`, after its sea level as one more.
fn settings_of(recipe: &Recipe) -> Vec<Param> {
    let sea_level = Param {
        name: SEA_LEVEL.into(),
        value: recipe.sea_level.into(),
        range: None,
        help: String::new(),
        group: "Basic".into(),
        kind: ParamKind::Whole,
    };
    [&[sea_level], &recipe.params[..]].concat()
}

/// A value for each of the game's 78 settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Customized {
    /// In the order of [`DEFAULTS`].
    values: Vec<f64>,
    /// The seed that a `server.properties` gives.
    seed: Option<Seed>,
    /// A line on each key that was passed over.
    pub notes: Vec<String>,
    /// Those of `notes` whose keys are neither comments nor among [`OTHER_KEYS`].
    mistakes: Vec<String>,
}

impl Customized {
    /// What can be expected of a preset.
    pub const PROMISE: &str = "It gives the same character of terrain as the game, not the same blocks for a seed";

    /// Reads a preset in any of the forms in which people publish one. Messages call it `origin`.
    pub fn parse(origin: &str, text: &str) -> Result<Self, RecipeError> {
        let fault = |key: &str, message| Fault { origin: origin.into(), place: None, key: key.into(), message };
        if is_modern_properties(text) {
            return Err(RecipeError::plain(
                origin,
                "this is the file of a server that is newer than 1.8; open it as a world",
            ));
        }
        let object = syntax::read(text);
        let values = DEFAULTS.iter().map(|setting| setting.value).collect();
        let seed = unescaped_property(text, "level-seed").and_then(|text| Seed::from_text(&text));
        let mut preset = Self { values, seed, notes: Vec::new(), mistakes: Vec::new() };
        let mut faults = Vec::new();
        if let Some(level_type) =
            unescaped_property(text, "level-type").filter(|name| !name.eq_ignore_ascii_case("customized"))
        {
            preset.notes.push(format!("`level-type={level_type}` is ignored: this is the Customized world type"));
        }
        for Entry { key, value } in &object.entries {
            let Some(value) = value else { continue };
            let Some(index) = DEFAULTS.iter().position(|setting| setting.name == *key) else {
                preset.pass_over(key);
                continue;
            };
            match convert(&DEFAULTS[index], value) {
                Ok(value) => preset.values[index] = value,
                Err(message) => faults.push(fault(key, message)),
            }
        }
        faults.truncate(DEFAULTS.len());
        let last_key = object.entries.last().map_or("", |entry| &entry.key);
        if let Some(message) = object.error {
            faults.push(fault(last_key, message));
        }
        if faults.is_empty() { Ok(preset) } else { Err(RecipeError { faults }) }
    }

    fn pass_over(&mut self, unknown_key: &str) {
        if self.notes.len() >= DEFAULTS.len() {
            return;
        }
        let note = note_on_unknown_key(unknown_key);
        if !OTHER_KEYS.contains(&unknown_key) && !suggest::is_comment(unknown_key) {
            self.mistakes.push(note.clone());
        }
        self.notes.push(note);
    }

    /// The settings of a world, if it has all of them.
    pub fn of(recipe: &Recipe) -> Option<Self> {
        // Most worlds can be turned down without reading `classic`.
        recipe.params.iter().find(|param| param.name == "coordinateScale")?;
        let own = |name: &str| match name {
            SEA_LEVEL => Some(recipe.sea_level.into()),
            _ => recipe.params.iter().find(|param| param.name == name).map(|param| param.value),
        };
        let values = DEFAULTS.iter().map(|setting| own(&setting.name)).collect::<Option<_>>()?;
        Some(Self { values, seed: None, notes: Vec::new(), mistakes: Vec::new() })
    }

    /// Whether the parameter `name` is a setting of the game in a world that has them all. It is then exported, even
    /// if unused.
    pub(crate) fn has_parameter(recipe: &Recipe, name: &str) -> bool {
        name != SEA_LEVEL && Self::of(recipe).is_some() && DEFAULTS.iter().any(|setting| setting.name == name)
    }

    /// The text that the game's preset box takes.
    pub fn to_json(&self) -> String {
        let entry = |(setting, &value): (&Param, &f64)| {
            let value = match setting.kind {
                ParamKind::Real => value.into(),
                ParamKind::Switch => (value > 0.0).into(),
                ParamKind::Whole | ParamKind::Choice(_) => serde_json::Value::from(value as i32),
            };
            (setting.name.clone(), value)
        };
        serde_json::Value::Object(DEFAULTS.iter().zip(&self.values).map(entry).collect()).to_string()
    }

    /// `classic` with these settings. It belongs to no file, so that saving never overwrites the preset.
    pub fn document(&self, name: &str) -> Result<Document, RecipeError> {
        let mut changes =
            format!("# `classic`, with the settings of a Minecraft 1.8 preset.\n#\n# {}.\n", Self::PROMISE);
        for note in &self.notes {
            changes += &format!("# Note: {}\n", note.escape_debug());
        }
        changes.push_str("description = \"A Customized preset of Minecraft 1.8\"\n");
        let mut classic = Document::new(name, &merge_text(CLASSIC, &changes).unwrap_or_default());
        classic.notes.clone_from(&self.notes);
        classic.mistakes.clone_from(&self.mistakes);
        self.applied_to(classic)
    }

    /// `document`, which has all of the settings, with these values for them.
    pub fn applied_to(&self, document: Document) -> Result<Document, RecipeError> {
        let mut changes = self.seed.map(|seed| format!("seed = {}\n", seed.0)).unwrap_or_default();
        let mut params = String::from("[params]\n");
        for (setting, &value) in DEFAULTS.iter().zip(&self.values) {
            let value = match setting.kind {
                ParamKind::Switch => Value::from(value > 0.0),
                _ if value == f64::from(value as i32) => Value::from(value as i64),
                _ => Value::from(value),
            };
            match setting.name.as_str() {
                SEA_LEVEL => changes += &format!("sea_level = {value}\n"),
                name => params += &format!("{name} = {value}\n"),
            }
        }
        match merge_text(document.text(), &(changes + &params)) {
            Some(text) => Ok(document.with_text(&text)),
            None => document.check().map(|_| document),
        }
    }
}

fn note_on_unknown_key(key: &str) -> String {
    let similar = suggest::closest(key, DEFAULTS.iter().map(|setting| setting.name.as_str()));
    let hint = similar.filter(|_| !OTHER_KEYS.contains(&key)).map(|name| format!("; did you mean `{name}`?"));
    format!("`{}` is ignored, as in 1.8{}", syntax::excerpt(key), hint.unwrap_or_default())
}

/// The value as the game takes it: a fraction is cut off a whole number, and an unknown choice is the default.
fn convert(setting: &Param, value: &Scalar) -> Result<f64, String> {
    let farthest = if setting.name == SEA_LEVEL { FARTHEST_Y as f64 } else { i32::MAX.into() };
    match (&setting.kind, value) {
        (ParamKind::Switch, &Scalar::Flag(flag)) => Ok(flag.into()),
        (ParamKind::Switch, _) => Err(format!("expected true or false, but found {value}")),
        (ParamKind::Real, &Scalar::Number(number)) if number.abs() <= f32::MAX.into() => Ok(number),
        (ParamKind::Real, Scalar::Number(_)) => Err("this is too large for the game's 32-bit floats".into()),
        (ParamKind::Whole, &Scalar::Number(number)) if number.abs() <= farthest => Ok(number.trunc()),
        (ParamKind::Whole, Scalar::Number(_)) => Err(format!("expected -{farthest} to {farthest}, but found {value}")),
        (ParamKind::Choice(_), &Scalar::Number(number)) => {
            let is_listed = setting.range.as_ref().is_some_and(|range| range.contains(&number.trunc()));
            Ok(if is_listed { number.trunc() } else { setting.value })
        }
        _ => Err(format!("expected a number, but found {value}")),
    }
}

impl Document {
    /// The world of the file at `path`, whatever its name, if `text` from it is a 1.8 preset.
    pub(crate) fn of_customized(path: &Path, text: &str) -> Option<Result<Self, RecipeError>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        is_preset(text).then(|| Customized::parse(&path.display().to_string(), text)?.document(&name))
    }
}

/// Whether `text` is meant as a preset, even a faulty one, and not as a recipe, a density function or an archive.
fn is_preset(text: &str) -> bool {
    if text.contains('\0') {
        return false;
    }
    if raw_property(text, syntax::PROPERTY).is_some() {
        return true;
    }
    if is_recipe(text) {
        return false;
    }
    let object = syntax::read(text);
    let has = |name: &str| object.entries.iter().any(|entry| entry.key.eq_ignore_ascii_case(name));
    let is_empty = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}') == "{}";
    is_empty || (!has("type") && (OTHER_KEYS.into_iter().any(has) || DEFAULTS.iter().any(|setting| has(&setting.name))))
}

/// Whether `text` is meant as a recipe, even a faulty one.
fn is_recipe(text: &str) -> bool {
    let has_key =
        toml_edit::Document::parse(text).is_ok_and(|tree| TOP_LEVEL_KEYS.iter().any(|key| tree.contains_key(key)));
    has_key || text.lines().any(|line| RECIPE_HEADINGS.contains(&line.trim()))
}
