//! Recognizes Minecraft's files by their contents, and opens them as recipes.

use std::path::Path;

use crate::datapack::Pack;
use crate::files::absolute_path;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

/// The text of a world that is nothing but its packs.
const BARE_SOURCE: &str = "version = 1\n\n[source]\npacks = []\n";

impl Document {
    /// The world of the file or folder at `path`, if it is one of Minecraft's. `text` is what could be read of it.
    /// The document belongs to no file, so that saving never overwrites the original.
    pub(crate) fn of_minecraft_file(path: &Path, text: &str) -> Option<Result<Self, RecipeError>> {
        Self::of_server_properties(path, text)
            .or_else(|| Self::of_customized(path, text))
            .or_else(|| Self::of_pack(path))
    }

    /// The world of the pack, the game or the loose file at `path`, if that is what is there.
    fn of_pack(path: &Path) -> Option<Result<Self, RecipeError>> {
        let path = absolute_path(path);
        let packs = packs_to_open(&path);
        let top = packs.last()?;
        let name = if top.is_dir() { top.file_name() } else { top.file_stem() };
        let mut document = Self::new(&name.unwrap_or_default().to_string_lossy(), BARE_SOURCE);
        if Pack::is_game(&path) {
            document.set_game(&path);
            return Some(Ok(document));
        }
        let added = document.add_packs_beneath(packs[0]).and_then(|()| document.add_packs(&packs));
        Some(added.map(|()| document))
    }
}

/// The packs that `path` stands for, lowest first. A file within a pack brings that pack with it.
fn packs_to_open(path: &Path) -> Vec<&Path> {
    let is_pack = Pack::is_at(path);
    let mut packs = Vec::new();
    if path.is_file() && (is_pack || path.ends_with("pack.mcmeta")) {
        packs.extend(Pack::around(path));
    }
    if is_pack {
        packs.push(path);
    }
    packs
}
