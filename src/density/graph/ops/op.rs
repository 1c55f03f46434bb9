//! The kinds of node, and the reference value of each in `f64`.

use std::sync::Arc;

use super::arithmetic::{BinaryOp, UnaryOp};
use super::blend::Blend;
use super::cell::Cell;
use super::search::Search;
use super::spline::Spline;
use super::table::Table;
use super::transcendental::Transcendental;
use crate::density::landforms::Landform;
use crate::noise::{EndIslands, Noise, OctaveStack};

/// A direction in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// East.
    X,
    /// Up.
    Y,
    /// South.
    Z,
}

impl Axis {
    /// Each with its name in a formula.
    pub(crate) const NAMED: [(&str, Self); 3] = [("x", Self::X), ("y", Self::Y), ("z", Self::Z)];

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
    /// A function of one or two inputs.
    Transcendental(Transcendental),
    /// The third input where the first is less than the second, otherwise the fourth.
    IfBelow,
    /// A curve over the first input. The others are the values at its knots.
    Spline(Arc<Spline>),
    /// A noise at (x, y, z), or at (x, z).
    Noise(Arc<Noise>),
    /// Its input, sampled at the corners of the world's cells and blended between them. It is a marker: it does that
    /// only at a block, and elsewhere passes its input through.
    Interpolated,
    /// The first input, sampled at the corners of these cells and blended between them wherever it is read. The others
    /// are (x, y, z), or (x, z) if the first does not read y.
    Trilinear(Cell),
    /// One of the game's caches. It passes its input through, until `Graph::resolve_markers` gives it its meaning.
    Cache(Cache),
    /// The game's End islands at (x, z).
    EndIslands(Arc<EndIslands>),
    /// The highest y at which the first input is solid. The others are x, z and an upper bound.
    TopSurface(Search),
    /// The octaves of the game's early versions at (x, y, z), or at (x, z).
    Stack(Arc<OctaveStack>),
    /// A mean over the columns round (x, z). The inputs are a value, its weight, its rank, x and z.
    Blend(Arc<Blend>),
    /// The entry at the index that its input gives.
    Table(Arc<Table>),
    /// The output with this index of a landform at (x, z), which may take more inputs.
    Landform(Landform, usize),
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
    /// `blend_density`. It keeps nothing, but hides the range of its argument from `min` and `max`.
    Blending,
}

impl Op {
    /// How many of the first inputs are subfunctions: those that it evaluates at other positions than its own.
    pub(crate) fn subfunction_count(&self) -> usize {
        match self {
            Self::TopSurface(_) | Self::Trilinear(_) => 1,
            Self::Blend(_) => Blend::FIELDS,
            _ => 0,
        }
    }

    /// [`Self::apply`] in a world of the game, whose noises can overflow.
    pub(crate) fn apply_in_game(&self, position: [f64; 3], inputs: &[f64]) -> f64 {
        match (self, inputs) {
            (Self::Noise(noise), &[x, z]) => noise.sample_overflowing(x, None, z),
            (Self::Noise(noise), &[x, y, z]) => noise.sample_overflowing(x, Some(y), z),
            _ => self.apply(position, inputs),
        }
    }

    /// The value for these inputs, in `f64`. Markers pass their input through.
    pub(crate) fn apply(&self, position: [f64; 3], inputs: &[f64]) -> f64 {
        match (self, inputs) {
            (Self::Constant(bits), []) => f64::from_bits(*bits),
            (Self::Coordinate(axis), []) => position[*axis as usize],
            (Self::Unary(op), &[a]) => op.apply(a),
            (Self::Binary(op), &[a, b]) => op.apply(a, b),
            (Self::Transcendental(function), &[a]) => function.apply(a, a),
            (Self::Transcendental(function), &[a, b]) => function.apply(a, b),
            (Self::IfBelow, &[value, limit, below, _]) if value < limit => below,
            (Self::IfBelow, &[_, _, _, otherwise]) => otherwise,
            (Self::Spline(spline), [at, values @ ..]) => spline.sample(*at as f32, |knot| values[knot] as f32).into(),
            (Self::Noise(noise), &[x, z]) => noise.sample(x, None, z),
            (Self::Noise(noise), &[x, y, z]) => noise.sample(x, Some(y), z),
            (Self::EndIslands(islands), &[x, z]) => islands.sample(x, z),
            (Self::Stack(stack), &[x, z]) => stack.sample([x, 0.0, z]),
            (Self::Stack(stack), &[x, y, z]) => stack.sample([x, y, z]),
            (Self::Landform(landform, output), _) => landform.sample(*output, inputs),
            (Self::Table(table), &[index]) => table.entry(index),
            (Self::Interpolated | Self::Cache(_), &[value]) => value,
            _ => unreachable!("{self:?} was given {} inputs", inputs.len()),
        }
    }
}
