//! The cells of `interpolated`, and trilinear interpolation across one.

use super::arithmetic::UnaryOp;
use crate::lanes::lerp;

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
    pub(crate) fn interpolate(self, position: [f64; 3], mut function: impl FnMut([f64; 3]) -> f64) -> f64 {
        let size = [self.width, self.height, self.width].map(f64::from);
        let first = [0, 1, 2].map(|axis| (position[axis] / size[axis]).floor());
        let [a, b, c] = [0, 1, 2].map(|axis| position[axis] / size[axis] - first[axis]);
        let mut corner = |step: [f64; 3]| {
            UnaryOp::Limited.apply(function([0, 1, 2].map(|axis| (first[axis] + step[axis]) * size[axis])))
        };
        let mut edge = |j, k| lerp(a, corner([0.0, j, k]), corner([1.0, j, k]));
        let mut face = |k| lerp(b, edge(0.0, k), edge(1.0, k));
        lerp(c, face(0.0), face(1.0))
    }
}

impl Default for Cell {
    fn default() -> Self {
        Self { width: 8, height: 4 }
    }
}
