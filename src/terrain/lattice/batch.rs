//! Thresholding of interpolated samples straight into bit masks, for one SIMD batch of columns.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use super::interpolate::{along_y, bilinear_batch};
use super::layout::{BatchAxis, PATCH_NODES};
use crate::lanes::{LANES, Lanes};
use crate::terrain::voxel::{RUN_LENGTH, SPAN, Tile};

/// A batch, and the blocks found in it so far. They must be added from the bottom up.
pub(crate) struct Batch<'a> {
    x: &'a BatchAxis,
    z: &'a BatchAxis,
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
pub(crate) fn node_lanes(x: &Range<usize>, z: &Range<usize>) -> u128 {
    let row = (1u128 << z.end) - (1 << z.start);
    x.clone().fold(0, |bits, node| bits | row << (node * PATCH_NODES))
}

/// One bit for each lane that is above zero.
#[inline(always)]
pub(crate) fn solid_lanes<S: Simd>(simd: S, density: &Lanes<f32>) -> u128 {
    let mut bits = 0;
    for start in (0..LANES).step_by(16) {
        bits |= u128::from(f32x16::from_slice(simd, &density[start..start + 16]).simd_gt(0.0).to_bitmask()) << start;
    }
    bits
}

/// The bits of `layers`, which lie within one plane.
#[inline(always)]
pub(crate) fn layer_bits(layers: Range<usize>) -> u32 {
    ((1 << layers.len()) - 1) << (layers.start % 32)
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn new(x: &'a BatchAxis, z: &'a BatchAxis, on_lattice: bool) -> Self {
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

    /// Interpolates one row of the patch's lattice to the batch's columns.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, lattice: &Lanes<f32>, columns: &mut Lanes<f32>) {
        if self.on_lattice {
            *columns = *lattice;
        } else {
            bilinear_batch(simd, self.x, self.z, lattice, columns);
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
        let first = layers.start as f32;
        let thickness = layers.len() as f32;
        let step = layers.len();
        for (index, layer) in layers.enumerate() {
            let bit = 1 << (layer % 32);
            for lane in 0..LANES {
                self.bits[lane] |= if along_y(index, step, bottom[lane], top[lane]) > 0.0 { bit } else { 0 };
            }
        }
        for lane in 0..LANES {
            let crossing = first + thickness * bottom[lane] / (bottom[lane] - top[lane]);
            let so_far = self.tops[lane];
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
            self.plane = layer / 32;
            self.bits = Lanes::default();
            self.shared_bits = 0;
        }
    }

    #[inline(always)]
    fn write_bits(&self, tile: &mut Tile) {
        let plane = &mut tile.solid.planes_mut()[self.plane];
        let valid = self.z.valid;
        let shared = self.shared_bits;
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
