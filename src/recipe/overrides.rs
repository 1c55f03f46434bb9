//! `KEY=VALUE` settings, as given on the command line.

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
        let before = original.check();
        if let Ok(before) = &before
            && let Some(error) = applied.iter().find_map(|setting| setting.misspelling(before, self))
        {
            return Err(error);
        }
        self.check().map_err(|mut error| {
            let old_faults = before.err().map(|error| error.faults).unwrap_or_default();
            error.faults.iter_mut().for_each(|fault| blame(fault, &old_faults, &applied));
            error
        })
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
            _ => return None,
        };
        let mut without = after.clone();
        without.unset(&[table, name]).ok()?;
        let is_unused =
            by_name_or_id(name, |name| known.contains(&name).then_some(())).is_none() && without.check().is_ok();
        // A new function is of use by itself, to sample.
        let is_slip = table != "functions" || suggest::closest(name, known.iter().copied()).is_some();
        (is_unused && is_slip).then(|| RecipeError::plain(&self.origin, suggest::unknown(kind, name, known)))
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
