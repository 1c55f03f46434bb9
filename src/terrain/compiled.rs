//! Lazy compilation of the programs that several passes share, for each level of detail.

use std::sync::{Arc, OnceLock};

use super::fields::FieldPrograms;
use super::fluid_levels::fluid_program;
use super::game_biomes::ClimatePrograms;
use super::lattice::DensityPrograms;
use super::voxel::MAX_LEVEL;
use crate::density::{Interpolation, Program, SampleContext};
use crate::recipe::Recipe;

/// One value for each level of detail, made when that level is first needed.
pub(crate) type PerLevel<T> = [OnceLock<T>; MAX_LEVEL as usize + 1];

/// All that a pass may read of its world.
pub(crate) struct CompiledRecipe {
    recipe: Recipe,
    programs: PerLevel<LevelPrograms>,
    climates: PerLevel<Option<ClimatePrograms>>,
    own_biomes: OnceLock<Arc<Program>>,
    is_roofed: OnceLock<bool>,
}

/// The programs of one level of detail.
pub(crate) struct LevelPrograms {
    pub density: DensityPrograms,
    pub fields: FieldPrograms,
    pub fluids: Option<Arc<Program>>,
}

impl CompiledRecipe {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            programs: Default::default(),
            climates: Default::default(),
            own_biomes: OnceLock::new(),
            is_roofed: OnceLock::new(),
        }
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn programs(&self, level: u8) -> &LevelPrograms {
        self.programs[usize::from(level)].get_or_init(|| LevelPrograms::new(&self.recipe, level))
    }

    /// `None` if the world does not have the game's biomes.
    pub fn climate(&self, level: u8) -> Option<&ClimatePrograms> {
        self.climates[usize::from(level)].get_or_init(|| ClimatePrograms::new(&self.recipe, 1 << level)).as_ref()
    }

    /// The function `biome` by itself, at full detail.
    pub fn own_biomes(&self) -> &Arc<Program> {
        self.own_biomes.get_or_init(|| {
            let Recipe { graph, biome, cell, .. } = &self.recipe;
            let (graph, outputs) = graph.resolve_markers(&[(*biome, SampleContext::Quart)], cell.width);
            Arc::new(Program::compile(&graph, &outputs, Interpolation::PassThrough, 1))
        })
    }

    pub fn is_roofed(&self) -> bool {
        *self.is_roofed.get_or_init(|| super::roof::is_roofed(&self.recipe))
    }
}

impl LevelPrograms {
    fn new(recipe: &Recipe, level: u8) -> Self {
        let stride = 1 << level;
        let mut density = DensityPrograms::new(&recipe.graph, recipe.density, recipe.cell, stride);
        let mut fields = FieldPrograms::new(recipe, stride);
        let mut fluids = fluid_program(recipe, stride);
        // At full detail the fields are also evaluated at scattered columns, where no density has been sampled.
        if level > 0 {
            fields.share_noises_of(&mut density);
            if let Some(fluids) = &mut fluids {
                density.share_noises(Arc::make_mut(fluids));
            }
        }
        Self { density, fields, fluids }
    }
}
