//! Ray casting through tiles, by grid traversal (Amanatides and Woo).

use glam::{DVec3, I64Vec3, IVec3, Vec2, Vec3Swizzles};

use crate::library::tile_at;
use crate::lod::{CameraView, DrawnTile, Medium, TileSet};
use crate::recipe::{BlockId, Recipe};
use crate::terrain::{BlockPos, Generator, Stage, TILE_WIDTH, Tile, TileKey, World, column_index};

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
pub struct Hit {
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
    pub key: TileKey,
    entry: f64,
    exit: f64,
}

impl Hit {
    /// The same place, with the block that `world` has there.
    pub fn in_world(self, generator: &mut Generator, world: &World) -> Self {
        let key = TileKey::containing([self.position.x, self.position.z], self.stride.ilog2() as u8);
        Self { block: generator.generate(world, key, Stage::Full).block(self.position).unwrap_or(BlockId::AIR), ..self }
    }

    /// The lowest and the highest corner of the block as it is drawn.
    pub fn corners(self) -> [DVec3; 2] {
        let (BlockPos { x, y, z }, stride) = (self.position, i64::from(self.stride));
        let low = I64Vec3::new(x - stride / 2, y.into(), z - stride / 2);
        [low, low + I64Vec3::new(stride, 1, stride)].map(|corner| corner.as_dvec3())
    }
}

impl Ray {
    /// From the camera through a point of its picture, which runs from −1 to 1 to the right and upwards.
    pub fn through(camera: &CameraView, point: Vec2) -> Self {
        Self { origin: camera.eye, direction: camera.direction_through(point).as_dvec3() }
    }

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
                    && let Some([entry, exit]) = self.within(tile_bounds(key, recipe.min_y, recipe.ceiling()))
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

    /// The first face that it meets among the tiles on show, which are generated again for that. Faces are
    /// seen from outside only, so a ray that starts in rock or water passes out of it.
    pub fn cast(self, generator: &mut Generator, TileSet { world, style, tiles }: &TileSet) -> Option<Hit> {
        let crossing = |DrawnTile { mesh, request, .. }: &DrawnTile| {
            // Most tiles pass beneath the ray, and need not be generated.
            let sky = world.recipe().sea_level.max(mesh.min_y + mesh.layers.end.cast_signed()) + 1;
            Some((*request, self.within(tile_bounds(mesh.key, mesh.min_y, sky))?))
        };
        let mut crossed: Vec<_> = tiles.iter().filter_map(crossing).collect();
        crossed.sort_by(|(_, [a, _]), (_, [b, _])| a.total_cmp(b));
        let mut before = None;
        crossed.into_iter().find_map(|(request, [entry, exit])| {
            let tile = request.blocks(generator, world, style)?;
            self.blocks(&tile, entry, exit).find(|&hit| {
                let medium = medium(&tile, hit);
                let before = before.replace(medium).unwrap_or(if entry > 0.0 { Medium::Air } else { medium });
                matches!((before, medium), (Medium::Air, Medium::Water) | (Medium::Air | Medium::Water, Medium::Ground))
            })
        })
    }

    /// How many times `direction` from the origin it enters and leaves a box, if it does.
    fn within(self, [low, high]: [DVec3; 2]) -> Option<[f64; 2]> {
        let (mut entry, mut exit) = (0f64, f64::INFINITY);
        for axis in 0..3 {
            let [a, b] = [low, high].map(|corner| (corner[axis] - self.origin[axis]) / self.direction[axis]);
            if self.direction[axis] != 0.0 {
                (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
            } else if !(low[axis]..high[axis]).contains(&self.origin[axis]) {
                return None;
            }
        }
        (entry < exit).then_some([entry, exit])
    }

    /// Each block of `tile` that it passes through from `entry` to `exit`, air included.
    fn blocks(self, tile: &Tile, entry: f64, exit: f64) -> impl Iterator<Item = Hit> {
        let stride = tile.key.stride();
        let size = DVec3::new(stride.into(), 1.0, stride.into());
        let mut cell = ((self.origin + self.direction * entry) / size).floor();
        let mut travelled = entry;
        let cells = std::iter::from_fn(move || {
            let here = (travelled < exit).then_some(cell * size)?;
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

fn tile_bounds(key: TileKey, floor_y: i32, ceiling_y: i32) -> [DVec3; 2] {
    let [x, z] = key.origin().map(|blocks| blocks as f64);
    let width = key.width() as f64;
    [DVec3::new(x, floor_y.into(), z), DVec3::new(x + width, ceiling_y.into(), z + width)]
}

/// What a block of `tile` is to the eye. An x-ray makes even air solid.
fn medium(tile: &Tile, Hit { position: BlockPos { x, y, z }, block, .. }: Hit) -> Medium {
    let [across, along] = [x, z].map(|blocks| (blocks >> tile.key.level).rem_euclid(TILE_WIDTH as i64) as isize);
    let is_solid =
        usize::try_from(y - tile.min_y).is_ok_and(|layer| tile.solid.contains(column_index(across, along), layer));
    match block {
        BlockId::AIR if !is_solid => Medium::Air,
        BlockId::WATER if !is_solid => Medium::Water,
        _ => Medium::Ground,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::lod::{Pose, Stream, TileStyle};
    use crate::mesh::filters::cut::{Axis, Side};
    use crate::picture::{Cutaway, View};
    use crate::terrain::tests::small_world;

    fn landscape(view: &View) -> Arc<TileSet> {
        let mut stream = Stream::new(Arc::new(small_world("", "30 + 40 * land(x, z) + 9 * fine(x, y, z) - y", "")));
        loop {
            stream.update(&[view.viewer([160, 90])], &view.style());
            match stream.shown().filter(|_| stream.is_settled()) {
                Some(landscape) => return Arc::clone(landscape),
                None => while stream.queue().make_next_tile() {},
            }
        }
    }

    #[test]
    fn a_ray_meets_the_first_block_on_its_way_near_or_far() {
        let pose = Pose { at: [-20.3, 90.5, 7.9], yaw: 130.0, pitch: 35.0 };
        let landscape = landscape(&View { pose, distance: 400.0, detail: 80.0, ..View::default() });
        let (mut generator, mut random, mut strides) = (Generator::default(), fastrand::Rng::with_seed(5), Vec::new());
        let tiles = landscape.tiles.iter().map(|drawn| {
            drawn.request.blocks(&mut generator, &landscape.world, &TileStyle::PLAIN).unwrap().into_owned()
        });
        let tiles: Vec<_> = tiles.collect();
        for _ in 0..60 {
            let ray =
                Ray::through(&CameraView::new(&pose, [160, 90]), Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0);
            let block_after = |travelled: f64| {
                let [x, y, z] = (ray.origin + ray.direction * travelled).floor().as_i64vec3().to_array();
                tiles.iter().find_map(|tile| tile.block(BlockPos { x, y: y as i32, z })).unwrap_or(BlockId::AIR)
            };
            let hit = ray.cast(&mut generator, &landscape);
            let [entry, exit] = hit.map_or([600.0; 2], |hit| ray.within(hit.corners()).unwrap());
            assert!((0..500).all(|step| block_after(entry * f64::from(step) / 500.0) == BlockId::AIR), "{hit:?}");
            assert_eq!(block_after(entry.midpoint(exit)), hit.map_or(BlockId::AIR, |hit| hit.block));
            strides.extend(hit.map(|hit| hit.stride));
        }
        assert!(strides.contains(&1) && strides.iter().any(|&stride| stride > 1) && strides.len() < 60, "{strides:?}");

        let straight =
            |y: f64| Ray { origin: pose.eye(), direction: DVec3::Y * y }.cast(&mut Generator::default(), &landscape);
        assert_eq!(straight(-1.0).map(|hit| [hit.position.x, hit.position.z]), Some([-21, 7]));
        assert_eq!(straight(1.0), None);
    }

    #[test]
    fn a_ray_stops_at_the_face_of_a_cutaway() {
        let pose = Pose { at: [0.5, -8.5, 0.5], yaw: 0.0, pitch: 0.0 };
        let cutaway = Some(Cutaway { axis: Axis::Z, at: 37, keep: Side::Higher, follows: false });
        let landscape = landscape(&View { pose, distance: 100.0, cutaway, ..View::default() });
        let hit =
            Ray::through(&CameraView::new(&pose, [160, 90]), Vec2::ZERO).cast(&mut Generator::default(), &landscape);
        assert_eq!(hit, Some(Hit { position: BlockPos { x: 0, y: -9, z: 37 }, block: BlockId::STONE, stride: 1 }));
    }
}
