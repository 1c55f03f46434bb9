//! Batched evaluation of the levels of a recipe's fluids, and of the limits that its rivers put on the ground.

use std::sync::Arc;

use crate::density::{Interpolation, Program, SampleContext};
use crate::recipe::Recipe;

/// Has an output for the level of each fluid, and then for the rivers' bank and bed. `None` if there are no fluids.
pub(crate) fn fluid_program(recipe: &Recipe, stride: u32) -> Option<Arc<Program>> {
    if recipe.fluids.is_empty() {
        return None;
    }
    let banks = recipe.river_banks.iter().flat_map(|banks| [banks.bank, banks.bed]);
    let outputs = recipe.fluids.iter().map(|fluid| fluid.level).chain(banks);
    let outputs: Vec<_> = outputs.map(|node| (node, SampleContext::Quart)).collect();
    let (graph, outputs) = recipe.graph.resolve_markers(&outputs, recipe.cell.width);
    Some(Arc::new(Program::compile(&graph, &outputs, Interpolation::PassThrough, stride)))
}

/// The limits that rivers put on the ground of one column, in layers.
#[derive(Clone, Copy)]
pub(crate) struct GroundLimits {
    pub bank: f32,
    pub bed: f32,
}

impl GroundLimits {
    /// Keeps the limits within a world of this many layers. The lowest is never dug, so the world keeps its floor.
    #[inline(always)]
    pub fn new(bank: f32, bed: f32, layers: usize) -> Self {
        let highest = layers as f32 - 0.5;
        Self { bank: bank.min(highest), bed: bed.clamp(0.5, highest) }
    }

    /// Where they meet, the bank wins.
    #[inline(always)]
    pub fn apply(self, top: f32) -> f32 {
        top.min(self.bed).max(self.bank)
    }
}
