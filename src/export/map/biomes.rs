//! The biomes of a world, each in its own colour.

use super::drawing::{Drawing, Reading};
use super::field::Field;
use super::view::View;
use crate::density::{Evaluator, NodeId};
use crate::recipe::Recipe;

/// The function that chooses each column's biome.
#[derive(Clone, Debug)]
pub struct Biomes(Field);

impl Biomes {
    /// Fails for a world that has none.
    pub fn new(recipe: &Recipe) -> Result<Self, String> {
        Ok(Self(Field::new(recipe, Self::function(recipe)?, 0.0)))
    }

    /// The function itself. Fails for a world that has no biomes.
    pub(in crate::export) fn function(recipe: &Recipe) -> Result<NodeId, String> {
        if recipe.biomes.is_empty() {
            let cause =
                if recipe.source.is_some() { "those of packs are not read" } else { "its recipe has no [biomes]" };
            return Err(format!("this world has no biomes: {cause}"));
        }
        Ok(recipe.biome)
    }

    pub(super) fn draw(&self, evaluator: &mut Evaluator, recipe: &Recipe, view: View) -> Drawing {
        let image = view.pixels();
        let mut drawing = Drawing::with_capacity(image.count());
        for value in self.0.sample(evaluator, view, image) {
            let index = recipe.biome_index(value);
            drawing.push(recipe.biomes[usize::from(index)].colour, Reading::Biome(index));
        }
        drawing
    }
}
