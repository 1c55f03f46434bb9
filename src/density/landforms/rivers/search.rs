//! Finds the reaches and lakes near a batch of points, and hands each to a kernel with the lanes that it may touch.
//!
//! A kernel may be given the same reach twice, in any order, and with lanes that are out of its range. So it must take
//! only minima and maxima, and then a lane's result does not depend on the rest of its batch.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, I64Vec2, Vec2};

use super::nodes::LONGEST_EDGE;
use super::reaches::{Bounds, LakeDisc, Patch, Reach, WIDEST_VALLEY};
use super::{PATCH_NODES, Rivers, TIER_SCALES};
use crate::cache::Slot;
use crate::lanes::{LANES, Lanes, Real};

/// Lanes that are culled together.
pub(super) const GROUP: usize = 16;

/// One value for each lane of a group.
pub(super) type Group = [f32; GROUP];

/// One value for each lane of a batch.
pub(super) type Groups = [Group; LANES / GROUP];

/// The same value in every lane.
pub(super) fn all(value: f32) -> Groups {
    [[value; GROUP]; LANES / GROUP]
}

/// Folds reaches and lakes into a result for each lane. `x` and `z` count from the origin of their patch.
pub(super) trait Kernel {
    /// How far from its middle a reach matters.
    fn range(&self, reach: &Reach) -> f32;
    /// The most that [`Self::range`] exceeds the width of the reach's valley by.
    fn margin(&self) -> f32;
    fn add_reach(&mut self, reach: &Reach, group: usize, x: &Group, z: &Group);
    fn add_lake(&mut self, lake: &LakeDisc, group: usize, x: &Group, z: &Group);
}

struct RecentPatch {
    /// Of the rivers that it belongs to.
    digest: u64,
    key: I64Vec2,
    slot: Rc<Slot<Patch>>,
}

thread_local! {
    /// A direct-mapped cache of 4×4 patches for each tier. Without it, threads contend for the shared cache's lock.
    static RECENT_PATCHES: RefCell<[Option<RecentPatch>; 16 * TIER_SCALES.len()]> =
        const { RefCell::new([const { None }; 16 * TIER_SCALES.len()]) };
}

impl Rivers {
    pub(super) fn search(&self, level: Level, tier: usize, at: &[Lanes<f64>; 2], kernel: &mut impl Kernel) {
        let spacing = self.tiers[tier].spacing;
        let patch_width = PATCH_NODES as f64 * spacing;
        // A course strays a little to the side of its edge.
        let overhang = (LONGEST_EDGE + 0.5 + f64::from(WIDEST_VALLEY)) * spacing + f64::from(kernel.margin());
        let mut waiting = Vec::new();
        waiting.push(0..LANES);
        while let Some(lanes) = waiting.pop() {
            let [low, high] = dispatch!(level, _simd => extent(at, lanes.clone()));
            // Points that lie far apart are taken apart, or all the patches between them would be made.
            if (high - low).max_element() > 2.0 * patch_width {
                let middle = lanes.start.midpoint(lanes.end);
                waiting.extend([lanes.start..middle, middle..lanes.end]);
                continue;
            }
            let [first, last] =
                [low - overhang, high + overhang].map(|corner| (corner / patch_width).floor().as_i64vec2());
            for key in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| I64Vec2::new(x, z))) {
                let slot = self.patch_slot(tier, key);
                let patch = slot.get_or_init(|| self.make_patch(tier, key));
                let [low, high] = [low, high].map(|corner| (corner - patch.origin).as_vec2());
                dispatch!(level, _simd => patch.search(at, lanes.clone(), Bounds { low, high }, kernel));
            }
        }
    }

    fn patch_slot(&self, tier: usize, key: I64Vec2) -> Rc<Slot<Patch>> {
        let index = 16 * tier + 4 * key.x.rem_euclid(4) as usize + key.y.rem_euclid(4) as usize;
        RECENT_PATCHES.with_borrow_mut(|recent| {
            recent[index].take_if(|recent| (recent.digest, recent.key) != (self.digest, key));
            let slot = || Rc::new(self.tiers[tier].patches.slot(key));
            Rc::clone(&recent[index].get_or_insert_with(|| RecentPatch { digest: self.digest, key, slot: slot() }).slot)
        })
    }
}

#[inline(always)]
fn extent(at: &[Lanes<f64>; 2], lanes: Range<usize>) -> [DVec2; 2] {
    let mut corners = [DVec2::ZERO; 2];
    for axis in 0..2 {
        // A running minimum of integers vectorises, where one of floats would not.
        let mut low = i64::MAX;
        let mut high = i64::MIN;
        for &blocks in &at[axis][lanes.clone()] {
            let key = blocks.sort_key();
            low = low.min(key);
            high = high.max(key);
        }
        corners[0][axis] = f64::from_sort_key(low);
        corners[1][axis] = f64::from_sort_key(high);
    }
    corners
}

impl Patch {
    /// `bounds` holds the points of `lanes`.
    #[inline(always)]
    fn search(&self, at: &[Lanes<f64>; 2], lanes: Range<usize>, bounds: Bounds, kernel: &mut impl Kernel) {
        let near = bounds.grown(kernel.margin());
        let mut edges = self.edges.iter().filter(|(edge, _)| edge.overlaps(near)).peekable();
        let mut lakes = self.lakes.iter().filter(|lake| lake.bounds().overlaps(near)).peekable();
        if edges.peek().is_none() && lakes.peek().is_none() {
            return;
        }
        let x = Lanes::from_fn(|lane| (at[0][lane] - self.origin.x) as f32);
        let z = Lanes::from_fn(|lane| (at[1][lane] - self.origin.y) as f32);
        let (xs, _) = x.as_chunks::<GROUP>();
        let (zs, _) = z.as_chunks::<GROUP>();
        let groups = lanes.start / GROUP..lanes.end.div_ceil(GROUP);
        let mut group_bounds = [bounds; LANES / GROUP];
        if groups.len() > 1 {
            for group in groups.clone() {
                let [x, z] = [span(&xs[group]), span(&zs[group])];
                group_bounds[group] = Bounds { low: Vec2::new(x[0], z[0]), high: Vec2::new(x[1], z[1]) };
            }
        }

        for (_, reaches) in edges {
            for reach in &self.reaches[reaches.clone()] {
                let covered = reach.line_bounds().grown(kernel.range(reach) + 0.1);
                if !covered.overlaps(bounds) {
                    continue;
                }
                for group in groups.clone() {
                    if covered.overlaps(group_bounds[group]) {
                        kernel.add_reach(reach, group, &xs[group], &zs[group]);
                    }
                }
            }
        }
        for lake in lakes {
            for group in groups.clone() {
                kernel.add_lake(lake, group, &xs[group], &zs[group]);
            }
        }
    }
}

/// The least and the greatest value.
#[inline(always)]
fn span(values: &Group) -> [f32; 2] {
    let mut low = i32::MAX;
    let mut high = i32::MIN;
    for value in values {
        low = low.min(value.sort_key());
        high = high.max(value.sort_key());
    }
    [f32::from_sort_key(low), f32::from_sort_key(high)]
}
