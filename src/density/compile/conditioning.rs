//! Running error analysis: finds the functions of a Minecraft world that `f32` would get wrong.
//!
//! Packs take differences of nearly equal samples, round by way of underflow, and read x and z from noises that
//! overflow. Whether a sum cancels cannot be told from the ranges of its terms. So every node is evaluated at a few
//! fixed places, with an estimate of the error that the usual precisions would leave there.

use std::ops::Range;

use super::precision::{Precision, choose_precisions};
use crate::density::graph::ops::Op;
use crate::density::graph::{Graph, Needs, NodeId};

const PLACES: usize = 12;
/// A node is ill-conditioned if it is so at this many places. At fewer it may be near zero, or a threshold, by chance.
const QUORUM: usize = 3;
/// The places lie within this many blocks of the origin, along x and z.
const REACH: f64 = 20_000.0;
/// The edge of the world is about this many times as far out.
const TO_EDGE: f64 = 1e5;
/// The largest error, as a share of a node's magnitude. It changes about that share of the blocks that the node decides.
const TOLERANCE: f64 = 5e-5;
/// The relative error of rounding to `f32`.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;
/// The magnitudes that `f32` holds, with room for a few more operations.
const F32_RANGE: Range<f64> = 1e-30..1e29;

/// A node's value at one place, and how far the compiled program may be from it.
#[derive(Clone, Copy, Default)]
struct Estimate {
    value: f64,
    error: f64,
}

impl Graph {
    /// Records the [`Needs`] of all that `roots` read, in a world with these heights. It does nothing unless the
    /// graph has `Semantics::GameF64`.
    pub(crate) fn find_needs_of_precision(&mut self, roots: &[NodeId], heights: Range<i32>) {
        if !self.is_of_f64_game() {
            return;
        }
        let order = self.dependencies(roots, true);
        let precisions = choose_precisions(self, &order, &[], |_| false);
        let places = places(heights);
        let mut estimates = vec![[Estimate::default(); PLACES]; self.len()];
        let mut operands = Vec::new();
        let mut values = Vec::new();
        for &id in &order {
            estimates[id.0] = std::array::from_fn(|place| {
                operands.clear();
                operands.extend(self.node(id).operands().iter().map(|operand| estimates[operand.0][place]));
                estimate(&self.node(id).op, precisions[id.0], places[place], &mut operands, &mut values)
            });
            self.judge(id, &mut estimates);
        }
        for &id in order.iter().rev() {
            if self.needs(id).digits {
                for operand in self.node(id).operands().to_vec() {
                    self.require(operand, Needs::DIGITS);
                }
            }
        }
    }

    /// Records what one node needs. An error that this removes is not held against the nodes that read it.
    fn judge(&mut self, id: NodeId, estimates: &mut [[Estimate; PLACES]]) {
        let node = self.node(id).clone();
        let magnitude_of =
            |id: NodeId| estimates[id.0].iter().fold(0.0, |most: f64, estimate| most.max(estimate.value.abs()));
        let magnitude = magnitude_of(id);
        if magnitude != 0.0 && !F32_RANGE.contains(&magnitude) {
            self.require(id, Needs::RANGE);
        }
        if let Op::Noise(noise) = &node.op
            && let Some(limit) = noise.overflows_from()
            && node.inputs.iter().any(|&coordinate| magnitude_of(coordinate) * TO_EDGE >= limit)
        {
            self.require(id, Needs::RANGE);
            self.require(id, Needs::DIGITS);
        }
        if let (Op::IfBelow, &[value, limit, ..]) = (&node.op, &*node.inputs)
            && is_in_doubt(&estimates[value.0], &estimates[limit.0])
        {
            self.require(id, Needs::RANGE);
            self.require(value, Needs::DIGITS);
            self.require(limit, Needs::DIGITS);
        }
        let is_lost = |estimate: &&Estimate| estimate.value != 0.0 && estimate.error > TOLERANCE * magnitude;
        if estimates[id.0].iter().filter(is_lost).count() >= QUORUM {
            self.require(id, Needs::DIGITS);
        }
        if self.needs(id).digits {
            for estimate in &mut estimates[id.0] {
                estimate.error = 0.0;
            }
        }
    }
}

/// Whether the errors of two sides are too large for their difference to be compared with zero.
fn is_in_doubt(a: &[Estimate; PLACES], b: &[Estimate; PLACES]) -> bool {
    let differences: [_; PLACES] = std::array::from_fn(|place| (a[place].value - b[place].value).abs());
    let magnitude = differences.into_iter().fold(0.0, f64::max);
    // Equal values come from equal arithmetic, which rounds them alike.
    let is_lost = |&place: &usize| {
        differences[place] != 0.0 && a[place].error + b[place].error > differences[place].min(TOLERANCE * magnitude)
    };
    (0..PLACES).filter(is_lost).count() >= QUORUM
}

/// A low-discrepancy sequence of blocks.
fn places(heights: Range<i32>) -> [[f64; 3]; PLACES] {
    const STEPS: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];
    std::array::from_fn(|index| {
        let [x, y, z] = STEPS.map(|step| (step * (index + 1) as f64).fract());
        let across = |share: f64| (2.0 * share - 1.0) * REACH;
        [across(x), f64::from(heights.start) + y * heights.len() as f64, across(z)].map(f64::floor)
    })
}

/// One node at one place. `values` is a buffer.
fn estimate(
    op: &Op,
    precision: Precision,
    place: [f64; 3],
    operands: &mut [Estimate],
    values: &mut Vec<f64>,
) -> Estimate {
    if op.subfunction_count() > 0 || matches!(op, Op::Landform(..)) {
        // These are too costly to evaluate, and their subfunctions are judged by themselves. Any value that varies will do.
        return Estimate { value: place[1], error: 0.0 };
    }
    values.clear();
    values.extend(operands.iter().map(|operand| operand.value));
    let value = op.apply_in_game(place, values);
    let error = match op {
        Op::Constant(_) | Op::Coordinate(_) | Op::EndIslands(_) => 0.0,
        Op::Noise(noise) => {
            let moved: f64 = operands.iter().map(|coordinate| coordinate.error).sum();
            noise.limit(usize::MAX) * ROUNDING + moved * noise.typical_slope()
        }
        Op::Stack(_) | Op::Interpolated => operands[0].error + value.abs() * ROUNDING,
        Op::Cache(_) => operands[0].error,
        // The game's splines are `f32` too, so they add no error of their own.
        Op::Spline(spline) => {
            let mut of_values: f64 = 0.0;
            spline.sample(values[0] as f32, |knot| {
                of_values = of_values.max(operands[knot + 1].error);
                0.0
            });
            change(op, place, values, value, 0, operands[0].error) + of_values
        }
        _ => {
            let rounding = |value: f64| match precision {
                Precision::F32 if F32_RANGE.contains(&value.abs()) => (value - f64::from(value as f32)).abs(),
                _ => 0.0,
            };
            for operand in operands.iter_mut() {
                operand.error = operand.error.max(rounding(operand.value));
            }
            // A comparison's operands are judged by themselves.
            let first = if *op == Op::IfBelow { 2 } else { 0 };
            let changes = (first..operands.len()).map(|at| change(op, place, values, value, at, operands[at].error));
            changes.sum::<f64>() + rounding(value)
        }
    };
    Estimate { value, error: if error.is_finite() { error } else { 0.0 } }
}

/// How far `op` moves from `value` if the operand at `position` is off by `error`.
fn change(op: &Op, place: [f64; 3], operands: &mut [f64], value: f64, position: usize, error: f64) -> f64 {
    if error == 0.0 {
        return 0.0;
    }
    let exact = operands[position];
    operands[position] += error;
    let moved = op.apply_in_game(place, operands);
    operands[position] = exact;
    (moved - value).abs()
}
