//! `KEY=VALUE` settings, as given on the command line.

use toml_edit::{DocumentMut, Item, Key, Value};

use super::Document;
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::minecraft::read::settings_keys::short_key;
use crate::recipe::warnings::spelling::likely_name;

/// The parts of the key, and the value, of `KEY=VALUE`.
pub(crate) fn parse_setting(text: &str) -> Option<(Vec<String>, Value)> {
    let (key, value) = text.split_once('=')?;
    let key = Key::parse(key.trim()).ok()?.iter().map(|part| part.get().into()).collect();
    Some((key, value.trim().parse().unwrap_or_else(|_| Value::from(value))))
}

pub(super) struct Override {
    pub(super) origin: String,
    pub(super) key: Vec<String>,
}

impl Override {
    /// Whether it sets the dotted `key`, a part of that, or the table that it is in.
    fn overlaps(&self, key: &str) -> bool {
        !key.is_empty()
            && self.key.iter().flat_map(|part| part.split('.')).zip(key.split('.')).all(|(ours, theirs)| ours == theirs)
    }
}

/// The settings that have been applied to a document.
pub(crate) struct Overrides {
    pub(super) list: Vec<Override>,
    /// The document as it was without them.
    pub(super) before: DocumentMut,
    /// The id of the open noise settings, whose edits have two forms of key.
    pub(super) open_id: Option<String>,
}

impl Overrides {
    /// Whether any sets the dotted `key`, a part of that, or the table that it is in.
    pub fn overlap(&self, key: &str) -> bool {
        self.last_overlapping(key).is_some()
    }

    fn last_overlapping(&self, key: &str) -> Option<&Override> {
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
    pub(super) fn table_of_sea_level(&self) -> Option<&'static str> {
        let table = ["params", "functions"].into_iter().find(|table| self.entry_before(table, "sea_level").is_some());
        table.filter(|_| !self.before.contains_key("sea_level"))
    }

    /// Points a fault of the edited text at the setting behind it.
    pub(super) fn blame(&self, fault: &mut Fault) {
        if let Some(setting) = self.last_overlapping(&fault.key) {
            fault.origin.clone_from(&setting.origin);
            fault.place = None;
        }
    }

    /// Points each fault of the edited text at the `original` file if that has it too, or else at a setting.
    pub(super) fn explain(&self, mut error: RecipeError, original: &Document) -> RecipeError {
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
