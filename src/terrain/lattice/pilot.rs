//! A sparse sample of a far tile's columns, which tells where all that lies beneath the ground is rock and caves.
//!
//! Caves defeat interval bounds, so most of a far tile's time would go into blocks that cannot be seen. One column of each
//! patch is enough to tell them from the air beneath floating land: land that hides a whole patch is above that column too.

use super::layout::{Layout, PATCH_NODES, Strip};
use crate::terrain::voxel::{SPAN, Tile, bits_below};

/// Its columns are this many of the tile's apart, so that they fit one patch.
const SPACING: usize = SPAN.div_ceil(PATCH_NODES);
/// Beneath the ground, at least this share of a column is solid.
const LEAST_ROCK: f32 = 2.0 / 3.0;

/// The samples, in the first patch of a tile of their own.
pub(super) struct Pilot(pub Tile);

/// The sampled column within one patch.
#[derive(Clone, Copy)]
pub(super) struct PilotColumn<'a> {
    tile: &'a Tile,
    column: usize,
}

impl Pilot {
    /// The one strip that it has along x and z, for a tile whose columns are `stride` blocks wide.
    pub fn strip(stride: u32) -> Strip {
        Layout::new(SPACING as u32 * stride, 1).strips.swap_remove(0)
    }

    pub fn column_in(&self, x: &Strip, z: &Strip) -> PilotColumn<'_> {
        let nearest = |strip: &Strip| ((strip.columns.start + PATCH_NODES / 2 - 1) / SPACING + 1).min(PATCH_NODES - 1);
        PilotColumn { tile: &self.0, column: nearest(x) * SPAN + nearest(z) }
    }
}

impl PilotColumn<'_> {
    pub fn top_layer(self) -> usize {
        self.tile.tops[self.column] as usize
    }

    /// Whether the layers below `end` are mostly solid, from the floor up and with no gap of 32.
    pub fn is_rock_below(self, end: usize) -> bool {
        let solid = &self.tile.solid;
        let count = |plane: usize| (solid.plane(plane)[self.column] & bits_below(end as i32, plane)).count_ones();
        solid.contains(self.column, 0)
            && (0..end.div_ceil(32)).map(count).sum::<u32>() as f32 >= LEAST_ROCK * end as f32
            && (0..end).step_by(4).all(|layer| solid.bits_from(self.column, layer) != 0)
    }
}
