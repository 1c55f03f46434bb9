//! Statistical level of detail: where objects are too small or too many to draw, columns are raised to their height.

use glam::I64Vec2;

use super::placement::{Footprint, PlacementList};
use super::rasterizer::{Rasterizer, run};
use crate::recipe::BlockId;
use crate::terrain::voxel::{RUN_LENGTH, TILE_WIDTH, bits_below, column_index};

/// From this level on, a column is as wide as a tree.
pub(super) const FIRST_CANOPY_LEVEL: u8 = 2;

/// What a wide column is raised with.
#[derive(Clone, Copy)]
pub(super) struct Canopy {
    /// In layers above the ground.
    pub height: i32,
    pub block: BlockId,
}

/// The share of a level's columns that are raised, where objects would cover this share of the ground if they never
/// overlapped. A wider column is pushed further towards all or none, which keeps far hills from speckling.
#[inline(always)]
pub(super) fn raised_share(cover: f64, level: u8) -> f64 {
    0.35 + (cover - 0.35) * (1.0 + 0.7 * f64::from(level.saturating_sub(FIRST_CANOPY_LEVEL)))
}

impl Rasterizer<'_> {
    /// Raises the columns outside clearings. `canopy_at` is given a column's index and the x and z of its corner.
    #[inline(always)]
    pub(super) fn raise_canopy(
        &mut self,
        placements: &PlacementList,
        canopy_at: impl Fn(usize, I64Vec2) -> Option<Canopy>,
    ) {
        let key = self.tile.key;
        for x in 0..TILE_WIDTH {
            for z in (0..TILE_WIDTH).step_by(RUN_LENGTH) {
                let first = column_index(x as isize, z as isize);
                let grounds = self.grounds(first);
                let mut heights = [0; RUN_LENGTH];
                let mut slots = [0; RUN_LENGTH];
                let mut lowest = i32::MAX;
                let mut highest = 0;
                for lane in 0..RUN_LENGTH {
                    let place = I64Vec2::from(key.origin()) + (I64Vec2::new(x as i64, (z + lane) as i64) << key.level);
                    if let Some(Canopy { height, block }) = canopy_at(first + lane, place)
                        && !placements.is_clearing(Footprint::around(place, 0))
                    {
                        heights[lane] = height;
                        slots[lane] = self.tile.materials.intern(block).into();
                        lowest = lowest.min(grounds[lane]);
                        highest = highest.max(grounds[lane] + height + 1);
                    }
                }
                for plane in self.planes(lowest..highest) {
                    let bits = run(|lane| {
                        bits_below(grounds[lane] + heights[lane] + 1, plane) & !bits_below(grounds[lane] + 1, plane)
                    });
                    self.fill_slots(plane, first, bits, slots);
                }
            }
        }
    }
}
