//! SplitMix64 streams seeded by grid cell, so that every tile draws the same numbers for the same cell.

use super::generators::{GOLDEN_RATIO, mix};
use super::seed::Seed;

/// A SplitMix64 stream.
#[derive(Clone, Copy)]
pub(crate) struct CellRng(u64);

impl CellRng {
    /// The stream of one cell of a grid.
    #[inline]
    pub fn at(seed: Seed, [x, z]: [i64; 2]) -> Self {
        Self(mix(seed.0.cast_unsigned() ^ (x.cast_unsigned() << 32 | u64::from(z as u32))))
    }

    #[inline]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        mix(self.0)
    }

    /// An independent stream, seeded by one draw from this one.
    pub fn fork(&mut self) -> Self {
        Self(self.bits())
    }

    /// Uniform in 0 ≤ v < 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        f64::from((self.bits() >> 33) as i32) / f64::from(1u32 << 31)
    }

    /// Uniform from `low` up to `high`.
    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// Uniform in `0..bound`, or 0 if that is empty.
    #[inline]
    pub fn below(&mut self, bound: i64) -> i64 {
        (self.uniform() * bound.max(0) as f64) as i64
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.uniform() < probability
    }

    /// Stochastic rounding: one of the two whole numbers round `mean`, which is their expected value.
    #[inline]
    pub fn count(&mut self, mean: f64) -> usize {
        (mean + self.uniform()) as usize
    }
}
