//! Batched point evaluation of the functions that decide the status of an aquifer centre.

use std::sync::Arc;

use fearless_simd::Level;

use crate::datapack::aquifer::{self, Aquifers};
use crate::density::{Evaluator, Interpolation, NodeId, Program, SampleContext};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;

/// Something for each of the functions behind the statuses.
pub(crate) struct ByFunction<T> {
    pub surface: T,
    pub exclusion: [T; 2],
    pub floodedness: T,
    pub spread: T,
    pub lava: T,
}

impl<T> From<[T; 6]> for ByFunction<T> {
    fn from([surface, first, second, floodedness, spread, lava]: [T; 6]) -> Self {
        Self { surface, exclusion: [first, second], floodedness, spread, lava }
    }
}

/// Those functions, compiled. Each program gives its value outside the chunk's cache, then inside.
pub(crate) struct CentrePrograms {
    pub aquifers: Aquifers,
    pub functions: ByFunction<Arc<Program>>,
}

impl CentrePrograms {
    /// Above a `stride` of 1, both values are that outside, and the surface is as smooth as the terrain.
    pub fn new(recipe: &Recipe, stride: u32) -> Option<Self> {
        let aquifers = recipe.rules.as_ref()?.aquifers.as_ref()?;
        let compile = |node: NodeId| {
            let is_surface = node == aquifers.surface;
            let inside = if stride > 1 {
                SampleContext::Outside
            } else if is_surface {
                SampleContext::Quart
            } else {
                SampleContext::Point
            };
            let (graph, outputs) =
                recipe.graph.resolve_markers(&[(node, SampleContext::Outside), (node, inside)], recipe.cell.width);
            Arc::new(Program::compile(&graph, &outputs, Interpolation::Scattered, if is_surface { stride } else { 1 }))
        };
        let &Aquifers { surface, exclusion: [first, second], floodedness, spread, lava, .. } = aquifers;
        let functions = [surface, first, second, floodedness, spread, lava].map(compile).into();
        Some(Self { aquifers: aquifers.clone(), functions })
    }
}

/// One function's values at a list of positions.
pub(crate) struct PointSampler {
    evaluator: Evaluator,
    positions: Vec<[i32; 3]>,
    pub values: Vec<Sample>,
}

/// A function's value at one position. `flat_cache` makes it depend on which chunk the game is generating.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// From a chunk whose cache does not cover the position.
    pub outside: f64,
    /// From a chunk whose cache does.
    pub inside: f64,
}

impl Sample {
    /// Whether `test` holds from any chunk.
    pub fn any(self, test: impl Fn(f64) -> bool) -> bool {
        test(self.outside) || test(self.inside)
    }
}

impl PointSampler {
    pub fn for_each_function(simd: Level) -> ByFunction<Self> {
        let sampler = |_| Self { evaluator: Evaluator::new(simd), positions: Vec::new(), values: Vec::new() };
        std::array::from_fn(sampler).into()
    }

    pub fn read(&mut self, program: &Arc<Program>, positions: impl Iterator<Item = [i32; 3]>) {
        self.evaluator.load(program);
        self.positions.clear();
        self.positions.extend(positions);
        self.values.clear();
        for batch in self.positions.chunks(LANES) {
            let at = [0, 1, 2].map(|axis| Lanes::from_batch(batch, |position| position[axis].into()));
            self.evaluator.set_points(&at, &[]);
            let [outside, inside] = [0, 1].map(|output| self.evaluator.at_points(output));
            self.values.extend((0..batch.len()).map(|lane| Sample { outside: outside[lane], inside: inside[lane] }));
        }
    }

    /// The value at one of the positions while the game generates `chunk`.
    #[inline]
    pub fn seen_from(&self, chunk: [i32; 2], index: usize) -> f64 {
        let Sample { outside, inside } = self.values[index];
        if outside == inside || !aquifer::is_cached(chunk, self.positions[index]) { outside } else { inside }
    }
}
