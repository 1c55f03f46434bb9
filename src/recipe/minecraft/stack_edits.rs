//! The explorer's changes to what a world is made from: its packs, its world preset and its game.

use std::path::{Path, PathBuf};

use super::terrain_choice::{DIMENSION, SETTINGS, WORLD_PRESET};
use crate::datapack::{ListedPack, Pack, full_id};
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

/// What a document knows about the game that is not in its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GamePaths {
    pub given: Option<PathBuf>,
    pub preferred: Option<PathBuf>,
}

/// Equal for two documents that show the same terrain of the same packs and game.
#[derive(Clone, PartialEq)]
pub(crate) struct SourceKey {
    table: Option<String>,
    game: GamePaths,
}

impl Document {
    pub(crate) fn game_paths(&self) -> GamePaths {
        GamePaths { given: self.pack_cache.game.clone(), preferred: self.pack_cache.preferred_game.clone() }
    }

    pub(crate) fn set_game_paths(&mut self, paths: GamePaths) {
        self.pack_cache.game = paths.given;
        self.pack_cache.preferred_game = paths.preferred;
    }

    /// The id of the world preset that it names.
    pub(crate) fn world_preset(&self) -> Option<String> {
        full_id(self.value(&WORLD_PRESET)?.as_str()?)
    }

    pub(crate) fn has_saved_dimensions(&self) -> bool {
        self.item(&["source", "saved_dimensions"]).is_some()
    }

    /// Names a world preset, or none. A dimension that the world then lacks is no longer chosen.
    pub(crate) fn change_world_preset(&mut self, id: Option<&str>) -> Result<(), RecipeError> {
        self.change_stack(|document| match id {
            Some(id) => document.set_world_preset(id),
            None => document.unset(&WORLD_PRESET),
        })
    }

    /// Replaces the list of packs. A world preset or a dimension that goes with a pack is no longer chosen, and a
    /// pack that becomes the only one is shown as if it had been opened.
    pub(crate) fn change_packs(&mut self, packs: &[ListedPack]) -> Result<(), RecipeError> {
        let had_none = self.pack_paths().is_empty();
        self.change_stack(|document| document.set_pack_list(packs))?;
        let has_choice = [WORLD_PRESET, DIMENSION, SETTINGS].iter().any(|key| self.value(key).is_some());
        match &self.pack_paths()[..] {
            [only] if had_none && !has_choice && !self.has_saved_dimensions() => self.choose_subject_of(only, None),
            _ => Ok(()),
        }
    }

    /// Puts the pack at `path` on top. If it is in the list already, it moves there and is switched on.
    pub(crate) fn put_pack_on_top(&mut self, path: &Path) -> Result<(), RecipeError> {
        let (same, mut packs): (Vec<_>, Vec<_>) =
            self.pack_list().into_iter().partition(|pack| Pack::is_same_path(&pack.path, path));
        let path = same.into_iter().next().map_or(path.into(), |pack| pack.path);
        packs.push(ListedPack { path, is_enabled: true });
        self.change_packs(&packs)
    }

    /// Makes `change`, and drops the choices that the stack then no longer offers.
    fn change_stack(&mut self, change: impl Fn(&mut Self) -> Result<(), RecipeError>) -> Result<(), RecipeError> {
        // If another terrain has to be shown, the edits to this one must stay with its noise settings.
        let mut fallback = self.with_full_keys();
        change(self)?;
        if self.lacks_world_preset() || self.lacks_dimension() {
            change(&mut fallback)?;
            if fallback.lacks_world_preset() {
                fallback.unset(&WORLD_PRESET)?;
            }
            if fallback.lacks_dimension() {
                fallback.unset(&DIMENSION)?;
            }
            *self = fallback;
        }
        Ok(())
    }

    fn lacks_world_preset(&self) -> bool {
        self.world_preset().is_some_and(|id| self.stack().is_ok_and(|stack| !stack.has_world_preset(&id)))
    }

    fn lacks_dimension(&self) -> bool {
        let id = self.value(&DIMENSION).and_then(|id| full_id(id.as_str()?));
        id.is_some_and(|id| self.stack().is_ok_and(|stack| !stack.dimension_ids().contains(&id)))
    }

    pub(crate) fn source_key(&self) -> SourceKey {
        SourceKey { table: self.item(&["source"]).map(ToString::to_string), game: self.game_paths() }
    }

    /// The same recipe, with the `[source]` and the game of `other`. `None` unless both have a `[source]`.
    pub(crate) fn with_source_of(&self, other: &Self) -> Option<Self> {
        let mut tree = self.with_full_keys().tree()?;
        *tree.get_mut("source")? = other.tree()?.remove("source")?;
        let mut copy = self.with_text(&tree.to_string());
        copy.set_game_paths(other.game_paths());
        Some(copy)
    }
}
