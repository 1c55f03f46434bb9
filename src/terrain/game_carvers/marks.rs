//! Marks the blocks within blobs. The first blob to mark a block decides what becomes of it.

use std::ops::Range;

use glam::{DVec3, I64Vec2, I64Vec3, IVec2, Vec3Swizzles};

use super::tunnels::NearbyTunnels;
use crate::datapack::carvers::{Blob, Walls};
use crate::terrain::voxel::{CHUNK_WIDTH, Mask, SPAN, TILE_WIDTH, Tile, bits_below, column_index, set_bits};

/// Carvers leave this many layers at the bottom of the world, and this many at the top.
const MARGINS: [i32; 2] = [2, 7];
/// How far below the ground a cave still shows from outside, in layers.
const CAVE_DEPTH_SEEN: i32 = 14;

/// The blocks of one column and plane that one blob was the first to mark.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub column: u16,
    pub plane: u8,
    /// Whether the span before is of the same blob and column.
    pub is_continued: bool,
    pub carver: u32,
    pub bits: u32,
}

#[derive(Default)]
pub(crate) struct Marks {
    pub(super) mask: Mask,
    /// In the order of marking. Those of one blob and column go from the top down.
    pub(super) spans: Vec<Span>,
}

/// The layers of `tile` that a blob may cut.
fn layers_of(blob: &Blob, tile: &Tile) -> Range<i32> {
    let layer = |y: f64| (y.floor() as i32).saturating_sub(tile.min_y);
    let end = layer(blob.centre.y + blob.half_height).saturating_add(2).min(tile.height as i32 - MARGINS[1]);
    layer(blob.centre.y - blob.half_height).max(MARGINS[0])..end
}

/// How far the middle of a block is from the centre of a blob along one axis, in radii. The game puts the middle of a
/// block half a block below its y.
#[inline(always)]
fn offset(blob: &Blob, axis: usize, block: i64) -> f64 {
    let (middle, radius) = if axis == 1 { (-0.5, blob.half_height) } else { (0.5, blob.radius) };
    (block as f64 + middle - blob.centre[axis]) / radius
}

impl NearbyTunnels {
    /// Whether a blob holds `block`, which is in `tile` or in a chunk beside it.
    pub fn holds(&self, tile: &Tile, block: I64Vec3) -> bool {
        let layer = block.y as i32 - tile.min_y;
        let chunk = block.xz().div_euclid(I64Vec2::splat(CHUNK_WIDTH as i64)).as_ivec2();
        self.blobs_in(chunk).any(|(blob, walls, _)| {
            let offsets = || DVec3::from([0, 1, 2].map(|axis| offset(blob, axis, block[axis])));
            layers_of(blob, tile).contains(&layer) && walls.enclose(offsets(), layer as usize)
        })
    }
}

impl Marks {
    /// Marks a tile and its apron. With `is_exterior`, it leaves out the caves that are well beneath the ground.
    pub fn mark(&mut self, tunnels: &NearbyTunnels, tile: &Tile, is_exterior: bool) {
        self.mask.clear(tile.height);
        self.spans.clear();
        let lowest_ground = tile.tops[..SPAN * SPAN].iter().fold(f32::MAX, |lowest, &top| lowest.min(top)) as i32;
        let mut heights = Vec::new();
        for chunk in NearbyTunnels::chunks(tile.key, 1) {
            for (blob, walls, carver) in tunnels.blobs_in(chunk) {
                let layers = layers_of(blob, tile);
                let is_shallow_only = is_exterior && matches!(walls, Walls::Round { .. });
                let [xs, zs] = [0, 1].map(|axis| columns_of(blob, tile, chunk, axis));
                let is_hidden = is_shallow_only && layers.end < lowest_ground - CAVE_DEPTH_SEEN;
                if layers.is_empty() || xs.is_empty() || zs.is_empty() || is_hidden {
                    continue;
                }
                heights.clear();
                heights.extend(layers.clone().map(|layer| offset(blob, 1, (tile.min_y + layer).into())));
                let origin = tile.key.origin();
                let mut alongs = [0.0; CHUNK_WIDTH];
                for (along, z) in alongs.iter_mut().zip(zs.clone()) {
                    *along = offset(blob, 2, origin[1] + z);
                }
                for x in xs {
                    let across = offset(blob, 0, origin[0] + x);
                    for (z, &along) in
                        zs.clone().zip(&alongs).filter(|(_, along)| across * across + *along * *along < 1.0)
                    {
                        let column = column_index(x as isize, z as isize);
                        let deepest = if is_shallow_only { tile.tops[column] as i32 - CAVE_DEPTH_SEEN } else { 0 };
                        self.mark_column(column, layers.start.max(deepest)..layers.end, carver, |layer| {
                            walls.enclose(DVec3::new(across, heights[layer - layers.start as usize], along), layer)
                        });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn mark_column(&mut self, column: usize, layers: Range<i32>, carver: usize, is_inside: impl Fn(usize) -> bool) {
        let mut is_continued = false;
        for plane in (layers.start as usize / 32..(layers.end as usize).div_ceil(32)).rev() {
            let word = &mut self.mask.planes_mut()[plane][column];
            let unmarked = bits_below(layers.end, plane) & !bits_below(layers.start, plane) & !*word;
            let bits = set_bits(unmarked).fold(0, |bits, bit| bits | u32::from(is_inside(32 * plane + bit)) << bit);
            if bits != 0 {
                *word |= bits;
                // A tile has 4,356 columns and at most 127 planes.
                self.spans.push(Span {
                    column: column as u16,
                    plane: plane as u8,
                    is_continued,
                    carver: carver as u32,
                    bits,
                });
                is_continued = true;
            }
        }
    }
}

/// The columns of a tile and its apron, along x or z, that are in `chunk` and within a blob's radius.
fn columns_of(blob: &Blob, tile: &Tile, chunk: IVec2, axis: usize) -> Range<i64> {
    let origin = tile.key.origin()[axis];
    let first = i64::from(chunk[axis]) * CHUNK_WIDTH as i64 - origin;
    let centre = blob.centre[2 * axis] - origin as f64;
    let start = ((centre - blob.radius).floor() as i64).max(first).max(-1);
    start..((centre + blob.radius).ceil() as i64).min(first + CHUNK_WIDTH as i64).min(TILE_WIDTH as i64 + 1)
}
