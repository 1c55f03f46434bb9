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
use crate::terrain::soil::{BiomeMap, Vegetation};
use crate::terrain::voxel::{TILE_WIDTH, Tile, column_index};

const LAST_COLUMN: i64 = TILE_WIDTH as i64 - 1;
/// In a far tile, the two parts of an object that reaches fewer columns than this may stand at different heights.
const LEAST_SHARED_REACH_COLUMNS: i64 = 4;

/// What objects need to know besides their own tile's blocks.
pub(crate) struct Surroundings<'a> {
    pub world: &'a CompiledRecipe,
    pub biomes: &'a BiomeMap,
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
        let is_shared = crosses_border && may_be_shared(reach, level);
        let in_tile = (!is_shared).then(|| local.to_array().map(|index| index.clamp(0, LAST_COLUMN) as isize));
        Some(Self { column, reach, in_tile, object })
    }

    fn rooted(self, y: i64, biome: u8) -> Rooted<T> {
        Rooted { object: self.object, ground: self.column.extend(y).xzy(), biome }
    }
}

/// Whether an object with this reach takes its ground from the site sampler if it crosses a border.
#[inline(always)]
pub(super) fn may_be_shared(reach: i64, level: u8) -> bool {
    level == 0 || reach >> level >= LEAST_SHARED_REACH_COLUMNS
}

impl Surroundings<'_> {
    /// The candidates that stand, in the same order: those outside clearings, on ground that is not dug away, and where
    /// `grows` lets them.
    #[inline(always)]
    pub(super) fn take_root<T>(
        &mut self,
        rasterizer: &Rasterizer,
        mut candidates: Vec<Candidate<T>>,
        grows: impl Fn(&T, Vegetation) -> bool,
    ) -> Vec<Rooted<T>> {
        // A clearing already leaves room for the crown of a tree.
        let plot =
            |candidate: &Candidate<T>| Footprint::around(candidate.column, (candidate.reach - TREE_REACH).max(0));
        candidates.retain(|candidate| !self.placements.is_clearing(plot(candidate)));
        // The climate is far cheaper to sample than the ground, so it is tested first.
        let mut climates = self.sites.climates(self.world, &shared_columns(&candidates)).into_iter();
        candidates.retain(|candidate| {
            let vegetation = candidate.in_tile.map(|[x, z]| self.biomes.vegetation(column_index(x, z)));
            vegetation.or_else(|| climates.next()).is_some_and(|vegetation| grows(&candidate.object, vegetation))
        });

        let mut sites = self.sites.sample(self.world, &shared_columns(&candidates)).into_iter();
        let is_undermined = |ground| self.placements.brushes.iter().any(|brush| brush.removes(ground));
        let mut rooted = Vec::with_capacity(candidates.len());
        for candidate in candidates {
            if let Some(column) = candidate.in_tile.map(|[x, z]| column_index(x, z)) {
                let layer = rasterizer.ground(column);
                if rasterizer.tile.solid.contains(column, layer as usize) {
                    rooted.push(candidate.rooted((rasterizer.tile.min_y + layer).into(), self.biomes.biomes[column]));
                }
            } else if let Some(site) = sites.next()
                && grows(&candidate.object, site.vegetation)
                && !is_undermined(candidate.column.extend(site.y).xzy())
            {
                rooted.push(candidate.rooted(site.y, site.vegetation.biome));
            }
        }
        rooted
    }

    /// The block of the bare ground beneath each candidate, whatever is there.
    pub(super) fn grounds<T>(&mut self, rasterizer: &Rasterizer, candidates: &[Candidate<T>]) -> Vec<I64Vec3> {
        let mut sampled = self.sites.heights(self.world, shared_columns(candidates)).into_iter();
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

/// The columns that the site sampler must decide.
fn shared_columns<T>(candidates: &[Candidate<T>]) -> Vec<I64Vec2> {
    candidates.iter().filter(|candidate| candidate.in_tile.is_none()).map(|candidate| candidate.column).collect()
}
