//! Lowering of the built-in functions that erode a height, and of those behind a recipe's `[rivers]`.

use std::sync::Arc;

use super::call::{ArgumentError, Call};
use super::position::moved;
use crate::density::{Axis, BinaryOp, ChannelOutput, Erosion, Landform, NodeId, Op, RiverSettings, Rivers};

/// The height is sampled this share of a wavelength from the point, to find its slope.
const SLOPE_STEP: f64 = 1.0 / 6.0;
/// Ground is fully a summit or a valley floor once its slope changes by the inverse of this over a wavelength.
const CONVEXITY_SCALE: f64 = 1.5;

pub(super) fn eroded(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let offset = erosion(call, call.number(3), 0)?;
    let scaled = call.graph.binary(BinaryOp::Mul, call.value(2), offset);
    Ok(call.graph.binary(BinaryOp::Add, call.value(0), scaled))
}

pub(super) fn erosion_ridges(call: &mut Call) -> Result<NodeId, ArgumentError> {
    erosion(call, call.number(2), 1)
}

/// One output of the filter, for the height and the wavelength that are the first two arguments.
fn erosion(call: &mut Call, octaves: f64, output: usize) -> Result<NodeId, ArgumentError> {
    let height = call.value(0);
    let wavelength = call.number(1);
    // Three samples round the point give both its gradient and its Laplacian.
    let step = SLOPE_STEP * wavelength;
    let sine = 3f64.sqrt() / 2.0;
    let directions = [[1.0, 0.0], [-0.5, sine], [-0.5, -sine]];
    let mut rises = Vec::new();
    for [x, z] in directions {
        let there = moved(call.graph, height, [x * step, z * step])?;
        rises.push(call.graph.binary(BinaryOp::Sub, there, height));
    }
    let mut weighted_sum = |weights: [f64; 3]| {
        let mut sum = call.graph.constant(0.0);
        for (&rise, weight) in rises.iter().zip(weights) {
            let weight = call.graph.constant(weight);
            let term = call.graph.binary(BinaryOp::Mul, rise, weight);
            sum = call.graph.binary(BinaryOp::Add, sum, term);
        }
        sum
    };
    let [gradient_x, gradient_z] = [0, 1].map(|axis| weighted_sum(directions.map(|to| to[axis] / (1.5 * step))));
    let convexity = weighted_sum([-CONVEXITY_SCALE * wavelength / (0.75 * step * step); 3]);

    // The entry in `table.rs` allows only a small whole number of octaves.
    let landform = Landform::Erosion(Erosion::new(call.seeding.seed.derive("erosion"), wavelength, octaves as u32));
    let [x, z] = [Axis::X, Axis::Z].map(|axis| call.graph.coordinate(axis));
    Ok(call.graph.add(Op::Landform(landform, output), &[x, z, gradient_x, gradient_z, convexity]))
}

/// The functions that `[rivers]` defines. The first argument of [`rivers`] is an index into these.
pub(crate) const RIVER_FUNCTIONS: [&str; 6] =
    ["river_ground", "river_level", "river_flow", "river_distance", "rivers.bank", "rivers.bed"];

pub(super) fn rivers(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let height = call.value(1);
    let settings = RiverSettings {
        seed: call.seeding.seed,
        sea_level: call.number(2).ceil() as f32,
        amount: call.number(3),
        width: call.number(4) as f32,
        depth: call.number(5) as f32,
        valleys: call.number(6) as f32,
        lakes: call.number(7),
        spacing: call.number(8),
    };
    let function = call.number(0) as usize;
    let graph = &mut *call.graph;
    let rivers = Rivers::shared(graph, height, settings);
    let [x, z] = rivers.warped_position(graph);
    let ground = graph.add(Op::Landform(Landform::Valleys(Arc::clone(&rivers)), 0), &[x, z, height]);
    let [level, flow, lake_flow, distance, bank, bed] = ChannelOutput::ALL
        .map(|output| graph.add(Op::Landform(Landform::Channels(Arc::clone(&rivers)), output as usize), &[x, z]));
    // A lake's shore is wherever the ground rises out of it. The margin is for the ground's interpolation.
    let margin = graph.constant(1.0);
    let shore = graph.binary(BinaryOp::Add, level, margin);
    let in_lake = graph.binary(BinaryOp::Max, flow, lake_flow);
    let flow = graph.add(Op::IfBelow, &[ground, shore, in_lake, flow]);
    Ok([ground, level, flow, distance, bank, bed][function])
}
