//! Marks the blocks within blobs. The first blob to mark a block decides what becomes of it.

use std::ops::Range;

use glam::{I64Vec2, I64Vec3, IVec2, Vec3Swizzles};

use super::tunnels::NearbyTunnels;
use crate::datapack::carvers::{Blob, Walls};
use crate::terrain::voxel::{CHUNK_WIDTH, Mask, SPAN, TILE_WIDTH, Tile, bits_below, column_index};

/// Carvers leave this many layers at the bottom of the world, and this many at the top.
const MARGINS: [i32; 2] = [2, 7];
/// How far below the ground a cave still shows from outside, in layers.
const CAVE_DEPTH_SEEN: i32 = 14;

/// Layers that are tested together.
const GROUP: usize = 8;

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
    /// For the layers of the blob at hand, the squares of its widths.
    widths: Vec<[f64; GROUP]>,
}

/// The layers of `tile` that a blob may cut.
#[inline(always)]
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
        self.near(chunk).into_iter().any(|(tunnel, _)| {
            tunnel.blobs_in(chunk).filter(|blob| layers_of(blob, tile).contains(&layer)).any(|blob| {
                let [across, height, along] = [0, 1, 2].map(|axis| offset(blob, axis, block[axis]));
                across * across + along * along < tunnel.walls.width_squared(height, layer as usize)
            })
        })
    }
}

impl Marks {
    /// Marks a tile and its apron. With `is_exterior`, it leaves out the caves that are well beneath the ground.
    #[inline(always)]
    pub fn mark(&mut self, tunnels: &NearbyTunnels, tile: &Tile, is_exterior: bool) {
        self.mask.clear(tile.height);
        self.spans.clear();
        let lowest_ground = tile.tops[..SPAN * SPAN].iter().fold(f32::MAX, |lowest, &top| lowest.min(top)) as i32;
        for chunk in NearbyTunnels::chunks(tile.key, 1) {
            for (tunnel, carver) in tunnels.near(chunk) {
                let is_shallow_only = is_exterior && matches!(tunnel.walls, Walls::Round { .. });
                for blob in tunnel.blobs_in(chunk) {
                    let layers = layers_of(blob, tile);
                    let columns = [columns_of(blob, tile, chunk, 0), columns_of(blob, tile, chunk, 1)];
                    let is_hidden = is_shallow_only && layers.end < lowest_ground - CAVE_DEPTH_SEEN;
                    if !(layers.is_empty() || columns[0].is_empty() || columns[1].is_empty() || is_hidden) {
                        let layers = layers.start as usize..layers.end as usize;
                        self.widths.clear();
                        self.widths.resize(layers.end.div_ceil(GROUP) - layers.start / GROUP, [0.0; GROUP]);
                        for (width, layer) in
                            self.widths.as_flattened_mut()[layers.start % GROUP..].iter_mut().zip(layers.clone())
                        {
                            *width = tunnel
                                .walls
                                .width_squared(offset(blob, 1, i64::from(tile.min_y) + layer as i64), layer);
                        }
                        self.mark_blob(blob, tile, columns, layers.start / GROUP, carver as u32, is_shallow_only);
                    }
                }
            }
        }
    }

    /// Marks a blob whose `widths` start at the group `first_group`.
    #[inline(always)]
    fn mark_blob(
        &mut self,
        blob: &Blob,
        tile: &Tile,
        [xs, zs]: [Range<i64>; 2],
        first_group: usize,
        carver: u32,
        is_shallow_only: bool,
    ) {
        const GROUPS_PER_PLANE: usize = 32 / GROUP;
        let origin = tile.key.origin();
        let mut alongs = [0.0; CHUNK_WIDTH];
        for (along, z) in alongs.iter_mut().zip(zs.start..) {
            *along = offset(blob, 2, origin[1] + z);
        }
        for x in xs {
            let across = offset(blob, 0, origin[0] + x);
            for (z, along) in zs.clone().zip(alongs) {
                let distance_squared = across * across + along * along;
                if distance_squared >= 1.0 {
                    continue;
                }
                let column = column_index(x as isize, z as isize);
                let deepest = if is_shallow_only { tile.tops[column] as i32 - CAVE_DEPTH_SEEN } else { 0 };
                let (mut inside, mut is_continued) = (0, false);
                for (index, widths) in self.widths.iter().enumerate().rev() {
                    let (plane, group) =
                        ((first_group + index) / GROUPS_PER_PLANE, (first_group + index) % GROUPS_PER_PLANE);
                    let mut group_bits = 0u8;
                    for (bit, width) in widths.iter().enumerate() {
                        group_bits |= u8::from(distance_squared < *width) << bit;
                    }
                    inside |= u32::from(group_bits) << (GROUP * group);
                    if group > 0 && index > 0 {
                        continue;
                    }
                    let word = &mut self.mask.planes_mut()[plane][column];
                    let bits = std::mem::take(&mut inside) & !*word & !bits_below(deepest, plane);
                    if bits != 0 {
                        *word |= bits;
                        // A tile has 4,356 columns and at most 127 planes.
                        self.spans.push(Span { column: column as u16, plane: plane as u8, is_continued, carver, bits });
                        is_continued = true;
                    }
                }
            }
        }
    }
}

/// The columns of a tile and its apron, along x or z, that are in `chunk` and within a blob's radius.
#[inline(always)]
fn columns_of(blob: &Blob, tile: &Tile, chunk: IVec2, axis: usize) -> Range<i64> {
    let origin = tile.key.origin()[axis];
    let first = i64::from(chunk[axis]) * CHUNK_WIDTH as i64 - origin;
    let centre = blob.centre[2 * axis] - origin as f64;
    let start = ((centre - blob.radius).floor() as i64).max(first).max(-1);
    start..((centre + blob.radius).ceil() as i64).min(first + CHUNK_WIDTH as i64).min(TILE_WIDTH as i64 + 1)
}
