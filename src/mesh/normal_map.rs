//! A normal and height map of a tile's smooth ground, by central differences.
//!
//! Far off, the steps between blocks are smaller than a pixel, and shading by their faces would shimmer.

use std::ops::Range;

use glam::Vec3;

use crate::lanes::{confine, whole};
use crate::terrain::{Plane, TILE_WIDTH, Tile, column_index};

/// Four bytes for each column, with z running fastest.
///
/// | Byte | From 0 to 255 |
/// |---|---|
/// | 0, 1 | x and z of the ground's normal, from −1 to 1 |
/// | 2 | The height of the ground, across [`Self::layers`] |
/// | 3 | From a hollow to a crest |
#[derive(Clone, Debug, PartialEq)]
pub struct NormalHeightMap {
    texels: Box<[u32]>,
    layers: Range<u32>,
}

impl NormalHeightMap {
    #[inline(always)]
    pub(super) fn new(tile: &Tile, layers: &Range<u32>) -> Self {
        let middle = (layers.start + layers.end) as f32 / 2.0;
        let scale = 2.0 / layers.len().max(1) as f32;
        let mut texels = vec![0; TILE_WIDTH * TILE_WIDTH];
        for (x, texels) in texels.chunks_exact_mut(TILE_WIDTH).enumerate() {
            let shading = NormalAndCrest::of_row(&tile.tops, x as isize, tile.key.stride());
            let tops = &tile.tops[column_index(x as isize, 0)..][..TILE_WIDTH];
            for z in 0..TILE_WIDTH {
                texels[z] = shading[z].texel(byte((tops[z] - middle) * scale) as u8).to_le();
            }
        }
        Self { texels: texels.into(), layers: layers.clone() }
    }

    /// For a tile that does without.
    pub(super) fn blank() -> Self {
        Self { texels: Box::default(), layers: 0..0 }
    }

    /// The height of the ground in a column, in layers.
    pub(super) fn height(&self, [x, z]: [u32; 2]) -> f32 {
        let byte = self.texels().get(4 * (x as usize * TILE_WIDTH + z as usize) + 2).copied().unwrap_or(0);
        self.layers.start as f32 + f32::from(byte) / 255.0 * self.layers.len() as f32
    }

    /// The layers that its heights run across.
    pub fn layers(&self) -> Range<u32> {
        self.layers.clone()
    }

    /// The bytes of a 64×64 RGBA texture, or none for a height field with few or no solid quads.
    pub fn texels(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }
}

/// Bytes 0, 1 and 3 of a texel.
#[derive(Clone, Copy, Default)]
pub(super) struct NormalAndCrest(u32);

impl NormalAndCrest {
    /// From a unit normal, and a number that is above 0 on a crest and below 0 in a hollow.
    #[inline(always)]
    pub fn new(normal: Vec3, crest: f32) -> Self {
        Self(byte(normal.x) | byte(normal.z) << 8 | byte(crest) << 24)
    }

    /// For the columns at `x` of a tile with these heights.
    #[inline(always)]
    pub fn of_row(heights: &Plane<f32>, x: isize, stride: u32) -> [Self; TILE_WIDTH] {
        let run = 2.0 * stride as f32;
        let row = |east: isize, south| &heights[column_index(x + east, south)..][..TILE_WIDTH];
        let here = row(0, 0);
        let west = row(-1, 0);
        let east = row(1, 0);
        let north = row(0, -1);
        let south = row(0, 1);
        let mut shading = [Self::default(); TILE_WIDTH];
        for z in 0..TILE_WIDTH {
            let fall_x = west[z] - east[z];
            let fall_z = north[z] - south[z];
            let unit = 1.0 / (fall_x * fall_x + fall_z * fall_z + run * run).sqrt();
            let crest = (4.0 * here[z] - west[z] - east[z] - north[z] - south[z]) * unit;
            shading[z] = Self::new(Vec3::new(fall_x, run, fall_z) * unit, crest);
        }
        shading
    }

    /// The whole texel, with its first byte lowest.
    #[inline(always)]
    pub fn texel(self, third_byte: u8) -> u32 {
        self.0 | u32::from(third_byte) << 16
    }
}

/// Maps −1…1 to 0…255.
#[inline(always)]
fn byte(value: f32) -> u32 {
    whole(confine(value, 1.0) * 127.5 + 127.5).cast_unsigned()
}
