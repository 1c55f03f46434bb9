//! Lowering of `upscale`: a separable filter over the corners of cells.
//!
//! The input is wrapped in a trilinear interpolation, which caches the corners and does all that is linear. Any other
//! filter is a weighted sum of that at some of the corners.

use std::f64::consts::PI;

use super::call::{ArgumentError, Call};
use super::noises::position;
use super::position::{copy_at, trilinear};
use crate::density::{Axis, BinaryOp, Cell, Graph, NodeId, Op, Transcendental};

/// The largest cell size, in blocks.
pub(crate) const LARGEST_UPSCALE: f64 = 64.0;

pub(super) const MODES: [&str; 5] =
    ["nearest_neighbor", "interpolate_linear", "interpolate_cosine", "interpolate_cubic", "b_spline_cubic"];

/// A corner, in cells from the one at or before the block, and the coefficients of its weight from t³ down to 1.
type Tap = (f64, [f64; 4]);

const LINEAR: &[Tap] = &[(0.0, [0.0, 0.0, -1.0, 1.0]), (1.0, [0.0, 0.0, 1.0, 0.0])];
const CATMULL_ROM: &[Tap] = &[
    (-1.0, [-0.5, 1.0, -0.5, 0.0]),
    (0.0, [1.5, -2.5, 0.0, 1.0]),
    (1.0, [-1.5, 2.0, 0.5, 0.0]),
    (2.0, [0.5, -0.5, 0.0, 0.0]),
];
const B_SPLINE: &[Tap] = &[
    (-1.0, [-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0]),
    (0.0, [0.5, -1.0, 0.0, 4.0 / 6.0]),
    (1.0, [-0.5, 0.5, 0.5, 1.0 / 6.0]),
    (2.0, [1.0 / 6.0, 0.0, 0.0, 0.0]),
];

pub(super) fn upscale(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let modes = [1, 3, 5].map(|index| call.word(index));
    // The entry in `table.rs` allows only small whole numbers.
    let sizes @ [x_size, height, z_size] = [2, 4, 6].map(|index| call.number(index) as u32);
    let width = (1..=x_size).rfind(|width| x_size % width == 0 && z_size % width == 0).unwrap_or(1);
    let input = call.value(0);
    let graph = &mut *call.graph;
    let mut value = trilinear(graph, input, Cell { width, height })?;
    for (axis, side) in [(Axis::X, width), (Axis::Z, width), (Axis::Y, height)] {
        let (mode, size) = (modes[axis as usize], sizes[axis as usize]);
        let is_done = (mode == "interpolate_linear" && size == side) || (axis == Axis::Y && !graph.varies_y(value));
        if !is_done {
            value = filtered(graph, value, axis, mode, size.into())?;
        }
    }
    Ok(value)
}

/// `function`, sampled at the multiples of `size` along `axis` and filtered between them.
fn filtered(graph: &mut Graph, function: NodeId, axis: Axis, mode: &str, size: f64) -> Result<NodeId, ArgumentError> {
    let mut at = position(graph);
    let first = graph.rounded_down(at[axis as usize], size);
    let blocks = graph.binary(BinaryOp::Sub, at[axis as usize], first);
    let mut t = scaled(graph, blocks, 1.0 / size, 0.0);
    let taps = match mode {
        "nearest_neighbor" => &[(0.0, [0.0, 0.0, 0.0, 1.0])],
        "interpolate_cosine" => {
            let angle = scaled(graph, t, PI, 0.0);
            let cosine = graph.add(Op::Transcendental(Transcendental::Cos), &[angle]);
            t = scaled(graph, cosine, -0.5, 0.5);
            LINEAR
        }
        "interpolate_cubic" => CATMULL_ROM,
        "b_spline_cubic" => B_SPLINE,
        _ => LINEAR,
    };
    let mut sum = graph.constant(0.0);
    for &(cells, coefficients) in taps {
        let mut weight = graph.constant(0.0);
        for coefficient in coefficients {
            let product =
                if graph.as_constant(weight) == Some(0.0) { weight } else { graph.binary(BinaryOp::Mul, weight, t) };
            weight = scaled(graph, product, 1.0, coefficient);
        }
        at[axis as usize] = scaled(graph, first, 1.0, cells * size);
        let sample = copy_at(graph, function, at)?;
        let term = graph.binary(BinaryOp::Mul, weight, sample);
        sum = graph.binary(BinaryOp::Add, sum, term);
    }
    Ok(sum)
}

/// `value × factor + offset`.
fn scaled(graph: &mut Graph, mut value: NodeId, factor: f64, offset: f64) -> NodeId {
    for (op, operand, neutral) in [(BinaryOp::Mul, factor, 1.0), (BinaryOp::Add, offset, 0.0)] {
        if operand != neutral {
            let operand = graph.constant(operand);
            value = graph.binary(op, value, operand);
        }
    }
    value
}
