//! Trilinear interpolation of lattice samples, in `f32`: along z, then x, then y.
//!
//! Rounding depends on that order, and a block's sign can depend on rounding. `Graph::sample_block` is the one other
//! implementation: it keeps Minecraft's order and `f64`, and is the reference that tests hold this one to.

use fearless_simd::{f32x16, prelude::*, u8x64};

use super::layout::{BATCH_ROWS, BatchAxis, PATCH_NODES};
use crate::lanes::{Lanes, lerp};
use crate::terrain::voxel::RUN_LENGTH;

/// Where a column lies in its lattice cell.
#[derive(Clone, Copy)]
pub(super) struct CellPosition {
    /// The lanes that hold the cell's corners, by x and then z.
    pub corners: [[usize; 2]; 2],
    /// How far across the cell it is, from 0 to 1.
    pub x: f32,
    pub z: f32,
}

impl CellPosition {
    /// Interpolates one row of the lattice to this column.
    #[inline(always)]
    pub fn bilinear(&self, nodes: &Lanes<f32>) -> f32 {
        let along_z = |[north, south]: [usize; 2]| lerp(self.z, nodes[north], nodes[south]);
        lerp(self.x, along_z(self.corners[0]), along_z(self.corners[1]))
    }
}

/// [`CellPosition::bilinear`] for a whole batch of columns. Each line of nodes is interpolated along z only once.
#[inline(always)]
pub(super) fn bilinear_batch<S: Simd>(
    simd: S,
    x: &BatchAxis,
    z: &BatchAxis,
    nodes: &Lanes<f32>,
    columns: &mut Lanes<f32>,
) {
    let fractions = f32x16::from_slice(simd, &z.fractions);
    let before = u8x64::from_slice(simd, &z.shuffles[0]);
    let after = u8x64::from_slice(simd, &z.shuffles[1]);
    let mut along_z = [fractions; PATCH_NODES];
    for node in x.nodes.clone() {
        let line = f32x16::from_slice(simd, &nodes[node * PATCH_NODES..][..RUN_LENGTH]);
        let north = line.swizzle_dyn(before);
        let south = line.swizzle_dyn(after);
        along_z[node] = north + fractions * (south - north);
    }
    for row in 0..BATCH_ROWS {
        let west = along_z[x.before[row]];
        let east = along_z[x.before[row] + 1];
        (west + (east - west) * x.fractions[row]).store_slice(&mut columns[row * RUN_LENGTH..][..RUN_LENGTH]);
    }
}

/// The value `layer` layers above `bottom`, where `top` is `step` layers above it.
#[inline(always)]
pub(super) fn along_y(layer: usize, step: usize, bottom: f32, top: f32) -> f32 {
    lerp(layer as f32 / step as f32, bottom, top)
}

/// Interpolates the rows between the first and row `step`.
#[inline(always)]
pub(super) fn fill_span(rows: &mut [Lanes<f32>], step: usize) {
    let bottom = rows[0];
    let top = rows[step];
    for (row, lanes) in rows.iter_mut().enumerate().take(step).skip(1) {
        lanes.assign(|lane| along_y(row, step, bottom[lane], top[lane]));
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::super::layout::Layout;
    use super::*;
    use crate::lanes::supported_levels;

    #[test]
    fn a_batch_equals_its_columns_to_the_last_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut nodes = Lanes::default();
        nodes.fill_with(|| random.f32() * 200.0 - 100.0);
        for (level, cell_width) in
            supported_levels().into_iter().flat_map(|level| [2, 4, 16].map(|width| (level, width)))
        {
            let strip = &Layout::new(1, cell_width).strips[0];
            for (x, z) in strip.rows.iter().flat_map(|x| strip.runs.iter().map(move |z| (x, z))) {
                let mut batch = Lanes::default();
                dispatch!(level, simd => bilinear_batch(simd, x, z, &nodes, &mut batch));
                for (lane, value) in batch.iter().enumerate() {
                    let row = lane / RUN_LENGTH;
                    let column = lane % RUN_LENGTH;
                    let line =
                        |step| [0, 1].map(|south| (x.before[row] + step) * PATCH_NODES + z.before[column] + south);
                    let cell = CellPosition { corners: [0, 1].map(line), x: x.fractions[row], z: z.fractions[column] };
                    assert_eq!(value.to_bits(), cell.bilinear(&nodes).to_bits());
                }
            }
        }
    }
}
