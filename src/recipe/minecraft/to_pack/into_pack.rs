//! Saves a recipe's edits into the user's own pack, and takes them out of the recipe afterwards.

#[cfg(feature = "app")]
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::export::Destination;
use crate::datapack::{OwnPack, PackUpdate};
#[cfg(feature = "app")]
use crate::formula::{Role, words};
use crate::recipe::document::Document;
use crate::recipe::fault::{Fault, RecipeError};
#[cfg(feature = "app")]
use crate::recipe::minecraft::pack_edits::edit::EditTarget;

impl Document {
    /// The changes that make its edits part of the unpacked pack at `folder`. If the world lacks that pack, it goes
    /// on top. Nothing is written until [`PackUpdate::save`].
    pub fn to_pack_update(&self, folder: &Path) -> Result<PackUpdate, RecipeError> {
        if !self.has_source() {
            let message =
                "this world is not made from packs, so it has no edits to save into one. Make a new pack of it";
            return Err(RecipeError::plain(&self.origin(), message));
        }
        self.check()?;
        let seen = self.stack()?;
        let mut document = self.clone();
        let is_added = OwnPack::find(&seen, folder)?.is_none();
        if is_added {
            document.add_packs(&[folder])?;
        }
        let stack = document.stack()?;
        let own = OwnPack::find(&stack, folder)?;
        let own = own.ok_or_else(|| RecipeError::plain(&folder.display().to_string(), "not a data pack"))?;
        let patch = document.changed_files(&own.namespace(), Arc::clone(&stack), Destination::OwnPack)?;
        let as_error = |faults: Vec<_>| RecipeError { faults: faults.into_iter().map(Fault::from).collect() };
        let mut update = own.update(patch, &seen).map_err(as_error)?;
        if is_added {
            update.notes.insert(0, format!("{} is not one of this world's packs, so it goes on top", folder.display()));
        }
        Ok(update)
    }

    /// The same recipe without its edits to packs, and without the entries that only those needed. It gives the same
    /// world once the edits have been saved into a pack.
    #[cfg(feature = "app")]
    pub(crate) fn without_pack_edits(&self) -> Result<Self, RecipeError> {
        let mut document = self.clone();
        let mut names = self.names_in_formulas();
        for edit in self.pack_edits() {
            // No file holds a `sea_level` that is only a name in formulas.
            let is_only_a_name = edit.name == "sea_level" && matches!(edit.target, EditTarget::Adds);
            if !matches!(edit.target, EditTarget::Lost(_)) && !is_only_a_name {
                document.remove(&Vec::from_iter(edit.key.iter().map(String::as_str)))?;
            }
        }
        loop {
            let still_read = document.names_in_formulas();
            let unread: HashSet<_> = names.difference(&still_read).map(String::as_str).collect();
            let keys = document.entries_called(&unread);
            if keys.is_empty() {
                return Ok(document);
            }
            for (table, key) in keys {
                document.remove(&[table, &key])?;
            }
            names = still_read;
        }
    }

    #[cfg(feature = "app")]
    fn names_in_formulas(&self) -> HashSet<String> {
        let name = |role| match role {
            Role::Value(name) | Role::Call(name) | Role::NoiseField(name) => Some(String::from(name)),
            _ => None,
        };
        let fields = self.formula_fields();
        fields.iter().flat_map(|field| words(&field.text)).filter_map(|word| name(word.role)).collect()
    }

    /// The tables and keys of its functions, parameters and noises that have one of these names.
    #[cfg(feature = "app")]
    fn entries_called(&self, names: &HashSet<&str>) -> Vec<(&'static str, String)> {
        let mut found = Vec::new();
        for table in ["functions", "params", "noises"] {
            let entries = self.item(&[table]).and_then(|item| item.as_table_like());
            for (key, _) in entries.iter().flat_map(|entries| entries.iter()) {
                // The key of a function may list its arguments.
                if names.contains(key.split('(').next().unwrap_or(key).trim_end()) {
                    found.push((table, key.to_owned()));
                }
            }
        }
        found
    }
}
