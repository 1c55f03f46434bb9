//! Cuts the rivers' valleys into a height, and raises it where it would not hold their water.

use fearless_simd::{Level, dispatch};

use super::reaches::{LakeDisc, Reach};
use super::search::{GROUP, Group, Groups, Kernel, all};
use super::{DRY, Rivers, confined};
use crate::lanes::{Lanes, greatest, least};

/// How far a valley's floor lies above its river, in blocks.
const FREEBOARD: f32 = 0.3;
/// The slope at which raised ground starts to fall away from the water that it holds.
const FILL_SLOPE: f32 = 0.12;

struct Valleys {
    sea_level: f32,
    /// With the valleys of the earlier tiers.
    heights: Groups,
    /// The most that a valley of this tier lowers them.
    cuts: Groups,
    /// The lowest ground that holds the rivers, and that which holds the lakes.
    river_fills: Groups,
    lake_fills: Groups,
    /// How far within a lake's rim each point is, or 0.
    lake_insets: Groups,
    /// The level of the highest lake whose rim is round each point.
    lake_levels: Groups,
}

impl Rivers {
    /// `heights` with the valleys that show in samples `spacing` blocks apart.
    pub(crate) fn valleys(&self, level: Level, spacing: f64, at: [&Lanes<f64>; 2], heights: Lanes<f32>) -> Lanes<f32> {
        self.carve(level, self.tiers_shown(spacing), &dispatch!(level, _simd => confined(at)), heights)
    }

    /// `heights` with the valleys of the first `tiers` tiers, at points of the network's plane.
    pub(super) fn carve(&self, level: Level, tiers: usize, at: &[Lanes<f64>; 2], heights: Lanes<f32>) -> Lanes<f32> {
        let mut valleys = Valleys {
            sea_level: self.settings.sea_level,
            heights: bytemuck::cast(heights.0),
            cuts: all(0.0),
            river_fills: all(DRY),
            lake_fills: all(DRY),
            lake_insets: all(0.0),
            lake_levels: all(DRY),
        };
        for tier in 0..tiers {
            self.search(level, tier, at, &mut valleys);
            dispatch!(level, _simd => {
                for (height, cut) in valleys.heights.as_flattened_mut().iter_mut().zip(valleys.cuts.as_flattened_mut()) {
                    *height -= std::mem::take(cut);
                }
            });
        }
        dispatch!(level, _simd => Lanes::from_fn(|lane| valleys.filled_height(lane)))
    }
}

impl Valleys {
    #[inline(always)]
    fn filled_height(&self, lane: usize) -> f32 {
        let read = |groups: &Groups| groups.as_flattened()[lane];
        // A river builds no banks in a lake's water, but one on the slopes above it does.
        let river_fill = read(&self.river_fills);
        let submerged = least(greatest(1.5 + 0.5 * (read(&self.lake_levels) - river_fill), 0.0), 1.0);
        let river_fill = river_fill - 0.3 * submerged * read(&self.lake_insets);
        greatest(greatest(river_fill, read(&self.lake_fills)), read(&self.heights))
    }
}

/// How far raised ground has fallen at `distance` from its top. It falls without end towards `width`.
#[inline(always)]
fn fill_drop(distance: f32, slope: f32, width: f32) -> f32 {
    slope * distance / greatest(1.0 - distance * (1.0 / width), 0.0)
}

impl Kernel for Valleys {
    #[inline(always)]
    fn range(&self, reach: &Reach) -> f32 {
        reach.valley_width()
    }

    #[inline(always)]
    fn margin(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn add_reach(&mut self, reach: &Reach, group: usize, x: &Group, z: &Group) {
        // The sides rise by the river's own slope too, so that a steep reach does not undercut the one above it.
        let slope = least(reach.drop / (reach.step.length() + 1e-3), 1.0);
        let floor = reach.level + FREEBOARD - reach.lake_depth;
        let fill_floor = if reach.level > self.sea_level + 0.5 && reach.lake_depth == 0.0 { floor } else { DRY };
        let heights = self.heights[group];
        let mut cuts = self.cuts[group];
        let mut fills = self.river_fills[group];
        for lane in 0..GROUP {
            let (share, offset) = reach.project(x[lane], z[lane]);
            let distance = offset.length();
            let up_side = greatest(distance - reach.floor_width, 0.0);
            let weight = greatest(1.0 - up_side * (1.0 / reach.side_width), 0.0);
            let drop = share * reach.drop;
            let cut = weight * weight * (heights[lane] - (floor - drop + 0.7 * slope * distance));
            cuts[lane] = greatest(cut, cuts[lane]);
            let fill = fill_floor - drop - slope * distance - fill_drop(up_side, FILL_SLOPE, reach.side_width);
            fills[lane] = greatest(fill, fills[lane]);
        }
        self.cuts[group] = cuts;
        self.river_fills[group] = fills;
    }

    #[inline(always)]
    fn add_lake(&mut self, lake: &LakeDisc, group: usize, x: &Group, z: &Group) {
        let top = if lake.level > self.sea_level + 0.5 { lake.level + FREEBOARD } else { DRY };
        for lane in 0..GROUP {
            let inset = lake.inset(x[lane], z[lane]);
            let fill = top - fill_drop(greatest(inset.abs() - 4.0, 0.0), FILL_SLOPE, lake.rim_width() - 4.0);
            self.lake_fills[group][lane] = greatest(fill, self.lake_fills[group][lane]);
            self.lake_insets[group][lane] = greatest(inset, self.lake_insets[group][lane]);
            let level = if inset > 0.0 { lake.level } else { DRY };
            self.lake_levels[group][lane] = greatest(level, self.lake_levels[group][lane]);
        }
    }
}
