//! Trilinear interpolation with a cell size of its own, for a batch of points.
//!
//! Corners are sampled in square *patches* that fill a batch, and cached, since the next batch is usually beside this
//! one. Points that lie too far apart to share corners take their own. Both ways give the same bits.

use foldhash::HashMap;

use super::evaluator::Evaluator;
use super::registers::MAX_ROWS;
use crate::density::compile::Trilinear;
use crate::density::graph::ops::{Cell, Interval};
use crate::lanes::{LANES, Lanes, lerp};

/// Cells along the side of a patch. Its corners are 11×11.
const PATCH_CELLS: usize = 10;
/// A batch that spans more patches than this takes its own corners.
const MOST_PATCHES: f64 = 16.0;
/// The cache is emptied when it has more rows than this, which is 2 MiB.
const MOST_ROWS: usize = 4096;

/// One height of one patch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowKey {
    function: (u64, Cell, u32),
    /// Along x and z, in patches.
    patch: [i64; 2],
    /// In cells.
    layer: i64,
}

#[derive(Default)]
pub(super) struct CornerCache(HashMap<RowKey, Lanes<f32>>);

/// Where each lane lies along one axis.
struct AxisCells {
    /// The cell, counted from the origin.
    cells: Lanes<f64>,
    fractions: Lanes<f32>,
    size: f64,
}

impl AxisCells {
    fn new(blocks: &Lanes<f64>, size: u32) -> Self {
        let size = f64::from(size);
        let cells = Lanes::from_fn(|lane| (blocks[lane] / size).floor());
        Self { fractions: Lanes::from_fn(|lane| (blocks[lane] / size - cells[lane]) as f32), cells, size }
    }

    /// The coordinate of each cell's first corner, or with a `step` of 1 of its second.
    fn corners(&self, step: f64) -> Lanes<f64> {
        Lanes::from_fn(|lane| (self.cells[lane] + step) * self.size)
    }

    /// How many patches the lanes span.
    fn patch_count(&self) -> f64 {
        let patch = |cell: f64| (cell / PATCH_CELLS as f64).floor();
        let ends = Interval::around(&self.cells).ends().filter(|(low, high)| low.abs().max(high.abs()) < 1e15);
        ends.map_or(f64::INFINITY, |(low, high)| patch(high) - patch(low) + 1.0)
    }
}

impl Evaluator {
    /// Interpolates at `x`, `y` and `z`. `is_y_uniform` must agree with how the corners' program was compiled.
    pub(super) fn trilinear(
        &mut self,
        trilinear: &Trilinear,
        [x, z]: [&Lanes<f64>; 2],
        y: Option<&Lanes<f64>>,
        is_y_uniform: bool,
    ) -> Lanes<f32> {
        self.load(&trilinear.corners);
        let [along_x, along_z] = [x, z].map(|blocks| AxisCells::new(blocks, trilinear.cell.width));
        let shares_corners = is_y_uniform && along_x.patch_count() * along_z.patch_count() <= MOST_PATCHES;
        let height = f64::from(trilinear.cell.height);
        let mut in_plane = |layers: Lanes<f64>| {
            let y = Lanes::from_fn(|lane| layers[lane] * height);
            if trilinear.is_far {
                self.sample_points([*x, y, *z], is_y_uniform)
            } else if shares_corners && layers[0].abs() < 1e15 {
                self.bilinear_in_patches(trilinear, [&along_x, &along_z], layers[0] as i64)
            } else {
                let [north, south] = [0.0, 1.0].map(|step| along_z.corners(step));
                let [west, east] = [0.0, 1.0].map(|step| {
                    let [north, south] =
                        [north, south].map(|z| self.sample_points([along_x.corners(step), y, z], is_y_uniform));
                    blend(&along_z.fractions, &north, &south)
                });
                blend(&along_x.fractions, &west, &east)
            }
        };
        let Some(y) = y else { return in_plane(Lanes::splat(0.0)) };
        let AxisCells { cells, fractions, .. } = AxisCells::new(y, trilinear.cell.height);
        blend(&fractions, &in_plane(cells), &in_plane(Lanes::from_fn(|lane| cells[lane] + 1.0)))
    }

    fn sample_points(&mut self, at: [Lanes<f64>; 3], is_y_uniform: bool) -> Lanes<f32> {
        if is_y_uniform {
            self.set_columns(&at[0], &at[2]);
            self.run_heights(&at[1][..1]);
            return *self.output(0, 0);
        }
        self.set_points(&at, &[]);
        Lanes::from_fn(|lane| self.at_points(0)[lane] as f32)
    }

    fn bilinear_in_patches(&mut self, trilinear: &Trilinear, [x, z]: [&AxisCells; 2], layer: i64) -> Lanes<f32> {
        let side = PATCH_CELLS as i64;
        let cell = |lane: usize| [x.cells[lane] as i64, z.cells[lane] as i64];
        let mut values = Lanes::default();
        let mut lane = 0;
        while lane < LANES {
            let patch = cell(lane).map(|cell| cell.div_euclid(side));
            let corners = self.patch_row(trilinear, RowKey { function: trilinear.key, patch, layer });
            // Adjacent lanes are mostly in one patch.
            while lane < LANES {
                let [i, k] = [0, 1].map(|axis| (cell(lane)[axis] - patch[axis] * side) as usize);
                if i >= PATCH_CELLS || k >= PATCH_CELLS {
                    break;
                }
                let along_z = |i: usize| {
                    let first = i * (PATCH_CELLS + 1) + k;
                    lerp(z.fractions[lane], corners[first], corners[first + 1])
                };
                values[lane] = lerp(x.fractions[lane], along_z(i), along_z(i + 1));
                lane += 1;
            }
        }
        values
    }

    fn patch_row(&mut self, trilinear: &Trilinear, key: RowKey) -> &Lanes<f32> {
        if !self.corner_cache.0.contains_key(&key) {
            if self.corner_cache.0.len() > MOST_ROWS {
                self.corner_cache.0.clear();
            }
            let Cell { width, height } = trilinear.cell;
            let blocks = |axis: usize, corner: usize| {
                ((key.patch[axis] * PATCH_CELLS as i64 + corner.min(PATCH_CELLS) as i64) * i64::from(width)) as f64
            };
            let x = Lanes::from_fn(|lane| blocks(0, lane / (PATCH_CELLS + 1)));
            self.set_columns(&x, &Lanes::from_fn(|lane| blocks(1, lane % (PATCH_CELLS + 1))));
            // The rows above and below are about to be needed too.
            let count = if trilinear.corners.reads_y() { MAX_ROWS as i64 / 2 } else { 1 };
            let first = key.layer - key.layer.rem_euclid(count);
            self.run_heights(&Vec::from_iter((first..first + count).map(|layer| (layer * i64::from(height)) as f64)));
            for (row, layer) in (first..first + count).enumerate() {
                self.corner_cache.0.insert(RowKey { layer, ..key }, *self.output(0, row));
            }
        }
        &self.corner_cache.0[&key]
    }
}

fn blend(fractions: &Lanes<f32>, from: &Lanes<f32>, to: &Lanes<f32>) -> Lanes<f32> {
    Lanes::from_fn(|lane| lerp(fractions[lane], from[lane], to[lane]))
}
