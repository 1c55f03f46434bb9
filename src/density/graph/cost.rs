//! The static cost model: what one evaluation of each operation counts, without its inputs.
//!
//! The limit on a world's work and the level of detail of blends both read this table. `farlands cost` does not
//! estimate: it times the evaluator, with a `Profiler`.

use super::ops::Op;

/// What an octave of Perlin noise counts, where an addition counts 1.
const OCTAVE: f64 = 16.0;
/// What `end_islands` counts. Columns close together take less, since they share the search for islands, and those of
/// the farthest tiles take more.
const END_ISLANDS: f64 = 2048.0;

/// The cost of one operation.
pub(crate) struct OpCost {
    /// An estimate of its time, in additions.
    pub operations: f64,
    /// What it counts when a far tile decides whether to keep a blend. This scale is cruder, with any octave as 1. It
    /// decides the blocks of far tiles, so using `operations` there would change stored worlds.
    pub blend_weight: usize,
}

impl OpCost {
    /// For a node with this many inputs.
    pub fn of(op: &Op, inputs: usize) -> Self {
        let (operations, blend_weight) = match op {
            Op::Constant(_) | Op::Coordinate(_) => (1.0, 0),
            Op::Noise(noise) => (noise.cost() * OCTAVE, noise.octaves_resolved(0.0)),
            Op::Stack(stack) => (stack.octaves_resolved(0.0) as f64 * OCTAVE, stack.octaves_resolved(0.0)),
            Op::Spline(_) => (inputs as f64, 1),
            Op::EndIslands(_) => (END_ISLANDS, usize::MAX),
            Op::Blend(blend) => (blend.tap_count() as f64, usize::MAX),
            Op::TopSurface(_) => (1.0, usize::MAX),
            Op::Landform(landform, _) => (landform.cost() * OCTAVE, usize::MAX),
            Op::Trilinear(_) => (OCTAVE, usize::MAX),
            Op::Transcendental(_) => (8.0 * OCTAVE, 1),
            _ => (1.0, 1),
        };
        Self { operations, blend_weight }
    }
}
