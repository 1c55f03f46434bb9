//! Interpolates lattice samples straight into bits, for one batch of columns.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u8x64};

use super::layout::{BATCH_ROWS, PATCH_NODES, Run};
use super::mask::{RUN_LENGTH, SPAN};
use super::tile::Tile;
use crate::lanes::{LANES, Lanes, lerp};

/// A batch, and the blocks found in it so far. They must be added from the bottom up.
pub(super) struct Batch<'a> {
    x: &'a Run,
    z: &'a Run,
    on_lattice: bool,
    plane: usize,
    /// Bits of `plane` for each column.
    bits: Lanes<u32>,
    /// Bits of `plane` that all columns have.
    shared_bits: u32,
    tops: Lanes<f32>,
}

/// One bit for each lane of a patch whose node is among these.
#[inline(always)]
pub(super) fn footprint(x: &Range<usize>, z: &Range<usize>) -> u128 {
    let row = (1u128 << z.end) - (1 << z.start);
    x.clone().fold(0, |bits, node| bits | row << (node * PATCH_NODES))
}

/// One bit for each lane that is above zero.
#[inline(always)]
pub(super) fn solid_lanes<S: Simd>(simd: S, density: &Lanes<f32>) -> u128 {
    let mut bits = 0;
    for start in (0..LANES).step_by(16) {
        bits |= u128::from(f32x16::from_slice(simd, &density[start..start + 16]).simd_gt(0.0).to_bitmask()) << start;
    }
    bits
}

/// The bits of `layers`, which lie within one plane.
#[inline(always)]
pub(super) fn layer_bits(layers: Range<usize>) -> u32 {
    ((1 << layers.len()) - 1) << (layers.start % 32)
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn new(x: &'a Run, z: &'a Run, on_lattice: bool) -> Self {
        Self { x, z, on_lattice, plane: 0, bits: Lanes::default(), shared_bits: 0, tops: Lanes::default() }
    }

    #[inline(always)]
    fn row_length(&self) -> usize {
        if self.on_lattice { PATCH_NODES } else { RUN_LENGTH }
    }

    /// The x and z of each lane, given those of the tile.
    #[inline(always)]
    pub fn positions(&self, origin: [f64; 2]) -> [Lanes<f64>; 2] {
        let length = self.row_length();
        [
            Lanes::from_fn(|lane| origin[0] + self.x.offsets[lane / length]),
            Lanes::from_fn(|lane| origin[1] + self.z.offsets[lane % length]),
        ]
    }

    /// Blends one layer of the patch's lattice to the batch's columns.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, lattice: &Lanes<f32>, columns: &mut Lanes<f32>) {
        if self.on_lattice {
            *columns = *lattice;
            return;
        }
        let fractions = f32x16::from_slice(simd, &self.z.fractions);
        let (before, after) =
            (u8x64::from_slice(simd, &self.z.shuffles[0]), u8x64::from_slice(simd, &self.z.shuffles[1]));
        let mut along_z = [fractions; PATCH_NODES];
        for node in self.x.nodes.clone() {
            let row = f32x16::from_slice(simd, &lattice[node * PATCH_NODES..][..RUN_LENGTH]);
            let (a, b) = (row.swizzle_dyn(before), row.swizzle_dyn(after));
            along_z[node] = a + fractions * (b - a);
        }
        for row in 0..BATCH_ROWS {
            let (a, b) = (along_z[self.x.before[row]], along_z[self.x.before[row] + 1]);
            (a + (b - a) * self.x.fractions[row]).store_slice(&mut columns[row * RUN_LENGTH..][..RUN_LENGTH]);
        }
    }

    /// Makes `layers` solid in every column.
    #[inline(always)]
    pub fn fill(&mut self, tile: &mut Tile, layers: Range<usize>) {
        self.move_to(tile, layers.start);
        self.shared_bits |= layer_bits(layers);
    }

    /// Decides `layers`, where the density runs straight from `bottom` at the first to `top` just past the last.
    #[inline(always)]
    pub fn decide(&mut self, tile: &mut Tile, layers: Range<usize>, bottom: &Lanes<f32>, top: &Lanes<f32>) {
        self.move_to(tile, layers.start);
        let (first, thickness) = (layers.start as f32, layers.len() as f32);
        for (index, layer) in layers.enumerate() {
            let (fraction, bit) = (index as f32 / thickness, 1 << (layer % 32));
            for lane in 0..LANES {
                self.bits[lane] |= if lerp(fraction, bottom[lane], top[lane]) > 0.0 { bit } else { 0 };
            }
        }
        for lane in 0..LANES {
            let (crossing, so_far) = (first + thickness * bottom[lane] / (bottom[lane] - top[lane]), self.tops[lane]);
            self.tops[lane] = if (bottom[lane] > 0.0) & (top[lane] <= 0.0) { crossing } else { so_far };
        }
    }

    /// Writes what is left to the tile.
    #[inline(always)]
    pub fn finish(&mut self, tile: &mut Tile) {
        self.write_bits(tile);
        for (row, x) in self.x.columns.clone().enumerate() {
            let found = run_at(&self.tops[..], row * self.row_length());
            let tops = &mut tile.tops[x * SPAN + self.z.columns.start..][..RUN_LENGTH];
            for lane in 0..RUN_LENGTH {
                let found = f32::from_bits(found[lane].to_bits() & self.z.valid[lane]);
                tops[lane] = if found > tops[lane] { found } else { tops[lane] };
            }
        }
    }

    #[inline(always)]
    fn move_to(&mut self, tile: &mut Tile, layer: usize) {
        if layer / 32 != self.plane {
            self.write_bits(tile);
            (self.plane, self.bits, self.shared_bits) = (layer / 32, Lanes::default(), 0);
        }
    }

    #[inline(always)]
    fn write_bits(&self, tile: &mut Tile) {
        let (plane, valid, shared) = (&mut tile.solid.planes_mut()[self.plane], self.z.valid, self.shared_bits);
        for (row, x) in self.x.columns.clone().enumerate() {
            let found = run_at(&self.bits[..], row * self.row_length());
            let words = &mut plane[x * SPAN + self.z.columns.start..][..RUN_LENGTH];
            for lane in 0..RUN_LENGTH {
                words[lane] |= (found[lane] | shared) & valid[lane];
            }
        }
    }
}

#[inline(always)]
fn run_at<T: Copy + Default>(lanes: &[T], start: usize) -> [T; RUN_LENGTH] {
    let mut run = [T::default(); RUN_LENGTH];
    run.copy_from_slice(&lanes[start..start + RUN_LENGTH]);
    run
}
