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
    #[cfg(any(test, feature = "app"))]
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

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::noise::grey_png;
    use crate::picture::{Shot, View};

    const RECIPE: &str = "[functions]\ndensity = '60 * land(x, z) - y'\n\
                          [noises.land]\nkind = 'image'\nfile = 'maps/land.png' # painted\narea = [0, 0, 9, 9]\n";

    /// A recipe's file, and the path of its image, which is white.
    fn world() -> (TempDir, Document, PathBuf) {
        let folder = TempDir::new().unwrap();
        let image = folder.path().join("maps/land.png");
        fs::create_dir(folder.path().join("maps")).unwrap();
        paint(&image, u16::MAX);
        fs::write(folder.path().join("world.toml"), RECIPE).unwrap();
        let document = Document::open(folder.path().join("world.toml")).unwrap();
        (folder, document, image)
    }

    fn paint(image: &Path, grey: u16) {
        fs::write(image, grey_png([2, 2], &[grey; 4])).unwrap();
    }

    fn grey(document: &Document) -> f64 {
        document.check().unwrap_or_else(|error| panic!("{error}")).noises[0].noise.sample(0.0, None, 0.0)
    }

    #[test]
    fn a_bad_file_is_a_fault_with_the_key_and_the_file() {
        let (_folder, document, image) = world();
        let assert_fault = |cause: &str| {
            document.reread_packs();
            let error = document.check().unwrap_err();
            let [fault] = &error.faults[..] else { panic!("{error}") };
            assert_eq!(fault.key, "noises.land.file");
            assert!(fault.message.contains("land.png") && fault.message.contains(cause), "{error}");
        };
        let whole = fs::read(&image).unwrap();
        for (bytes, cause) in
            [(&whole[..0], "empty"), (&whole[..20], "cut short"), (&whole[..45], "cut short"), (b"GIF89a", "not a PNG")]
        {
            fs::write(&image, bytes).unwrap();
            assert_fault(cause);
        }
        fs::File::create(&image).unwrap().set_len(257 << 20).unwrap();
        assert_fault("at most 256 MiB");
        fs::remove_file(&image).unwrap();
        assert_fault("cannot be read");
        fs::create_dir(&image).unwrap();
        assert_fault("not a file");
    }

    #[test]
    fn a_file_is_read_once_until_the_document_is_reloaded() {
        let (_folder, document, image) = world();
        let digest = |document: &Document| document.check().unwrap().terrain_digest();
        let before = digest(&document);
        paint(&image, 0);
        let mut edited = document.clone();
        edited.set(&["sea_level"], 3).unwrap();
        assert_eq!(grey(&edited), 1.0);

        document.reread_packs();
        assert_eq!(grey(&edited), 0.0);
        assert_ne!(digest(&document), before);
        paint(&image, u16::MAX);
        document.reread_packs();
        assert_eq!(digest(&document), before);
    }

    #[test]
    fn a_screenshot_records_the_file_as_it_was_drawn_and_finds_only_that() {
        let (folder, document, image) = world();
        assert_eq!(grey(&document), 1.0);
        let elsewhere = TempDir::new().unwrap();
        fs::copy(&image, elsewhere.path().join("land.png")).unwrap();
        paint(&image, 0);

        let text = document.portable_text().unwrap();
        assert!(text.contains("{ name = \"maps/land.png\", digest = \"") && text.contains("# painted"), "{text}");
        let shot = Shot::new(&document, View::default(), [8, 8]).unwrap();
        let waiting = shot.document([folder.path()]).unwrap();
        assert!(waiting.lacks_linked_files());
        let message = waiting.check().unwrap_err().to_string();
        assert!(message.contains("noises.land.file: this world needs the file `maps/land.png`"), "{message}");

        assert_eq!(grey(&shot.document([folder.path(), elsewhere.path()]).unwrap()), 1.0);
        paint(&image, u16::MAX);
        assert_eq!(grey(&shot.document([folder.path()]).unwrap()), 1.0);
    }

    #[test]
    fn a_record_names_no_folder_outside_the_recipes() {
        let (folder, mut document, image) = world();
        document.set(&["noises", "land", "file"], image.to_str().unwrap()).unwrap();
        let text = document.portable_text().unwrap();
        assert!(text.contains("name = \"land.png\"") && !text.contains(folder.path().to_str().unwrap()), "{text}");
    }

    #[test]
    fn saving_in_another_folder_keeps_the_link_right() {
        let (folder, document, _) = world();
        let elsewhere = TempDir::new().unwrap();
        for (target, is_relative) in [(folder.path().join("maps"), true), (elsewhere.path().to_owned(), false)] {
            let path = target.join("copy.toml");
            document.save(&path).unwrap();
            let copy = Document::open(&path).unwrap();
            assert_eq!(grey(&copy), 1.0);
            assert_eq!(copy.text().contains("file = \"land.png\" # painted"), is_relative, "{}", copy.text());
        }
    }
}
