//! Lints of a world's packs: what the game would refuse in them, and their files and keys that have no effect.

use crate::datapack::{FileKind, Pack, PackCheck, listed};
use crate::recipe::document::Document;
use crate::recipe::fault::Fault;
use crate::recipe::model::Recipe;
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::warning::{Warning, WarningKind};

pub(super) fn check(lint: &Lint) {
    let Some(packs) = &lint.packs else { return };
    repeated_packs(lint);
    let PackCheck { refusals, ignored_keys, misplaced, unreferenced, .. } = packs.stack.check();
    let mut found = lint.found.borrow_mut();
    // Reading the world has met the faults of the functions and noises that it does not use.
    let known: Vec<_> = lint.recipe.source.iter().flat_map(|source| &source.unused_faults).collect();
    for refusal in refusals {
        let fault = Fault::from(refusal.clone());
        if !known.iter().any(|other| other.origin == fault.origin && other.place == fault.place) {
            found.push(Warning { kind: WarningKind::RefusedByGame, fault, fix: None });
        }
    }
    let unused = unreferenced.iter().filter(|file| !uses(lint.recipe, file.kind, &file.id));
    let files = misplaced.iter().map(|file| &file.fault).chain(unused.filter_map(|file| file.near_miss.as_ref()));
    for fault in files.chain(ignored_keys) {
        found.push(Warning { kind: WarningKind::NoEffect, fault: fault.clone().into(), fix: None });
    }
}

fn repeated_packs(lint: &Lint) {
    let Some(source) = lint.root.get("source") else { return };
    let entries = source.items_of("packs");
    let listed = entries.iter().zip(lint.document.pack_list()).filter(|(_, pack)| pack.is_enabled);
    let (entries, paths): (Vec<_>, Vec<_>) = listed.map(|(entry, pack)| (entry, pack.path)).unzip();
    for (index, (entry, path)) in entries.into_iter().zip(&paths).enumerate() {
        if paths[..index].iter().any(|earlier| Pack::is_same_path(earlier, path)) {
            lint.no_effect(entry, "this pack is listed twice, and only its higher place counts; remove one");
        }
    }
}

impl Document {
    /// What the [warnings](Self::warnings) on its packs leave unsaid: the version of the game that each was held to,
    /// what was not looked at, and the files that nothing uses. `recipe` is this document's.
    pub fn notes_on_checking(&self, recipe: &Recipe) -> Vec<String> {
        let Some(stack) = recipe.source.as_ref().and_then(|_| self.stack().ok()) else { return Vec::new() };
        let check = stack.check();
        let spare = check.unreferenced.iter().filter(|file| file.near_miss.is_none());
        let unused: Vec<_> = spare
            .filter(|file| !uses(recipe, file.kind, &file.id))
            .map(|file| file.kind.path_in_pack(&file.id))
            .collect();
        let mut notes = check.notes.clone();
        notes.extend(self.note_on_old_limits(recipe));
        if !unused.is_empty() {
            notes.push(format!("no other terrain file refers to {}", listed(&unused)));
        }
        notes
    }
}

/// Whether the recipe's own formulas or choices lead to this file of its packs.
fn uses(recipe: &Recipe, kind: FileKind, id: &str) -> bool {
    let Some(source) = &recipe.source else { return false };
    match kind {
        FileKind::Function => recipe.formulas.iter().any(|named| named.is_used && named.name == id),
        FileKind::Noise => recipe.noises.iter().any(|noise| noise.pack_id.as_deref() == Some(id)),
        FileKind::Settings => source.settings.as_deref() == Some(id),
        _ => false,
    }
}
