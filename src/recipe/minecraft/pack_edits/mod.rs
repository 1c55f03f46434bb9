//! A recipe's edits to its packs, each matched with its target: the value that it replaces in a pack's file.

pub(crate) mod edit;
mod list;

use self::edit::{EditTarget, PackEdit};
use self::list::list_edits;
use super::read::source::LoadedPacks;
use crate::recipe::document::Document;
use crate::recipe::fault::Fault;
use crate::recipe::toml::diagnostics::Diagnostics;

impl Document {
    /// Its edits to the files of its packs, in every dimension, sorted by file.
    pub fn pack_edits(&self) -> Vec<PackEdit> {
        let Some(tree) = self.with_full_keys().tree() else { return Vec::new() };
        let Some(packs) = LoadedPacks::of_tree(tree.as_table(), &self.pack_cache) else { return Vec::new() };
        list_edits(tree.as_table(), &packs)
    }

    /// The faults that it would have with other noise settings open, among those that it has edits to.
    pub fn faults_in_other_settings(&self) -> Vec<Fault> {
        let others = self.with_other_edited_settings(&self.pack_edits()).unwrap_or_default();
        others.iter().filter_map(|other| other.check().err()).flat_map(|error| error.faults).collect()
    }

    /// A message for each edit that has lost its target.
    pub fn set_aside_edits(&self) -> Vec<Fault> {
        let Some(tree) = self.parsed() else { return Vec::new() };
        let origin = self.origin();
        let diagnostics = Diagnostics::new(&origin, self.text());
        let root = diagnostics.root(tree.as_table());
        for edit in self.pack_edits() {
            // It may be stored under its short key.
            if let EditTarget::Lost(why) = &edit.target
                && let Some(field) = root.get_path(&edit.key).or_else(|| root.get_path(edit.key.get(2..)?))
            {
                field.fail_name(format!("this edit is set aside: {why}"));
            }
        }
        let mut faults = diagnostics.take_faults();
        for fault in &mut faults {
            self.map_place(fault);
        }
        faults
    }
}
