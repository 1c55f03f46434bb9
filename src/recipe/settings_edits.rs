//! `[settings.ID]`: edits to noise settings, keyed by the id of the settings that they change.
//!
//! Such a table has the keys of the top level that belong to noise settings. At the top level those keys are
//! short for the table of the open settings, which are the ones that `[source]` chooses. So an edit has a short
//! key and a full key, and is stored under one of them. When other settings are chosen, the edits that are stored
//! under short keys move to their full keys, and so stay with the file that they were made for.

use toml_edit::Item;

use super::fields::{Field, Report};
use super::packs::PackCache;
use super::source::Base;
use super::{Document, toml_tree};
use crate::datapack::{Settings, full_id};
use crate::suggest;

/// The table that has one table for each of the edited noise settings.
pub(super) const SETTINGS: &str = "settings";
/// The keys that belong to noise settings.
pub(super) const EXTENT_KEYS: [&str; 4] = ["sea_level", "cell", "min_y", "height"];
/// The tables whose entries belong to noise settings if they have one of [`own_names`].
pub(super) const NAME_TABLES: [&str; 3] = ["params", "functions", "constants"];

/// The names in formulas whose meaning depends on which noise settings are open.
pub(super) fn own_names(settings: &Settings) -> Vec<&'static str> {
    let mut names = vec!["density", "sea_level", Settings::SURFACE_LEVEL, Settings::INITIAL_DENSITY];
    for (field, _) in &settings.router {
        if !names.contains(field) {
            names.push(field);
        }
    }
    names
}

/// The noise settings that a document's `[source]` chooses.
pub(super) struct OpenSettings {
    id: String,
    names: Vec<&'static str>,
}

impl OpenSettings {
    /// `None` if there are none, they cannot be read, or they have no id. Edits then keep their short keys.
    pub fn of_tree(root: &Item, pack_cache: &PackCache) -> Option<Self> {
        let report = Report::new("", "");
        Self::of_base(&Base::read(&report.root(root.as_table()?).get("source")?, pack_cache)?)
    }

    fn of_base(base: &Base) -> Option<Self> {
        Some(Self { id: base.stack.settings_id(&base.settings)?, names: own_names(&base.settings) })
    }

    /// Every short key that an edit to them can have.
    fn short_keys(&self) -> Vec<Vec<&'static str>> {
        let mut keys = Vec::from(EXTENT_KEYS.map(|name| vec![name]));
        for table in NAME_TABLES {
            keys.extend(self.names.iter().map(|&name| vec![table, name]));
        }
        keys
    }

    fn full_key<'a>(&'a self, short: &[&'a str]) -> Vec<&'a str> {
        [&[SETTINGS, self.id.as_str()], short].concat()
    }

    /// Where in `root` the value of `key`, short or full, is stored. A new one gets its full key.
    fn locate<'a>(&'a self, root: &Item, key: &[&'a str]) -> Vec<&'a str> {
        let short = key.strip_prefix(&[SETTINGS, self.id.as_str()]).unwrap_or(key);
        match self.short_keys().into_iter().find(|edit| short.starts_with(edit)) {
            Some(edit) if toml_tree::get(root, &edit).is_some() => short.to_vec(),
            Some(_) => self.full_key(short),
            None => key.to_vec(),
        }
    }

    fn move_to_full_keys(&self, root: &mut Item) {
        for short in self.short_keys() {
            toml_tree::relocate(root, &short, &self.full_key(&short));
        }
    }

    fn move_to_short_keys(&self, root: &mut Item) {
        for short in self.short_keys() {
            toml_tree::relocate(root, &self.full_key(&short), &short);
        }
    }
}

/// Runs `change` with the key under which the value of `key` is stored. If that chooses other noise settings,
/// the edits to the former ones stay with them.
pub(super) fn change_at(
    root: &mut Item,
    pack_cache: &PackCache,
    key: &[&str],
    change: impl FnOnce(&mut Item, &[&str]) -> Result<(), String>,
) -> Result<(), String> {
    let is_choice = matches!(key, ["source"] | ["source", "dimension" | "settings"]);
    let may_be_edit = key
        .first()
        .is_some_and(|first| *first == SETTINGS || EXTENT_KEYS.contains(first) || NAME_TABLES.contains(first));
    let open = if is_choice || may_be_edit { OpenSettings::of_tree(root, pack_cache) } else { None };
    let Some(open) = open else { return change(root, key) };
    let stored_key = open.locate(root, key);
    change(root, &stored_key)?;
    let has_source = toml_tree::get(root, &["source"]).is_some();
    if is_choice && has_source && OpenSettings::of_tree(root, pack_cache).is_none_or(|now| now.id != open.id) {
        open.move_to_full_keys(root);
    }
    Ok(())
}

impl Document {
    /// The id of the noise settings that its `[source]` chooses, if they can be read and have one.
    pub(super) fn open_settings_id(&self) -> Option<String> {
        Some(OpenSettings::of_tree(self.parsed()?.as_item(), &self.pack_cache)?.id)
    }

    /// The same world, with every edit to noise settings under its full key.
    pub(crate) fn with_full_keys(&self) -> Self {
        self.with_moved_edits(OpenSettings::move_to_full_keys)
    }

    /// The same world, with the edits to the open noise settings under their short keys.
    pub(crate) fn with_short_keys(&self) -> Self {
        self.with_moved_edits(OpenSettings::move_to_short_keys)
    }

    fn with_moved_edits(&self, move_edits: fn(&OpenSettings, &mut Item)) -> Self {
        let open = self.parsed().and_then(|parsed| OpenSettings::of_tree(parsed.as_item(), &self.pack_cache));
        if let Some(open) = open
            && let Some(mut tree) = self.tree()
        {
            move_edits(&open, tree.as_item_mut());
            return self.with_text(&tree.to_string());
        }
        self.clone()
    }
}

/// The dotted `key` of a fault or a formula, in its short form if it is in the table of the settings `open_id`.
pub(crate) fn short_key<'a>(key: &'a str, open_id: Option<&str>) -> &'a str {
    let within = |id| key.strip_prefix(SETTINGS)?.strip_prefix('.')?.strip_prefix(id)?.strip_prefix('.');
    open_id.and_then(within).unwrap_or(key)
}

/// `root` as the recipe's readers see it: with the edits to the open settings under their short keys.
pub(super) fn with_open_edits<'a>(root: &Field<'a>, base: Option<&Base>) -> Field<'a> {
    let edits = base.and_then(OpenSettings::of_base).and_then(|open| root.get(SETTINGS)?.get(&open.id));
    root.clone().merged_with(edits)
}

/// Reports what is misplaced in `[settings]`. Values are checked when their settings are opened.
pub(super) fn check_tables(root: &Field, base: Option<&Base>) {
    let Some(all) = root.get(SETTINGS) else { return };
    let Some(base) = base else {
        return all.fail_name("only a world with a `[source]` has noise settings to change");
    };
    let names = own_names(&base.settings);
    for table in all.entries() {
        if let Some(id) = full_id(table.name).filter(|id| id != table.name) {
            table.fail_name(format!("write the whole id, in quotes: \"{id}\""));
        }
        if !table.allow_only(&[&EXTENT_KEYS[..], &NAME_TABLES].concat()) {
            continue;
        }
        for entry in NAME_TABLES.into_iter().flat_map(|name| table.entries_of(name)) {
            if !names.contains(&entry.name) {
                entry.fail_name(suggest::unknown("field of the noise router", entry.name, names.iter().copied()));
            }
        }
        // A renaming must find the formulas of the settings that are not open too.
        for function in table.entries_of("functions") {
            function.as_formula();
        }
    }
    let Some(open) = OpenSettings::of_base(base) else { return };
    let find = |key: &[&str]| key.iter().try_fold(root.clone(), |table, name| table.get(name));
    for short in open.short_keys() {
        if let (Some(field), Some(_)) = (find(&short), find(&open.full_key(&short))) {
            field.fail_name(format!("this is also set under [{SETTINGS}.\"{}\"]; keep one of the two", open.id));
        }
    }
}
