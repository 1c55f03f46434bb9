//! Interval arithmetic: what an operation can give when its inputs are known only as ranges.
//!
//! Rounding never reverses the order of two numbers. So an operation applied to the ends of its
//! inputs, in the precision that the evaluator uses, bounds the evaluator's results exactly.

use super::arithmetic::{BinaryOp, LARGEST, UnaryOp};
use crate::lanes::{Lanes, Real};

/// A finite range that holds a set of values, or [`Interval::UNKNOWN`].
///
/// It may be too wide, never too narrow: callers skip work on its word.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    /// Anything at all, infinities and NaN included.
    pub const UNKNOWN: Self = Self { low: f64::NAN, high: f64::NAN };

    /// From `low` to `high`, both included.
    #[inline]
    pub fn new(low: f64, high: f64) -> Self {
        if low.is_finite() && high.is_finite() { Self { low, high } } else { Self::UNKNOWN }
    }

    /// The smallest interval that holds `values`.
    #[inline]
    pub fn spanning<const N: usize>(values: [f64; N]) -> Self {
        let fold = |op: BinaryOp| values.into_iter().fold(values[0], |a, b| op.apply(a, b));
        Self::new(fold(BinaryOp::Min), fold(BinaryOp::Max))
    }

    /// The smallest interval that holds every lane.
    #[inline(always)]
    pub fn around<T: Real>(lanes: &Lanes<T>) -> Self {
        // A running minimum of integers vectorises, where one of floats would not.
        let mut low = lanes[0].sort_key();
        let mut high = low;
        for value in lanes.iter() {
            low = low.min(value.sort_key());
            high = high.max(value.sort_key());
        }
        Self::new(T::from_sort_key(low).into(), T::from_sort_key(high).into())
    }

    /// The lowest and highest value, unless they are unknown.
    #[inline]
    pub fn ends(self) -> Option<(f64, f64)> {
        (!self.low.is_nan()).then_some((self.low, self.high))
    }

    /// Whether `value` lies in the range. An unknown range contains everything.
    pub fn contains(self, value: f64) -> bool {
        self.ends().is_none_or(|(low, high)| low <= value && value <= high)
    }

    /// Whether a density in this range is solid, if all of the range agrees.
    pub fn is_solid(self) -> Option<bool> {
        (self.low > 0.0 || self.high <= 0.0).then_some(self.low > 0.0)
    }

    /// The smallest interval that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::spanning([self.low, self.high, other.low, other.high])
    }

    /// The only value in the range, if there is only one.
    pub(crate) fn single(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Whether every value here is less than every value of `other`, or none is less than any.
    pub(crate) fn is_below(self, other: Self) -> Option<bool> {
        (self.high < other.low || self.low >= other.high).then_some(self.high < other.low)
    }

    /// Widened for a chain of `f32` steps whose rounding errors can break their order.
    pub(crate) fn padded(self) -> Self {
        let slack = self.low.abs().max(self.high.abs()) * 1e-5 + f64::from(f32::MIN_POSITIVE);
        Self::new(self.low - slack, self.high + slack)
    }

    /// The same values after rounding to `T`.
    pub(crate) fn rounded<T: Real>(self) -> Self {
        Self::new(T::of(self.low).into(), T::of(self.high).into())
    }

    #[inline(always)]
    pub(crate) fn unary<T: Real>(self, op: UnaryOp) -> Self {
        let apply = |value| op.apply(T::of(value)).into();
        let low = apply(self.low);
        let high = apply(self.high);
        match op {
            UnaryOp::Abs | UnaryOp::Square if self.low < 0.0 && self.high > 0.0 => Self::spanning([0.0, low, high]),
            UnaryOp::Finite if self.ends().is_none() => Self::new(-LARGEST, LARGEST).rounded::<T>(),
            UnaryOp::Squeeze if self.single().is_none() => {
                // Rounding can break the order by an ulp or two, but never changes the sign.
                Self::new(low - low.abs() * 1e-6, high + high.abs() * 1e-6).rounded::<T>()
            }
            _ => Self::spanning([low, high]),
        }
    }

    #[inline(always)]
    pub(crate) fn binary<T: Real>(self, op: BinaryOp, other: Self) -> Self {
        let apply = |a, b| op.apply(T::of(a), T::of(b)).into();
        let a = self;
        let b = other;
        match op {
            BinaryOp::Add | BinaryOp::Min | BinaryOp::Max => Self::new(apply(a.low, b.low), apply(a.high, b.high)),
            BinaryOp::Sub => Self::new(apply(a.low, b.high), apply(a.high, b.low)),
            BinaryOp::Div if b.contains(0.0) => Self::UNKNOWN,
            BinaryOp::Mul | BinaryOp::Div => {
                Self::spanning([apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)])
            }
        }
    }
}
