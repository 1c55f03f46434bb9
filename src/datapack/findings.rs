//! What the validation of packs finds.

use super::ids::FileKind;
use super::json::PackFault;

/// The most findings of one sort that are kept.
pub(super) const MAX_FINDINGS: usize = 50;

/// The most names in one line of a note.
const MAX_NAMES: usize = 12;

/// What validating the packs of a stack has found.
#[derive(Debug, Default)]
pub struct PackCheck {
    /// What keeps the game from loading the packs.
    pub refusals: Vec<PackFault>,
    /// Keys that look meant to have an effect, but that the game does not read.
    pub ignored_keys: Vec<PackFault>,
    /// Files that look meant for terrain, but that the game does not read.
    pub misplaced: Vec<Misplaced>,
    /// Files that the game reads, but that no other refers to.
    pub unreferenced: Vec<Unreferenced>,
    /// What the packs were held to, and what was not looked at.
    pub notes: Vec<String>,
}

/// A file that looks meant for terrain, but that the game does not read.
#[derive(Clone, Debug)]
pub struct Misplaced {
    pub fault: PackFault,
    /// The path in a pack of the file or folder that it was probably meant to be.
    pub(super) meant_for: String,
}

/// A file that no other refers to, and that replaces none of the game's. A recipe may still use it.
#[derive(Debug)]
pub struct Unreferenced {
    pub kind: FileKind,
    pub id: String,
    /// Present if its id looks like a misspelling of one that would have had an effect.
    pub near_miss: Option<PackFault>,
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: &[String]) -> String {
    let shown = names[..names.len().min(MAX_NAMES)].join(", ");
    match names.len().saturating_sub(MAX_NAMES) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
