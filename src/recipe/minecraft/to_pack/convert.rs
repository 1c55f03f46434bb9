//! Writes a world as a pack for a newer version of the game than it was made on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::export::Destination;
use crate::datapack::{FileKind, Format, NewPack, Stack};
use crate::density::Plan;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::minecraft::read::notes::function_that_added;

/// A version of the game that a pack can be converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackFormat {
    /// Minecraft 26.3.
    V26_3,
    /// Minecraft 26.4, as its first pre-release has it.
    V26_4,
}

impl PackFormat {
    /// Each with its name.
    pub const NAMED: [(&str, Self); 2] = [("26.3", Self::V26_3), ("26.4", Self::V26_4)];
}

impl Document {
    /// The data pack called `name` that gives this terrain in that version of the game. For a world made from packs of
    /// 26.2 or earlier, it holds all of their terrain with the recipe's edits, and takes their place.
    pub fn to_pack_for(&self, name: &str, version: PackFormat) -> Result<NewPack, RecipeError> {
        let format = if version == PackFormat::V26_3 { Format::V26_3 } else { Format::V26_4 };
        if self.check()?.source.is_none() {
            return self.changed_files(name, Arc::new(Stack::empty(format)?), Destination::NewPack);
        }
        let stack = self.stack()?;
        let fault = |message: String| RecipeError::plain(&self.origin(), message);
        if stack.format.is_from_26_3() {
            let own = stack.format.version();
            return Err(fault(format!("only packs for 26.2 or earlier can be converted, and this world is on {own}")));
        }
        let mut pack = if self.pack_edits().is_empty() && stack.packs.iter().all(|pack| !pack.is_loose()) {
            stack.converted(name, format)?
        } else {
            // The edits become one more pack on the stack.
            let folder = crate::files::scratch_folder().map_err(|error| fault(error.to_string()))?;
            let edits = folder.path().join("edits");
            self.to_pack(name)?.save(&edits).map_err(|error| fault(error.to_string()))?;
            let mut edited = self.clone();
            edited.add_packs(&[edits])?;
            edited.stack()?.converted(name, format)?
        };
        pack.note_on(
            self.functions_with_quirks(&stack),
            "its value depends on the order of the game's caches or on double precision. The newer game has neither, \
             so the terrain will differ",
        );
        Ok(pack)
    }

    /// For each dimension and each of the noise settings whose density relies on a quirk, one function that does.
    fn functions_with_quirks(&self, stack: &Stack) -> BTreeSet<String> {
        let function_with_quirk = |choose: fn(&mut Self, &str) -> Result<(), RecipeError>, id: &str| {
            let mut document = self.clone();
            choose(&mut document, id).ok()?;
            let recipe = document.check().ok()?;
            let plan = Plan::new(&recipe.graph, recipe.density, recipe.cell)?;
            Some(function_that_added(plan.cause, &recipe.scope).to_owned())
        };
        let dimensions = stack.dimension_ids();
        let in_dimensions = dimensions.iter().map(|id| function_with_quirk(Self::set_dimension, id));
        let in_settings =
            stack.all(FileKind::Settings).map(|(id, _)| function_with_quirk(Self::set_noise_settings, id));
        in_dimensions.chain(in_settings).flatten().collect()
    }
}
