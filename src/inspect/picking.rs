//! Picking: which block of the tiles on screen is under the pointer.

use glam::Vec2;

use super::ray::{Hit, Ray, medium};
use crate::lod::{CameraView, DrawnTile, Medium, TileSet};
use crate::recipe::BlockId;
use crate::terrain::{Generator, Stage, TileKey, World};

impl Hit {
    /// The same place, with the block that `world` has there.
    pub fn in_world(self, generator: &mut Generator, world: &World) -> Self {
        let key = TileKey::containing([self.position.x, self.position.z], self.stride.ilog2() as u8);
        Self { block: generator.generate(world, key, Stage::Full).block(self.position).unwrap_or(BlockId::AIR), ..self }
    }
}

impl Ray {
    /// From the camera through a point of its picture, which runs from −1 to 1 to the right and upwards.
    pub(crate) fn through(camera: &CameraView, point: Vec2) -> Self {
        Self { origin: camera.eye, direction: camera.direction_through(point).as_dvec3() }
    }

    /// The first face that the ray meets among the drawn tiles, which it generates again. Faces are seen from outside
    /// only, so a ray that starts in rock or water passes out of it.
    pub(crate) fn cast(self, generator: &mut Generator, TileSet { world, style, tiles }: &TileSet) -> Option<Hit> {
        let mut crossed = Vec::new();
        for DrawnTile { mesh, request, .. } in tiles.iter() {
            // Most tiles lie beneath the ray, and need not be generated.
            let sky = world.recipe().sea_level.max(mesh.min_y + mesh.layers.end.cast_signed()) + 1;
            if let Some(inside) = self.within(mesh.key.bounds(mesh.min_y.into(), sky.into())) {
                crossed.push((*request, inside));
            }
        }
        crossed.sort_by(|(_, a), (_, b)| a.start.total_cmp(&b.start));

        let mut previous = None;
        for (request, inside) in crossed {
            let Some(tile) = request.blocks(generator, world, style) else { continue };
            for hit in self.blocks(&tile, inside.start, inside.end) {
                let current = medium(&tile, hit);
                let from = previous.unwrap_or(if inside.start > 0.0 { Medium::Air } else { current });
                if matches!(
                    (from, current),
                    (Medium::Air, Medium::Water) | (Medium::Air | Medium::Water, Medium::Ground)
                ) {
                    return Some(hit);
                }
                previous = Some(current);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::DVec3;

    use super::*;
    use crate::lod::{Pose, Stream, TileStyle};
    use crate::mesh::filters::cut::{Axis, Side};
    use crate::picture::{Cutaway, View};
    use crate::terrain::BlockPos;
    use crate::terrain::tests::small_world;

    fn visible_tiles(view: &View) -> Arc<TileSet> {
        let mut stream = Stream::new(Arc::new(small_world("", "30 + 40 * land(x, z) + 9 * fine(x, y, z) - y", "")));
        loop {
            stream.update(&[view.viewer([160, 90])], &view.style());
            match stream.shown().filter(|_| stream.is_settled()) {
                Some(tiles) => return Arc::clone(tiles),
                None => while stream.queue().make_next_tile() {},
            }
        }
    }

    #[test]
    fn a_ray_meets_the_first_block_on_its_way_near_or_far() {
        let pose = Pose { at: [-20.3, 90.5, 7.9], yaw: 130.0, pitch: 35.0 };
        let visible = visible_tiles(&View { pose, distance: 400.0, detail: 80.0, ..View::default() });
        let mut generator = Generator::default();
        let mut random = fastrand::Rng::with_seed(5);
        let mut strides = Vec::new();
        let tiles = visible
            .tiles
            .iter()
            .map(|drawn| drawn.request.blocks(&mut generator, &visible.world, &TileStyle::PLAIN).unwrap().into_owned());
        let tiles: Vec<_> = tiles.collect();
        for _ in 0..60 {
            let ray =
                Ray::through(&CameraView::new(&pose, [160, 90]), Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0);
            let block_after = |travelled: f64| {
                let [x, y, z] = (ray.origin + ray.direction * travelled).floor().as_i64vec3().to_array();
                tiles.iter().find_map(|tile| tile.block(BlockPos { x, y: y as i32, z })).unwrap_or(BlockId::AIR)
            };
            let hit = ray.cast(&mut generator, &visible);
            let std::ops::Range { start: entry, end: exit } =
                hit.map_or(600.0..600.0, |hit| ray.within(hit.corners()).unwrap());
            assert!((0..500).all(|step| block_after(entry * f64::from(step) / 500.0) == BlockId::AIR), "{hit:?}");
            assert_eq!(block_after(entry.midpoint(exit)), hit.map_or(BlockId::AIR, |hit| hit.block));
            strides.extend(hit.map(|hit| hit.stride));
        }
        assert!(strides.contains(&1) && strides.iter().any(|&stride| stride > 1) && strides.len() < 60, "{strides:?}");

        let straight =
            |y: f64| Ray { origin: pose.eye(), direction: DVec3::Y * y }.cast(&mut Generator::default(), &visible);
        assert_eq!(straight(-1.0).map(|hit| [hit.position.x, hit.position.z]), Some([-21, 7]));
        assert_eq!(straight(1.0), None);
    }

    #[test]
    fn a_ray_stops_at_the_face_of_a_cutaway() {
        let pose = Pose { at: [0.5, -8.5, 0.5], yaw: 0.0, pitch: 0.0 };
        let cutaway = Some(Cutaway { axis: Axis::Z, at: 37, keep: Side::Higher, follows: false });
        let visible = visible_tiles(&View { pose, distance: 100.0, cutaway, ..View::default() });
        let hit =
            Ray::through(&CameraView::new(&pose, [160, 90]), Vec2::ZERO).cast(&mut Generator::default(), &visible);
        assert_eq!(hit, Some(Hit { position: BlockPos { x: 0, y: -9, z: 37 }, block: BlockId::STONE, stride: 1 }));
    }
}
