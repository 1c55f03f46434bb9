//! Which terrain of its packs a document shows: the world preset, the dimension or the noise settings.
//!
//! A recipe that names none shows the usual overworld. A pack that is about another terrain has that written into its
//! document when it is opened, so a stored recipe never changes its meaning.

use std::path::Path;

use crate::datapack::{Pack, Subject, listed};
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

pub(super) const WORLD_PRESET: [&str; 2] = ["source", "world_preset"];
pub(super) const DIMENSION: [&str; 2] = ["source", "dimension"];
pub(super) const SETTINGS: [&str; 2] = ["source", "settings"];

/// How the note starts that says which terrain was chosen for the user.
pub(super) const OPENED_ON: &str = "opened on ";

impl Document {
    /// Chooses a world preset of the game or of a pack, in place of any noise settings that were named.
    pub fn set_world_preset(&mut self, id: &str) -> Result<(), RecipeError> {
        self.unset(&SETTINGS)?;
        self.set(&WORLD_PRESET, id)
    }

    /// Chooses a dimension, in place of any noise settings that were named.
    pub fn set_dimension(&mut self, id: &str) -> Result<(), RecipeError> {
        self.unset(&SETTINGS)?;
        self.set(&DIMENSION, id)
    }

    /// Chooses noise settings, in place of any dimension or world preset that was named.
    pub fn set_noise_settings(&mut self, id: &str) -> Result<(), RecipeError> {
        self.unset(&DIMENSION)?;
        self.unset(&WORLD_PRESET)?;
        self.set(&SETTINGS, id)
    }

    /// Chooses the terrain that the pack at `path` is about, within `world_preset` if that is given, and notes it.
    pub(super) fn choose_subject_of(&mut self, path: &Path, world_preset: Option<&str>) -> Result<(), RecipeError> {
        // Checking says why a pack cannot be opened.
        let mut subjects = Pack::open(path).map(|pack| pack.subjects()).unwrap_or_default();
        if let Some(id) = world_preset {
            self.set_world_preset(id)?;
            subjects.retain(|subject| subject.world_preset.as_deref() == world_preset);
        }
        let Some((first, others)) = subjects.split_first() else { return Ok(()) };
        if first.world_preset.is_none() && first.other_dimension().is_none() {
            return Ok(());
        }
        if let Some(id) = &first.world_preset {
            self.set_world_preset(id)?;
        }
        if let Some(id) = first.other_dimension() {
            self.set_dimension(id)?;
        }
        let mut note = format!("{OPENED_ON}{first}, which the pack is about");
        if !others.is_empty() {
            note += &format!(". It also has {}", listed(&Vec::from_iter(others.iter().map(Subject::to_string))));
        }
        self.notes.push(note);
        Ok(())
    }

    /// Takes back what [`Self::choose_subject_of`] chose, because the user is about to set this key of `[source]`.
    /// Another dimension is still one of the pack's world preset.
    #[cfg(feature = "cli")]
    pub(crate) fn yield_opening_choice_to(&mut self, key: &str) -> Result<(), RecipeError> {
        let Some(index) = self.notes.iter().position(|note| note.starts_with(OPENED_ON)) else { return Ok(()) };
        self.notes.remove(index);
        self.unset(&DIMENSION)?;
        match self.value(&WORLD_PRESET).and_then(|id| id.as_str()) {
            Some(id) if key == DIMENSION[1] => self.notes.push(format!("{OPENED_ON}the pack's world preset `{id}`")),
            _ => self.unset(&WORLD_PRESET)?,
        }
        Ok(())
    }
}
