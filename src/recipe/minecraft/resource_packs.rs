//! A document's list of resource packs.
//!
//! One is given by its path. Text that goes to other people records only its name, and opens without it too.

use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable, Value};

use super::read::resources::{RECORDED_NAME, RESOURCE_PACKS};
use crate::datapack::Pack;
use crate::files::absolute_path;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

const KEY: [&str; 2] = ["source", RESOURCE_PACKS];

impl Document {
    /// The files and folders of its resource packs, lowest first, whether or not they are there.
    pub fn resource_pack_paths(&self) -> Vec<PathBuf> {
        let entries = self.resource_pack_entries();
        entries.iter().filter_map(Value::as_str).map(|path| self.pack_cache.folder.join(path)).collect()
    }

    /// Puts the resource pack at `path` on top. One that a screenshot has recorded by the same name takes that place.
    pub fn add_resource_pack(&mut self, path: &Path) -> Result<(), RecipeError> {
        let mut entries = self.resource_pack_entries();
        entries.retain(|entry| {
            !entry.as_str().is_some_and(|own| Pack::is_same_path(&self.pack_cache.folder.join(own), path))
        });
        match entries.iter_mut().find(|entry| recorded_name(entry).is_some_and(|name| path.ends_with(name))) {
            Some(entry) => *entry = entry_for(path),
            None => entries.push(entry_for(path)),
        }
        self.set(&KEY, Array::from_iter(entries))
    }

    /// Replaces the list. A path that it has already keeps its spelling.
    #[cfg(feature = "app")]
    pub(crate) fn set_resource_packs(&mut self, paths: &[PathBuf]) -> Result<(), RecipeError> {
        if paths.is_empty() {
            return self.unset(&KEY);
        }
        let entries = self.resource_pack_entries();
        let entry = |path: &PathBuf| {
            let own = entries.iter().filter_map(Value::as_str).find(|own| self.pack_cache.folder.join(own) == *path);
            own.map_or_else(|| entry_for(path), Value::from)
        };
        self.set(&KEY, Array::from_iter(paths.iter().map(entry)))
    }

    /// Replaces each path with a record of its name.
    pub(super) fn record_resource_packs(&mut self) -> Result<(), RecipeError> {
        self.replace_resource_packs(|entry| {
            let name = Path::new(entry.as_str()?).file_name().unwrap_or_default().to_string_lossy();
            Some(InlineTable::from_iter([(RECORDED_NAME, &*name)]).into())
        })
    }

    pub(super) fn find_resource_packs_in(&mut self, folder: &Path) -> Result<(), RecipeError> {
        self.replace_resource_packs(|entry| {
            let path = folder.join(Path::new(recorded_name(entry)?).file_name()?);
            path.exists().then(|| entry_for(&path))
        })
    }

    pub(super) fn make_resource_packs_absolute(&mut self) -> Result<(), RecipeError> {
        let folder = self.pack_cache.folder.clone();
        self.replace_resource_packs(|entry| Some(entry_for(&folder.join(entry.as_str()?))))
    }

    /// Replaces each entry for which `replacement` gives one.
    fn replace_resource_packs(&mut self, replacement: impl Fn(&Value) -> Option<Value>) -> Result<(), RecipeError> {
        let entries = self.resource_pack_entries();
        if entries.is_empty() {
            return Ok(());
        }
        self.set(&KEY, Array::from_iter(entries.into_iter().map(|entry| replacement(&entry).unwrap_or(entry))))
    }

    fn resource_pack_entries(&self) -> Vec<Value> {
        // The entries may be written back, so they are made afresh, without their places in this text.
        let copy = |entry: &Value| match recorded_name(entry) {
            Some(name) => Some(InlineTable::from_iter([(RECORDED_NAME, name)]).into()),
            None => entry.as_str().map(Value::from),
        };
        self.value(&KEY).and_then(Value::as_array).into_iter().flatten().filter_map(copy).collect()
    }
}

fn entry_for(path: &Path) -> Value {
    absolute_path(path).to_string_lossy().as_ref().into()
}

fn recorded_name(entry: &Value) -> Option<&str> {
    entry.as_inline_table()?.get(RECORDED_NAME)?.as_str()
}
