//! Climate space: seven axes of whole numbers, in ten-thousandths.

use super::biome::BiomeId;

pub(super) const AXES: usize = 7;
/// The index of the one axis that varies with height in the game's own overworld.
pub(crate) const DEPTH: usize = 4;
/// The fields of the noise router that give the first six axes. The last, the offset, is 0 everywhere.
pub(crate) const CLIMATE_FIELDS: [&str; 6] = ["temperature", "vegetation", "continents", "erosion", "depth", "ridges"];

/// No coordinate is farther from 0, so that a sum of squares fits an `i64`.
const FARTHEST: f32 = 1e9;

/// A point.
pub(crate) type Climate = [i32; AXES];

/// The lowest and the highest coordinate along each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClimateBox {
    pub min: Climate,
    pub max: Climate,
}

/// One entry of a parameter list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub bounds: ClimateBox,
    pub biome: BiomeId,
}

/// The coordinate for a function's value.
#[inline]
pub(crate) fn quantised(value: f32) -> i32 {
    (value * 10_000.0).clamp(-FARTHEST, FARTHEST) as i32
}

/// The square of how far `at` lies outside a range.
#[inline]
pub(super) fn gap_squared(at: i32, min: i32, max: i32) -> i64 {
    i64::from((at - max).max(min - at).max(0)).pow(2)
}

impl ClimateBox {
    pub fn of_ranges(ranges: [[i32; 2]; AXES]) -> Self {
        Self { min: ranges.map(|[min, _]| min), max: ranges.map(|[_, max]| max) }
    }

    #[inline]
    pub fn distance_squared(&self, point: &Climate) -> i64 {
        (0..AXES).map(|axis| gap_squared(point[axis], self.min[axis], self.max[axis])).sum()
    }

    /// The least box that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// The coordinates of its centre, starting with that along `first_axis`.
    pub fn centre(&self, first_axis: usize) -> Climate {
        std::array::from_fn(|step| (first_axis + step) % AXES).map(|axis| (self.min[axis] + self.max[axis]) / 2)
    }

    /// The sum of its sides.
    pub fn girth(&self) -> i64 {
        (0..AXES).map(|axis| i64::from(self.max[axis] - self.min[axis])).sum()
    }
}
