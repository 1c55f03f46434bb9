//! White noise from a polynomial integer hash: one unrelated value for each cell.

use super::kernel::FARTHEST_CELL;
use super::random::GOLDEN_RATIO;
use crate::lanes::{confine, low_bits};

/// What a step along x, y and z adds to the number that is hashed.
pub(super) const STEPS: [u32; 3] = [1, 7_368_787, 57];

pub(super) struct HashOctave {
    salt: u32,
    /// Coordinates are divided by this. Multiplying by its inverse would round some cells' edges to the wrong side.
    wavelength: f64,
}

/// What a seed adds to the number that is hashed: 0 for 0, and far apart for consecutive seeds.
pub(super) fn salt(seed: i64) -> u32 {
    (seed.cast_unsigned().wrapping_mul(GOLDEN_RATIO) >> 32) as u32
}

impl HashOctave {
    pub fn new(seed: i64, wavelength: f64) -> Self {
        Self { salt: salt(seed), wavelength }
    }

    /// The value at a point in blocks, within ±1.
    #[inline(always)]
    pub fn sample(&self, x: f64, y: f64, z: f64) -> f64 {
        let n = self.salt.wrapping_add(self.steps(0, x)).wrapping_add(self.steps(1, y)).wrapping_add(self.steps(2, z));
        let n = (n << 13) ^ n;
        let n = n.wrapping_mul(n.wrapping_mul(n).wrapping_mul(15731).wrapping_add(789_221)).wrapping_add(1_376_312_589);
        1.0 - f64::from(n.cast_signed() & i32::MAX) / f64::from(1 << 30)
    }

    /// What a coordinate along `axis` adds to the number that is hashed.
    #[inline(always)]
    fn steps(&self, axis: usize, blocks: f64) -> u32 {
        low_bits(confine(blocks / self.wavelength, FARTHEST_CELL).floor()).wrapping_mul(STEPS[axis])
    }
}
