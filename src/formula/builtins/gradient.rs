//! Lowering of the built-in functions that measure the block's position: along an axis, or from a point.

use super::arithmetic::clamped;
use super::call::{ArgumentError, Call};
use super::noises::position;
use crate::density::{BinaryOp, NodeId, UnaryOp};

/// What a gradient does beyond its ends. The first is the default.
pub(super) const TILINGS: [&str; 3] = ["clamp_to_edge", "repeat", "mirrored_repeat"];
pub(super) const METRICS: [&str; 4] = ["euclidean", "euclidean_squared", "manhattan", "chebyshev"];

pub(super) fn gradient(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let axis = call.axis(0);
    let [from, to] = [1, 2].map(|index| call.number(index));
    let [from_value, to_value] = call.values_from(3);
    let tiling = if call.arguments.len() > 5 { call.word(5) } else { TILINGS[0] };
    if from == to {
        return Err(ArgumentError { index: 2, message: "the two ends of a gradient must differ".into() });
    }

    let graph = &mut *call.graph;
    let blocks = (to - from).abs();
    let coordinate = graph.coordinate(axis);
    let [zero, start, length] = [0.0, from, blocks].map(|value| graph.constant(value));
    let [ahead, behind] = if from < to { [coordinate, start] } else { [start, coordinate] };
    let travelled = graph.binary(BinaryOp::Sub, ahead, behind);
    let mut remainder = |period: f64| {
        let periods = graph.rounded_down(travelled, period);
        graph.binary(BinaryOp::Sub, travelled, periods)
    };
    let along = match tiling {
        "repeat" => remainder(blocks),
        "mirrored_repeat" => {
            let there_and_back = remainder(2.0 * blocks);
            let from_turn = graph.binary(BinaryOp::Sub, there_and_back, length);
            let distance = graph.unary(UnaryOp::Abs, from_turn);
            graph.binary(BinaryOp::Sub, length, distance)
        }
        _ => travelled,
    };
    let along = clamped(graph, along, zero, length);
    let rise = graph.binary(BinaryOp::Sub, to_value, from_value);
    let slope = graph.binary(BinaryOp::Div, rise, length);
    let risen = graph.binary(BinaryOp::Mul, along, slope);
    Ok(graph.binary(BinaryOp::Add, from_value, risen))
}

pub(super) fn distance_to_point(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let point = [0, 1, 2].map(|axis| call.number(axis));
    let metric = call.word(3);
    let (each, join) = match metric {
        "manhattan" => (UnaryOp::Abs, BinaryOp::Add),
        "chebyshev" => (UnaryOp::Abs, BinaryOp::Max),
        _ => (UnaryOp::Square, BinaryOp::Add),
    };
    let graph = &mut *call.graph;
    let block = position(graph);
    let [a, b, c] = [0, 1, 2].map(|axis| {
        let origin = graph.constant(point[axis]);
        let difference = graph.binary(BinaryOp::Sub, block[axis], origin);
        graph.unary(each, difference)
    });
    let first_two = graph.binary(join, a, b);
    let all = graph.binary(join, first_two, c);
    Ok(if metric == "euclidean" { graph.unary(UnaryOp::Sqrt, all) } else { all })
}
