//! Changes that take a document past a fault, and that only the user can decide on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::read::mods::{STAND_IN_ADVICE, stand_in_key};
use super::read::source::LoadedPacks;
use crate::datapack::Pack;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

/// One such change.
#[derive(Clone)]
pub(crate) struct Remedy {
    /// What to call it on a button.
    pub label: String,
    pub document: Document,
}

impl Document {
    /// The ways past `error`, which is its own, if a path holds several packs or a function has an unknown type.
    pub(crate) fn remedies(&self, error: &RecipeError) -> Vec<Remedy> {
        let says = |words: &str| error.faults.iter().any(|fault| fault.message.contains(words));
        if says(STAND_IN_ADVICE) {
            Vec::from_iter(self.loaded_packs().and_then(|packs| self.with_stand_ins(&packs)))
        } else if says(Pack::CHOICE_ADVICE) {
            self.with_each_inner_pack()
        } else {
            Vec::new()
        }
    }

    fn with_stand_ins(&self, packs: &LoadedPacks) -> Option<Remedy> {
        /// Each costs an edit of the text. The offer is made again for any that are left.
        const MAX_TYPES: usize = 256;
        let uses = packs.functions().flat_map(|function| function.unknown_types());
        let ids: BTreeSet<_> =
            uses.map(|found| found.id).filter(|&id| !packs.mods.stand_ins.contains_key(id)).collect();
        let label = match (ids.first()?, ids.len()) {
            (id, 1) => format!("Stand 0 in for {id}"),
            (_, count) => format!("Stand 0 in for the {count} unknown types"),
        };
        let mut document = self.clone();
        for id in ids.into_iter().take(MAX_TYPES) {
            document.set(&stand_in_key(id), 0).ok()?;
        }
        Some(Remedy { label, document })
    }

    fn with_each_inner_pack(&self) -> Vec<Remedy> {
        /// More buttons than this would be no help.
        const MAX_CHOICES: usize = 64;
        let paths = self.pack_paths();
        let mut choices = paths.iter().map(|outer| (outer, Pack::choices_in(outer)));
        let Some((outer, choices)) = choices.find(|(_, choices)| !choices.is_empty()) else { return Vec::new() };
        let remedy = |inner: PathBuf| {
            let label = format!("Open {}", inner.strip_prefix(outer).ok()?.display());
            Some(Remedy { label, document: self.with_pack_replaced(outer, &inner).ok()? })
        };
        choices.into_iter().take(MAX_CHOICES).filter_map(remedy).collect()
    }
}
