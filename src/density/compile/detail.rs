//! Level of detail: which blends and octaves are too fine for a tile whose columns lie far apart.

use std::borrow::Cow;
use std::f64::consts::GOLDEN_RATIO;

use super::emitter::Emitter;
use super::precision::Precision::F64;
use crate::density::graph::ops::{Axis, BinaryOp, Cache, Op, UnaryOp};
use crate::density::graph::{Graph, Node, NodeId, OpCost};

/// In half wavelengths for each column. Samples that drift more slowly take over half a tile to reach every phase.
const LEAST_DRIFT: f64 = 1.0 / 32.0;

/// The same graph, where each blend that is not worth its cost at `stride` passes its value through. So does each 2D
/// interpolation whose cells are no wider than that.
pub(super) fn without_fine_blends<'a>(original: &'a Graph, outputs: &[NodeId], stride: u32) -> Cow<'a, Graph> {
    let mut graph = Cow::Borrowed(original);
    for id in original.reachable(outputs, |_| false) {
        let node = original.node(id);
        let is_in_place = || {
            let axes = node.operands().iter().map(|&operand| &original.node(operand).op);
            axes.eq(&[Op::Coordinate(Axis::X), Op::Coordinate(Axis::Z)])
        };
        let is_skipped = match &node.op {
            Op::Blend(blend) => {
                blend.is_skipped_at(stride, || tap_cost(original, node.subfunctions())) && is_in_place()
            }
            Op::Trilinear(cell) => stride > 1 && stride >= cell.width && is_in_place(),
            _ => false,
        };
        if is_skipped {
            graph.to_mut().overwrite(id, Node { op: Op::Cache(Cache::Once), inputs: [node.inputs[0]].into() });
        }
    }
    match graph {
        // The values that are now needed may hold blends of their own.
        Cow::Owned(graph) => Cow::Owned(without_fine_blends(&graph, outputs, stride).into_owned()),
        unchanged => unchanged,
    }
}

/// The sum of [`OpCost::blend_weight`] over one sample of a blend's `fields`.
fn tap_cost(graph: &Graph, fields: &[NodeId]) -> usize {
    let cost = |id: NodeId| OpCost::of(&graph.node(id).op, graph.node(id).inputs.len()).blend_weight;
    graph.reachable(fields, |_| false).into_iter().map(cost).fold(0, usize::saturating_add)
}

/// Jittered sampling, for a coordinate of a noise whose samples are `spacing` apart. Returns the coordinate to use.
///
/// Samples that are a whole number of half wavelengths apart fall at only one or two places in their cells, where
/// Perlin noise may always be 0. So each is moved about within its column.
pub(super) fn emit_jitter(emitter: &mut Emitter, coordinate: usize, spacing: f64, wavelength: f64) -> usize {
    let halves = 2.0 * spacing / wavelength;
    let is_in_step = halves > 0.5 && (halves - halves.round()).abs() < LEAST_DRIFT;
    if !is_in_step {
        return coordinate;
    }
    let [rate, half, width] = [GOLDEN_RATIO / spacing, 0.5, wavelength.min(spacing)]
        .map(|value| emitter.op(&Op::Constant(value.to_bits()), [], F64, F64));
    let mut apply = |op: Op, operands: &[usize]| emitter.op(&op, operands.iter().copied(), F64, F64);
    // Multiples of the golden ratio have evenly spread fractions.
    let multiple = apply(Op::Binary(BinaryOp::Mul), &[coordinate, rate]);
    let whole = apply(Op::Unary(UnaryOp::Floor), &[multiple]);
    let fraction = apply(Op::Binary(BinaryOp::Sub), &[multiple, whole]);
    let centred = apply(Op::Binary(BinaryOp::Sub), &[fraction, half]);
    let offset = apply(Op::Binary(BinaryOp::Mul), &[centred, width]);
    apply(Op::Binary(BinaryOp::Add), &[coordinate, offset])
}

/// For each node that is linear in x and z, the length of its gradient. Other nodes get 0, which keeps every octave of
/// a noise that they feed.
pub(super) fn horizontal_rates(graph: &Graph, order: &[NodeId]) -> Vec<f64> {
    let mut slopes = vec![[0.0; 2]; graph.len()];
    for &id in order {
        let node = graph.node(id);
        let factor = |input| graph.as_constant(input).unwrap_or(0.0);
        slopes[id.0] = [Axis::X, Axis::Z].map(|along| {
            let slope = |input: NodeId| slopes[input.0][usize::from(along == Axis::Z)];
            match (&node.op, &*node.inputs) {
                (Op::Coordinate(axis), _) if *axis == along => 1.0,
                (Op::Binary(BinaryOp::Add), &[a, b]) => slope(a) + slope(b),
                (Op::Binary(BinaryOp::Sub), &[a, b]) => slope(a) - slope(b),
                (Op::Binary(BinaryOp::Mul), &[a, b]) => slope(a) * factor(b) + slope(b) * factor(a),
                (Op::Binary(BinaryOp::Div), &[a, b]) if factor(b) != 0.0 => slope(a) / factor(b),
                _ => 0.0,
            }
        });
    }
    slopes.into_iter().map(|[x, z]: [f64; 2]| x.hypot(z)).collect()
}
