//! Chooses the nodes that need `f64`.
//!
//! Rounding a value that varies from block to block moves a surface by a sliver. But a *plateau*, a
//! value that holds throughout a layer or a region, crosses a threshold everywhere at once.

use super::graph::{Graph, NodeId};
use super::op::{Axis, BinaryOp, Op, UnaryOp};

/// Adding a constant of this size would leave an `f32` too few digits for the terrain.
const LARGE: f64 = 1024.0;

/// Arithmetic is wide if it carries x, z or a large offset, if it feeds a noise's coordinates, or if
/// it brings a plateau to a threshold, to a sum that may cancel, or to one of `exact_outputs`.
pub(super) fn wide_nodes(
    graph: &Graph,
    order: &[NodeId],
    exact_outputs: &[NodeId],
    supplied: impl Fn(&Op) -> bool,
) -> Vec<bool> {
    let is_field =
        |op: &Op| matches!(op, Op::Noise(_) | Op::Stack(_) | Op::EndIslands(_) | Op::TopSurface(_) | Op::Blend(_));
    let is_arithmetic = |op: &Op| !is_field(op) && !matches!(op, Op::Spline(_)) && !supplied(op);
    let is_sum = |op: &Op| matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Sub));
    let is_large = |&id: &NodeId| graph.as_constant(id).is_some_and(|value| value.abs() >= LARGE);
    let [mut carries, mut feeds, mut plateaus, mut exact] = [(); 4].map(|()| vec![false; graph.len()]);
    for &id in order {
        let node = graph.node(id);
        carries[id.0] = matches!(node.op, Op::Coordinate(Axis::X | Axis::Z))
            || (is_sum(&node.op) && node.inputs.iter().any(is_large))
            || (is_arithmetic(&node.op) && node.inputs.iter().any(|input| carries[input.0]));
        plateaus[id.0] = !supplied(&node.op) && may_have_plateau(graph, id, &plateaus);
    }
    exact_outputs.iter().for_each(|output| exact[output.0] = true);
    for &id in order.iter().rev() {
        let node = graph.node(id);
        if is_field(&node.op) || (feeds[id.0] && is_arithmetic(&node.op)) {
            node.operands().iter().for_each(|input| feeds[input.0] = true);
        }
        exact[id.0] = plateaus[id.0] && (exact[id.0] || is_sum(&node.op));
        if exact[id.0] && is_arithmetic(&node.op) {
            node.inputs.iter().for_each(|input| exact[input.0] = true);
        } else if node.op == Op::IfBelow {
            exact[node.inputs[0].0] = true;
        }
    }
    (0..graph.len()).map(|index| carries[index] | feeds[index] | exact[index]).collect()
}

/// `plateaus` holds the answer for the node's inputs.
fn may_have_plateau(graph: &Graph, id: NodeId, plateaus: &[bool]) -> bool {
    let node = graph.node(id);
    let has_plateau = |input: &NodeId| plateaus[input.0];
    match node.op {
        Op::Coordinate(Axis::X | Axis::Z) | Op::Noise(_) | Op::Stack(_) | Op::Blend(_) => false,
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
