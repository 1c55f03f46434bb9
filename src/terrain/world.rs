//! A recipe, compiled for each level of detail as that level is first needed.

use std::sync::{Arc, OnceLock};

use super::coords::MAX_LEVEL;
use super::layout::Layout;
use crate::density::{Cell, Interpolation, Program};
use crate::recipe::Recipe;

/// From this stride on, the whole density is sampled at intervals and blended, not only the parts
/// that the recipe marks as `interpolated`.
const FIRST_BLENDED_STRIDE: u32 = 8;

/// A world that tiles can be generated from. Share it between threads.
pub struct World {
    recipe: Recipe,
    plans: [OnceLock<Plan>; MAX_LEVEL as usize + 1],
}

/// How to generate one level of detail.
pub(super) struct Plan {
    pub layout: Layout,
    /// Layers between one lattice sample and the next.
    pub step: usize,
    /// Computes what is interpolated, on the lattice.
    pub lattice: Arc<Program>,
    /// Computes the density from that, for each block. `None` if it is the density already.
    pub blocks: Option<Arc<Program>>,
    /// Computes the four limits of each surface rule.
    pub surface: Arc<Program>,
}

impl World {
    /// Does no work yet, so it is cheap enough for every move of a slider.
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, plans: Default::default() }
    }

    /// What it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub(super) fn plan(&self, level: u8) -> &Plan {
        self.plans[usize::from(level)].get_or_init(|| Plan::new(&self.recipe, 1 << level))
    }
}

impl Plan {
    fn new(recipe: &Recipe, stride: u32) -> Self {
        let compile =
            |outputs: &[_], interpolation| Arc::new(Program::compile(&recipe.graph, outputs, interpolation, stride));
        let mut cell = recipe.cell;
        let (sampled, blocks) = if stride >= cell.width.max(FIRST_BLENDED_STRIDE) {
            cell.height = cell.height.max((stride / 4).min(8));
            (vec![recipe.density], None)
        } else if let Some(argument) = recipe.graph.as_interpolated(recipe.density) {
            (vec![argument], None)
        } else {
            let blocks = compile(&[recipe.density], Interpolation::Supplied);
            (blocks.inputs().to_vec(), Some(blocks))
        };
        if sampled.is_empty() {
            // Nothing reads the lattice, so the cell only sets the size of a batch.
            cell = Cell { width: 16, height: 16 };
        }
        let limits: Vec<_> = recipe.surface.iter().flat_map(|rule| [rule.heights, rule.slopes]).flatten().collect();
        Self {
            layout: Layout::new(stride, cell.width),
            step: cell.height as usize,
            lattice: compile(&sampled, Interpolation::PassThrough),
            blocks,
            surface: compile(&limits, Interpolation::PassThrough),
        }
    }
}
