//! Copies of a document that have other noise settings open, for checking and exporting every dimension.

use std::collections::BTreeSet;

use super::pack_edits::edit::{EditTarget, PackEdit};
use super::read::settings_keys::SETTINGS;
use crate::datapack::Choice;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::model::Recipe;

impl Document {
    /// One copy for each of the noise settings that `edits` apply to, except those that are open. If a dimension uses
    /// those settings, the copy chooses the dimension, so that an export can fit its type to their heights.
    pub(crate) fn with_other_edited_settings(&self, edits: &[PackEdit]) -> Result<Vec<Self>, RecipeError> {
        let mut ids = edited_settings(edits);
        if let Some(open) = self.open_settings_id() {
            ids.remove(open.as_str());
        }
        let mut others = Vec::new();
        if ids.is_empty() {
            return Ok(others);
        }
        let stack = self.stack()?;
        // Choosing other settings rewrites the text, which the user never sees.
        let mut pinned = self.clone();
        pinned.pin_places();
        for dimension in stack.dimension_ids() {
            let id =
                stack.settings(Choice::Dimension(&dimension)).ok().and_then(|settings| stack.settings_id(&settings));
            if id.is_some_and(|id| ids.remove(id.as_str())) {
                let mut other = pinned.clone();
                other.set_dimension(&dimension)?;
                others.push(other);
            }
        }
        for id in ids {
            let mut other = pinned.clone();
            other.set_noise_settings(id)?;
            others.push(other);
        }
        Ok(others)
    }

    /// The same document, and its world, in each dimension whose noise settings are neither open nor edited.
    /// One that cannot be opened is passed over, since nothing of it is to be written.
    pub(super) fn in_other_dimensions(&self, recipe: &Recipe, edits: &[PackEdit]) -> Vec<(Self, Recipe)> {
        let Some(source) = &recipe.source else { return Vec::new() };
        let edited = edited_settings(edits);
        let open = |dimension: &String| {
            let mut other = self.clone();
            other.set_dimension(dimension).ok()?;
            let id = other.open_settings_id()?;
            if edited.contains(id.as_str()) || source.settings.as_ref() == Some(&id) {
                return None;
            }
            let recipe = other.check().ok()?;
            Some((other, recipe))
        };
        source.dimensions.iter().filter_map(open).collect()
    }
}

/// The ids of the noise settings that have edits which are not set aside.
fn edited_settings(edits: &[PackEdit]) -> BTreeSet<&str> {
    let in_effect = edits.iter().filter(|edit| !matches!(edit.target, EditTarget::Lost(_)));
    in_effect.filter(|edit| edit.key[0] == SETTINGS).map(|edit| edit.key[1].as_str()).collect()
}
