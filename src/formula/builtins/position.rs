//! Lowering of the built-in functions that read a function at other positions.

use super::call::{ArgumentError, Call};
use crate::density::{Axis, BinaryOp, Cell, Graph, NodeId};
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

fn copy_at(graph: &mut Graph, function: NodeId, position: [NodeId; 3]) -> Result<NodeId, ArgumentError> {
    graph.at(function, position).ok_or_else(|| ArgumentError { index: 0, message: too_many_copies() })
}

pub(super) fn interpolated(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let function = call.value(0);
    if call.arguments.len() == 1 {
        return Ok(call.graph.interpolated(function));
    }
    // The entry in `table.rs` allows only small whole numbers.
    let cell = Cell { width: call.number(1) as u32, height: call.number(2) as u32 };
    call.graph.trilinear(function, cell).ok_or_else(|| {
        let message =
            format!("cell sizes, searches and blends may nest only {} deep", Graph::MAX_INTERPOLATION_NESTING);
        ArgumentError { index: 0, message }
    })
}
