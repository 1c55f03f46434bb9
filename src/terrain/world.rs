//! A recipe, compiled for each level of detail as that level is first needed.

use std::sync::{Arc, OnceLock};

use super::aquifers::AquiferPlan;
use super::coords::MAX_LEVEL;
use super::features::FeaturePlan;
use super::probe::CentrePlan;
use super::shaper::Shape;
use super::ties::TiePlan;
use super::veins::VeinPlan;
use crate::density::{Frame, Interpolation, Program};
use crate::minecraft::aquifer::Status;
use crate::recipe::{Recipe, SurfaceRule};

/// A world that tiles can be generated from. Share it between threads.
pub struct World {
    recipe: Recipe,
    plans: [OnceLock<Plan>; MAX_LEVEL as usize + 1],
    features: OnceLock<Option<FeaturePlan>>,
    is_roofed: OnceLock<bool>,
}

/// How to generate one level of detail.
pub(super) struct Plan {
    pub shape: Shape,
    /// Only at full detail.
    pub ties: Option<TiePlan>,
    pub sea: Status,
    /// Only at full detail.
    pub aquifers: Option<AquiferPlan>,
    /// At every other level.
    pub far_aquifers: Option<CentrePlan>,
    /// Only at full detail.
    pub veins: Option<VeinPlan>,
    /// Computes the limits of each surface rule, then the biome and the forest.
    pub surface: Arc<Program>,
}

impl World {
    /// Does no work yet, so it is cheap enough for every move of a slider.
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe, plans: Default::default(), features: OnceLock::new(), is_roofed: OnceLock::new() }
    }

    /// What it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Whether the world is a cavern beneath a closed roof of rock, as the Nether is.
    pub fn is_roofed(&self) -> bool {
        *self.is_roofed.get_or_init(|| super::roof::is_roofed(&self.recipe))
    }

    pub(super) fn features(&self) -> Option<&FeaturePlan> {
        self.features.get_or_init(|| FeaturePlan::new(&self.recipe)).as_ref()
    }

    pub(super) fn plan(&self, level: u8) -> &Plan {
        self.plans[usize::from(level)].get_or_init(|| {
            let (recipe, stride) = (&self.recipe, 1 << level);
            let sea = Status { level: recipe.sea_level, fluid: recipe.sea_fluid() };
            let fields =
                recipe.surface.iter().flat_map(SurfaceRule::limits).chain([recipe.biome, recipe.features.forest]);
            let limits: Vec<_> = fields.map(|node| (node, Frame::Quart)).collect();
            let (graph, limits) = recipe.graph.in_frames(&limits, recipe.cell.width);
            let mut shape = Shape::new(&recipe.graph, recipe.density, recipe.cell, stride);
            let mut surface = Program::compile(&graph, &limits, Interpolation::PassThrough, stride);
            // At full detail the surface is also run by itself, at scattered columns.
            if level > 0 {
                shape.lend_noises(&mut surface);
            }
            Plan {
                shape,
                ties: (level == 0).then(|| TiePlan::new(recipe)).flatten(),
                sea,
                aquifers: (level == 0).then(|| AquiferPlan::new(recipe)).flatten(),
                far_aquifers: (level > 0).then(|| CentrePlan::new(recipe, stride)).flatten(),
                veins: (level == 0).then(|| VeinPlan::new(recipe)).flatten(),
                surface: Arc::new(surface),
            }
        })
    }
}
