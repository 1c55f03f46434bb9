//! The probe: every value that a recipe computes for one block.

use fearless_simd::Level;

use super::names::used_functions;
use crate::density::{Evaluator, SampleContext};
use crate::export::map::{GridFunction, Markers};
use crate::recipe::Recipe;
use crate::terrain::BlockPos;

/// A value with and without interpolation: see [`Markers`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampled<T> {
    /// Before interpolation.
    pub raw: T,
    /// After interpolation, which is what decides the blocks.
    pub blended: T,
}

/// The functions of a recipe at one block.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The name of the biome, in a world that has any.
    pub biome: Option<String>,
    /// Each of [`used_functions`], by name.
    pub functions: Vec<(String, Sampled<f64>)>,
    /// The density in each layer of the block's column, from the lowest.
    pub densities: Sampled<Vec<f32>>,
}

impl Probe {
    /// Samples everything at `block`.
    pub fn at(recipe: &Recipe, block: BlockPos) -> Self {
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
            biome: recipe.biome_at(x, z).map(|biome| biome.name.clone()),
            functions: functions.collect(),
            densities: Sampled { raw: densities(Markers::Ignored), blended: densities(Markers::Applied) },
        }
    }
}
