//! Exports a world as a data pack. For a world made from packs, it holds only what the recipe changes.
//!
//! Formulas are translated once for each of the noise settings that they are to be written for, since
//! `sea_level` and the fields of the noise router mean something else in each.

mod convert;
mod edits;
mod export;
mod functions;
mod into_pack;
mod noises;
mod notes;
mod write;

use std::collections::HashSet;
use std::sync::Arc;

pub use self::convert::PackFormat;
use self::export::{Destination, Export, Output, Unreached, is_id};
use super::pack_edits::edit::PackEdit;
use super::read::settings_keys::with_open_edits;
use super::read::source::LoadedPacks;
use crate::datapack::resources::Resources;
use crate::datapack::{NewPack, Stack};
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::model::Recipe;
use crate::recipe::toml::diagnostics::Diagnostics;

impl Document {
    /// The data pack called `name` that gives this terrain in the game. For a world made from packs it holds
    /// only the changed files, of every dimension, and goes on top of them. The error lists all that the game lacks.
    pub fn to_pack(&self, name: &str) -> Result<NewPack, RecipeError> {
        self.check()?;
        self.changed_files(name, self.stack()?, Destination::NewPack)
    }

    /// `stack` is the document's own, or for a recipe with no source, any that has the format to write.
    fn changed_files(&self, name: &str, stack: Arc<Stack>, destination: Destination) -> Result<NewPack, RecipeError> {
        let recipe = self.check()?;
        let edits = self.pack_edits();
        let mut output = Output::new(NewPack::new(name, &stack));
        for other in self.with_other_edited_settings(&edits)? {
            other.export(&other.check()?, &stack, |export| export.write(&mut output, Unreached::Skip))?;
        }
        if has_function_that_reads_settings(&recipe, &edits) {
            for (other, other_recipe) in self.in_other_dimensions(&recipe, &edits) {
                other.export(&other_recipe, &stack, |export| export.write(&mut output, Unreached::Skip))?;
            }
        }
        self.export(&recipe, &stack, |export| export.finish(output, &edits, destination))
    }

    /// Runs `task` on the export of this document, whose world is `recipe`.
    fn export<T>(
        &self,
        recipe: &Recipe,
        stack: &Arc<Stack>,
        task: impl FnOnce(&mut Export) -> Option<T>,
    ) -> Result<T, RecipeError> {
        let origin = self.origin();
        let tree = self.parsed().ok_or_else(|| RecipeError::plain(&origin, "not valid TOML"))?;
        let diagnostics = Diagnostics::new(&origin, self.text());
        let root = diagnostics.root(tree.as_table());
        let packs = match root.get("source") {
            Some(table) => LoadedPacks::read(&table, &self.pack_cache),
            None => Some(LoadedPacks {
                settings: stack.blank_settings()?,
                stack: Arc::clone(stack),
                mods: Default::default(),
                resources: Arc::new(Resources::open(stack, &[])?),
                absent_resource_packs: Vec::new(),
            }),
        };
        let root = with_open_edits(&root, packs.as_ref());
        let result = packs.and_then(|packs| task(&mut Export::new(&root, recipe, &packs)));
        diagnostics.finish(result).map_err(|error| self.map_places(error))
    }
}

/// Whether a function's file may come out differently from one dimension to the next.
fn has_function_that_reads_settings(recipe: &Recipe, edits: &[PackEdit]) -> bool {
    let is_of_settings = |name: &str| {
        let is_routed = recipe.formulas.iter().any(|named| named.is_in_pack && named.name == name);
        name == "sea_level" || name == "density" || (is_routed && !is_id(name))
    };
    let shared = recipe.formulas.iter().filter(|named| named.is_own && (is_id(&named.name) || !named.is_in_pack));
    let names: HashSet<_> =
        shared.flat_map(|named| named.inlined.references(&recipe.scope)).map(|(name, _)| name).collect();
    edits.iter().any(|edit| edit.key[0] == "functions")
        && names.into_iter().filter(|name| !is_id(name)).any(is_of_settings)
}
