//! Opens a saved world as a recipe. What is needed of its `level.dat` is copied into the text, so the recipe and its
//! screenshots depend only on the world's packs.

use std::collections::HashSet;
use std::path::Path;

use super::open::BARE_SOURCE;
use super::terrain_choice::OPENED_ON;
use crate::datapack::{Pack, SavedWorld};
use crate::files::absolute_path;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::read::limits::{MAX_RECIPE_BYTES, too_long_message};

impl Document {
    /// The world that the game has saved at `path`, if that is what is there.
    pub(super) fn of_saved_world(path: &Path) -> Option<Result<Self, RecipeError>> {
        SavedWorld::level_file(&absolute_path(path)).map(|level| read(&level))
    }

    /// Takes on the packs of `world`, and its version of the game.
    pub(super) fn use_packs_of(&mut self, world: &SavedWorld) -> Result<(), RecipeError> {
        self.notes.extend_from_slice(&world.notes);
        if let Some(version) = &world.game_version {
            self.set(&["source", "game_version"], version)?;
        }
        self.set_pack_list(&world.packs)
    }
}

fn read(level: &Path) -> Result<Document, RecipeError> {
    let world = SavedWorld::read(level)?;
    let mut document = Document::new(&world.folder.file_name().unwrap_or_default().to_string_lossy(), BARE_SOURCE);
    document.set(&["seed"], world.seed)?;
    document.use_packs_of(&world)?;

    // A pack's own file beats the saved dimension, which is then only a copy of it, and may be megabytes long.
    let packs = Pack::open_all(&document.pack_paths()).unwrap_or_default();
    let replaced: HashSet<_> = packs.iter().flat_map(Pack::dimensions_in_every_version).collect();
    let mut dimensions = toml_edit::Table::new();
    for (id, json) in world.dimensions.iter().filter(|(id, _)| !replaced.contains(id.as_str())) {
        dimensions.insert(id, json.to_string().into());
    }
    if let Some(mut tree) = document.tree().filter(|_| !dimensions.is_empty()) {
        tree["source"]["saved_dimensions"] = dimensions.into();
        document = document.with_text(&tree.to_string());
    }
    if let Some(id) = world.own_dimension_if_flat() {
        document.set_dimension(id)?;
        document.notes.push(format!("{OPENED_ON}the dimension `{id}`, because the overworld is flat"));
    }
    if document.text().len() as u64 > MAX_RECIPE_BYTES {
        let message = format!("too large: its dimensions go into a recipe, and {}", too_long_message());
        return Err(RecipeError::plain(&level.display().to_string(), message));
    }
    Ok(document)
}
