//! A document's links to images and models: their paths, and the records that take the paths' places in a screenshot.

use std::path::{Component, Path, PathBuf};

use toml_edit::{InlineTable, Item, Value};

use super::Document;
use crate::files::absolute_path;
use crate::recipe::fault::RecipeError;
use crate::recipe::read::linked_files::{BUILT_IN_PREFIX, LINK_KEYS, LinkedFiles, digest_on_disk};

impl Document {
    /// The images and models that it names by path, whether or not they are there.
    pub fn linked_paths(&self) -> Vec<PathBuf> {
        self.links().iter().filter_map(path_of).map(|path| self.pack_cache.folder.join(path)).collect()
    }

    /// Whether one of its images or models is only recorded, and has yet to be found.
    pub(crate) fn lacks_linked_files(&self) -> bool {
        self.links().iter().any(Value::is_inline_table)
    }

    /// What its text should call the file at `path`: a relative path if that is in or below the recipe's folder.
    #[cfg(feature = "app")]
    pub(crate) fn link_to(&self, path: &Path) -> String {
        link_text(path, self.path().map(|_| self.pack_cache.folder.as_path()))
    }

    /// Looks in `folder` for the files that [`Self::record_links`] recorded.
    pub(crate) fn find_linked_files_in(&mut self, folder: &Path) {
        self.replace_links(|link| {
            let record = link.as_inline_table()?;
            let name = Path::new(record.get("name")?.as_str()?);
            let digest = record.get("digest")?.as_str()?;
            let is_the_file = |path: &PathBuf| digest_on_disk(path).is_ok_and(|found| found.to_hex() == digest);
            let found = [folder.join(name), folder.join(name.file_name()?)].into_iter().find(is_the_file)?;
            Some(link_text(&found, None).into())
        });
    }

    /// Replaces each path with a digest, and a name that has no folder from outside the recipe's own.
    pub(crate) fn record_links(&mut self) -> Result<(), RecipeError> {
        let folder = self.pack_cache.folder.clone();
        let cache = self.file_cache.clone();
        let mut failure = None;
        self.replace_links(|link| {
            let path = path_of(link)?;
            let is_within = path.components().all(|part| matches!(part, Component::Normal(_)));
            let name = if is_within { path.as_os_str() } else { path.file_name().unwrap_or_default() };
            let digest = cache
                .digest(&folder.join(path))
                .inspect_err(|error| failure = Some(format!("`{}`: cannot be read: {error}", path.display())))
                .ok()?;
            Some(InlineTable::from_iter([("name", name.to_string_lossy().into()), ("digest", digest.to_hex())]).into())
        });
        failure.map_or(Ok(()), |message| Err(RecipeError::plain(&self.origin(), message)))
    }

    /// Rewrites the paths for a recipe in `folder`, or with `None` for one that may be anywhere.
    pub(crate) fn rebase_links(&mut self, folder: Option<&Path>) {
        let old_folder = self.pack_cache.folder.clone();
        self.replace_links(|link| Some(link_text(&old_folder.join(path_of(link)?), folder).into()));
    }

    pub(super) fn linked_files(&self) -> LinkedFiles<'_> {
        LinkedFiles { folder: &self.pack_cache.folder, cache: &self.file_cache }
    }

    fn links(&self) -> Vec<Value> {
        let Some(root) = self.parsed() else { return Vec::new() };
        let mut links = Vec::new();
        for [table, key] in LINK_KEYS {
            for (_, entry) in root.get(table).and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter()) {
                match entry.get(key).and_then(Item::as_value) {
                    Some(Value::Array(list)) => links.extend(list.iter().cloned()),
                    link => links.extend(link.cloned()),
                }
            }
        }
        links
    }

    /// Replaces each link for which `replacement` gives a value. Its comment stays.
    fn replace_links(&mut self, mut replacement: impl FnMut(&Value) -> Option<Value>) {
        if self.links().iter().all(|link| !link.is_inline_table() && path_of(link).is_none()) {
            return;
        }
        let Some(mut tree) = self.tree() else { return };
        let mut replace = |link: &mut Value| {
            if let Some(mut new) = replacement(link) {
                *new.decor_mut() = link.decor().clone();
                *link = new;
            }
        };
        for [table, key] in LINK_KEYS {
            let Some(table) = tree.get_mut(table).and_then(Item::as_table_like_mut) else { continue };
            for (_, entry) in table.iter_mut() {
                match entry.as_table_like_mut().and_then(|entry| entry.get_mut(key)?.as_value_mut()) {
                    Some(Value::Array(list)) => list.iter_mut().for_each(&mut replace),
                    Some(link) => replace(link),
                    None => {}
                }
            }
        }
        self.text.replace(&tree.to_string());
    }
}

/// The path that a link gives, unless it is a record or names a built-in file.
fn path_of(link: &Value) -> Option<&Path> {
    link.as_str().filter(|text| !text.starts_with(BUILT_IN_PREFIX)).map(Path::new)
}

/// `path` relative to `folder` if it is within that, and otherwise absolute.
fn link_text(path: &Path, folder: Option<&Path>) -> String {
    let path = absolute_path(path);
    match folder.and_then(|folder| path.strip_prefix(absolute_path(folder)).ok()) {
        // With `/`, so that the recipe opens on any system.
        Some(relative) => Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("/"),
        None => path.to_string_lossy().into(),
    }
}
