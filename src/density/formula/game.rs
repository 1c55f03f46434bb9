//! The built-in functions that sample Minecraft's noises, and its search for the ground.

use std::sync::Arc;

use super::builtins::{Lowered, clamp, lerp, select};
use super::lower::Lowering;
use crate::density::BinaryOp::{Add, Div, Max, Min, Mul};
use crate::density::{Axis, Graph, NodeId, Op, Search, UnaryOp};
use crate::noise::{Noise, OctaveStack, StackSettings};

/// The farthest from 0 that the game lets a height in a function be.
pub const FARTHEST_HEIGHT: i32 = 4064;
/// Cells of the finest octave of `old_blended_noise` for each block, at a scale of 1.
const BLENDED_FREQUENCY: f64 = 684.412;

/// A `rarity_value_mapper`: how the input of `weird_scaled_sampler` picks a scale for its noise.
pub(crate) struct Rarity {
    pub thresholds: &'static [f64],
    /// Below, between and above the thresholds.
    pub scales: &'static [f64],
}

impl Rarity {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "type_1" => Some(Self { thresholds: &[-0.5, 0.0, 0.5], scales: &[0.75, 1.0, 1.5, 2.0] }),
            "type_2" => Some(Self { thresholds: &[-0.75, -0.5, 0.5, 0.75], scales: &[0.5, 0.75, 1.0, 2.0, 3.0] }),
            _ => None,
        }
    }
}

fn position(graph: &mut Graph) -> [NodeId; 3] {
    [Axis::X, Axis::Y, Axis::Z].map(|axis| graph.coordinate(axis))
}

fn scaled_position(graph: &mut Graph, horizontal: NodeId, vertical: NodeId) -> [NodeId; 3] {
    let [x, y, z] = position(graph);
    // A scale of 0 makes a flat field, which is computed once for a column.
    [(x, horizontal), (y, vertical), (z, horizontal)].map(|(coordinate, scale)| match graph.as_constant(scale) {
        Some(0.0) => scale,
        Some(1.0) => coordinate,
        _ => graph.binary(Mul, coordinate, scale),
    })
}

/// `noise`, or with three more fields `shifted_noise`.
pub(super) fn noise(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let (noise, horizontal, vertical) = (lowering.noise(parts[0])?, lowering.node(parts[1])?, lowering.node(parts[2])?);
    let mut at = scaled_position(lowering.graph, horizontal, vertical);
    for (coordinate, &shift) in at.iter_mut().zip(&parts[3..]) {
        *coordinate = lowering.graph.binary(Add, *coordinate, lowering.node(shift)?);
    }
    Ok(lowering.graph.add(Op::Noise(noise), &at))
}

/// The noise at a quarter of the coordinates along `axes`, where `None` stands for 0.
pub(super) fn shift(lowering: &mut Lowering, noise: usize, axes: [Option<Axis>; 3]) -> Lowered {
    let (noise, graph) = (lowering.noise(noise)?, &mut *lowering.graph);
    let [zero, quarter, four] = [0.0, 0.25, 4.0].map(|value| graph.constant(value));
    let at = axes.map(|axis| {
        let coordinate = axis.map_or(zero, |axis| graph.coordinate(axis));
        graph.binary(Mul, coordinate, quarter)
    });
    let value = graph.add(Op::Noise(noise), &at);
    Ok(graph.binary(Mul, value, four))
}

/// Samples every scale and chooses afterwards: a noise at one scale shares its work up a column.
pub(super) fn weird_scaled_sampler(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let (input, noise, mapper) = (lowering.node(parts[0])?, lowering.noise(parts[1])?, lowering.text(parts[2])?);
    let Rarity { thresholds, scales } =
        Rarity::named(mapper).ok_or_else(|| lowering.error(parts[2], "expected \"type_1\" or \"type_2\""))?;
    let graph = &mut *lowering.graph;
    let thresholds: Vec<_> = thresholds.iter().map(|&threshold| graph.constant(threshold)).collect();
    let branch = |&scale: &f64| {
        let scale = graph.constant(scale);
        let at = position(graph).map(|coordinate| graph.binary(Div, coordinate, scale));
        let value = graph.add(Op::Noise(Arc::clone(&noise)), &at);
        graph.binary(Mul, scale, value)
    };
    let branches: Vec<_> = scales.iter().map(branch).collect();
    let chosen = select(graph, input, &thresholds, &branches);
    Ok(graph.unary(UnaryOp::Abs, chosen))
}

pub(super) fn old_blended_noise(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let factor = |field: usize| lowering.constant_in(parts[field], 0.001..=1000.0);
    let (horizontal, vertical) = (BLENDED_FREQUENCY * factor(0)?, BLENDED_FREQUENCY * factor(1)?);
    let (xz_factor, y_factor, smear) = (factor(2)?, factor(3)?, vertical * lowering.constant_in(parts[4], 1.0..=8.0)?);
    let [low, high, selector] = lowering.scope.seeding.blended(smear, smear / y_factor);

    let graph = &mut *lowering.graph;
    let [horizontal, vertical, xz_factor, y_factor, zero, half, one] =
        [horizontal, vertical, xz_factor, y_factor, 0.0, 0.5, 1.0].map(|value| graph.constant(value));
    let at = scaled_position(graph, horizontal, vertical);
    let slower = [(at[0], xz_factor), (at[1], y_factor), (at[2], xz_factor)].map(|(at, by)| graph.binary(Div, at, by));
    let [low, high, selector] = [(low, at), (high, at), (selector, slower)]
        .map(|(noise, at): (Noise, _)| graph.add(Op::Noise(Arc::new(noise)), &at));
    let share = graph.binary(Add, selector, half);
    let share = clamp(graph, [share, zero, one]);
    // The blend lies between its ends, but interval bounds see that only if it is spelled out.
    let fields = [lerp(graph, [share, low, high]), graph.binary(Min, low, high), graph.binary(Max, low, high)];
    Ok(clamp(graph, fields))
}

pub(super) fn octave_stack(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let held_step = lowering.constant(parts[5])?;
    stack(lowering, [parts[0], parts[1], parts[6]], &parts[2..5], Some(held_step))
}

pub(super) fn flat_octave_stack(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    stack(lowering, [parts[0], parts[1], parts[4]], &parts[2..4], None)
}

fn stack(
    lowering: &mut Lowering,
    [first, octaves, overflow]: [usize; 3],
    at: &[usize],
    held_step: Option<f64>,
) -> Lowered {
    let settings = StackSettings {
        seed: lowering.scope.seeding.seed,
        first: lowering.constant_in(first, StackSettings::FIRST)? as usize,
        octaves: lowering.constant_in(octaves, StackSettings::OCTAVES)? as usize,
        held_step,
        overflow: Some(lowering.constant_in(overflow, StackSettings::OVERFLOW)?).filter(|&cells| cells > 0.0),
    };
    lowering.apply(Op::Stack(Arc::new(OctaveStack::new(&settings))), at)
}

pub(super) fn end_islands(lowering: &mut Lowering, _: &[usize]) -> Lowered {
    let [x, _, z] = position(lowering.graph);
    Ok(lowering.graph.add(Op::EndIslands(Arc::new(lowering.scope.seeding.end_islands())), &[x, z]))
}

pub(super) fn find_top_surface(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let (density, upper_bound) = (lowering.node(parts[0])?, lowering.node(parts[1])?);
    let farthest = f64::from(FARTHEST_HEIGHT);
    let lowest = lowering.constant_in(parts[2], -farthest..=farthest)? as i32;
    let step = lowering.constant_in(parts[3], 1.0..=i32::MAX.into())? as u32;
    lowering.graph.top_surface(Search { lowest, step, otherwise: lowest }, density, upper_bound).ok_or_else(|| {
        lowering.error(parts[0], format!("`find_top_surface` may nest only {} deep", Search::MAX_NESTING))
    })
}
