//! Lowering of the built-in functions that clamp, blend and choose.

use std::sync::Arc;

use super::call::{ArgumentError, Call};
use super::position::held;
use crate::density::{Axis, BinaryOp, Graph, Limits, NodeId, Op, Search, Table, Transcendental, UnaryOp};

pub(super) fn clamp(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [input, min, max] = call.values_from(0);
    let value = clamped(call.graph, input, min, max);
    Ok(match call.graph.as_constant(min).zip(call.graph.as_constant(max)) {
        Some((low, high)) => call.graph.with_nominal_range(value, Limits { low, high }),
        None => value,
    })
}

pub(super) fn clamped(graph: &mut Graph, input: NodeId, min: NodeId, max: NodeId) -> NodeId {
    if let Some(lowest) = graph.as_constant(min)
        && let Some(highest) = graph.as_constant(max)
        && lowest > highest
    {
        // The game tests the lower limit first, so limits that are the wrong way round make a step.
        let capped = graph.binary(BinaryOp::Min, input, max);
        return graph.add(Op::IfBelow, &[input, min, min, capped]);
    }
    let raised = graph.binary(BinaryOp::Max, input, min);
    graph.binary(BinaryOp::Min, raised, max)
}

/// `a + t * (b - a)`.
pub(super) fn lerp(graph: &mut Graph, t: NodeId, a: NodeId, b: NodeId) -> NodeId {
    let difference = graph.binary(BinaryOp::Sub, b, a);
    let step = graph.binary(BinaryOp::Mul, t, difference);
    graph.binary(BinaryOp::Add, a, step)
}

/// `lerp` as the game has it from 26.3: at each end it is that end, whatever the rounding and the other end.
pub(super) fn lerp_with_exact_ends(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [t, a, b] = call.values_from(0);
    Ok(exact_lerp(call.graph, t, a, b))
}

pub(super) fn exact_lerp(graph: &mut Graph, t: NodeId, a: NodeId, b: NodeId) -> NodeId {
    let one = graph.constant(1.0);
    let beyond_end = graph.binary(BinaryOp::Sub, t, one);
    let blend = lerp(graph, t, a, b);
    graph.if_zero(beyond_end, b, blend)
}

pub(super) fn pow(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [base, exponent] = call.values_from(0);
    Ok(match call.graph.as_constant(exponent) {
        Some(2.0) => call.graph.unary(UnaryOp::Square, base),
        Some(3.0) => call.graph.unary(UnaryOp::Cube, base),
        _ => call.add_node(Op::Transcendental(Transcendental::Pow)),
    })
}

pub(super) fn length(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let mut sum = call.graph.unary(UnaryOp::Square, call.value(0));
    for index in 1..call.arguments.len() {
        let square = call.graph.unary(UnaryOp::Square, call.value(index));
        sum = call.graph.binary(BinaryOp::Add, sum, square);
    }
    Ok(call.graph.unary(UnaryOp::Sqrt, sum))
}

pub(super) fn y_clamped_gradient(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [from_y, to_y, from_value, to_value] = call.values_from(0);
    let y = call.graph.coordinate(Axis::Y);
    let risen = call.graph.binary(BinaryOp::Sub, y, from_y);
    let length = call.graph.binary(BinaryOp::Sub, to_y, from_y);
    let share = call.graph.binary(BinaryOp::Div, risen, length);
    let zero = call.graph.constant(0.0);
    let one = call.graph.constant(1.0);
    let t = clamped(call.graph, share, zero, one);
    let blend = lerp(call.graph, t, from_value, to_value);
    // Rounding can keep a blend from ever reaching its end.
    let reaches_end = lerp(call.graph, one, from_value, to_value) == to_value;
    Ok(if reaches_end { blend } else { call.graph.add(Op::IfBelow, &[t, one, blend, to_value]) })
}

pub(super) fn range_choice(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [input, min, max, inside, outside] = call.values_from(0);
    Ok(select(call.graph, input, &[min, max], &[outside, inside, outside]))
}

pub(super) fn interval_select(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let input = call.value(0);
    let thresholds = call.list(1);
    let functions = call.list(2);
    if functions.len() != thresholds.len() + 1 {
        let message = "there must be one more function than there are thresholds".into();
        return Err(ArgumentError { index: 2, message });
    }
    Ok(select(call.graph, input, thresholds, functions))
}

/// The branch of the first threshold that `input` is below, or else the last branch.
pub(super) fn select(graph: &mut Graph, input: NodeId, thresholds: &[NodeId], branches: &[NodeId]) -> NodeId {
    let mut chosen = branches[thresholds.len()];
    for (&threshold, &branch) in thresholds.iter().zip(branches).rev() {
        chosen = graph.add(Op::IfBelow, &[input, threshold, branch, chosen]);
    }
    chosen
}

pub(super) fn table(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let index = call.value(0);
    let values = call.list(1);
    if values.is_empty() {
        return Err(ArgumentError { index: 1, message: "a table needs at least one value".into() });
    }
    let graph = &mut *call.graph;
    let numbers: Option<Vec<_>> = values.iter().map(|&value| graph.as_constant(value)).collect();
    if let Some(table) = numbers.and_then(|numbers| Table::new(&numbers)) {
        return Ok(graph.add(Op::Table(Arc::new(table)), &[index]));
    }
    let thresholds: Vec<_> = (1..values.len()).map(|position| graph.constant(position as f64)).collect();
    Ok(select(graph, index, &thresholds, values))
}

pub(super) fn spline(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let (spline, values) = call.points(1);
    let mut inputs = vec![call.value(0)];
    inputs.extend_from_slice(values);
    Ok(call.graph.add(Op::Spline(Arc::clone(spline)), &inputs))
}

pub(super) fn find_top_surface(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [density, mut upper_bound] = call.values_from(0);
    if call.graph.is_single_precision() {
        upper_bound = held(call.graph, upper_bound, Axis::Y, 0.0)?;
    }
    // The entry in `table.rs` limits both arguments to the range of an `i32`.
    let lowest = call.number(2) as i32;
    let step = call.number(3) as u32;
    let search = Search { lowest, step, otherwise: lowest };
    call.graph.top_surface(search, density, upper_bound).ok_or_else(|| {
        let message = format!("`find_top_surface` may nest only {} deep", Search::MAX_NESTING);
        ArgumentError { index: 0, message }
    })
}
