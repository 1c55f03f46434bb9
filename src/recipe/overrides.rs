//! `KEY=VALUE` settings, as given on the command line.

use std::cell::LazyCell;

use toml_edit::{Key, Value};

use super::fault::{Fault, RecipeError};
use super::{Document, Recipe};
use crate::density::formula::by_name_or_id;
use crate::suggest;

impl Document {
    /// Applies `settings` in order and checks the result. Each is a dotted key and a TOML value;
    /// a value that is not valid TOML is taken as text. A fault in a setting is blamed on it.
    pub fn apply(&mut self, settings: &[String]) -> Result<Recipe, RecipeError> {
        let original = self.clone();
        let mut applied = Vec::new();
        for setting in settings {
            let origin = format!("--set {setting}");
            let wrong = || RecipeError::plain(&origin, "expected KEY=VALUE, such as noises.land.octaves=6");
            let (key, value) = setting.split_once('=').ok_or_else(wrong)?;
            let key = Key::parse(key.trim()).map_err(|_| wrong())?;
            let key: Vec<_> = key.iter().map(Key::get).collect();
            let value = value.trim().parse().unwrap_or_else(|_| Value::from(value));
            self.set(&key, value).map_err(|mut error| {
                let own_faults = error.faults.iter_mut().filter(|fault| fault.place.is_none());
                own_faults.for_each(|fault| fault.origin.clone_from(&origin));
                error
            })?;
            applied.push(Setting { origin, key: key.into_iter().map(String::from).collect() });
        }
        if applied.is_empty() {
            return self.check();
        }
        let before = LazyCell::new(|| original.check());
        let mut naming = applied.iter().filter(|setting| setting.key.len() > 1);
        if let Some(error) = naming.find_map(|setting| setting.misspelling(before.as_ref().ok()?, self)) {
            return Err(error);
        }
        let recipe = self.check().map_err(|mut error| {
            let old_faults = before.as_ref().err().map_or(&[][..], |error| &error.faults);
            error.faults.iter_mut().for_each(|fault| blame(fault, old_faults, &applied));
            error
        })?;
        // A file with a misspelling still opens, but a setting with one would be lost.
        let mut faults = self.misspellings(&recipe);
        faults.retain(|fault| applied.iter().any(|setting| setting.overlaps(&fault.key)));
        faults.iter_mut().for_each(|fault| blame(fault, &[], &applied));
        if faults.is_empty() { Ok(recipe) } else { Err(RecipeError { faults }) }
    }
}

struct Setting {
    origin: String,
    key: Vec<String>,
}

impl Setting {
    /// A setting may add a name. But one that nothing mentions is more likely a slip, which would
    /// otherwise change nothing, silently.
    fn misspelling(&self, before: &Recipe, after: &Document) -> Option<RecipeError> {
        let [table, name, ..] = &self.key[..] else { return None };
        let (kind, known): (_, Vec<&str>) = match table.as_str() {
            "params" => ("parameter", before.params.iter().map(|param| param.name.as_str()).collect()),
            "noises" => ("noise", before.scope.noises.keys().map(String::as_str).collect()),
            "functions" => {
                ("function", before.scope.values.keys().map(String::as_str).filter(|name| name.len() > 2).collect())
            }
            "blocks" => ("block", before.palette.blocks().iter().map(|block| block.name.as_str()).collect()),
            "biomes" => ("biome", before.biomes.iter().map(|biome| biome.name.as_str()).collect()),
            "ores" => ("ore", before.features.ores.iter().map(|ore| ore.name.as_str()).collect()),
            _ => return None,
        };
        let is_new = by_name_or_id(name, |name| known.contains(&name).then_some(())).is_none();
        let is_suspect = || match table.as_str() {
            // A new function is of use by itself, to sample.
            "functions" => suggest::closest(name, known.iter().copied()).is_some(),
            // A new one of these has its effect without being mentioned.
            "biomes" | "ores" => suggest::slip_for(name, known.iter().copied()).is_some(),
            _ => true,
        };
        let is_unmentioned = || {
            let mut without = after.clone();
            without.unset(&[table, name]).is_ok() && without.check().is_ok()
        };
        let is_slip = is_new && is_suspect() && is_unmentioned();
        is_slip.then(|| RecipeError::plain(&self.origin, suggest::unknown(kind, name, known)))
    }

    fn overlaps(&self, key: &str) -> bool {
        !key.is_empty()
            && self.key.iter().flat_map(|part| part.split('.')).zip(key.split('.')).all(|(ours, theirs)| ours == theirs)
    }
}

/// Points a fault of the edited text at the file as it is on disk, or at the setting behind it.
fn blame(fault: &mut Fault, old_faults: &[Fault], settings: &[Setting]) {
    if let Some(old) = old_faults.iter().find(|old| (&old.key, &old.message) == (&fault.key, &fault.message)) {
        fault.clone_from(old);
    } else if let Some(setting) = settings.iter().rfind(|setting| setting.overlaps(&fault.key)) {
        fault.origin.clone_from(&setting.origin);
        fault.place = None;
    }
}
