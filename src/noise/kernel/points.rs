//! The input of a noise kernel: a batch of points, as a structure of arrays.

use crate::lanes::{LANES, Lanes, row};
use crate::noise::random::GOLDEN_RATIO;

/// The coordinates of a batch. Each has a row for each row of output, or one row for them all.
pub struct Points<'a> {
    /// East.
    pub x: &'a [Lanes<f64>],
    /// Up; `None` for a 2D sample.
    pub y: Option<&'a [Lanes<f64>]>,
    /// South.
    pub z: &'a [Lanes<f64>],
    /// Whether all lanes of a row have the same y, which lets rows share most of the work.
    pub is_y_uniform: bool,
}

impl Points<'_> {
    /// Whether all lanes of each row are the same point, as in `strata(0, y, 0)`.
    pub(in crate::noise) fn is_one_column(&self) -> bool {
        let is_constant = |rows: &[Lanes<f64>]| matches!(rows, [row] if row.iter().all(|&at| at == row[0]));
        self.is_y_uniform && is_constant(self.x) && is_constant(self.z)
    }

    /// Fills `output` by calling `sample` for each distinct point of a row.
    ///
    /// A call is slow, and a batch pads its unused lanes with copies of the others. So a direct-mapped cache finds the
    /// lanes that repeat an earlier one.
    pub(in crate::noise) fn fill_by_point<T: Copy>(
        &self,
        output: &mut [Lanes<T>],
        sample: impl Fn(f64, Option<f64>, f64) -> T,
    ) {
        for (index, values) in output.iter_mut().enumerate() {
            let x = row(self.x, index);
            let y = self.y.map(|y| row(y, index));
            let z = row(self.z, index);
            let point_bits = |lane: usize| [x[lane], y.map_or(0.0, |y| y[lane]), z[lane]].map(f64::to_bits);
            let mut last_lane_by_hash = [0_u8; 256];
            for lane in 0..LANES {
                let slot = &mut last_lane_by_hash[usize::from(point_hash(point_bits(lane)))];
                let earlier = usize::from(*slot);
                // There are 128 lanes, so the index fits.
                *slot = lane as u8;
                let is_repeat = earlier < lane && point_bits(earlier) == point_bits(lane);
                values[lane] = if is_repeat { values[earlier] } else { sample(x[lane], y.map(|y| y[lane]), z[lane]) };
            }
        }
    }
}

/// A multiplicative hash of the bits of a point's coordinates.
#[inline]
fn point_hash(coordinates: [u64; 3]) -> u8 {
    let mut hash = 0_u64;
    for bits in coordinates {
        hash = (hash ^ bits).rotate_left(26).wrapping_mul(GOLDEN_RATIO);
    }
    (hash >> 56) as u8
}
