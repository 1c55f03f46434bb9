//! The operations that a graph is made of, each defined once for both precisions.

use std::sync::Arc;

use super::blend::Blend;
use super::search::Search;
use super::spline::Spline;
use super::table::Table;
use crate::lanes::{Real, confine};
use crate::noise::{EndIslands, Noise, OctaveStack};

/// The largest magnitude that is interpolated. Differences of such values still fit an `f32`.
pub(super) const LARGEST: f64 = 1e30;

/// A direction in the world: x is east, y is up and z is south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "described above")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// Reads `x`, `y` or `z`, in either case.
    pub(crate) fn from_letter(letter: &str) -> Option<Self> {
        match letter {
            "x" | "X" => Some(Self::X),
            "y" | "Y" => Some(Self::Y),
            "z" | "Z" => Some(Self::Z),
            _ => None,
        }
    }
}

/// What a node computes from its inputs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of an `f64`.
    Constant(u64),
    /// The position of the block.
    Coordinate(Axis),
    /// A function of one input.
    Unary(UnaryOp),
    /// A function of two inputs.
    Binary(BinaryOp),
    /// The third input where the first is less than the second, otherwise the fourth.
    IfBelow,
    /// A curve over the first input. The others are the values at its knots.
    Spline(Arc<Spline>),
    /// A noise at (x, y, z), or at (x, z).
    Noise(Arc<Noise>),
    /// Its input, sampled at the corners of cells and blended between them.
    Interpolated,
    /// Its input. See [`Graph::in_frames`](super::Graph::in_frames) for what it does inside a chunk.
    Cache(Cache),
    /// The game's End islands at (x, z).
    EndIslands(Arc<EndIslands>),
    /// The highest y at which the first input is solid. The others are x, z and an upper bound.
    TopSurface(Search),
    /// The octaves of the game's early versions at (x, y, z), or at (x, z).
    Stack(Arc<OctaveStack>),
    /// A mean over the columns round (x, z). The inputs are a value, its weight, its rank, x and z.
    Blend(Arc<Blend>),
    /// The entry that its input numbers.
    Table(Arc<Table>),
}

/// The game's caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cache {
    /// `flat_cache`.
    Flat,
    /// `cache_2d`.
    Column,
    /// `cache_once`.
    Once,
    /// `cache_all_in_cell`.
    Cell,
}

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

impl Op {
    /// How many of its inputs, from the first, it evaluates at places of its own choosing.
    pub(super) fn roaming_inputs(&self) -> usize {
        match self {
            Self::TopSurface(_) => 1,
            Self::Blend(_) => Blend::FIELDS,
            _ => 0,
        }
    }

    /// The value for these inputs, in `f64`. Markers pass their input through.
    pub(super) fn apply(&self, position: [f64; 3], inputs: &[f64]) -> f64 {
        match (self, inputs) {
            (Self::Constant(bits), []) => f64::from_bits(*bits),
            (Self::Coordinate(axis), []) => position[*axis as usize],
            (Self::Unary(op), &[a]) => op.apply(a),
            (Self::Binary(op), &[a, b]) => op.apply(a, b),
            (Self::IfBelow, &[value, limit, below, _]) if value < limit => below,
            (Self::IfBelow, &[_, _, _, otherwise]) => otherwise,
            (Self::Spline(spline), [at, values @ ..]) => spline.sample(*at as f32, |knot| values[knot] as f32).into(),
            (Self::Noise(noise), &[x, z]) => noise.sample(x, None, z),
            (Self::Noise(noise), &[x, y, z]) => noise.sample(x, Some(y), z),
            (Self::EndIslands(islands), &[x, z]) => islands.sample(x, z),
            (Self::Stack(stack), &[x, z]) => stack.sample([x, 0.0, z]),
            (Self::Stack(stack), &[x, y, z]) => stack.sample([x, y, z]),
            (Self::Table(table), &[index]) => table.entry(index),
            (Self::Interpolated | Self::Cache(_), &[value]) => value,
            _ => unreachable!("{self:?} was given {} inputs", inputs.len()),
        }
    }
}
