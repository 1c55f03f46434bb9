//! Lowering of the built-in functions that sample noises in Minecraft's ways.

use std::sync::Arc;

use super::arithmetic::{clamped, exact_lerp, lerp, select};
use super::call::{ArgumentError, Call};
use crate::density::{Axis, BinaryOp, Graph, Limits, NodeId, Op, UnaryOp};
use crate::noise::{OctaveStack, StackSettings};

/// Cells of the finest octave of `old_blended_noise` for each block, at a scale of 1.
const BLENDED_FREQUENCY: f64 = 684.412;

/// A `rarity_value_mapper`: how the input of `weird_scaled_sampler` picks a scale for its noise.
pub(crate) struct Rarity {
    pub thresholds: &'static [f64],
    /// Below, between and above the thresholds.
    pub scales: &'static [f64],
}

impl Rarity {
    pub(super) const NAMES: [&str; 2] = ["type_1", "type_2"];

    /// `name` has been checked to be one of [`Self::NAMES`].
    pub fn named(name: &str) -> Self {
        if name == Self::NAMES[0] {
            Self { thresholds: &[-0.5, 0.0, 0.5], scales: &[0.75, 1.0, 1.5, 2.0] }
        } else {
            Self { thresholds: &[-0.75, -0.5, 0.5, 0.75], scales: &[0.5, 0.75, 1.0, 2.0, 3.0] }
        }
    }
}

pub(super) fn position(graph: &mut Graph) -> [NodeId; 3] {
    [Axis::X, Axis::Y, Axis::Z].map(|axis| graph.coordinate(axis))
}

fn scaled_position(graph: &mut Graph, horizontal: NodeId, vertical: NodeId) -> [NodeId; 3] {
    let [x, y, z] = position(graph);
    [(x, horizontal), (y, vertical), (z, horizontal)].map(|(coordinate, scale)| match graph.as_constant(scale) {
        // A scale of 0 makes a flat field, which is computed once for a column.
        Some(0.0) => scale,
        Some(1.0) => coordinate,
        _ => graph.binary(BinaryOp::Mul, coordinate, scale),
    })
}

pub(super) fn noise(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let noise = call.noise(0);
    let [horizontal, vertical] = call.values_from(1);
    let at = scaled_position(call.graph, horizontal, vertical);
    Ok(call.graph.add(noise, &at))
}

pub(super) fn shifted_noise(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let noise = call.noise(0);
    let [horizontal, vertical] = call.values_from(1);
    let shifts: [NodeId; 3] = call.values_from(3);
    let mut at = scaled_position(call.graph, horizontal, vertical);
    for (coordinate, shift) in at.iter_mut().zip(shifts) {
        *coordinate = call.graph.binary(BinaryOp::Add, *coordinate, shift);
    }
    Ok(call.graph.add(noise, &at))
}

/// Four times the noise at a quarter of the coordinates along `axes`, where `None` stands for 0.
pub(super) fn shift(call: &mut Call, axes: [Option<Axis>; 3]) -> Result<NodeId, ArgumentError> {
    let noise = call.noise(0);
    let graph = &mut *call.graph;
    let [zero, quarter, four] = [0.0, 0.25, 4.0].map(|value| graph.constant(value));
    let at = axes.map(|axis| {
        let coordinate = axis.map_or(zero, |axis| graph.coordinate(axis));
        graph.binary(BinaryOp::Mul, coordinate, quarter)
    });
    let value = graph.add(noise, &at);
    Ok(graph.binary(BinaryOp::Mul, value, four))
}

/// Samples every scale and chooses afterwards, because a noise at one scale shares its work up a column.
pub(super) fn weird_scaled_sampler(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let input = call.value(0);
    let noise = call.noise(1);
    let rarity = Rarity::named(call.word(2));
    let graph = &mut *call.graph;
    let thresholds: Vec<_> = rarity.thresholds.iter().map(|&threshold| graph.constant(threshold)).collect();
    let mut branches = Vec::new();
    for &scale in rarity.scales {
        let scale = graph.constant(scale);
        let at = position(graph).map(|coordinate| graph.binary(BinaryOp::Div, coordinate, scale));
        let value = graph.add(noise.clone(), &at);
        branches.push(graph.binary(BinaryOp::Mul, scale, value));
    }
    let chosen = select(graph, input, &thresholds, &branches);
    Ok(graph.unary(UnaryOp::Abs, chosen))
}

pub(super) fn old_blended_noise(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let horizontal = BLENDED_FREQUENCY * call.number(0);
    let vertical = BLENDED_FREQUENCY * call.number(1);
    let xz_factor = call.number(2);
    let y_factor = call.number(3);
    let smear = vertical * call.number(4);
    let [low, high, selector] = call.seeding.blended(smear, smear / y_factor);

    let graph = &mut *call.graph;
    let [horizontal, vertical, xz_factor, y_factor, zero, half, one] =
        [horizontal, vertical, xz_factor, y_factor, 0.0, 0.5, 1.0].map(|value| graph.constant(value));
    let at = scaled_position(graph, horizontal, vertical);
    let factors = [xz_factor, y_factor, xz_factor];
    let selector_at: [NodeId; 3] = std::array::from_fn(|axis| graph.binary(BinaryOp::Div, at[axis], factors[axis]));
    let low = graph.add(Op::Noise(Arc::new(low)), &at);
    let high = graph.add(Op::Noise(Arc::new(high)), &at);
    let selector = graph.add(Op::Noise(Arc::new(selector)), &selector_at);
    let share = graph.binary(BinaryOp::Add, selector, half);
    let share = clamped(call.graph, share, zero, one);
    let lerp = if call.graph.is_single_precision() { exact_lerp } else { lerp };
    let blend = lerp(call.graph, share, low, high);
    // The blend lies between its ends, but interval bounds see that only if it is spelled out.
    let least = call.graph.binary(BinaryOp::Min, low, high);
    let most = call.graph.binary(BinaryOp::Max, low, high);
    let value = clamped(call.graph, blend, least, most);
    Ok(call.graph.with_nominal_range(value, Limits::within(BLENDED_FREQUENCY * call.number(1) + 2.0)))
}

pub(super) fn octave_stack(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let at: [NodeId; 3] = call.values_from(2);
    let stack = stack(call, Some(call.number(5)), call.number(6));
    Ok(call.graph.add(stack, &at))
}

pub(super) fn flat_octave_stack(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let at: [NodeId; 2] = call.values_from(2);
    let stack = stack(call, None, call.number(4));
    Ok(call.graph.add(stack, &at))
}

/// The first two arguments of both stacks are the same. An `overflow` of 0 means none.
fn stack(call: &Call, held_step: Option<f64>, overflow: f64) -> Op {
    let settings = StackSettings {
        seed: call.seeding.seed,
        // The table keeps both small and not negative.
        first: call.number(0) as usize,
        octaves: call.number(1) as usize,
        held_step,
        overflow: (overflow > 0.0).then_some(overflow),
    };
    Op::Stack(Arc::new(OctaveStack::new(&settings)))
}

pub(super) fn end_islands(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [x, _, z] = position(call.graph);
    let islands = Arc::new(call.seeding.end_islands());
    Ok(call.graph.add(Op::EndIslands(islands), &[x, z]))
}

pub(super) fn end_outer_islands(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let [x, _, z] = position(call.graph);
    let islands = Arc::new(call.seeding.end_islands().outer());
    Ok(call.graph.add(Op::EndIslands(islands), &[x, z]))
}
