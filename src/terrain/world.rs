//! A recipe with its passes, compiled for each level of detail as that level is first needed.

use super::compiled::{CompiledRecipe, PerLevel};
use super::pipeline::Pipeline;
use crate::recipe::Recipe;

/// A world that tiles can be generated from. Share it between threads.
pub struct World {
    compiled: CompiledRecipe,
    pipelines: PerLevel<Pipeline>,
}

impl World {
    /// Compiles nothing until a tile is needed, so it is cheap enough to call for every move of a slider.
    pub fn new(recipe: Recipe) -> Self {
        Self { compiled: CompiledRecipe::new(recipe), pipelines: Default::default() }
    }

    /// What it was made from.
    pub fn recipe(&self) -> &Recipe {
        self.compiled.recipe()
    }

    /// Whether the world is a cavern beneath a closed roof of rock, as the Nether is.
    pub fn is_roofed(&self) -> bool {
        self.compiled.is_roofed()
    }

    pub(super) fn compiled(&self) -> &CompiledRecipe {
        &self.compiled
    }

    pub(super) fn pipeline(&self, level: u8) -> &Pipeline {
        self.pipelines[usize::from(level)].get_or_init(|| Pipeline::new(self.recipe(), level))
    }
}
