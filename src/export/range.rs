//! The linear map from values to 16-bit grey.

use super::ExportError;
use crate::recipe::Recipe;

/// The values that 0 and 65535 stand for in a 16-bit image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueRange {
    low: f32,
    high: f32,
}

impl ValueRange {
    /// Both must be finite, and `low` below `high`.
    pub fn new(low: f32, high: f32) -> Result<Self, ExportError> {
        if low.is_finite() && high.is_finite() && low < high {
            Ok(Self { low, high })
        } else {
            Err(ExportError::BadRange)
        }
    }

    /// From the y of the world's lowest blocks to that of its highest.
    pub(super) fn of_heights(recipe: &Recipe) -> Self {
        Self { low: recipe.min_y as f32, high: (recipe.ceiling() - 1) as f32 }
    }

    /// From the least of the finite `values` to the greatest. If those are equal, it reaches above them.
    pub(super) fn around(values: impl Iterator<Item = f32>) -> Self {
        let mut low = f32::INFINITY;
        let mut high = f32::NEG_INFINITY;
        for value in values.filter(|value| value.is_finite()) {
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
        }
        let low = if low.is_finite() { low } else { 0.0 };
        Self { low, high: if low < high { high } else { (low + 1.0).max(low.next_up()) } }
    }

    /// The value of black.
    pub fn low(self) -> f32 {
        self.low
    }

    /// The value of white.
    pub fn high(self) -> f32 {
        self.high
    }

    /// The nearest grey.
    #[inline(always)]
    pub(super) fn grey(self, value: f32) -> u16 {
        let greys_per_unit = f64::from(u16::MAX) / (f64::from(self.high) - f64::from(self.low));
        // The cast saturates, and takes NaN to 0.
        ((f64::from(value) - f64::from(self.low)) * greys_per_unit + 0.5) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn greys_are_rounded_and_clamped() {
        let range = ValueRange::around([f32::NAN, 7.0, -3.0, f32::INFINITY].into_iter());
        assert_eq!(
            [-9.0, -3.0, 0.0, 7.0, 9.0, f32::NAN].map(|value| range.grey(value)),
            [0, 0, 19661, 65535, 65535, 0]
        );
        for values in [&[][..], &[5.0], &[1e20]] {
            let range = ValueRange::around(values.iter().copied());
            assert!(range.low < range.high, "{range:?}");
        }
    }
}
