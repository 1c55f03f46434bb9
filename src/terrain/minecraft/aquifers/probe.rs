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
    pub erosion: T,
    pub depth: T,
    pub floodedness: T,
    pub spread: T,
    pub lava: T,
}

impl<T> From<[T; 6]> for ByFunction<T> {
    fn from([surface, erosion, depth, floodedness, spread, lava]: [T; 6]) -> Self {
        Self { surface, erosion, depth, floodedness, spread, lava }
    }
}

/// Those functions, compiled. Each program gives its value outside the chunk's cache, then inside.
pub(crate) struct CentrePlan {
    pub aquifers: Aquifers,
    pub programs: ByFunction<Arc<Program>>,
}

impl CentrePlan {
    /// Above a `stride` of 1, both values are that outside, and the surface is as smooth as the terrain.
    pub fn new(recipe: &Recipe, stride: u32) -> Option<Self> {
        let aquifers = recipe.rules.as_ref()?.aquifers.as_ref()?;
        let compile = |(node, inside): (NodeId, _)| {
            let inside = if stride == 1 { inside } else { SampleContext::Outside };
            let (graph, outputs) =
                recipe.graph.resolve_markers(&[(node, SampleContext::Outside), (node, inside)], recipe.cell.width);
            Arc::new(Program::compile(
                &graph,
                &outputs,
                Interpolation::Scattered,
                if node == aquifers.surface { stride } else { 1 },
            ))
        };
        let &Aquifers { surface, erosion, depth, floodedness, spread, lava, .. } = aquifers;
        let nodes = [surface, erosion, depth, floodedness, spread, lava];
        let frames =
            nodes.map(|node| (node, if node == surface { SampleContext::Quart } else { SampleContext::Point }));
        Some(Self { aquifers: aquifers.clone(), programs: frames.map(compile).into() })
    }
}

/// One function's values at a list of positions.
pub(crate) struct Probe {
    evaluator: Evaluator,
    positions: Vec<[i32; 3]>,
    /// Outside the chunk's cache, then inside.
    pub values: Vec<[f64; 2]>,
}

impl Probe {
    pub fn for_each_function(level: Level) -> ByFunction<Self> {
        let probe = |_| Self { evaluator: Evaluator::new(level), positions: Vec::new(), values: Vec::new() };
        std::array::from_fn(probe).into()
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
            self.values.extend((0..batch.len()).map(|lane| [outside[lane], inside[lane]]));
        }
    }

    #[inline]
    pub fn seen_from(&self, chunk: [i32; 2], index: usize) -> f64 {
        let [outside, inside] = self.values[index];
        if outside == inside || !aquifer::is_cached(chunk, self.positions[index]) { outside } else { inside }
    }
}
