//! Recognizes Minecraft's files by their contents, and opens them as recipes.

use std::path::Path;

use crate::datapack::{FileKind, Pack};
use crate::files::absolute_path;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

/// The text of a world that is nothing but its packs.
pub(super) const BARE_SOURCE: &str = "version = 1\n\n[source]\npacks = []\n";

impl Document {
    /// The world of the file or folder at `path`, if it is one of Minecraft's. `text` is what could be read of it.
    /// The document belongs to no file, so that saving never overwrites the original.
    pub(crate) fn of_minecraft_file(path: &Path, text: &str) -> Option<Result<Self, RecipeError>> {
        Self::of_saved_world(path)
            .or_else(|| Self::of_server_properties(path, text))
            .or_else(|| Self::of_customized(path, text))
            .or_else(|| Self::of_pack(path))
    }

    /// The world of the pack, the game or the loose file at `path`, if that is what is there.
    fn of_pack(path: &Path) -> Option<Result<Self, RecipeError>> {
        let path = absolute_path(path);
        let mut packs = packs_to_open(&path);
        let top = packs.last()?;
        let name = if top.is_dir() { top.file_name() } else { top.file_stem() };
        let mut document = Self::new(&name.unwrap_or_default().to_string_lossy(), BARE_SOURCE);
        if Pack::is_game(&path) {
            document.set_game(&path);
            return Some(Ok(document));
        }
        let world_preset = world_preset_in_pack(&path);
        if world_preset.is_some() {
            packs.pop();
        }
        Some(document.open_packs(&packs, world_preset.as_deref()).map(|()| document))
    }

    /// Lists `packs`, and chooses the terrain that the highest is about.
    fn open_packs(&mut self, packs: &[&Path], world_preset: Option<&str>) -> Result<(), RecipeError> {
        self.add_packs_beneath(packs[0])?;
        self.add_packs(packs)?;
        self.choose_subject_of(packs[packs.len() - 1], world_preset)
    }
}

/// The id of the file at `path`, if it is a world preset within a pack.
fn world_preset_in_pack(path: &Path) -> Option<String> {
    let within = path.strip_prefix(Pack::around(path).filter(|_| path.is_file())?).ok()?;
    let (kind, id) = FileKind::of_path(&within.to_str()?.replace('\\', "/"))?;
    (kind == FileKind::WorldPreset).then_some(id)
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
