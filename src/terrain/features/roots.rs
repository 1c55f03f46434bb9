//! Where trees and scattered models stand: from candidate columns to roots on the ground.
//!
//! An object that crosses a tile's border takes its ground from the site sampler, so that both tiles agree. Any other
//! takes it from its own tile, which is far quicker.

use glam::{I64Vec2, I64Vec3, Vec3Swizzles};

use super::objects::ObjectLog;
use super::placement::{Footprint, PlacementList};
use super::rasterizer::Rasterizer;
use super::site_sampler::SiteSampler;
use super::tree_shapes::REACH as TREE_REACH;
use crate::terrain::compiled::CompiledRecipe;
use crate::terrain::soil::Vegetation;
use crate::terrain::voxel::{Plane, TILE_WIDTH, Tile, column_index};

const LAST_COLUMN: i64 = TILE_WIDTH as i64 - 1;
/// In a far tile, the two parts of an object that reaches fewer columns than this may stand at different heights.
const LEAST_SHARED_REACH_COLUMNS: i64 = 4;

/// What objects need to know besides their own tile's blocks.
pub(crate) struct Surroundings<'a> {
    pub world: &'a CompiledRecipe,
    pub vegetation: &'a Plane<Vegetation>,
    pub sites: &'a mut SiteSampler,
    pub placements: &'a PlacementList,
    pub objects: &'a mut ObjectLog,
}

/// Where an object would stand, drawn before anything is known of the land.
#[derive(Clone, Copy)]
pub(super) struct Candidate<T> {
    pub column: I64Vec2,
    /// No part of it is farther than this from `column`, along x or z.
    reach: i64,
    /// The column of the tile that it stands on. `None` if it is so near the border that the site sampler must decide.
    pub in_tile: Option<[isize; 2]>,
    pub object: T,
}

/// A candidate that stands.
pub(super) struct Rooted<T> {
    pub object: T,
    /// The block that it stands on.
    pub ground: I64Vec3,
    pub biome: u8,
}

impl<T> Candidate<T> {
    /// `None` if the object would not reach `tile`.
    #[inline(always)]
    pub fn new(tile: &Tile, column: I64Vec2, reach: i64, object: T) -> Option<Self> {
        if !Rasterizer::area(tile).overlaps(Footprint::around(column, reach)) {
            return None;
        }
        let level = tile.key.level;
        let local = (column - I64Vec2::from(tile.key.origin())) >> level;
        let columns = reach >> level;
        let crosses_border = local.min_element() <= columns || local.max_element() >= LAST_COLUMN - columns;
        let is_shared = crosses_border && (level == 0 || columns >= LEAST_SHARED_REACH_COLUMNS);
        let in_tile = (!is_shared).then(|| local.to_array().map(|index| index.clamp(0, LAST_COLUMN) as isize));
        Some(Self { column, reach, in_tile, object })
    }

    fn rooted(self, y: i64, biome: u8) -> Rooted<T> {
        Rooted { object: self.object, ground: self.column.extend(y).xzy(), biome }
    }
}

impl Surroundings<'_> {
    /// The candidates that stand: outside clearings, on ground that is not dug away, and where `grows` lets them. They
    /// are ordered by x and z, so that where objects meet, the same one wins in every tile.
    #[inline(always)]
    pub(super) fn take_root<T>(
        &mut self,
        rasterizer: &Rasterizer,
        candidates: Vec<Candidate<T>>,
        grows: impl Fn(&T, Vegetation) -> bool,
    ) -> Vec<Rooted<T>> {
        let mut rooted = Vec::new();
        let mut shared = Vec::new();
        for candidate in candidates {
            // A clearing already leaves room for the crown of a tree.
            if self.placements.is_clearing(Footprint::around(candidate.column, (candidate.reach - TREE_REACH).max(0))) {
                continue;
            }
            let Some(index) = candidate.in_tile.map(|[x, z]| column_index(x, z)) else {
                shared.push(candidate);
                continue;
            };
            let layer = rasterizer.ground(index);
            let vegetation = self.vegetation[index];
            if grows(&candidate.object, vegetation) && rasterizer.tile.solid.contains(index, layer as usize) {
                rooted.push(candidate.rooted((rasterizer.tile.min_y + layer).into(), vegetation.biome));
            }
        }
        rooted.extend(self.take_root_at_border(shared, grows));
        rooted.sort_by_key(|rooted| [rooted.ground.x, rooted.ground.z]);
        rooted
    }

    /// The climate is tested first, since that is cheap.
    fn take_root_at_border<T>(
        &mut self,
        mut candidates: Vec<Candidate<T>>,
        grows: impl Fn(&T, Vegetation) -> bool,
    ) -> Vec<Rooted<T>> {
        let columns = |candidates: &[Candidate<T>]| Vec::from_iter(candidates.iter().map(|candidate| candidate.column));
        let mut climates = self.sites.climates(self.world, &columns(&candidates)).into_iter();
        candidates.retain(|candidate| climates.next().is_some_and(|climate| grows(&candidate.object, climate)));
        let sites = self.sites.sample(self.world, &columns(&candidates));
        let is_undermined = |ground| self.placements.brushes.iter().any(|brush| brush.removes(ground));
        let mut rooted = Vec::new();
        for (candidate, site) in candidates.into_iter().zip(sites) {
            if grows(&candidate.object, site.vegetation) && !is_undermined(candidate.column.extend(site.y).xzy()) {
                rooted.push(candidate.rooted(site.y, site.vegetation.biome));
            }
        }
        rooted
    }

    /// The block of the bare ground beneath each candidate, whatever is there.
    pub(super) fn grounds<T>(&mut self, rasterizer: &Rasterizer, candidates: &[Candidate<T>]) -> Vec<I64Vec3> {
        let shared = candidates.iter().filter(|candidate| candidate.in_tile.is_none());
        let mut sampled = self.sites.heights(self.world, shared.map(|candidate| candidate.column)).into_iter();
        let grounds = candidates.iter().filter_map(|candidate| {
            let y = match candidate.in_tile {
                Some([x, z]) => (rasterizer.tile.min_y + rasterizer.ground(column_index(x, z))).into(),
                None => sampled.next()?,
            };
            Some(candidate.column.extend(y).xzy())
        });
        grounds.collect()
    }
}
