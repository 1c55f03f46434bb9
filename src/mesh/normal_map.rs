//! A normal and height map of a tile's smooth ground, by central differences.
//!
//! Far off, the steps between blocks are smaller than a pixel, and shading by their faces would shimmer.

use std::ops::Range;

use crate::lanes::{confine, whole};
use crate::terrain::{TILE_WIDTH, Tile, column_index};

/// Four bytes for each column, with z running fastest.
///
/// | Byte | From 0 to 255 |
/// |---|---|
/// | 0, 1 | x and z of the ground's normal, from −1 to 1 |
/// | 2 | The height of the ground, across the layers of the mesh |
/// | 3 | From a hollow to a crest |
#[derive(Clone, Debug, PartialEq)]
pub struct NormalHeightMap(Box<[u32]>);

impl NormalHeightMap {
    #[inline(always)]
    pub(super) fn new(tile: &Tile, layers: &Range<u32>) -> Self {
        let run = 2.0 * tile.key.stride() as f32;
        let middle = (layers.start + layers.end) as f32 / 2.0;
        let scale = 2.0 / layers.len().max(1) as f32;
        let mut texels = vec![0; TILE_WIDTH * TILE_WIDTH];
        for (x, texels) in texels.chunks_exact_mut(TILE_WIDTH).enumerate() {
            let row = |east: isize, south| &tile.tops[column_index(x as isize + east, south)..][..TILE_WIDTH];
            let here = row(0, 0);
            let west = row(-1, 0);
            let east = row(1, 0);
            let north = row(0, -1);
            let south = row(0, 1);
            for z in 0..TILE_WIDTH {
                let fall_x = west[z] - east[z];
                let fall_z = north[z] - south[z];
                let unit = 1.0 / (fall_x * fall_x + fall_z * fall_z + run * run).sqrt();
                let crest = (4.0 * here[z] - west[z] - east[z] - north[z] - south[z]) * unit;
                let height = (here[z] - middle) * scale;
                texels[z] =
                    (byte(fall_x * unit) | byte(fall_z * unit) << 8 | byte(height) << 16 | byte(crest) << 24).to_le();
            }
        }
        Self(texels.into())
    }

    /// For a tile that does not use it.
    pub(super) fn blank() -> Self {
        Self(vec![0; TILE_WIDTH * TILE_WIDTH].into())
    }

    /// The height of the ground in a column, from 0 at the bottom of the mesh's layers to 1 at their top.
    pub(super) fn height(&self, [x, z]: [u32; 2]) -> f32 {
        f32::from(self.texels()[4 * (x as usize * TILE_WIDTH + z as usize) + 2]) / 255.0
    }

    /// The bytes of a 64×64 RGBA texture.
    pub fn texels(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

/// Maps −1…1 to 0…255.
#[inline(always)]
fn byte(value: f32) -> u32 {
    whole(confine(value, 1.0) * 127.5 + 127.5).cast_unsigned()
}
