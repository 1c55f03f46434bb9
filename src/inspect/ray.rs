//! Ray casting through tiles, by grid traversal (Amanatides and Woo).

use std::ops::Range;

use glam::{DVec3, I64Vec3, IVec3, Vec3Swizzles};

use crate::library::answers::tile_at;
use crate::lod::Medium;
use crate::recipe::{BlockId, Recipe};
use crate::terrain::{BlockPos, TILE_WIDTH, Tile, TileKey, column_index};

/// A half line, in blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it heads. It may have any length but zero.
    pub direction: DVec3,
}

/// A block that a ray has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    /// In a far tile, the block at which the wide column is sampled.
    pub position: BlockPos,
    /// What is drawn there.
    pub block: BlockId,
    /// The width of its column, in blocks.
    pub stride: u32,
}

/// Where a ray has met an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// Which block it is.
    pub position: BlockPos,
    /// What it is made of.
    pub block: BlockId,
    /// From the ray's origin, in blocks.
    pub distance: f64,
    /// The outward normal of the face that the ray entered by. It is zero if the ray started inside the block.
    pub normal: IVec3,
}

/// The stretch of a ray that lies within one tile, in multiples of the ray's direction.
pub struct Crossing {
    /// The tile to generate for [`Ray::first_obstacle`].
    pub key: TileKey,
    entry: f64,
    exit: f64,
}

impl Hit {
    /// The lowest and the highest corner of the block as it is drawn.
    pub fn corners(self) -> [DVec3; 2] {
        let BlockPos { x, y, z } = self.position;
        let stride = i64::from(self.stride);
        let low = I64Vec3::new(x - stride / 2, y.into(), z - stride / 2);
        [low, low + I64Vec3::new(stride, 1, stride)].map(|corner| corner.as_dvec3())
    }
}

impl Ray {
    /// The full-detail tiles that it passes through within `length` times its direction, nearest first.
    pub fn full_detail_tiles(self, recipe: &Recipe, length: f64) -> Vec<Crossing> {
        let end = self.origin + self.direction * length;
        let tile_index = |corner: DVec3| (corner.xz() / TILE_WIDTH as f64).floor().as_i64vec2();
        let first = tile_index(self.origin.min(end));
        let last = tile_index(self.origin.max(end));
        let mut crossings = Vec::new();
        for x in first.x..=last.x {
            for z in first.y..=last.y {
                let corner = [x, z].map(|tiles| tiles.saturating_mul(TILE_WIDTH as i64));
                if let Some(key) = tile_at(corner, 0)
                    && let Some(Range { start: entry, end: exit }) =
                        self.within(key.bounds(recipe.min_y.into(), recipe.ceiling().into()))
                    && entry <= length
                {
                    crossings.push(Crossing { key, entry, exit: exit.min(length.next_up()) });
                }
            }
        }
        crossings.sort_by(|a, b| a.entry.total_cmp(&b.entry));
        crossings
    }

    /// The first block of `tile` along `crossing` that is neither air nor water.
    pub fn first_obstacle(self, tile: &Tile, crossing: &Crossing) -> Option<RayHit> {
        let hit = self.blocks(tile, crossing.entry, crossing.exit).find(|&hit| medium(tile, hit) == Medium::Ground)?;
        let [low, high] = hit.corners();
        // The ray enters a box by the last of the three near faces that it reaches.
        let near_faces = DVec3::select(self.direction.cmpgt(DVec3::ZERO), low, high);
        let distances = (near_faces - self.origin) / self.direction;
        let distances = DVec3::select(self.direction.cmpeq(DVec3::ZERO), DVec3::NEG_INFINITY, distances);
        let axis = distances.max_position();
        let mut normal = IVec3::ZERO;
        if distances[axis] >= 0.0 {
            normal[axis] = -self.direction[axis].signum() as i32;
        }
        let distance = distances[axis].max(0.0) * self.direction.length();
        Some(RayHit { position: hit.position, block: hit.block, distance, normal })
    }

    /// The slab test: where the ray is inside a box, in multiples of its direction.
    pub(super) fn within(self, [low, high]: [DVec3; 2]) -> Option<Range<f64>> {
        let mut entry = 0f64;
        let mut exit = f64::INFINITY;
        for axis in 0..3 {
            let [a, b] = [low, high].map(|corner| (corner[axis] - self.origin[axis]) / self.direction[axis]);
            if self.direction[axis] != 0.0 {
                entry = entry.max(a.min(b));
                exit = exit.min(a.max(b));
            } else if !(low[axis]..high[axis]).contains(&self.origin[axis]) {
                return None;
            }
        }
        (entry < exit).then_some(entry..exit)
    }

    /// Each block of `tile` that it passes through from `entry` to `exit`, air included.
    pub(super) fn blocks(self, tile: &Tile, entry: f64, exit: f64) -> impl Iterator<Item = Hit> {
        let stride = tile.key.stride();
        let size = DVec3::new(stride.into(), 1.0, stride.into());
        let mut cell = ((self.origin + self.direction * entry) / size).floor();
        let mut travelled = entry;
        let cells = std::iter::from_fn(move || {
            if travelled >= exit || travelled.is_nan() {
                return None;
            }
            let here = cell * size;
            let far_sides = here + DVec3::select(self.direction.cmpgt(DVec3::ZERO), size, DVec3::ZERO);
            let distances = (far_sides - self.origin) / self.direction;
            let distances = DVec3::select(self.direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, distances);
            let axis = distances.min_position();
            travelled = distances[axis];
            cell[axis] += self.direction[axis].signum();
            Some(here.as_i64vec3())
        });
        // Rounding may put the first cell just outside the tile.
        cells.filter_map(move |corner| {
            let half = i64::from(stride / 2);
            let position = BlockPos { x: corner.x + half, y: corner.y as i32, z: corner.z + half };
            Some(Hit { position, block: tile.block(position)?, stride })
        })
    }
}

/// Whether a block of `tile` is drawn as air, water or ground. An x-ray of caves draws air as solid.
pub(super) fn medium(tile: &Tile, Hit { position: BlockPos { x, y, z }, block, .. }: Hit) -> Medium {
    let [tile_x, tile_z] = [x, z].map(|blocks| (blocks >> tile.key.level).rem_euclid(TILE_WIDTH as i64) as isize);
    let is_solid =
        usize::try_from(y - tile.min_y).is_ok_and(|layer| tile.solid.contains(column_index(tile_x, tile_z), layer));
    match block {
        BlockId::AIR if !is_solid => Medium::Air,
        BlockId::WATER if !is_solid => Medium::Water,
        _ => Medium::Ground,
    }
}
