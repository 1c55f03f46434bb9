//! What the kernels of lattice noises share.

use fearless_simd::Level;
use glam::DVec3;

use crate::lanes::{Lanes, Real};

/// Coordinates stop here, in cells. Beyond it an `f64` has almost no fraction left.
pub(super) const FARTHEST_CELL: f64 = (1u64 << 50) as f64;

/// A point for each lane, in cells: all of x, all of y, and all of z.
#[derive(Default)]
pub(super) struct Row(pub [Lanes<f64>; 3]);

impl Row {
    #[inline(always)]
    pub fn point(&self, lane: usize) -> DVec3 {
        DVec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: DVec3) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = point.into();
    }
}

/// An octave of a library's 3D noise, computed for a row of points at once.
pub(super) trait RowKernel {
    /// The precision of the library's result.
    type Value: Real;
    /// What it keeps from one row to the next.
    type Memory: Default;
    /// Coordinates stop here, in cells.
    const FARTHEST_CELL: f64;
    /// Values stop here.
    const LIMIT: f64;

    /// Exactly what the library gives at each point, short of the sign of a zero. No point may lie
    /// beyond [`Self::FARTHEST_CELL`], and `memory` must not have served another octave.
    fn sample_row(&self, level: Level, row: &Row, memory: &mut Self::Memory, values: &mut Lanes<Self::Value>);
}

/// Ken Perlin's curve from 0 to 1, which is level at both ends.
#[inline(always)]
pub(super) fn fade<T: Real>(t: T) -> T {
    t * t * t * (t * (t * T::of(6.0) - T::of(15.0)) + T::of(10.0))
}

/// Blends the corners of a cube along the axis of their first index, then of the second, then of the third.
#[inline(always)]
pub(super) fn blend_cube<T: Copy>(
    blend: impl Fn(T, T, T) -> T,
    [u, v, w]: [T; 3],
    corner: impl Fn(u8, u8, u8) -> T,
) -> T {
    let low = blend(v, blend(u, corner(0, 0, 0), corner(1, 0, 0)), blend(u, corner(0, 1, 0), corner(1, 1, 0)));
    let high = blend(v, blend(u, corner(0, 0, 1), corner(1, 0, 1)), blend(u, corner(0, 1, 1), corner(1, 1, 1)));
    blend(w, low, high)
}

/// A corner's weight in a simplex noise. `left` is its squared reach less its squared distance.
#[inline(always)]
pub(super) fn falloff<T: Real>(left: T) -> T {
    let left = if left > T::of(0.0) { left } else { T::of(0.0) };
    (left * left) * (left * left)
}
