//! `[settings.ID]`: edits to noise settings, keyed by the id of the settings that they change.
//!
//! Such a table has the keys of the top level that belong to noise settings. At the top level those keys are
//! short for the table of the open settings, which are the ones that `[source]` chooses. So an edit has a short
//! key and a full key, and is stored under one of them. When other settings are chosen, the edits that are stored
//! under short keys move to their full keys, and so stay with the file that they were made for.

use toml_edit::Item;

use super::pack_cache::PackCache;
use super::source::LoadedPacks;
use crate::datapack::{Settings, full_id};
use crate::recipe::toml::field::Field;
use crate::recipe::toml::tree::{entry_at, move_entry};
use crate::suggest;

/// The table that has one table for each of the edited noise settings.
pub(crate) const SETTINGS: &str = "settings";
/// The keys that belong to noise settings.
pub(crate) const EXTENT_KEYS: [&str; 4] = ["sea_level", "cell", "min_y", "height"];
/// The tables whose entries belong to noise settings if they have one of [`settings_names`].
pub(crate) const NAME_TABLES: [&str; 3] = ["params", "functions", "constants"];

/// The names in formulas whose meaning depends on which noise settings are open.
pub(crate) fn settings_names(packs: &LoadedPacks) -> Vec<&'static str> {
    let mut names = vec!["density", "sea_level", Settings::SURFACE_LEVEL, Settings::INITIAL_DENSITY];
    let fields = packs.settings.router.iter().map(|(field, _)| *field);
    for field in fields.chain(packs.stack.mods.wrapping.original_fields()) {
        if !names.contains(&field) {
            names.push(field);
        }
    }
    names
}

/// The noise settings that a document's `[source]` chooses.
pub(crate) struct OpenSettings {
    pub id: String,
    names: Vec<&'static str>,
}

impl OpenSettings {
    /// `None` if there are none, they cannot be read, or they have no id. Edits then keep their short keys.
    pub fn of_tree(root: &Item, pack_cache: &PackCache) -> Option<Self> {
        Self::of_packs(&LoadedPacks::of_tree(root.as_table()?, pack_cache)?)
    }

    fn of_packs(packs: &LoadedPacks) -> Option<Self> {
        Some(Self { id: packs.stack.settings_id(&packs.settings)?, names: settings_names(packs) })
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
            Some(edit) if entry_at(root, &edit).is_some() => short.to_vec(),
            Some(_) => self.full_key(short),
            None => key.to_vec(),
        }
    }

    pub fn move_to_full_keys(&self, root: &mut Item) {
        for short in self.short_keys() {
            move_entry(root, &short, &self.full_key(&short));
        }
    }

    pub fn move_to_short_keys(&self, root: &mut Item) {
        for short in self.short_keys() {
            move_entry(root, &self.full_key(&short), &short);
        }
    }
}

/// Runs `change` with the key under which the value of `key` is stored. If that chooses other noise settings,
/// the edits to the former ones stay with them.
pub(crate) fn edit_stored_key(
    root: &mut Item,
    pack_cache: &PackCache,
    key: &[&str],
    change: impl FnOnce(&mut Item, &[&str]) -> Result<(), String>,
) -> Result<(), String> {
    let is_choice = matches!(key, ["source"] | ["source", "dimension" | "settings" | "world_preset"]);
    let may_be_edit = key
        .first()
        .is_some_and(|first| *first == SETTINGS || EXTENT_KEYS.contains(first) || NAME_TABLES.contains(first));
    let open = if is_choice || may_be_edit { OpenSettings::of_tree(root, pack_cache) } else { None };
    let Some(open) = open else { return change(root, key) };
    let stored_key = open.locate(root, key);
    change(root, &stored_key)?;
    let has_source = entry_at(root, &["source"]).is_some();
    if is_choice && has_source && OpenSettings::of_tree(root, pack_cache).is_none_or(|now| now.id != open.id) {
        open.move_to_full_keys(root);
    }
    Ok(())
}

/// The dotted `key` of a fault or a formula, in its short form if it is in the table of the settings `open_id`.
pub(crate) fn short_key<'a>(key: &'a str, open_id: Option<&str>) -> &'a str {
    let within = |id| key.strip_prefix(SETTINGS)?.strip_prefix('.')?.strip_prefix(id)?.strip_prefix('.');
    open_id.and_then(within).unwrap_or(key)
}

/// `root` as the recipe's readers see it: with the edits to the open settings under their short keys.
pub(crate) fn with_open_edits<'a>(root: &Field<'a>, packs: Option<&LoadedPacks>) -> Field<'a> {
    let edits = packs.and_then(OpenSettings::of_packs).and_then(|open| root.get(SETTINGS)?.get(&open.id));
    root.clone().merged_with(edits)
}

/// Reports what is misplaced in `[settings]`. Values are checked when their settings are opened.
pub(crate) fn check_settings_tables(root: &Field, packs: Option<&LoadedPacks>) {
    let Some(all) = root.get(SETTINGS) else { return };
    let Some(packs) = packs else {
        return all.fail_name("only a world with a `[source]` has noise settings to change");
    };
    let names = settings_names(packs);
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
    let Some(open) = OpenSettings::of_packs(packs) else { return };
    for short in open.short_keys() {
        if let Some(field) = root.get_path(&short)
            && root.get_path(&open.full_key(&short)).is_some()
        {
            field.fail_name(format!("this is also set under [{SETTINGS}.\"{}\"]; keep one of the two", open.id));
        }
    }
}
