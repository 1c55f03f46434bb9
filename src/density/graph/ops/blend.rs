//! Convolution: weighted means over neighbouring columns.

use super::QUART;
use super::arithmetic::UnaryOp;
use crate::lanes::Real;

/// A far tile keeps a blend that takes no more operations than this for a column. Without its blend
/// a white noise would be far rougher in the distance than close up.
const CHEAP: usize = 512;

/// A weighted mean of a value over some columns, the *taps*. A column's weight is its tap's coefficient times the
/// weight field there. It is halved if the rank field is higher there than at the first tap.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// Blocks in a step.
    pub(crate) spacing: i32,
    /// The centre comes first.
    pub(crate) taps: Vec<Tap>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tap {
    /// The offset from the centre along x and z, in steps.
    pub steps: [i32; 2],
    /// The bits of an `f64`.
    coefficient: u64,
}

impl Blend {
    /// How many functions a blend reads: a value, its weight and its rank.
    pub const FIELDS: usize = 3;

    /// The one column that is this many blocks away along x and z.
    pub fn offset(blocks: [i32; 2]) -> Self {
        Self { spacing: 1, taps: vec![Tap { steps: blocks, coefficient: 1f64.to_bits() }] }
    }

    /// A 3×3 box blur, repeated `passes` times.
    pub fn smoothing(passes: usize) -> Self {
        // The kernel is separable, so it is built along one axis.
        let mut kernel = vec![1.0];
        for _ in 0..passes {
            let padded = [&[0.0; 2], &kernel[..], &[0.0; 2]].concat();
            kernel = padded.windows(3).map(|three| three.iter().sum::<f64>()).collect();
        }
        let radius = passes as i32;
        Self::square(1, radius, |[x, z]| kernel[(x + radius) as usize] * kernel[(z + radius) as usize])
    }

    /// How the game blended its biomes up to 1.8.
    pub fn of_biomes() -> Self {
        Self::square(QUART, 2, |[a, b]| 1.0 / (f64::from(a * a + b * b) + 0.2).sqrt())
    }

    fn square(spacing: i32, radius: i32, coefficient: impl Fn([i32; 2]) -> f64) -> Self {
        let all = (-radius..=radius).flat_map(|a| (-radius..=radius).map(move |b| [a, b]));
        let mut taps: Vec<_> = all.map(|steps| Tap { steps, coefficient: coefficient(steps).to_bits() }).collect();
        taps.sort_by_key(|tap| tap.steps != [0, 0]);
        Self { spacing, taps }
    }

    pub(crate) fn tap_count(&self) -> usize {
        self.taps.len()
    }

    /// The farthest offset of any tap, in steps.
    pub(crate) fn radius(&self) -> usize {
        self.taps.iter().flat_map(|tap| tap.steps).map(i32::unsigned_abs).max().unwrap_or(0) as usize
    }

    /// Whether a tile with columns `stride` blocks apart skips the blend, and reads its value field directly.
    /// `cost` gives the cost of one tap.
    pub(crate) fn is_skipped_at(&self, stride: u32, cost: impl Fn() -> usize) -> bool {
        let is_hidden = stride > 1 && stride as usize >= self.radius() * self.spacing as usize;
        is_hidden && self.taps.len() > 1 && cost() > CHEAP / self.taps.len()
    }

    /// The coordinate along `axis` of a tap, for a centre at `blocks`. Axis 0 is x and axis 1 is z.
    pub(crate) fn tap_position(&self, tap: &Tap, axis: usize, blocks: f64) -> f64 {
        blocks + f64::from(tap.steps[axis]) * f64::from(self.spacing)
    }

    /// The mean round one column. `fields` gives the value, the weight and the rank at any x and z.
    pub(crate) fn sample(&self, at: [f64; 2], mut fields: impl FnMut([f64; 2]) -> [f64; Self::FIELDS]) -> f64 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        let mut first_rank = None;
        for tap in &self.taps {
            let [value, weight, rank] = fields([0, 1].map(|axis| self.tap_position(tap, axis, at[axis])));
            let weight = tap.weigh(weight, rank, *first_rank.get_or_insert(rank));
            sum += weight * value;
            total_weight += weight;
        }
        weighted_mean(sum, total_weight)
    }
}

impl Tap {
    /// What this tap's column counts in the mean, given the fields there.
    #[inline(always)]
    pub fn weigh<T: Real>(&self, weight: T, rank: T, first_rank: T) -> T {
        T::of(f64::from_bits(self.coefficient)) * weight * T::of(if rank > first_rank { 0.5 } else { 1.0 })
    }
}

/// Finite even where the weights cancel.
#[inline(always)]
pub(crate) fn weighted_mean<T: Real>(sum: T, total_weight: T) -> T {
    UnaryOp::Finite.apply(sum / total_weight)
}
