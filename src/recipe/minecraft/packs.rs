//! A document's list of packs.
//!
//! A pack is given by its path, which is in a table if the pack is switched off. In text that goes to other people, it is recorded by its name and a digest.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{Array, DocumentMut, InlineTable, Value};

use super::read::mods::ModChoices;
use super::read::pack_cache::BENEATH;
use super::read::stack_request::{ENABLED, PATH, StackRequest};
use crate::datapack::{ListedPack, Pack, PackFault, PackRecord, SavedWorld, Stack, path_on_disk};
use crate::files::{self, absolute_path};
use crate::noise::Seed;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::read::limits::MAX_PACKS;
use crate::recipe::toml::diagnostics::Diagnostics;

const PACKS: [&str; 2] = ["source", "packs"];

impl Document {
    /// Lists the packs that `patch` was made to go on top of, and looks for them beside it. If it is a link,
    /// they are looked for beside its target first.
    pub(super) fn add_packs_beneath(&mut self, patch: &Path) -> Result<(), RecipeError> {
        // Checking says why a pack cannot be opened.
        let Ok(pack) = Pack::open(patch) else { return Ok(()) };
        let patch_name = pack.name();
        let entry = |record: &PackRecord| {
            InlineTable::from_iter([("name", &record.name), ("digest", &record.digest), (BENEATH, &patch_name)]).into()
        };
        self.set_pack_entries(pack.beneath().iter().map(entry).collect())?;
        self.find_packs_in(files::folder_of(&files::follow_links(patch)))?;
        self.find_packs_in(files::folder_of(patch))
    }

    /// Whether one of its packs is only recorded, and has yet to be found.
    pub fn lacks_packs(&self) -> bool {
        self.pack_entries().iter().any(|entry| recorded(entry, "name").is_some())
    }

    /// Gives it `seed` if it is only packs or the game's data, which have none. A recipe's file stays as it is.
    pub fn inherit_seed(&mut self, seed: Seed) -> Result<(), RecipeError> {
        let is_seedless = self.parsed().is_some_and(|tree| tree.contains_key("source") && !tree.contains_key("seed"));
        if is_seedless && self.path().is_none() { self.set(&["seed"], seed.0) } else { Ok(()) }
    }

    /// Whether it has a `[source]`, and so is made from the game's data or from packs.
    pub fn has_source(&self) -> bool {
        self.parsed().is_some_and(|tree| tree.contains_key("source"))
    }

    /// The game's data, if it was given. Otherwise the installed game that suits the world best is used.
    pub fn game(&self) -> Option<&Path> {
        self.pack_cache.game.as_deref()
    }

    /// Takes the game's data from a client jar, an unpacked one or a launcher's folder. The path is
    /// never part of the text.
    pub fn set_game(&mut self, path: &Path) {
        self.pack_cache.game = Some(path.into());
    }

    /// Makes the game at `path` the one to use if none is given, unless another suits the world better.
    #[cfg(feature = "cli")]
    pub(crate) fn prefer_game(&mut self, path: Option<PathBuf>) {
        self.pack_cache.preferred_game = path;
    }

    /// Puts `packs` on top, lowest first. One that [`Self::portable_text`] recorded takes that place instead, even
    /// if [`Self::find_packs_in`] has filled it. One that is in the list already keeps its place, and is
    /// switched on.
    pub fn add_packs(&mut self, packs: &[impl AsRef<Path>]) -> Result<(), RecipeError> {
        let mut entries = self.pack_entries();
        for path in packs.iter().map(AsRef::as_ref) {
            if let Some(entry) = entries.iter_mut().find(|entry| is_record_of(entry, path)) {
                *entry = entry_for(path);
            } else if let Some(entry) = entries.iter_mut().find(|entry| self.is_path_of(entry, path)) {
                if let Some((own, false)) = listed_path(entry) {
                    *entry = own.into();
                }
            } else if let Some(entry) = entries.iter_mut().find(|entry| self.was_found_for(entry, path)) {
                *entry = entry_for(path);
            } else {
                for entry in &mut entries {
                    note_if_changed(entry, path);
                }
                entries.push(entry_for(path));
            }
        }
        self.set_pack_entries(entries)
    }

    /// The same document, with the pack at `new` in place of the one at `old`.
    #[cfg(feature = "app")]
    pub(super) fn with_pack_replaced(&self, old: &Path, new: &Path) -> Result<Self, RecipeError> {
        let replace = |entry: Value| if self.is_path_of(&entry, old) { entry_for(new) } else { entry };
        let mut copy = self.clone();
        copy.set_pack_entries(self.pack_entries().into_iter().map(replace).collect())?;
        if self.path().is_none() && self.pack_paths() == [old] {
            copy.choose_subject_of(new, None)?;
        }
        Ok(copy)
    }

    /// Whether `entry` is a path to the same file or folder as `path`.
    fn is_path_of(&self, entry: &Value, path: &Path) -> bool {
        listed_path(entry).is_some_and(|(own, _)| Pack::is_same_path(&self.pack_cache.folder.join(own), path))
    }

    /// Whether `entry` was found in a folder, for a record that the pack at `path` fits too.
    fn was_found_for(&self, entry: &Value, path: &Path) -> bool {
        let Some(record) = entry.as_str().and_then(|own| self.pack_cache.found_records.get(own)) else { return false };
        // All packs without terrain files have one digest.
        let is_distinctive = recorded(record, "digest") != Some(&Pack::default().digest());
        is_distinctive && is_record_of(record, path)
    }

    /// Looks in `folder` for the packs, images and models that [`Self::portable_text`] recorded. Checking names those
    /// still wanted. If `folder` is a saved world, or holds one of this world's name, its packs count too.
    pub fn find_packs_in(&mut self, folder: &Path) -> Result<(), RecipeError> {
        self.find_linked_files_in(folder);
        self.find_resource_packs_in(folder)?;
        self.find_recorded_packs_in(folder)?;
        for saved_world in [folder.into(), folder.join(self.name())] {
            self.find_recorded_packs_in(&saved_world.join(SavedWorld::PACKS_FOLDER))?;
        }
        Ok(())
    }

    fn find_recorded_packs_in(&mut self, folder: &Path) -> Result<(), RecipeError> {
        let mut entries = self.pack_entries();
        // One too many is enough for checking to refuse them.
        entries.truncate(MAX_PACKS + 1);
        for entry in &mut entries {
            let Some(name) = recorded(entry, "name") else { continue };
            let path = Pack::path_in(folder, name);
            if is_record_of(entry, &path) {
                self.pack_cache.found_records.insert(entry_text(&path), entry.clone());
                *entry = entry_for(&path);
            } else {
                note_if_changed(entry, &path);
            }
        }
        self.set_pack_entries(entries)
    }

    /// The text, with each pack, image and model given by its name and a digest in place of its path. Packs that
    /// are switched off are left out.
    pub fn portable_text(&self) -> Result<String, RecipeError> {
        let mut copy = self.clone();
        copy.record_links()?;
        copy.record_resource_packs()?;
        self.record_mod_settings(&mut copy)?;
        let mut entries = self.pack_entries();
        if entries.iter().any(|entry| listed_path(entry).is_some()) {
            let stack = self.stack()?;
            entries.retain(|entry| listed_path(entry).is_none_or(|(_, is_enabled)| is_enabled));
            let paths = entries.iter_mut().filter(|entry| listed_path(entry).is_some());
            for (entry, pack) in paths.zip(&stack.packs) {
                *entry = InlineTable::from_iter([("name", pack.name()), ("digest", pack.digest())]).into();
            }
            copy.set(&PACKS, Array::from_iter(entries))?;
        }
        Ok(copy.text().into())
    }

    /// The files and folders that its packs are read from, whether or not they are there.
    pub fn pack_paths(&self) -> Vec<PathBuf> {
        self.pack_list().into_iter().filter(|pack| pack.is_enabled).map(|pack| pack.path).collect()
    }

    /// The packs that it names by a path, lowest first, with those that are switched off.
    pub(crate) fn pack_list(&self) -> Vec<ListedPack> {
        let listed = |(path, is_enabled)| ListedPack { path: self.pack_cache.folder.join(path), is_enabled };
        self.pack_entries().iter().filter_map(listed_path).map(listed).collect()
    }

    /// Replaces its list of packs. A path that it has already keeps its spelling.
    pub(crate) fn set_pack_list(&mut self, packs: &[ListedPack]) -> Result<(), RecipeError> {
        let entries = self.pack_entries();
        let spellings: Vec<_> = entries.iter().filter_map(listed_path).map(|(path, _)| path).collect();
        let entry = |pack: &ListedPack| {
            let own = spellings.iter().find(|own| self.pack_cache.folder.join(own) == pack.path);
            listed_entry(own.map_or_else(|| entry_text(&pack.path), |&own| own.into()), pack.is_enabled)
        };
        self.set(&PACKS, Array::from_iter(packs.iter().map(entry)))
    }

    /// Makes the next check, of this document or a copy of it, read the packs, images and models again.
    pub fn reread_packs(&self) {
        self.file_cache.mark_stale();
        self.pack_cache.clear();
    }

    /// The same document, with paths that are still right in a file at `path`.
    pub(crate) fn relocated(&self, path: &Path) -> Self {
        let folder = files::folder_of(path);
        if absolute_path(folder) == absolute_path(&self.pack_cache.folder) {
            return self.clone();
        }
        let mut copy = self.with_absolute_paths();
        copy.rebase_links(Some(folder));
        copy
    }

    pub(super) fn with_absolute_paths(&self) -> Self {
        let mut entries = self.pack_entries();
        for entry in &mut entries {
            if let Some((path, is_enabled)) = listed_path(entry) {
                *entry = listed_entry(entry_text(&self.pack_cache.folder.join(path)), is_enabled);
            }
        }
        let mut copy = self.clone();
        // This cannot fail: text that has entries is valid TOML with a table to put them in.
        let _ = copy.set_pack_entries(entries).and_then(|()| copy.make_resource_packs_absolute());
        copy.rebase_links(None);
        copy
    }

    /// The game with those of its packs that have been found.
    pub(crate) fn stack(&self) -> Result<Arc<Stack>, PackFault> {
        let diagnostics = Diagnostics::new("", "");
        let source = self.parsed().and_then(|tree| diagnostics.root(tree.as_table()).get("source"));
        let mods = source.as_ref().map(ModChoices::read).unwrap_or_default();
        self.pack_cache.stack(&source.as_ref().map(StackRequest::read).unwrap_or_default(), &mods.tectonic)
    }

    /// The entries of `source.packs`. Each has a path, or records a pack which has yet to be found.
    fn pack_entries(&self) -> Vec<Value> {
        if !self.has_source() {
            return Vec::new();
        }
        // The entries may be written back, so they must not depend on their places in this text.
        let list = |tree: DocumentMut| Some(tree.get(PACKS[0])?.get(PACKS[1])?.as_array()?.iter().cloned().collect());
        self.tree().and_then(list).unwrap_or_default()
    }

    fn set_pack_entries(&mut self, entries: Vec<Value>) -> Result<(), RecipeError> {
        if entries.is_empty() { Ok(()) } else { self.set(&PACKS, Array::from_iter(entries)) }
    }
}

fn entry_for(path: &Path) -> Value {
    entry_text(path).into()
}

fn listed_entry(path: String, is_enabled: bool) -> Value {
    if is_enabled { path.into() } else { Value::from_iter([(PATH, Value::from(path)), (ENABLED, false.into())]) }
}

/// The path in `entry` and whether that pack is switched on, unless `entry` only records a pack.
fn listed_path(entry: &Value) -> Option<(&str, bool)> {
    let Some(table) = entry.as_inline_table() else { return Some((entry.as_str()?, true)) };
    Some((table.get(PATH)?.as_str()?, table.get(ENABLED).and_then(Value::as_bool).unwrap_or(true)))
}

fn entry_text(path: &Path) -> String {
    absolute_path(path).to_string_lossy().into()
}

/// The value of `key`, if `entry` is the record of a pack and not a path.
fn recorded<'a>(entry: &'a Value, key: &str) -> Option<&'a str> {
    entry.as_inline_table()?.get(key)?.as_str()
}

/// For a pack that is not the recorded one: remembers it if it has the same name, so that checking can say so.
fn note_if_changed(entry: &mut Value, path: &Path) {
    if recorded(entry, "name").is_some_and(|name| path.ends_with(name) && path_on_disk(path).exists())
        && let Some(record) = entry.as_inline_table_mut()
    {
        record.insert("changed", entry_for(path));
    }
}

/// Whether `entry` records the pack that is at `path`.
fn is_record_of(entry: &Value, path: &Path) -> bool {
    let Some(digest) = recorded(entry, "digest") else { return false };
    let Ok(pack) = Pack::open(path) else { return false };
    // As in the game, a patch pack goes on a later version of its base too. It may have its base's name itself.
    let is_the_patch = pack.beneath().iter().any(|record| record.digest == digest);
    let is_base = recorded(entry, BENEATH).is_some() && recorded(entry, "name") == Some(&pack.name()) && !is_the_patch;
    is_base || pack.has_digest(digest)
}
