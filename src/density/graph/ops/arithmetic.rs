//! Scalar arithmetic, written once for `f32` and `f64`, with Minecraft's rules for zero and NaN.

use crate::lanes::{Real, confine};

/// The largest magnitude that is interpolated. Differences of such values still fit an `f32`.
pub(crate) const LARGEST: f64 = 1e30;

/// A function of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// The absolute value.
    Abs,
    /// a².
    Square,
    /// a³.
    Cube,
    /// The square root.
    Sqrt,
    /// The next whole number down.
    Floor,
    /// Halves negative values.
    HalfNegative,
    /// Quarters negative values.
    QuarterNegative,
    /// c/2 − c³/24, where c is the value clamped to ±1.
    Squeeze,
    /// Limits the value to ±10³⁰, and makes NaN −10³⁰: air.
    Finite,
    /// Limits the value to ±10³⁰, and keeps NaN.
    Limited,
}

/// A function of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// a + b.
    Add,
    /// a − b.
    Sub,
    /// a × b, but 0 where a is 0, whatever b is.
    Mul,
    /// a / b. Zero counts as positive.
    Div,
    /// The smaller, or NaN if either is.
    Min,
    /// The larger, or NaN if either is.
    Max,
}

impl UnaryOp {
    /// The function's value.
    #[inline(always)]
    pub fn apply<T: Real>(self, a: T) -> T {
        let scale_negative = |factor| if a > T::of(0.0) { a } else { a * T::of(factor) };
        match self {
            Self::Abs => a.abs(),
            Self::Square => a * a,
            Self::Cube => a * a * a,
            Self::Sqrt => a.sqrt(),
            Self::Floor => a.floor(),
            Self::HalfNegative => scale_negative(0.5),
            Self::QuarterNegative => scale_negative(0.25),
            Self::Squeeze => {
                let c = BinaryOp::Min.apply(BinaryOp::Max.apply(a, T::of(-1.0)), T::of(1.0));
                c / T::of(2.0) - c * c * c / T::of(24.0)
            }
            Self::Finite => confine(a, T::of(LARGEST)),
            Self::Limited => BinaryOp::Min.apply(BinaryOp::Max.apply(a, T::of(-LARGEST)), T::of(LARGEST)),
        }
    }
}

impl BinaryOp {
    /// The function's value.
    #[inline(always)]
    pub fn apply<T: Real>(self, a: T, b: T) -> T {
        let zero = T::of(0.0);
        let first_if = |condition: bool, other: T| if condition { a } else { other };
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => first_if(a == zero, a * b),
            // Pruning does not keep the sign of a zero, so nothing may depend on it.
            Self::Div => a / (b + zero),
            Self::Min => first_if((a < b) | a.is_nan(), b),
            Self::Max => first_if((a > b) | a.is_nan(), b),
        }
    }
}
