//! The biomes of a world, each in its own colour.

use super::drawing::{Drawing, Reading};
use super::view::View;
use crate::recipe::Recipe;
use crate::terrain::{BiomeLookup, Generator, World};

/// The biomes of a recipe or of the game, at the surface or at one height.
#[derive(Clone, Debug)]
pub struct Biomes {
    y: Option<i32>,
}

impl Biomes {
    /// At the surface. Fails for a world that has none.
    pub fn new(recipe: &Recipe) -> Result<Self, String> {
        Self::at(recipe, None)
    }

    /// At the height `y`, if one is given.
    pub fn at(recipe: &Recipe, y: Option<i32>) -> Result<Self, String> {
        recipe.required_biomes().map(|_| Self { y })
    }

    pub(super) fn draw(&self, generator: &mut Generator, world: &World, view: View) -> Drawing {
        let [xs, zs] = [0, 1].map(|axis| {
            Vec::from_iter(
                (0..view.size()[axis]).map(|pixel| view.position(axis, f64::from(pixel) + 0.5).floor() as i64),
            )
        });
        let biomes = world.recipe().all_biomes();
        let mut drawing = Drawing::with_capacity(xs.len() * zs.len());
        for index in generator.biomes_on_grid(world, [&xs, &zs], BiomeLookup { y: self.y, level: view.level() }) {
            drawing.push(biomes[usize::from(index)].colour, Reading::Biome(index));
        }
        drawing
    }
}
