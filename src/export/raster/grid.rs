//! The positions at which an area is sampled.

use std::ops::Range;

use crate::export::limits::MAX_MAP_SCALE;
use crate::export::{Area, ExportError, Resolution};

/// A scale such as 0.7 is not exact. A sample that misses a whole position by less than this share is put on it.
const ROUNDING: f64 = 1e-12;

/// Evenly spaced samples. Each pair is x, then z.
#[derive(Clone, Copy, Debug)]
pub struct SampleGrid {
    /// The position of the first sample.
    pub origin: [i64; 2],
    /// In blocks.
    pub spacing: [f64; 2],
    /// In samples.
    pub size: [u32; 2],
}

impl SampleGrid {
    /// With no `resolution`, there is a sample for each column.
    pub fn new(area: Area, resolution: Option<Resolution>) -> Result<Self, ExportError> {
        let blocks = area.size().map(f64::from);
        let (spacing, size) = match resolution.unwrap_or(Resolution::Scale(1.0)) {
            Resolution::Scale(scale) if scale > 0.0 && scale <= MAX_MAP_SCALE => {
                // The cast saturates.
                ([scale; 2], blocks.map(|blocks| (blocks / scale * (1.0 - ROUNDING)).ceil() as u32))
            }
            Resolution::Scale(_) => return Err(ExportError::BadScale),
            Resolution::Size(size) if size.iter().all(|&samples| samples >= 2) => {
                ([0, 1].map(|axis| blocks[axis] / f64::from(size[axis] - 1)), size)
            }
            Resolution::Size(_) => return Err(ExportError::BadSize),
        };
        Ok(Self { origin: area.origin(), spacing, size })
    }

    /// The indices of all its samples.
    pub fn samples(self) -> Area {
        Area::spanning(self.size.map(|samples| 0..samples.into()))
    }

    /// The coordinates of the samples with some `indices` along an axis.
    pub fn positions(self, axis: usize, indices: Range<i64>) -> impl Iterator<Item = f64> {
        indices.map(move |index| self.origin[axis] as f64 + self.offset(axis, index))
    }

    /// The blocks from the first sample to the last.
    pub fn extent(self) -> [f64; 2] {
        [0, 1].map(|axis| self.offset(axis, i64::from(self.size[axis]) - 1))
    }

    fn offset(self, axis: usize, index: i64) -> f64 {
        let offset = index as f64 * self.spacing[axis];
        if (offset - offset.round()).abs() <= offset * ROUNDING { offset.round() } else { offset }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inexact_spacings_still_meet_whole_positions() {
        let grid = |resolution| SampleGrid::new(Area::new([0, 0], [21, 63]).unwrap(), Some(resolution)).unwrap();
        assert_eq!(grid(Resolution::Scale(0.7)).size, [30, 90]);
        assert_eq!(Vec::from_iter(grid(Resolution::Scale(0.7)).positions(1, 90..91)), [63.0]);
        for samples in 2..500 {
            assert_eq!(grid(Resolution::Size([samples; 2])).extent(), [21.0, 63.0]);
        }
    }
}
