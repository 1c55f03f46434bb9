//! The probe: every value that a recipe computes for one block.

use std::fmt;

use fearless_simd::Level;

use super::names::used_functions;
use crate::datapack::SourceLine;
use crate::datapack::biomes::PARAMETERS;
use crate::density::{Evaluator, SampleContext};
use crate::export::map::{GridFunction, Markers};
use crate::library::answers::tile_at;
use crate::recipe::Recipe;
#[cfg(feature = "cli")]
use crate::recipe::{Definition, Document};
use crate::terrain::{BlockPos, Generator, World};

/// A value with and without interpolation: see [`Markers`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampled<T> {
    /// Before interpolation.
    pub raw: T,
    /// After interpolation, which is what decides the blocks.
    pub blended: T,
}

/// The surface rule that placed a block. It displays as its file and line, or as its key in the recipe.
#[derive(Clone, Debug)]
pub struct PlacingRule {
    /// Present for a rule of a pack or of the game.
    pub(crate) line: Option<SourceLine>,
    /// The dotted key of one of the recipe's own.
    pub(crate) key: String,
}

impl fmt::Display for PlacingRule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.line {
            Some(line) => line.fmt(formatter),
            None => self.key.fmt(formatter),
        }
    }
}

impl PlacingRule {
    /// Where it is written, given the world's `document`. `None` for the soil that stands in for a pack's rules.
    #[cfg(feature = "cli")]
    pub(crate) fn definition(&self, document: &Document) -> Option<Definition> {
        self.line.clone().map(Definition::Pack).or_else(|| document.definition_of_soil(&self.key))
    }

    fn at(generator: &mut Generator, world: &World, block: BlockPos) -> Option<Self> {
        tile_at([block.x, block.z], 0)?;
        if let Some(rule) = generator.soil_rule_at(world, block) {
            return Some(Self { line: None, key: rule.key.clone() });
        }
        let (file, index) = generator.surface_rule_at(world, block)?;
        let line = world.recipe().game_cover.as_ref()?.stack.line_of(file.root().ok()?.at(index));
        Some(Self { line: Some(line), key: String::new() })
    }
}

/// The functions of a recipe at one block.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The name of the biome, in a world that has any.
    pub biome: Option<String>,
    /// In a world with the game's biomes, the six values that chose that one, by their names in a parameter list.
    pub climate: Vec<(&'static str, f64)>,
    /// The surface rule that placed the block, if one did.
    pub rule: Option<PlacingRule>,
    /// Each of [`used_functions`], by name.
    pub functions: Vec<(String, Sampled<f64>)>,
    /// The density in each layer of the block's column, from the lowest.
    pub densities: Sampled<Vec<f32>>,
}

impl Probe {
    /// Samples everything at `block`.
    pub fn at(recipe: &Recipe, block: BlockPos) -> Self {
        Self::in_world(&mut Generator::default(), &World::new(recipe.clone()), block)
    }

    /// [`Self::at`], for many blocks of one world.
    pub fn in_world(generator: &mut Generator, world: &World, block: BlockPos) -> Self {
        let recipe = world.recipe();
        let biome = recipe.all_biomes().get(usize::from(generator.biomes_of_blocks(world, &[block])[0]));
        // The last axis, the offset, is 0 everywhere.
        let climate = generator.climate_at(world, block).into_iter().flat_map(|[axes @ .., _]| axes);
        let climate = PARAMETERS.into_iter().zip(climate.map(|along| f64::from(along) / 10_000.0)).collect();
        let x = block.x as f64;
        let z = block.z as f64;
        let position = [x, block.y.into(), z];
        let named = used_functions(recipe);
        let outputs: Vec<_> = named.iter().map(|&(_, node)| (node, SampleContext::Block)).collect();
        let (in_chunk, copies) = recipe.graph.resolve_markers(&outputs, recipe.cell.width);
        let functions = named.into_iter().zip(copies).map(|((name, node), copy)| {
            let blended = in_chunk.sample_block(copy, position, recipe.cell);
            (name.to_owned(), Sampled { raw: recipe.graph.sample(node, position), blended })
        });
        let column = [vec![x], (recipe.min_y..recipe.ceiling()).map(f64::from).collect(), vec![z]];
        let mut evaluator = Evaluator::new(Level::new());
        let mut densities =
            |markers| GridFunction::new(recipe, recipe.density, markers).sample(&mut evaluator, &column);
        Self {
            biome: biome.map(|biome| biome.name.clone()),
            climate,
            rule: PlacingRule::at(generator, world, block),
            functions: functions.collect(),
            densities: Sampled { raw: densities(Markers::Ignored), blended: densities(Markers::Applied) },
        }
    }
}
