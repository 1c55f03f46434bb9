//! The cells of `interpolated`, and trilinear interpolation across one.

use crate::lanes::{Real, lerp};

/// The size, in blocks, of the cells that `interpolated` blends across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Along x and z.
    pub width: u32,
    /// Along y.
    pub height: u32,
}

impl Cell {
    /// What the width or the height of a recipe's `cell` may be.
    pub const SIZES: [u32; 5] = [1, 2, 4, 8, 16];

    /// Interpolates `function` between the corners of the cell that holds `position`.
    pub(crate) fn interpolate<T: Real>(self, position: [f64; 3], mut function: impl FnMut([f64; 3]) -> f64) -> T {
        let size = self.size();
        let first = self.first_corner(position);
        let [a, b, c] = [0, 1, 2].map(|axis| T::of((position[axis] - first[axis]) / size[axis]));
        let mut edge = |j, k| {
            let [west, east] = [0.0, 1.0].map(|i| T::of(self.corner(first, [i, j, k], &mut function)));
            lerp(a, west, east)
        };
        let mut face = |k| lerp(b, edge(0.0, k), edge(1.0, k));
        lerp(c, face(0.0), face(1.0))
    }

    /// [`Self::interpolate`] with the rounding of Minecraft 26.3, which adds one step for each layer.
    pub(crate) fn interpolate_in_bulk(self, position: [f64; 3], mut function: impl FnMut([f64; 3]) -> f64) -> f32 {
        let first = self.first_corner(position);
        let [x, layers, z] = [0, 1, 2].map(|axis| (position[axis] - first[axis]) as f32);
        let [a, c] = [x, z].map(|blocks| blocks * (1.0 / self.width as f32));
        let [low, high] = [0.0, 1.0].map(|j| {
            let [west, east] = [0.0, 1.0].map(|i| {
                let [north, south] = [0.0, 1.0].map(|k| self.corner(first, [i, j, k], &mut function) as f32);
                lerp(c, north, south)
            });
            lerp(a, west, east)
        });
        let step = (high - low) * (1.0 / self.height as f32);
        (0..layers as u32).fold(low + step * layers.fract(), |value, _| value + step)
    }

    fn size(self) -> [f64; 3] {
        [self.width, self.height, self.width].map(f64::from)
    }

    /// The lowest corner of the cell that holds `position`.
    fn first_corner(self, position: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| (position[axis] / self.size()[axis]).floor() * self.size()[axis])
    }

    /// `function` at the corner that is this many cells from `first`.
    fn corner(self, first: [f64; 3], cells: [f64; 3], mut function: impl FnMut([f64; 3]) -> f64) -> f64 {
        function([0, 1, 2].map(|axis| first[axis] + cells[axis] * self.size()[axis]))
    }
}

impl Default for Cell {
    fn default() -> Self {
        Self { width: 8, height: 4 }
    }
}
