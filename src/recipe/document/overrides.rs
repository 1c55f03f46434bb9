//! `KEY=VALUE` overrides: parsing them, setting their keys, and tracing a fault back to the one that caused it.

use std::cell::LazyCell;

use toml_edit::{DocumentMut, Key, Value};

use super::Document;
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::minecraft::read::settings_keys::short_key;
use crate::recipe::warnings::spelling::likely_name;
use crate::suggest;

/// The parts of the key, and the value, of `KEY=VALUE`.
pub(crate) fn parse_override(text: &str) -> Option<(Vec<String>, Value)> {
    let (key, value) = text.split_once('=')?;
    let key = Key::parse(key.trim()).ok()?.iter().map(|part| part.get().into()).collect();
    Some((key, value.trim().parse().unwrap_or_else(|_| Value::from(value))))
}

struct Override {
    /// What messages call it: the option and the text, as the user typed them.
    origin: String,
    key: Vec<String>,
    value: Value,
}

impl Override {
    fn parse(option: &str, text: &str) -> Result<Self, RecipeError> {
        let origin = format!("{option} {text}");
        match parse_override(text) {
            Some((key, value)) => Ok(Self { origin, key, value }),
            None => Err(RecipeError::plain(&origin, "expected KEY=VALUE, such as noises.hills.octaves=6")),
        }
    }

    fn set_in(&self, document: &mut Document) -> Result<(), RecipeError> {
        let key: Vec<_> = self.key.iter().map(String::as_str).collect();
        document.set(&key, self.value.clone()).map_err(|mut error| {
            for fault in error.faults.iter_mut().filter(|fault| fault.place.is_none()) {
                fault.origin.clone_from(&self.origin);
            }
            error
        })
    }

    fn take_blame(&self, fault: &mut Fault) {
        fault.origin.clone_from(&self.origin);
        fault.place = None;
    }

    /// Whether it sets the dotted `key`, a part of that, or the table that it is in.
    fn overlaps(&self, key: &str) -> bool {
        let parts = self.key.iter().flat_map(|part| part.split('.'));
        !key.is_empty() && parts.zip(key.split('.')).all(|(ours, theirs)| ours == theirs)
    }
}

/// The overrides that have been applied to a document.
pub(crate) struct Overrides {
    list: Vec<Override>,
    /// The document as it was without them.
    before: DocumentMut,
    /// The id of the open noise settings, whose edits have two forms of key.
    open_id: Option<String>,
}

impl Overrides {
    /// Parses `texts`, which were given with `option`, and sets their keys in `document`. The result is not checked.
    pub(super) fn set_in(document: &mut Document, option: &str, texts: &[String]) -> Result<Self, RecipeError> {
        let mut list = texts.iter().map(|text| Override::parse(option, text)).collect::<Result<Vec<_>, _>>()?;
        // Those of `[source]` go first: the others change the noise settings that it ends up choosing.
        list.sort_by_key(|item| item.key.first().is_none_or(|table| table != "source"));

        let before = document.with_short_keys().tree().unwrap_or_default();
        for item in &mut list {
            if item.key == ["sea_level"]
                && let Some(table) = table_of_sea_level(&before)
            {
                item.key.insert(0, table.into());
            }
            item.set_in(document)?;
        }
        Ok(Self { list, before, open_id: document.open_settings_id() })
    }

    pub(super) fn set_only_the_seed(&self) -> bool {
        self.list.iter().all(|item| item.key == ["seed"])
    }

    /// Whether any of them sets the dotted `key`, a part of that, or the table that it is in.
    pub fn overlap(&self, key: &str) -> bool {
        self.last_overlapping(key).is_some()
    }

    fn last_overlapping(&self, key: &str) -> Option<&Override> {
        let short = short_key(key, self.open_id.as_deref());
        self.list.iter().rfind(|item| item.overlaps(key) || item.overlaps(short))
    }

    /// Whether they have added the entry at `key`, which has the form `TABLE.NAME`.
    pub fn have_added(&self, key: &str) -> bool {
        let Some((table, name)) = short_key(key, self.open_id.as_deref()).split_once('.') else { return false };
        self.overlap(key) && !has_entry(&self.before, table, name)
    }

    /// Points a fault of the edited text at the override behind it.
    pub(super) fn blame(&self, fault: &mut Fault) {
        if let Some(item) = self.last_overlapping(&fault.key) {
            item.take_blame(fault);
        }
    }

    /// Points each fault of the edited text at the `original` file if that has it too, or else at an override.
    pub(super) fn explain(&self, error: RecipeError, original: &Document) -> RecipeError {
        let old_faults = faults_of(original);
        let steps = LazyCell::new(|| self.faults_after_each(original));
        let mut faults: Vec<Fault> = Vec::new();
        for mut fault in error.faults {
            if let Some(old) = old_faults.iter().find(|old| is_same_fault(old, &fault)) {
                faults.push(old.clone());
                continue;
            }
            let mut cause = self.last_overlapping(&fault.key);
            // An override can also break another key. Unless the original is sound, it may only have revealed a fault.
            if cause.is_none() && old_faults.is_empty() && !fault.key.is_empty() && fault.origin == original.origin() {
                let step = steps.iter().position(|found| found.iter().any(|other| is_same_fault(other, &fault)));
                cause = step.map(|step| &self.list[step]);
            }
            if let Some(item) = cause {
                item.take_blame(&mut fault);
            }
            if let Some(unknown) = cause.and_then(|item| self.unknown_name(item, &fault)) {
                if faults.iter().any(|earlier| earlier.message.starts_with(&unknown)) {
                    continue;
                }
                fault.message = format!("{unknown} (and it cannot be added: {})", fault.message);
            } else if !fault.message.contains("did you mean")
                && let Some(hint) = self.spelling_hint(&fault.key)
            {
                fault.message = format!("{}; {hint}", fault.message);
            }
            faults.push(fault);
        }
        RecipeError { faults }
    }

    /// The faults that `original` has after the first override, after the first two, and so on.
    fn faults_after_each(&self, original: &Document) -> Vec<Vec<Fault>> {
        let mut document = original.clone();
        let mut steps = Vec::new();
        for item in &self.list {
            steps.push(item.set_in(&mut document).map(|()| faults_of(&document)).unwrap_or_default());
        }
        steps
    }

    /// Says that `item` names no parameter or noise of the recipe, if `fault` is only a consequence of that: the
    /// entry that it started lacks a key, or has a name that is taken.
    fn unknown_name(&self, item: &Override, fault: &Fault) -> Option<String> {
        let [table, name, ..] = &item.key[..] else { return None };
        let noun = match table.as_str() {
            "params" => "parameter",
            // Packs have noises that the recipe does not list.
            "noises" if !self.before.contains_key("source") => "noise",
            _ => return None,
        };
        let is_of_entry = fault.key.split_once('.').is_some_and(|(_, entry)| entry == name);
        let is_consequence = ["is missing", "is already"].iter().any(|words| fault.message.contains(words));
        if has_entry(&self.before, table, name) || !is_of_entry || !is_consequence {
            return None;
        }
        let entries = self.before.get(table).and_then(|entries| entries.as_table_like());
        let names = entries.into_iter().flat_map(|entries| entries.iter()).map(|(name, _)| name);
        Some(suggest::unknown(noun, name, names))
    }

    /// A misspelt name starts a new entry, which then lacks its other keys. This names the entry that was meant.
    fn spelling_hint(&self, key: &str) -> Option<String> {
        let (table, name) = key.split_once('.')?;
        if !self.have_added(key) || name.contains('.') {
            return None;
        }
        let names: Vec<_> = self.before.get(table)?.as_table_like()?.iter().map(|(name, _)| name).collect();
        let meant = likely_name(name, &names)?;
        Some(format!("`{name}` is new: did you mean `{meant}`?"))
    }
}

fn faults_of(document: &Document) -> Vec<Fault> {
    document.check().err().map(|error| error.faults).unwrap_or_default()
}

fn is_same_fault(a: &Fault, b: &Fault) -> bool {
    a.key == b.key && a.message == b.message
}

fn has_entry(tree: &DocumentMut, table: &str, name: &str) -> bool {
    tree.get(table).is_some_and(|table| table.get(name).is_some())
}

/// The table whose `sea_level` sets the level of the sea. `None` if the top level does, or nothing does.
pub(super) fn table_of_sea_level(tree: &DocumentMut) -> Option<&'static str> {
    if tree.contains_key("sea_level") {
        return None;
    }
    ["params", "functions"].into_iter().find(|table| has_entry(tree, table, "sea_level"))
}
