//! Parts that the batch kernels of lattice noises share: the fade curve, trilinear blending and the simplex falloff.

use fearless_simd::Level;
use glam::DVec3;

use crate::lanes::{Lanes, Real};

/// Coordinates are clamped to this many cells. Beyond it an `f64` has almost no fraction left.
pub(in crate::noise) const FARTHEST_CELL: f64 = (1u64 << 50) as f64;

/// A point for each lane, in cells, as a structure of arrays: x, y and z.
#[derive(Default)]
pub(in crate::noise) struct Row(pub [Lanes<f64>; 3]);

impl Row {
    #[inline(always)]
    pub fn point(&self, lane: usize) -> DVec3 {
        DVec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: DVec3) {
        self.0[0][lane] = point.x;
        self.0[1][lane] = point.y;
        self.0[2][lane] = point.z;
    }
}

/// An octave of a library's 3D noise, computed for a row of points at once.
pub(in crate::noise) trait RowKernel {
    /// The precision of the library's result.
    type Value: Real;
    /// Work that one row can reuse from the row before.
    type Cache: Default;
    /// Coordinates are clamped to this many cells.
    const FARTHEST_CELL: f64;
    /// Values are clamped to this magnitude.
    const LIMIT: f64;

    /// Exactly what the library gives at each point, except that a zero may have the other sign. No point may lie
    /// beyond [`Self::FARTHEST_CELL`], and `cache` must not have served another octave.
    fn sample_row(&self, level: Level, row: &Row, cache: &mut Self::Cache, values: &mut Lanes<Self::Value>);
}

/// Ken Perlin's quintic fade curve from 0 to 1, whose slope and curvature are 0 at both ends.
#[inline(always)]
pub(in crate::noise) fn fade<T: Real>(t: T) -> T {
    t * t * t * (t * (t * T::of(6.0) - T::of(15.0)) + T::of(10.0))
}

/// Trilinear interpolation: along the axis of `corner`'s first argument by `u`, then by `v`, then by `w`.
#[inline(always)]
pub(in crate::noise) fn blend_cube<T: Copy>(
    blend: impl Fn(T, T, T) -> T,
    [u, v, w]: [T; 3],
    corner: impl Fn(u8, u8, u8) -> T,
) -> T {
    let low = blend(v, blend(u, corner(0, 0, 0), corner(1, 0, 0)), blend(u, corner(0, 1, 0), corner(1, 1, 0)));
    let high = blend(v, blend(u, corner(0, 0, 1), corner(1, 0, 1)), blend(u, corner(0, 1, 1), corner(1, 1, 1)));
    blend(w, low, high)
}

/// A corner's weight in a simplex noise. `attenuation` is the squared radius of its kernel less its squared distance.
#[inline(always)]
pub(in crate::noise) fn falloff<T: Real>(attenuation: T) -> T {
    let attenuation = if attenuation > T::of(0.0) { attenuation } else { T::of(0.0) };
    (attenuation * attenuation) * (attenuation * attenuation)
}
