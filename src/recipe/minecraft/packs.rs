//! The packs that a document is built on: where they are, reading them once, and naming them in
//! text that goes to other people.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use toml_edit::{Array, DocumentMut, InlineTable, Value};

use super::read::pack_cache::BENEATH;
use crate::datapack::{Pack, PackFault, PackRecord, Stack};
use crate::noise::Seed;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::read::limits::MAX_PACKS;

const PACKS: [&str; 2] = ["source", "packs"];
/// The text of a world that is nothing but its packs.
const BARE_SOURCE: &str = "version = 1\n\n[source]\npacks = []\n";

impl Document {
    /// The world of the pack, the game or the loose file at `path`, if that is what is there.
    /// It belongs to no file, so that saving never overwrites a pack.
    pub(crate) fn of_pack(path: &Path) -> Option<Result<Self, RecipeError>> {
        let path = absolute(path);
        let (around, is_pack) = (Pack::around(&path).filter(|_| path.is_file()), Pack::is_at(&path));
        let is_meta = path.ends_with("pack.mcmeta");
        let packs: Vec<_> =
            around.filter(|_| is_pack || is_meta).into_iter().chain(is_pack.then_some(&*path)).collect();
        let named = packs.last()?;
        let name = if named.is_dir() { named.file_name() } else { named.file_stem() };
        let mut document = Self::new(&name.unwrap_or_default().to_string_lossy(), BARE_SOURCE);
        if Pack::is_game(&path) {
            document.set_game(&path);
            return Some(Ok(document));
        }
        Some(document.add_packs_beneath(packs[0]).and_then(|()| document.add_packs(&packs)).map(|()| document))
    }

    /// Lists the packs that `patch` was made to go on top of, and looks for them beside it.
    fn add_packs_beneath(&mut self, patch: &Path) -> Result<(), RecipeError> {
        // Checking says why a pack cannot be opened.
        let Ok(pack) = Pack::open(patch) else { return Ok(()) };
        let patch_name = pack.name();
        let entry = |record: &PackRecord| {
            InlineTable::from_iter([("name", &record.name), ("digest", &record.digest), (BENEATH, &patch_name)]).into()
        };
        self.set_pack_entries(pack.beneath().iter().map(entry).collect())?;
        self.find_packs_in(patch.parent().unwrap_or(patch))
    }

    /// Whether one of its packs is only recorded, and has yet to be found.
    pub fn lacks_packs(&self) -> bool {
        self.pack_entries().iter().any(Value::is_inline_table)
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

    /// The game's data, if it was given. Otherwise the launcher's newest jar is used.
    pub fn game(&self) -> Option<&Path> {
        self.pack_cache.game.as_deref()
    }

    /// Takes the game's data from a client jar, an unpacked one or a launcher's folder. The path is
    /// never part of the text.
    pub fn set_game(&mut self, path: &Path) {
        self.pack_cache.game = Some(path.into());
    }

    /// Chooses a dimension, in place of any noise settings that were named.
    pub fn set_dimension(&mut self, id: &str) -> Result<(), RecipeError> {
        self.unset(&["source", "settings"])?;
        self.set(&["source", "dimension"], id)
    }

    /// Chooses noise settings, in place of any dimension that was named.
    pub fn set_noise_settings(&mut self, id: &str) -> Result<(), RecipeError> {
        self.unset(&["source", "dimension"])?;
        self.set(&["source", "settings"], id)
    }

    /// Puts `packs` on top, lowest first. One that [`Self::portable_text`] recorded takes that place instead.
    pub fn add_packs(&mut self, packs: &[impl AsRef<Path>]) -> Result<(), RecipeError> {
        let mut entries = self.pack_entries();
        for path in packs.iter().map(AsRef::as_ref) {
            match entries.iter().position(|entry| is_record_of(entry, path)) {
                Some(index) => entries[index] = entry_for(path),
                None => {
                    entries.iter_mut().for_each(|entry| note_if_changed(entry, path));
                    entries.push(entry_for(path));
                }
            }
        }
        self.set_pack_entries(entries)
    }

    /// Looks in `folder` for the packs that [`Self::portable_text`] recorded. Checking names those still wanted.
    pub fn find_packs_in(&mut self, folder: &Path) -> Result<(), RecipeError> {
        let found = |mut entry: Value| {
            let name = recorded(&entry, "name").and_then(|name| Path::new(name).file_name());
            match name.map(|name| folder.join(name)) {
                Some(path) if is_record_of(&entry, &path) => entry = entry_for(&path),
                Some(path) => note_if_changed(&mut entry, &path),
                None => {}
            }
            entry
        };
        // One too many is enough for checking to refuse them.
        self.set_pack_entries(self.pack_entries().into_iter().take(MAX_PACKS + 1).map(found).collect())
    }

    /// The text, with each pack given by its name and a digest in place of its path.
    pub fn portable_text(&self) -> Result<String, RecipeError> {
        let entries = self.pack_entries();
        let mut copy = self.clone();
        if entries.iter().any(Value::is_str) {
            let stack = self.stack()?;
            let record =
                |pack: &Pack| InlineTable::from_iter([("name", pack.name()), ("digest", pack.digest())]).into();
            let mut records = stack.packs.iter().map(record);
            let recorded = |entry: &Value| entry.as_str().and_then(|_| records.next()).unwrap_or(entry.clone());
            copy.set_pack_entries(entries.iter().map(recorded).collect())?;
        }
        Ok(copy.text().into())
    }

    /// The files and folders that its packs are read from, whether or not they are there.
    pub fn pack_paths(&self) -> Vec<PathBuf> {
        self.pack_entries().iter().filter_map(Value::as_str).map(|pack| self.pack_cache.folder.join(pack)).collect()
    }

    /// Makes the next check, of this document or a copy of it, read the packs again.
    pub fn reread_packs(&self) {
        self.pack_cache.clear();
    }

    /// The same document with paths that also hold from a file at `path`.
    pub(crate) fn relocated(&self, path: &Path) -> Self {
        if absolute(path).parent() == Some(&absolute(&self.pack_cache.folder)) { self.clone() } else { self.anchored() }
    }

    /// The same document with paths that hold from anywhere.
    pub(crate) fn anchored(&self) -> Self {
        let mut moved = self.clone();
        let anchor =
            |entry: Value| entry.as_str().map(|pack| entry_for(&self.pack_cache.folder.join(pack))).unwrap_or(entry);
        // Text that has entries is valid TOML with a table to put them in.
        let _ = moved.set_pack_entries(self.pack_entries().into_iter().map(anchor).collect());
        moved
    }

    /// The game with those of its packs that have been found.
    pub(crate) fn stack(&self) -> Result<Arc<Stack>, PackFault> {
        self.pack_cache.stack(&Vec::from_iter(self.pack_entries().iter().filter_map(Value::as_str)))
    }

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

fn absolute(path: &Path) -> PathBuf {
    // Joining makes an empty path the current folder.
    path::absolute(Path::new(".").join(path)).map_or_else(|_| path.into(), |path| path.components().collect())
}

fn entry_for(path: &Path) -> Value {
    absolute(path).to_string_lossy().as_ref().into()
}

fn recorded<'a>(entry: &'a Value, key: &str) -> Option<&'a str> {
    entry.as_inline_table()?.get(key)?.as_str()
}

/// For a pack that is not the recorded one: remembers it if it has the same name, so that checking can say so.
fn note_if_changed(entry: &mut Value, path: &Path) {
    if recorded(entry, "name").is_some_and(|name| path.ends_with(name) && path.exists())
        && let Some(record) = entry.as_inline_table_mut()
    {
        record.insert("changed", entry_for(path));
    }
}

fn is_record_of(entry: &Value, path: &Path) -> bool {
    let Some(digest) = recorded(entry, "digest") else { return false };
    let Ok(pack) = Pack::open(path) else { return false };
    // As in the game, a patch pack goes on a later version of its base too. It may have its base's name itself.
    let is_the_patch = pack.beneath().iter().any(|record| record.digest == digest);
    let is_base = recorded(entry, BENEATH).is_some() && recorded(entry, "name") == Some(&pack.name()) && !is_the_patch;
    is_base || pack.digest() == digest
}
