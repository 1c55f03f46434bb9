//! The *nominal range* that the game gives each function up to 26.2, by which `min` and `max` skip their second operand.
//!
//! Some of its rules are too narrow, and the skip then decides the value. So each node also has a sound range, which
//! tells whether that can happen.

use std::ops::Range;

use super::dag::Graph;
use super::node::{Node, NodeId};
use super::ops::{Axis, BinaryOp, Cache, Op, Spline, UnaryOp};

/// The game's limits for `end_islands`.
const END_ISLANDS: Limits = Limits { low: -0.84375, high: 0.5625 };
/// A noise that overflows at a smaller coordinate than this is taken to do so within the world.
const NEAR_OVERFLOW: f64 = 1e15;

/// A range whose ends may be infinite, NaN or the wrong way round, as the game's may.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub low: f64,
    pub high: f64,
}

/// The ranges of one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranges {
    nominal: Limits,
    sound: Limits,
}

#[derive(Clone, Copy, PartialEq)]
enum Rules {
    Nominal,
    Sound,
}

impl Limits {
    const UNBOUNDED: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// From −`magnitude` to `magnitude`.
    pub fn within(magnitude: f64) -> Self {
        Self { low: -magnitude, high: magnitude }
    }

    fn union(self, other: Self) -> Self {
        Self { low: min(self.low, other.low), high: max(self.high, other.high) }
    }

    fn spanning(a: f64, b: f64) -> Self {
        Self { low: min(a, b), high: max(a, b) }
    }
}

impl Graph {
    /// The range that the game takes a node to have. It is unbounded unless the graph has `Semantics::GameF64`.
    pub(crate) fn nominal_range(&self, id: NodeId) -> Limits {
        self.ranges.as_ref().map_or(Limits::UNBOUNDED, |ranges| ranges[id.0].nominal)
    }

    /// Bounds a node's values at these heights, everywhere and with any seed. It may be too wide, and is never NaN.
    pub(crate) fn sound_range(&self, id: NodeId, heights: &Range<i32>) -> Limits {
        let mut ranges = vec![Limits::UNBOUNDED; self.len()];
        for part in self.dependencies(&[id], true) {
            let Node { op, inputs } = self.node(part);
            let range = match op {
                // A `flat_cache` reads y = 0.
                Op::Coordinate(Axis::Y) => Limits { low: heights.start.min(0).into(), high: heights.end.max(0).into() },
                // These read their inputs at other heights.
                Op::Interpolated | Op::Trilinear(_) if self.varies_y(part) => Limits::UNBOUNDED,
                _ => range_of(op, Rules::Sound, |position| ranges[inputs[position].0]),
            };
            ranges[part.0] = if range.low <= range.high { range } else { Limits::UNBOUNDED };
        }
        ranges[id.0]
    }

    /// For a type of the game that is built from several nodes, and whose range does not follow from theirs.
    pub(crate) fn with_nominal_range(&mut self, id: NodeId, range: Limits) -> NodeId {
        if self.as_constant(id).is_none()
            && let Some(ranges) = &mut self.ranges
        {
            ranges[id.0].nominal = range;
        }
        id
    }

    /// The game's `blend_density`: the same values, with an unbounded range.
    pub(crate) fn blend_density(&mut self, value: NodeId) -> NodeId {
        if self.is_of_f64_game() { self.add(Op::Cache(Cache::Blending), &[value]) } else { value }
    }

    /// [`Self::binary`], where `min` and `max` give `a` wherever the nominal range of `b` says that `b` cannot matter.
    pub(super) fn skipping_binary(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        let plain = self.binary(op, a, b);
        let Some(Ranges { nominal, sound }) = self.ranges.as_ref().map(|ranges| ranges[b.0]) else { return plain };
        // The two sets of rules round differently.
        let exceeds = |larger: f64, smaller: f64| larger - smaller > 1e-6 * larger.abs().min(smaller.abs());
        let operands = match op {
            BinaryOp::Min if exceeds(nominal.low, sound.low) => [a, self.constant(nominal.low), a, plain],
            BinaryOp::Max if exceeds(sound.high, nominal.high) => [self.constant(nominal.high), a, a, plain],
            _ => return plain,
        };
        let skipping = self.add(Op::IfBelow, &operands);
        self.with_nominal_range(skipping, self.nominal_range(plain))
    }

    /// The `min` or `max` that the node stands for, if [`Self::skipping_binary`] has put a comparison in front of one.
    pub(crate) fn without_skip(&self, id: NodeId) -> NodeId {
        let (Op::IfBelow, &[value, limit, a, plain]) = (&self.node(id).op, &*self.node(id).inputs) else { return id };
        let Node { op, inputs } = self.node(plain);
        let is_skip = match (op, &**inputs) {
            (Op::Binary(BinaryOp::Min), &[first, b]) => {
                first == a && value == a && self.as_constant(limit) == Some(self.nominal_range(b).low)
            }
            (Op::Binary(BinaryOp::Max), &[first, b]) => {
                first == a && limit == a && self.as_constant(value) == Some(self.nominal_range(b).high)
            }
            _ => false,
        };
        if is_skip { plain } else { id }
    }
}

impl Ranges {
    /// Those of a new node, given those of all earlier ones.
    pub(super) fn of(node: &Node, earlier: &[Self]) -> Self {
        let input = |position: usize| earlier[node.inputs[position].0];
        Self {
            nominal: range_of(&node.op, Rules::Nominal, |position| input(position).nominal),
            sound: range_of(&node.op, Rules::Sound, |position| input(position).sound),
        }
    }
}

fn range_of(op: &Op, rules: Rules, input: impl Fn(usize) -> Limits) -> Limits {
    match op {
        &Op::Constant(bits) => Limits { low: f64::from_bits(bits), high: f64::from_bits(bits) },
        &Op::Unary(op) => unary(op, rules, input(0)),
        &Op::Binary(op) => binary(op, rules, input(0), input(1)),
        Op::IfBelow => input(2).union(input(3)),
        Op::Spline(curve) => spline(curve, input(0), |knot| input(knot + 1)),
        Op::Noise(noise) => match noise.nominal_limit() {
            Some(limit) if rules == Rules::Nominal => Limits::within(limit),
            _ if noise.overflows_from().is_some_and(|coordinate| coordinate < NEAR_OVERFLOW) => Limits::UNBOUNDED,
            _ => Limits::within(noise.limit(usize::MAX)),
        },
        Op::Cache(Cache::Blending) if rules == Rules::Nominal => Limits::UNBOUNDED,
        Op::Interpolated | Op::Cache(_) => input(0),
        Op::EndIslands(_) => END_ISLANDS,
        Op::TopSurface(search) => Limits { low: search.lowest.into(), high: max(search.lowest.into(), input(3).high) },
        _ => Limits::UNBOUNDED,
    }
}

fn unary(op: UnaryOp, rules: Rules, a: Limits) -> Limits {
    let low = op.apply(a.low);
    let high = op.apply(a.high);
    match (op, rules) {
        (UnaryOp::Abs | UnaryOp::Square, Rules::Nominal) => Limits { low: max(0.0, a.low), high: max(low, high) },
        (UnaryOp::Abs | UnaryOp::Square, Rules::Sound) => {
            Limits { low: op.apply(max(0.0, max(a.low, -a.high))), high: max(low, high) }
        }
        _ => Limits { low, high },
    }
}

fn binary(op: BinaryOp, rules: Rules, a: Limits, b: Limits) -> Limits {
    match op {
        BinaryOp::Add | BinaryOp::Min | BinaryOp::Max => {
            Limits { low: op.apply(a.low, b.low), high: op.apply(a.high, b.high) }
        }
        BinaryOp::Sub => Limits { low: a.low - b.high, high: a.high - b.low },
        BinaryOp::Mul => product(rules, a, b),
        BinaryOp::Div if b.low < 0.0 && b.high > 0.0 => Limits::UNBOUNDED,
        BinaryOp::Div if a.low == 1.0 && a.high == 1.0 && rules == Rules::Nominal => {
            Limits { low: 1.0 / b.high, high: 1.0 / b.low }
        }
        BinaryOp::Div if b.low < 0.0 && b.high == 0.0 => Limits::UNBOUNDED,
        BinaryOp::Div => product(Rules::Sound, a, Limits { low: 1.0 / b.high, high: 1.0 / b.low }),
    }
}

fn product(rules: Rules, a: Limits, b: Limits) -> Limits {
    if rules == Rules::Sound {
        let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let by = |factor: f64| Limits::spanning(times(factor, b.low), times(factor, b.high));
        by(a.low).union(by(a.high))
    } else if a.low > 0.0 && b.low > 0.0 {
        Limits { low: a.low * b.low, high: a.high * b.high }
    } else if a.high < 0.0 && b.high < 0.0 {
        Limits { low: a.high * b.high, high: a.low * b.low }
    } else {
        // Too narrow where the operands have opposite signs.
        Limits { low: min(a.low * b.high, a.high * b.low), high: max(a.low * b.low, a.high * b.high) }
    }
}

/// The game's rule for a spline is sound, so it serves for both ranges. It works in `f32`.
fn spline(spline: &Spline, coordinate: Limits, value: impl Fn(usize) -> Limits) -> Limits {
    let knots = spline.knots();
    let last = knots.len() - 1;
    let ends = |knot: usize| (value(knot).low as f32, value(knot).high as f32);
    let mut range = Limits { low: f64::INFINITY, high: f64::NEG_INFINITY };
    let mut include = |low: f32, high: f32| range = range.union(Limits { low: low.into(), high: high.into() });
    for (knot, at, is_beyond) in [
        (0, coordinate.low as f32, (coordinate.low as f32) < knots[0].location),
        (last, coordinate.high as f32, coordinate.high as f32 > knots[last].location),
    ] {
        if is_beyond {
            let (low, high) = ends(knot);
            for value in [low, high].map(|value| knots[knot].extend(value, at)) {
                include(value, value);
            }
        }
    }
    for (low, high) in (0..=last).map(ends) {
        include(low, high);
    }
    for (index, pair) in knots.windows(2).enumerate() {
        if pair[0].derivative == 0.0 && pair[1].derivative == 0.0 {
            continue;
        }
        let (a_low, a_high) = ends(index);
        let (b_low, b_high) = ends(index + 1);
        let width = pair[1].location - pair[0].location;
        let rise = pair[0].derivative * width;
        let fall = pair[1].derivative * width;
        include(
            a_low.min(b_low) + 0.25 * (rise - b_high + a_low).min(-fall + b_low - a_high),
            a_high.max(b_high) + 0.25 * (rise - b_low + a_high).max(-fall + b_high - a_low),
        );
    }
    range
}

fn min(a: f64, b: f64) -> f64 {
    BinaryOp::Min.apply(a, b)
}

fn max(a: f64, b: f64) -> f64 {
    BinaryOp::Max.apply(a, b)
}
