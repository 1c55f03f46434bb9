//! Draws the stamp of a tree or a model into a tile.
//!
//! Far tiles only ever add blocks, and leave their apron alone, so no hole can open between them.

use glam::{I64Vec2, I64Vec3, Vec3Swizzles};

use super::placement::BrushOp;
use super::rasterizer::{Rasterizer, Run, run};
use crate::models::{Stamp, StampRow};
use crate::terrain::voxel::{RUN_LENGTH, TILE_WIDTH, bits_below, column_index};

impl Rasterizer<'_> {
    /// Draws a stamp of the tile's level, with its root's lowest layer at the block `floor`. `op_of` says how to paint
    /// each of its colours.
    #[inline(always)]
    pub(super) fn stamp(&mut self, stamp: &Stamp, floor: I64Vec3, op_of: impl Fn(u8) -> BrushOp) {
        let key = self.tile.key;
        let root = (floor.xz() - I64Vec2::from(key.origin())) >> key.level;
        let floor_layer = floor.y as i32 - self.tile.min_y;
        let apron = i64::from(key.level == 0);
        let first_column = -apron;
        let last_column = TILE_WIDTH as i64 - 1 + apron;
        for row in stamp.rows_within(first_column - root.x..=last_column - root.x) {
            let Some((z, words)) = clip(row, root.y, [first_column, last_column]) else { continue };
            let first = column_index((root.x + i64::from(row.x)) as isize, z as isize);
            let op = op_of(row.colour);
            let bottom = floor_layer + i32::from(row.y);
            let layers = bottom + row.layers.trailing_zeros() as i32..bottom + row.layers.ilog2() as i32 + 1;
            for plane in self.planes(layers) {
                let shift = 32 + bottom - 32 * plane as i32;
                self.apply(plane, first, run(|lane| (u64::from(words[lane]) << shift >> 32) as u32), op);
            }
            if row.y == 0 && row.layers & 1 == 1 {
                self.seat(first, words, floor_layer, stamp.deepest_footing, op);
            }
        }
    }

    /// Extends the lowest layer of `words`, which is at `floor`, down to each column's own ground. A column that is
    /// more than `deepest` layers above its ground is left to overhang.
    #[inline(always)]
    fn seat(&mut self, first: usize, words: Run, floor: i32, deepest: i32, op: BrushOp) {
        let grounds = self.grounds(first);
        let starts = run(|lane| {
            let start = grounds[lane] + 1;
            if (words[lane] & 1 == 1) & (floor - start <= deepest) { start } else { floor }
        });
        let lowest = starts.into_iter().fold(floor, i32::min);
        if lowest < floor {
            for plane in self.planes(lowest..floor) {
                self.apply(plane, first, run(|lane| bits_below(floor, plane) & !bits_below(starts[lane], plane)), op);
            }
        }
    }
}

/// The part of a row that is from column `first` to `last` along z, and the column where that part starts.
#[inline(always)]
fn clip(row: &StampRow, root_z: i64, [first, last]: [i64; 2]) -> Option<(i64, Run)> {
    let start = root_z + i64::from(row.z);
    if start > last || start + RUN_LENGTH as i64 <= first {
        return None;
    }
    let mut words = row.words;
    if start < first {
        let padded = [row.words, [0; RUN_LENGTH]];
        words.copy_from_slice(&padded.as_flattened()[(first - start) as usize..][..RUN_LENGTH]);
    }
    let start = start.max(first);
    let count = (last - start + 1) as i32;
    Some((start, run(|lane| if (lane as i32) < count { words[lane] } else { 0 })))
}
