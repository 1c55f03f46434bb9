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

/// At least one finite knot, in any order.
///
/// The game finds a coordinate's piece by binary search, whether or not the knots are sorted. A larger coordinate still
/// never ends in an earlier piece, so each piece covers one range, which lies between its two knots and may be empty.
#[derive(Debug, PartialEq)]
pub struct Spline {
    knots: Vec<Knot>,
    /// For each knot, the least coordinate for which the search ends beyond it. Sorted knots give their locations.
    starts: Vec<f32>,
}

impl Eq for Spline {}

impl Hash for Spline {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns −0 into 0, which it equals.
        for knot in &self.knots {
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
}

/// A knot that lies beyond the next.
pub struct Descent {
    /// The index of the first of the two.
    pub earlier: usize,
    /// The one that does not fit among the rest, or both if the rest do not tell.
    pub suspects: RangeInclusive<usize>,
}

impl Spline {
    /// Knots may share a location, which makes a step.
    pub fn new(knots: Vec<Knot>) -> Result<Self, KnotFault> {
        if let Some(index) = knots.iter().position(|knot| !knot.location.is_finite() || !knot.derivative.is_finite()) {
            return Err(KnotFault::NotFinite(index));
        }
        if knots.is_empty() {
            return Err(KnotFault::Empty);
        }
        let mut starts = vec![0.0; knots.len()];
        // Each step of the search: the knots that are left, and the ends of the coordinates that get there.
        let mut steps = vec![(0..knots.len(), f32::NEG_INFINITY, f32::INFINITY)];
        while let Some((left, low, high)) = steps.pop() {
            if !left.is_empty() {
                let middle = left.start + left.len() / 2;
                starts[middle] = knots[middle].location.clamp(low, high);
                steps.push((left.start..middle, low, starts[middle]));
                steps.push((middle + 1..left.end, starts[middle], high));
            }
        }
        Ok(Self { knots, starts })
    }

    pub(crate) fn knots(&self) -> &[Knot] {
        &self.knots
    }

    /// The first place where the knots are out of order.
    pub fn first_descent(&self) -> Option<Descent> {
        let knots = &self.knots;
        let descends = |from: usize, to: usize| knots.get(to).is_some_and(|to| to.location < knots[from].location);
        let earlier = (0..knots.len()).find(|&index| descends(index, index + 1))?;
        let later = earlier + 1;
        let earlier_is_too_high = descends(earlier, later + 1);
        let later_is_too_low = earlier > 0 && descends(earlier - 1, later);
        let suspects = match (earlier_is_too_high, later_is_too_low) {
            (true, false) => earlier..=earlier,
            (false, true) => later..=later,
            _ => earlier..=later,
        };
        Some(Descent { earlier, suspects })
    }

    /// Piece 0 lies before the first knot, and piece n starts at knot n − 1. NaN is in the last.
    fn piece_at(&self, at: f32) -> usize {
        self.starts.partition_point(|&start| at >= start || at.is_nan())
    }

    /// The knots at either end of a piece. The two outer pieces have the same one twice.
    fn ends(&self, piece: usize) -> (usize, usize) {
        (piece.saturating_sub(1), piece.min(self.knots.len() - 1))
    }

    /// Asks for the values of only the one or two knots that it needs, in their order.
    pub(crate) fn sample(&self, at: f32, mut value: impl FnMut(usize) -> f32) -> f32 {
        match self.ends(self.piece_at(at)) {
            (from, to) if from == to => self.knots[from].extend(value(from), at),
            (from, to) => curve(self.knots[from], self.knots[to], value(from), value(to), at),
        }
    }

    /// [`Self::sample`] for every lane. Each piece in use is computed for all lanes, then selected.
    #[inline(always)]
    pub(crate) fn fill<'a>(&self, at: &Lanes<f32>, values: impl Fn(usize) -> &'a Lanes<f32>, output: &mut Lanes<f32>) {
        let range = Interval::around(at);
        for piece in self.pieces_in(range) {
            let (from, to) = self.ends(piece);
            let first = self.knots[from];
            let second = self.knots[to];
            let a = values(from);
            let b = values(to);
            let start = if piece == 0 { f32::NEG_INFINITY } else { self.starts[from] };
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
            None => 0..=self.knots.len(),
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
        let first = self.knots[from];
        let second = self.knots[to];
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
    pub(crate) fn extend(self, value: f32, at: f32) -> f32 {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The game's own search.
    fn piece_by_search(knots: &[Knot], at: f32) -> usize {
        let mut first = 0;
        let mut count = knots.len();
        while count > 0 {
            let half = count / 2;
            if at < knots[first + half].location {
                count = half;
            } else {
                first += half + 1;
                count -= half + 1;
            }
        }
        first
    }

    #[test]
    fn knots_in_any_order_give_the_piece_of_a_binary_search_in_points_batches_and_bounds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let knot = |_| Knot { location: random.i32(-4..5) as f32, derivative: random.f32() - 0.5 };
            let knots: Vec<_> = (0..9).map(knot).collect();
            let knots = &knots[..random.usize(1..=9)];
            let values: Vec<_> = knots.iter().map(|_| Lanes::splat(random.f32())).collect();
            let spline = Spline::new(knots.into()).unwrap();
            let low = random.i32(-6..4) as f32;
            let step = 0.5f32.powi(random.i32(3..8));
            let at = Lanes::from_fn(|lane| low + lane as f32 * step);
            let mut batch = Lanes::splat(f32::NAN);
            spline.fill(&at, |knot| &values[knot], &mut batch);
            let bound = spline.bound(Interval::around(&at), |knot| Interval::around(&values[knot]));
            assert!(bound.ends().is_some());
            for (&at, &value) in at.iter().zip(batch.iter()) {
                assert_eq!(spline.piece_at(at), piece_by_search(knots, at), "{knots:?} at {at}");
                assert_eq!(value, spline.sample(at, |knot| values[knot][0]), "{knots:?} at {at}");
                assert!(bound.contains(value.into()), "{knots:?} at {at}");
            }
            assert_eq!(spline.piece_at(f32::NAN), piece_by_search(knots, f32::NAN));
        }
    }
}
