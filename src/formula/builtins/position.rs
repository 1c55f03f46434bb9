//! Lowering of the built-in functions that read a function at other positions.

use super::call::{ArgumentError, Call};
use super::noises::position;
use crate::density::{Axis, BinaryOp, Cell, Graph, NodeId, Op, UnaryOp};
use crate::formula::inline::too_many_copies;

pub(super) fn at(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let function = call.value(0);
    let position = call.values_from(1);
    copy_at(call.graph, function, position)
}

/// `function` at the column that is this many blocks away along x and z.
pub(super) fn moved(graph: &mut Graph, function: NodeId, [east, south]: [f64; 2]) -> Result<NodeId, ArgumentError> {
    let [x, z] = [(Axis::X, east), (Axis::Z, south)].map(|(axis, blocks)| {
        let [coordinate, blocks] = [graph.coordinate(axis), graph.constant(blocks)];
        graph.binary(BinaryOp::Add, coordinate, blocks)
    });
    let y = graph.coordinate(Axis::Y);
    copy_at(graph, function, [x, y, z])
}

pub(super) fn slice(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let (axis, blocks, function) = (call.axis(0), call.number(1), call.value(2));
    held(call.graph, function, axis, blocks)
}

/// `function` with its coordinate along `axis` held at a number.
pub(super) fn held(graph: &mut Graph, function: NodeId, axis: Axis, blocks: f64) -> Result<NodeId, ArgumentError> {
    if axis == Axis::Y && !graph.varies_y(function) {
        return Ok(function);
    }
    let mut at = position(graph);
    at[axis as usize] = graph.constant(blocks);
    copy_at(graph, function, at)
}

pub(super) fn domain_warp(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let offsets: [NodeId; 3] = call.values_from(1);
    let mut at = position(call.graph);
    for (coordinate, offset) in at.iter_mut().zip(offsets) {
        let blocks = to_integer(call.graph, offset);
        *coordinate = moved_by(call.graph, *coordinate, blocks);
    }
    probe(call, at)
}

/// Like `domain_warp`, but it truncates each sum and not each offset.
pub(super) fn lithostitched_shift(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let offsets: [NodeId; 3] = call.values_from(1);
    let mut at = position(call.graph);
    for (coordinate, offset) in at.iter_mut().zip(offsets) {
        let sum = moved_by(call.graph, *coordinate, offset);
        let is_whole = call.graph.as_constant(offset).is_some_and(|blocks| blocks.fract() == 0.0);
        *coordinate = if is_whole { sum } else { to_integer(call.graph, sum) };
    }
    probe(call, at)
}

fn moved_by(graph: &mut Graph, coordinate: NodeId, offset: NodeId) -> NodeId {
    if graph.as_constant(offset) == Some(0.0) { coordinate } else { graph.binary(BinaryOp::Add, coordinate, offset) }
}

/// As Java casts to an `int`: towards zero, within that type's range, and 0 for NaN.
fn to_integer(graph: &mut Graph, value: NodeId) -> NodeId {
    let [zero, largest] = [0.0, i32::MAX.into()].map(|number| graph.constant(number));
    let magnitude = graph.unary(UnaryOp::Abs, value);
    let limited = graph.binary(BinaryOp::Min, magnitude, largest);
    let whole = graph.unary(UnaryOp::Floor, limited);
    let negative = graph.binary(BinaryOp::Sub, zero, whole);
    let not_negative = graph.add(Op::IfBelow, &[zero, value, whole, zero]);
    graph.add(Op::IfBelow, &[value, zero, negative, not_negative])
}

/// The first argument at another position, as the game gives it to a type that asks for a single point.
fn probe(call: &mut Call, at: [NodeId; 3]) -> Result<NodeId, ArgumentError> {
    call.graph.probed_at(call.value(0), at).ok_or_else(copies_fault)
}

pub(super) fn copy_at(graph: &mut Graph, function: NodeId, position: [NodeId; 3]) -> Result<NodeId, ArgumentError> {
    graph.at(function, position).ok_or_else(copies_fault)
}

fn copies_fault() -> ArgumentError {
    ArgumentError { index: 0, message: too_many_copies() }
}

pub(super) fn interpolated(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let function = call.value(0);
    if call.arguments.len() == 1 {
        return Ok(call.graph.interpolated(function));
    }
    // The entry in `table.rs` allows only whole numbers that fit.
    let cell = Cell { width: call.number(1) as u32, height: call.number(2) as u32 };
    trilinear(call.graph, function, cell)
}

pub(super) fn trilinear(graph: &mut Graph, function: NodeId, cell: Cell) -> Result<NodeId, ArgumentError> {
    graph.trilinear(function, cell).ok_or_else(|| {
        let message =
            format!("cell sizes, searches and blends may nest only {} deep", Graph::MAX_INTERPOLATION_NESTING);
        ArgumentError { index: 0, message }
    })
}
