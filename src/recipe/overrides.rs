//! `KEY=VALUE` settings, as given on the command line.

use toml_edit::{DocumentMut, Item, Key, Value};

use super::fault::{Fault, RecipeError};
use super::warnings::likely_name;
use super::{Document, Recipe, WarningKind, short_key};

/// The world that some settings gave.
pub(crate) struct Applied {
    pub recipe: Recipe,
    /// The settings that are right, but that this world does not read. See [`WarningKind::Inactive`].
    pub inactive: Vec<Fault>,
}

impl Applied {
    /// The world, if every setting has changed it. This suits whatever goes on to generate it.
    pub fn strict(self) -> Result<Recipe, RecipeError> {
        if self.inactive.is_empty() { Ok(self.recipe) } else { Err(RecipeError { faults: self.inactive }) }
    }
}

impl Document {
    /// Applies `settings` in order and checks the result. Each is a dotted key and a TOML value;
    /// a value that is not valid TOML is taken as text. A fault in a setting is blamed on it, and a
    /// [warning](Self::warnings) of a key that it sets counts as a fault.
    pub fn apply(&mut self, settings: &[String]) -> Result<Recipe, RecipeError> {
        self.apply_as("--set", settings).map(|applied| applied.recipe)
    }

    /// [`Self::apply`], for settings that the user gave with `option`.
    pub(crate) fn apply_as(&mut self, option: &str, texts: &[String]) -> Result<Applied, RecipeError> {
        if texts.is_empty() {
            return Ok(Applied { recipe: self.check()?, inactive: Vec::new() });
        }
        let original = self.clone();
        let mut parsed = Vec::new();
        for text in texts {
            let origin = format!("{option} {text}");
            let Some((key, value)) = parse_setting(text) else {
                return Err(RecipeError::plain(&origin, "expected KEY=VALUE, such as noises.land.octaves=6"));
            };
            parsed.push((Setting { origin, key }, value));
        }
        // The other keys change the noise settings that `[source]` ends up choosing.
        parsed.sort_by_key(|(setting, _)| setting.key.first().is_none_or(|table| table != "source"));

        let before = self.with_short_keys().tree().unwrap_or_default();
        let mut settings = Settings { list: Vec::new(), before, open_id: None };
        for (mut setting, value) in parsed {
            if setting.key == ["sea_level"] {
                setting.key.splice(..0, settings.table_of_sea_level().map(String::from));
            }
            let key: Vec<_> = setting.key.iter().map(String::as_str).collect();
            if let Err(mut error) = self.set(&key, value) {
                for fault in error.faults.iter_mut().filter(|fault| fault.place.is_none()) {
                    fault.origin.clone_from(&setting.origin);
                }
                return Err(error);
            }
            settings.list.push(setting);
        }
        settings.open_id = self.open_settings_id();

        let recipe = self.check().map_err(|error| settings.explain(error, &original))?;
        let mut refused = Vec::new();
        let mut inactive = Vec::new();
        // No lint concerns the seed, and most commands set nothing else.
        if settings.list.iter().any(|setting| setting.key != ["seed"]) {
            for mut warning in self.lint(&recipe, Some(&settings)) {
                settings.blame(&mut warning.fault);
                let faults = if warning.kind == WarningKind::Inactive { &mut inactive } else { &mut refused };
                // One fault for a setting is enough.
                if faults.iter().all(|fault: &Fault| fault.origin != warning.fault.origin) {
                    faults.push(warning.fault);
                }
            }
        }
        if refused.is_empty() { Ok(Applied { recipe, inactive }) } else { Err(RecipeError { faults: refused }) }
    }
}

/// The parts of the key, and the value, of `KEY=VALUE`.
pub(crate) fn parse_setting(text: &str) -> Option<(Vec<String>, Value)> {
    let (key, value) = text.split_once('=')?;
    let key = Key::parse(key.trim()).ok()?.iter().map(|part| part.get().into()).collect();
    Some((key, value.trim().parse().unwrap_or_else(|_| Value::from(value))))
}

struct Setting {
    origin: String,
    key: Vec<String>,
}

impl Setting {
    /// Whether it sets the dotted `key`, a part of that, or the table that it is in.
    fn overlaps(&self, key: &str) -> bool {
        !key.is_empty()
            && self.key.iter().flat_map(|part| part.split('.')).zip(key.split('.')).all(|(ours, theirs)| ours == theirs)
    }
}

/// The settings that have been applied to a document.
pub(super) struct Settings {
    list: Vec<Setting>,
    /// The document as it was without them.
    before: DocumentMut,
    /// The id of the open noise settings, whose edits have two forms of key.
    open_id: Option<String>,
}

impl Settings {
    /// Whether any sets the dotted `key`, a part of that, or the table that it is in.
    pub fn overlap(&self, key: &str) -> bool {
        self.last_overlapping(key).is_some()
    }

    fn last_overlapping(&self, key: &str) -> Option<&Setting> {
        let short = short_key(key, self.open_id.as_deref());
        self.list.iter().rfind(|setting| setting.overlaps(key) || setting.overlaps(short))
    }

    /// Whether they have added the entry at `key`, which is a table's name, a dot and the entry's.
    pub fn add_entry(&self, key: &str) -> bool {
        self.overlap(key)
            && short_key(key, self.open_id.as_deref())
                .split_once('.')
                .is_some_and(|(table, name)| self.entry_before(table, name).is_none())
    }

    fn entry_before(&self, table: &str, name: &str) -> Option<&Item> {
        self.before.get(table)?.get(name)
    }

    /// The table that defines the sea level, unless the top level does.
    fn table_of_sea_level(&self) -> Option<&'static str> {
        let table = ["params", "functions"].into_iter().find(|table| self.entry_before(table, "sea_level").is_some());
        table.filter(|_| !self.before.contains_key("sea_level"))
    }

    /// Points a fault of the edited text at the setting behind it.
    fn blame(&self, fault: &mut Fault) {
        if let Some(setting) = self.last_overlapping(&fault.key) {
            fault.origin.clone_from(&setting.origin);
            fault.place = None;
        }
    }

    /// Points each fault of the edited text at the `original` file if that has it too, or else at a setting.
    fn explain(&self, mut error: RecipeError, original: &Document) -> RecipeError {
        let old_faults = original.check().err().map(|error| error.faults).unwrap_or_default();
        for fault in &mut error.faults {
            if let Some(old) = old_faults.iter().find(|old| old.key == fault.key && old.message == fault.message) {
                fault.clone_from(old);
                continue;
            }
            self.blame(fault);
            // A misspelt name starts a new entry, which then lacks the other keys.
            if let Some((table, name)) = fault.key.split_once('.').filter(|_| self.add_entry(&fault.key))
                && let Some(entries) = self.before.get(table).and_then(Item::as_table_like)
                && let Some(meant) = likely_name(name, &Vec::from_iter(entries.iter().map(|(name, _)| name)))
                && !name.contains('.')
                && !fault.message.contains("did you mean")
            {
                fault.message = format!("{}; `{name}` is new: did you mean `{meant}`?", fault.message);
            }
        }
        error
    }
}
