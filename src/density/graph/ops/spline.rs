//! Cubic Hermite splines as Minecraft defines them: all in `f32`, and straight beyond both ends.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use super::interval::Interval;
use crate::lanes::{Lanes, lerp};

/// Where a spline is pinned, and its slope there. The value there is an input of the node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    /// The coordinate.
    pub location: f32,
    /// The slope.
    pub derivative: f32,
}

/// At least one finite knot, in ascending order.
#[derive(Debug, PartialEq)]
pub struct Spline(Vec<Knot>);

impl Eq for Spline {}

impl Hash for Spline {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns −0 into 0, which it equals.
        for knot in &self.0 {
            [knot.location, knot.derivative].map(|value| (value + 0.0).to_bits()).hash(state);
        }
    }
}

/// Why some knots make no spline. A number is the index of a knot.
#[derive(Debug, PartialEq)]
pub enum KnotFault {
    /// There are none.
    Empty,
    /// Its location or its slope is NaN or infinite.
    NotFinite(usize),
    /// A knot lies beyond the next.
    Descending {
        /// The first of the two.
        earlier: usize,
        /// The one that does not fit among the rest, or both if the rest do not tell.
        suspects: RangeInclusive<usize>,
    },
}

impl Spline {
    /// Knots may share a location, which makes a step.
    pub fn new(knots: Vec<Knot>) -> Result<Self, KnotFault> {
        if let Some(index) = knots.iter().position(|knot| !knot.location.is_finite() || !knot.derivative.is_finite()) {
            return Err(KnotFault::NotFinite(index));
        }
        let descends = |from: usize, to: usize| knots.get(to).is_some_and(|to| to.location < knots[from].location);
        let Some(earlier) = (0..knots.len()).find(|&index| descends(index, index + 1)) else {
            return if knots.is_empty() { Err(KnotFault::Empty) } else { Ok(Self(knots)) };
        };
        let later = earlier + 1;
        let earlier_is_too_high = descends(earlier, later + 1);
        let later_is_too_low = earlier > 0 && descends(earlier - 1, later);
        let suspects = match (earlier_is_too_high, later_is_too_low) {
            (true, false) => earlier..=earlier,
            (false, true) => later..=later,
            _ => earlier..=later,
        };
        Err(KnotFault::Descending { earlier, suspects })
    }

    /// Piece 0 lies before the first knot, and piece n starts at knot n − 1. NaN is in the last.
    fn piece_at(&self, at: f32) -> usize {
        self.0.partition_point(|knot| at >= knot.location || at.is_nan())
    }

    /// The knots at either end of a piece. The two outer pieces have the same one twice.
    fn ends(&self, piece: usize) -> (usize, usize) {
        (piece.saturating_sub(1), piece.min(self.0.len() - 1))
    }

    pub(crate) fn sample(&self, at: f32, value: impl Fn(usize) -> f32) -> f32 {
        match self.ends(self.piece_at(at)) {
            (from, to) if from == to => self.0[from].extend(value(from), at),
            (from, to) => curve(self.0[from], self.0[to], value(from), value(to), at),
        }
    }

    /// [`Self::sample`] for every lane. Each piece in use is computed for all lanes, then selected.
    #[inline(always)]
    pub(crate) fn fill<'a>(&self, at: &Lanes<f32>, values: impl Fn(usize) -> &'a Lanes<f32>, output: &mut Lanes<f32>) {
        let range = Interval::around(at);
        for piece in self.pieces_in(range) {
            let (from, to) = self.ends(piece);
            let first = self.0[from];
            let second = self.0[to];
            let a = values(from);
            let b = values(to);
            let start = if piece == 0 { f32::NEG_INFINITY } else { first.location };
            let before = *output;
            let choose = |lane: usize, value| if at[lane] < start { before[lane] } else { value };
            if from == to {
                output.assign(|lane| choose(lane, first.extend(a[lane], at[lane])));
            } else {
                output.assign(|lane| choose(lane, curve(first, second, a[lane], b[lane], at[lane])));
            }
        }
    }

    fn pieces_in(&self, at: Interval) -> RangeInclusive<usize> {
        match at.ends() {
            Some((low, high)) => self.piece_at(low as f32)..=self.piece_at(high as f32),
            None => 0..=self.0.len(),
        }
    }

    /// Bounds the spline over `at`, given bounds on the value at each knot.
    pub(crate) fn bound(&self, at: Interval, value: impl Fn(usize) -> Interval) -> Interval {
        let pieces = self.pieces_in(at).map(|piece| self.bound_piece(piece, at, &value).unwrap_or(Interval::UNKNOWN));
        pieces.reduce(Interval::union).unwrap_or(Interval::UNKNOWN)
    }

    fn bound_piece(&self, piece: usize, at: Interval, value: impl Fn(usize) -> Interval) -> Option<Interval> {
        let (low, high) = at.ends()?;
        let (from, to) = self.ends(piece);
        let first = self.0[from];
        let second = self.0[to];
        let (a_low, a_high) = value(from).ends()?;
        let (b_low, b_high) = value(to).ends()?;
        if from == to {
            let corners = [(a_low, low), (a_low, high), (a_high, low), (a_high, high)];
            return Some(Interval::spanning(corners.map(|(value, at)| first.extend(value as f32, at as f32).into())));
        }
        // A cubic stays within its four Bézier control values.
        let third = f64::from(second.location - first.location) / 3.0;
        let rise = f64::from(first.derivative) * third;
        let fall = f64::from(second.derivative) * third;
        let controls = [a_low, a_high, a_low + rise, a_high + rise, b_low - fall, b_high - fall, b_low, b_high];
        // Near the limit of `f32`, the steps of `curve` could overflow.
        controls.iter().all(|control| control.abs() < 1e36).then(|| Interval::spanning(controls).padded())
    }
}

impl Knot {
    /// Linear extrapolation from this knot, where the spline has `value`.
    #[inline(always)]
    fn extend(self, value: f32, at: f32) -> f32 {
        if self.derivative == 0.0 { value } else { value + self.derivative * (at - self.location) }
    }
}

/// The Hermite cubic from the value `a` at one knot to `b` at the next.
#[inline(always)]
fn curve(from: Knot, to: Knot, a: f32, b: f32, at: f32) -> f32 {
    let width = to.location - from.location;
    let t = (at - from.location) / width;
    lerp(t, a, b) + t * (1.0 - t) * lerp(t, from.derivative * width - (b - a), -to.derivative * width + (b - a))
}
