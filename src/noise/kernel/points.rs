//! The input of a noise kernel: a batch of points, as a structure of arrays.

use crate::lanes::Lanes;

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
}
