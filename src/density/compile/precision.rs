//! Mixed precision: a dataflow analysis that finds the nodes which need `f64`.
//!
//! Rounding a value that varies from block to block moves a surface by a sliver. But a *plateau*, a
//! value that holds throughout a layer or a region, crosses a threshold everywhere at once.

use crate::density::graph::ops::{Axis, BinaryOp, Op, UnaryOp};
use crate::density::graph::{Graph, NodeId};

/// Adding a constant of this size would leave an `f32` too few digits for the terrain.
const LARGE: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    F32,
    F64,
}

/// The precision of each node. Arithmetic is `f64` if it carries x, z or a large offset, if it feeds a noise's
/// coordinates, or if it brings a plateau to a threshold, to a sum that may cancel, or to one of `exact_outputs`.
/// So is whatever the graph's `Needs` ask for.
pub(super) fn choose_precisions(
    graph: &Graph,
    order: &[NodeId],
    exact_outputs: &[NodeId],
    is_supplied: impl Fn(&Op) -> bool,
) -> Vec<Precision> {
    if graph.is_single_precision() {
        let precision = |index| if graph.rounds(NodeId(index)) { Precision::F32 } else { Precision::F64 };
        return (0..graph.len()).map(precision).collect();
    }
    let is_arithmetic = |op: &Op| coordinate_count(op) == 0 && !matches!(op, Op::Spline(_)) && !is_supplied(op);
    let is_sum = |op: &Op| matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Sub));
    let is_large_constant = |&id: &NodeId| graph.as_constant(id).is_some_and(|value| value.abs() >= LARGE);

    // Forwards, from the inputs.
    let mut may_be_large = vec![false; graph.len()];
    let mut has_plateau = vec![false; graph.len()];
    for &id in order {
        let node = graph.node(id);
        may_be_large[id.0] = matches!(node.op, Op::Coordinate(Axis::X | Axis::Z))
            || graph.needs(id).range
            || (is_sum(&node.op) && node.inputs.iter().any(is_large_constant))
            || (is_arithmetic(&node.op) && node.inputs.iter().any(|input| may_be_large[input.0]));
        has_plateau[id.0] = !is_supplied(&node.op) && may_have_plateau(graph, id, &has_plateau);
    }

    // Backwards, from the outputs.
    let mut feeds_coordinate = vec![false; graph.len()];
    let mut must_be_exact = vec![false; graph.len()];
    for output in exact_outputs {
        must_be_exact[output.0] = true;
    }
    for &id in order.iter().rev() {
        let node = graph.node(id);
        let passes_on = (feeds_coordinate[id.0] || graph.needs(id).range) && is_arithmetic(&node.op);
        for input in node.operands().iter().take(if passes_on { usize::MAX } else { coordinate_count(&node.op) }) {
            feeds_coordinate[input.0] = true;
        }
        must_be_exact[id.0] = has_plateau[id.0] && (must_be_exact[id.0] || is_sum(&node.op));
        if must_be_exact[id.0] && is_arithmetic(&node.op) {
            for input in &node.inputs {
                must_be_exact[input.0] = true;
            }
        } else if node.op == Op::IfBelow {
            must_be_exact[node.inputs[0].0] = true;
        }
    }

    let needs_f64 = |index: usize| {
        may_be_large[index] || feeds_coordinate[index] || must_be_exact[index] || graph.needs(NodeId(index)).digits
    };
    (0..graph.len()).map(|index| if needs_f64(index) { Precision::F64 } else { Precision::F32 }).collect()
}

/// At most how many of an operation's first operands are coordinates.
fn coordinate_count(op: &Op) -> usize {
    match op {
        Op::Noise(_) | Op::Stack(_) | Op::EndIslands(_) | Op::TopSurface(_) | Op::Blend(_) | Op::Trilinear(_) => 3,
        Op::Landform(..) => 2,
        _ => 0,
    }
}

/// `plateaus` holds the answer for the node's inputs.
fn may_have_plateau(graph: &Graph, id: NodeId, plateaus: &[bool]) -> bool {
    let node = graph.node(id);
    let has_plateau = |input: &NodeId| plateaus[input.0];
    match node.op {
        Op::Coordinate(Axis::X | Axis::Z)
        | Op::Noise(_)
        | Op::Stack(_)
        | Op::Blend(_)
        | Op::Trilinear(_)
        | Op::Landform(..) => false,
        Op::Table(_) => true,
        Op::Unary(UnaryOp::Floor | UnaryOp::Squeeze) | Op::Spline(_) | Op::EndIslands(_) | Op::TopSurface(_) => true,
        Op::Binary(BinaryOp::Min | BinaryOp::Max) => node.inputs.iter().any(has_plateau),
        // A plateau at 0 flattens the other factor.
        Op::Binary(BinaryOp::Mul) => {
            node.inputs.iter().any(|input| has_plateau(input) && graph.as_constant(*input).is_none())
        }
        Op::IfBelow => node.inputs[2..].iter().any(has_plateau),
        _ => node.inputs.iter().all(has_plateau),
    }
}
