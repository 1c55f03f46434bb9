//! Offers the ways past a fault that only the user can choose: one of several packs, or stand-ins for unknown types.

use bevy::prelude::*;

use super::workbench::Workbench;
use crate::recipe::{Document, RecipeError, Remedy};

/// What is on offer.
#[derive(Resource, Default)]
pub struct Remedies {
    /// For the last world that failed to open. Each is a world to open in its place.
    pub(crate) to_open: Vec<Remedy>,
    /// For the open document. Each is a text to change to.
    pub(crate) to_edit: Vec<Remedy>,
}

impl Remedies {
    /// Takes note of how opening `document` went.
    pub(super) fn after_opening(&mut self, document: &Document, error: Option<&RecipeError>) {
        self.to_open = error.map(|error| document.remedies(error)).unwrap_or_default();
    }
}

pub(super) fn follow_document(workbench: Res<Workbench>, mut remedies: ResMut<Remedies>) {
    let error = workbench.document_error();
    remedies.to_edit = error.map(|error| workbench.document().remedies(error)).unwrap_or_default();
}
