//! The unit of batch work: one value for each of [`LANES`] columns.
//!
//! Kernels are plain loops over these arrays, inlined into a `fearless_simd::dispatch!` so that the
//! compiler vectorises them for the CPU at hand. Rust never fuses or reorders floating-point
//! operations, so every instruction set gives the same bits.

use std::ops::{Add, Deref, DerefMut, Div, Mul, Neg, Sub};

/// Columns in a batch. It holds an 11×11 patch of the lattice, or 8×16 blocks.
pub const LANES: usize = 128;

/// One value for each column of a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Lanes<T>(pub [T; LANES]);

impl<T: Copy> Lanes<T> {
    /// The same value in every lane.
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; LANES])
    }

    /// Sets each lane from its index.
    #[inline(always)]
    pub fn assign(&mut self, value: impl Fn(usize) -> T) {
        for lane in 0..LANES {
            self.0[lane] = value(lane);
        }
    }
}

impl<T: Copy + Default> Lanes<T> {
    /// Like `array::from_fn`, but sure to be inlined, which keeps the caller's instruction set.
    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> T) -> Self {
        let mut lanes = Self::default();
        lanes.assign(value);
        lanes
    }

    /// A lane for each item of `batch`, which must not be empty. Spare lanes repeat the last, so they widen no bounds.
    #[inline(always)]
    pub fn from_batch<Item>(batch: &[Item], value: impl Fn(&Item) -> T) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| value(&batch[lane.min(batch.len() - 1)]),
        )
    }
}

impl<T: Copy + Default> Default for Lanes<T> {
    #[inline(always)]
    fn default() -> Self {
        Self::splat(T::default())
    }
}

impl<T> Deref for Lanes<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Lanes<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Row `row` of a value that has either one row for each height, or one row for all of them.
#[inline(always)]
pub fn row<T>(rows: &[Lanes<T>], row: usize) -> &Lanes<T> {
    &rows[row.min(rows.len() - 1)]
}

/// `f32` or `f64`, so that each operation is written once for both.
pub trait Real:
    Copy
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Into<f64>
{
    /// An integer of the same size.
    type SortKey: Copy + Ord;
    /// A number that sorts as this one does, with NaN beyond the infinities.
    fn sort_key(self) -> Self::SortKey;
    /// The value that has this key.
    fn from_sort_key(key: Self::SortKey) -> Self;
    /// The nearest value to `value`.
    fn of(value: f64) -> Self;
    /// The absolute value.
    fn abs(self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The next whole number down.
    fn floor(self) -> Self;
    /// Whether this is not a number.
    fn is_nan(self) -> bool;
}

macro_rules! real {
    ($float:ty, $key:ty) => {
        impl Real for $float {
            type SortKey = $key;
            #[inline(always)]
            fn sort_key(self) -> $key {
                let bits = self.to_bits().cast_signed();
                if bits < 0 { bits ^ <$key>::MAX } else { bits }
            }
            #[inline(always)]
            fn from_sort_key(key: $key) -> Self {
                // The transform is its own inverse.
                Self::from_bits(Self::from_bits(key.cast_unsigned()).sort_key().cast_unsigned())
            }
            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }
            #[inline(always)]
            fn floor(self) -> Self {
                self.floor()
            }
            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }
        }
    };
}
real!(f32, i32);
real!(f64, i64);

/// Blends from `a` at `t` = 0 to `b` at `t` = 1.
#[inline(always)]
pub fn lerp<T: Real>(t: T, a: T, b: T) -> T {
    a + t * (b - a)
}

/// The nearest whole number to a value within ±2²². It vectorises better than a cast.
#[inline(always)]
pub fn whole(value: f32) -> i32 {
    // Adding 1.5 × 2²³ leaves a whole number, of either sign, in the low bits of the mantissa.
    const TO_LOW_BITS: f32 = (3 << 22) as f32;
    (value + TO_LOW_BITS).to_bits().wrapping_sub(TO_LOW_BITS.to_bits()).cast_signed()
}

/// The low 32 bits of a whole number within ±2⁵¹, of either sign.
#[inline(always)]
pub fn low_bits(whole: f64) -> u32 {
    // As in `whole`, with 1.5 × 2⁵².
    (whole + (3u64 << 51) as f64).to_bits() as u32
}

/// The smaller, or `b` if either is NaN. Unlike `f32::min`, it is one instruction.
#[inline(always)]
pub fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger, likewise.
#[inline(always)]
pub fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Limits `value` to ±`limit`. NaN becomes −`limit`.
#[inline(always)]
pub fn confine<T: Real>(value: T, limit: T) -> T {
    let raised = if value > -limit { value } else { -limit };
    if raised < limit { raised } else { limit }
}

/// Every instruction set that this CPU can run, for tests that compare them.
#[cfg(test)]
pub(crate) fn supported_levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
    }
    levels
}
