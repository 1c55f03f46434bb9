//! Keeps a camera in the open when its world changes, by marching rays through the blocks around it.
//!
//! [`Enclosure::of`] measures how a world encloses a camera. [`clear_camera`] moves a camera that is more enclosed
//! than its user chose it to be.

use foldhash::HashMap;
use glam::{DVec3, I64Vec3, Vec3Swizzles};

use crate::lod::camera::Perspective;
use crate::lod::pose::Pose;
use crate::recipe::BlockId;
use crate::terrain::{BlockPos, Generator, Stage, Tile, TileKey, World};

/// Rays meet full-detail tiles up to this many blocks from the camera, and tiles of [`FAR_LEVEL`] beyond.
const NEAR_BLOCKS: f64 = 24.0;
const FAR_LEVEL: u8 = 2;
/// The columns and rows of the rays that sample a picture.
const PICTURE_RAYS: [u32; 2] = [9, 7];
/// A ray that drops less than this for each block travelled looks at the skyline, not at the ground.
const SKYLINE_SLOPE: f64 = 0.1;
/// A camera under the ground is in a cave if this share of the rays around and above it meet rock.
const CAVE_SHARE: f64 = 0.9;
/// A camera that has to move goes on until its view is at most this obstructed, so that the next small edit does not
/// move it again. See [`Surroundings::obstruction`].
const CLEAR_OBSTRUCTION: f64 = 0.5;
/// The blocks between the heights that are tried under the open sky.
const RISE_STEP: usize = 2;
/// The blocks between the places that are tried under a roof, along x, y and z.
const CAVERN_STEP: DVec3 = DVec3::new(16.0, 8.0, 16.0);
/// How many of those steps are tried each way.
const CAVERN_STEPS: I64Vec3 = I64Vec3::new(4, 12, 4);

/// The distances by which a view is judged, in blocks.
struct Distances {
    /// Blocks nearer than this obstruct the view if they fill half of the picture.
    close: f64,
    /// Blocks nearer than this count as a wall if they hide half of the skyline.
    wall: f64,
    /// Blocks nearer than this count as a wall if they hide nearly all of the skyline. No ray goes farther.
    far: f64,
    /// How far above the ground or the sea a camera ends up when it has to move.
    hover: u32,
}

const UNDER_SKY: Distances = Distances { close: 12.0, wall: 96.0, far: 224.0, hover: 22 };
const UNDER_ROOF: Distances = Distances { close: 8.0, wall: 24.0, far: 40.0, hover: 4 };

/// How closely solid blocks surround a camera, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Confinement {
    Open,
    /// Something near fills most of the picture.
    WalledIn,
    InCave,
    /// Inside a solid block or lava.
    Buried,
}

/// How a world encloses a camera. It also serves as a limit: the most that a camera may be enclosed before it moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enclosure {
    confinement: Confinement,
    is_under_water: bool,
}

impl Enclosure {
    /// In the air, with a view.
    pub const OPEN: Self = Self { confinement: Confinement::Open, is_under_water: false };
    /// The limit of a camera that moves only out of solid blocks and lava.
    pub const NOT_BURIED: Self = Self { confinement: Confinement::InCave, is_under_water: true };
    /// The limit of a camera that never moves.
    pub const ANY: Self = Self { confinement: Confinement::Buried, is_under_water: true };

    /// How `world` encloses a camera at `pose`.
    pub fn of(world: &World, pose: &Pose) -> Self {
        Surroundings::new(world).enclosure(pose)
    }

    /// The limit of a camera that a user has flown to `pose` while seeing `worlds`: no more enclosed than it is now.
    /// One that is underground stays there, whatever fills its place.
    pub fn chosen(worlds: &[World], pose: &Pose) -> Self {
        let mut limit = Self::OPEN;
        for world in worlds {
            let found = Self::of(world, pose);
            limit.confinement = limit.confinement.max(found.confinement);
            limit.is_under_water |= found.is_under_water;
        }
        if limit.confinement >= Confinement::InCave { Self::ANY } else { limit }
    }

    fn allows(self, found: Self) -> bool {
        found.confinement <= self.confinement && (self.is_under_water || !found.is_under_water)
    }
}

/// One camera for all of `worlds`. It is exactly `pose` if none of them encloses that more than `limit` allows.
///
/// Otherwise it is the nearest place with a clear view in the same direction: straight above under the open sky, and
/// any way under a roof. If no place suits all of the worlds, the earlier ones decide.
pub fn clear_camera(worlds: &[World], pose: Pose, limit: Enclosure) -> Pose {
    if limit == Enclosure::ANY || worlds.iter().all(|world| limit.allows(Enclosure::of(world, &pose))) {
        return pose;
    }
    let first_clear = |places| first_clear_place(worlds, pose, places, limit);
    let in_cavern = is_under_roof(&worlds[0], pose.eye()).then(|| places_in_cavern(&worlds[0], pose.eye()));
    let place = in_cavern.and_then(first_clear).or_else(|| first_clear(places_above(worlds, pose.eye())));
    place.map_or(pose, |place| Pose { at: place.into(), ..pose }.confined())
}

/// The first of `places` that is clear in the first world, and in as many of the later ones as can be.
fn first_clear_place(worlds: &[World], pose: Pose, mut places: Vec<DVec3>, limit: Enclosure) -> Option<DVec3> {
    for (index, world) in worlds.iter().enumerate() {
        // One world's tiles at a time, since a sweep has hundreds of worlds.
        let mut surroundings = Surroundings::new(world);
        let is_clear = |place: &DVec3| surroundings.is_clear(&Pose { at: (*place).into(), ..pose }, limit);
        let wanted = if index + 1 == worlds.len() { 1 } else { places.len() };
        let clear: Vec<_> = places.iter().copied().filter(is_clear).take(wanted).collect();
        if !clear.is_empty() {
            places = clear;
        } else if index == 0 {
            return None;
        }
    }
    places.first().copied()
}

/// From `eye` straight up, to a height that is clear in any world.
fn places_above(worlds: &[World], eye: DVec3) -> Vec<DVec3> {
    let mut top = i32::MIN;
    let mut bottom = i32::MAX;
    for recipe in worlds.iter().map(World::recipe) {
        top = top.max(recipe.ceiling() + 2 * UNDER_SKY.hover.cast_signed());
        bottom = bottom.min(recipe.min_y);
    }
    // A camera's y is far within the range of an `i32`.
    let start = bottom.max(eye.y.ceil() as i32);
    (start..=top.max(start)).step_by(RISE_STEP).map(|y| eye.with_y(y.into())).collect()
}

/// A grid around `eye` between the floor and the roof, nearest first.
fn places_in_cavern(world: &World, eye: DVec3) -> Vec<DVec3> {
    let heights = f64::from(world.recipe().min_y)..f64::from(world.recipe().ceiling());
    let mut places = Vec::new();
    for x in -CAVERN_STEPS.x..=CAVERN_STEPS.x {
        for y in -CAVERN_STEPS.y..=CAVERN_STEPS.y {
            for z in -CAVERN_STEPS.z..=CAVERN_STEPS.z {
                places.push(eye + I64Vec3::new(x, y, z).as_dvec3() * CAVERN_STEP);
            }
        }
    }
    places.retain(|place| heights.contains(&place.y));
    places.sort_by(|a, b| a.distance_squared(eye).total_cmp(&b.distance_squared(eye)));
    places
}

fn is_under_roof(world: &World, eye: DVec3) -> bool {
    eye.y < f64::from(world.recipe().ceiling()) && world.is_roofed()
}

fn is_opaque(block: BlockId) -> bool {
    block != BlockId::AIR && block != BlockId::WATER
}

/// The blocks of a world, generated as rays reach them.
struct Surroundings<'a> {
    world: &'a World,
    generator: Generator,
    tiles: HashMap<TileKey, Tile>,
}

impl<'a> Surroundings<'a> {
    fn new(world: &'a World) -> Self {
        Self { world, generator: Generator::default(), tiles: HashMap::default() }
    }

    fn enclosure(&mut self, pose: &Pose) -> Enclosure {
        let block = self.block(pose.eye(), 0);
        let confinement = if is_opaque(block) {
            Confinement::Buried
        } else if self.is_in_cave(pose.eye()) {
            Confinement::InCave
        } else if self.obstruction(pose) >= 1.0 {
            Confinement::WalledIn
        } else {
            Confinement::Open
        };
        Enclosure { confinement, is_under_water: block == BlockId::WATER }
    }

    /// Whether `pose` is a good place to move a camera to: well above the ground, with little in the way.
    fn is_clear(&mut self, pose: &Pose, limit: Enclosure) -> bool {
        for drop in 0..=self.distances(pose.eye()).hover {
            let block = self.block(pose.eye() - DVec3::Y * f64::from(drop), 0);
            if is_opaque(block) || (block == BlockId::WATER && !limit.is_under_water) {
                return false;
            }
        }
        self.obstruction(pose) <= CLEAR_OBSTRUCTION && !self.is_in_cave(pose.eye())
    }

    /// How much of the picture is taken up by things that are too near. From 1 on, the camera is walled in.
    fn obstruction(&mut self, pose: &Pose) -> f64 {
        let distances = self.distances(pose.eye());
        let mut picture = Vec::new();
        let mut skyline = Vec::new();
        for direction in picture_rays(pose) {
            let distance = self.cast(pose.eye(), direction);
            picture.push(distance);
            if direction.y > -SKYLINE_SLOPE {
                skyline.push(distance);
            }
        }
        // The ground below is always near, so a wall must hide the skyline as well as fill the picture.
        let as_wall = |reach: f64, share: f64| share_within(&skyline, reach).min(share_within(&picture, reach)) / share;
        let too_close = share_within(&picture, distances.close) / 0.5;
        too_close.max(as_wall(distances.wall, 0.5)).max(as_wall(distances.far, 0.85))
    }

    fn is_in_cave(&mut self, eye: DVec3) -> bool {
        let column = eye.xz().floor().as_i64vec2().into();
        let ground_y = self.tile(column, 0).ground_y(column);
        if ground_y.is_none_or(|ground_y| f64::from(ground_y) <= eye.y) {
            return false;
        }
        // Beneath an arch or a floating island there is ground overhead too, but open space to the sides.
        let mut distances = Vec::new();
        for pitch in [0.0, -20.0, -50.0] {
            for yaw in (0..360_u16).step_by(30) {
                let [_, _, ahead] = Pose { at: eye.into(), yaw: yaw.into(), pitch }.axes();
                distances.push(self.cast(eye, ahead.as_dvec3()));
            }
        }
        share_within(&distances, f64::INFINITY) >= CAVE_SHARE
    }

    /// How far it is from `eye` to the first opaque block along the unit vector `direction`, or else infinity.
    fn cast(&mut self, eye: DVec3, direction: DVec3) -> f64 {
        let reach = self.distances(eye).far;
        let mut distance = 0.5;
        while distance < reach {
            let is_near = distance < NEAR_BLOCKS;
            if is_opaque(self.block(eye + direction * distance, if is_near { 0 } else { FAR_LEVEL })) {
                return distance;
            }
            distance += if is_near { 0.5 } else { 2.0 };
        }
        f64::INFINITY
    }

    fn distances(&self, eye: DVec3) -> &'static Distances {
        if is_under_roof(self.world, eye) { &UNDER_ROOF } else { &UNDER_SKY }
    }

    fn block(&mut self, place: DVec3, level: u8) -> BlockId {
        let recipe = self.world.recipe();
        if !(f64::from(recipe.min_y)..f64::from(recipe.ceiling())).contains(&place.y) {
            return BlockId::AIR;
        }
        let I64Vec3 { x, y, z } = place.floor().as_i64vec3();
        // y is within the world, so it fits.
        self.tile([x, z], level).block(BlockPos { x, y: y as i32, z }).unwrap_or(BlockId::AIR)
    }

    fn tile(&mut self, column: [i64; 2], level: u8) -> &Tile {
        let key = TileKey::containing(column, level);
        self.tiles.entry(key).or_insert_with(|| self.generator.generate(self.world, key, Stage::Outline).clone())
    }
}

/// Unit vectors through an even grid of points of a 16:9 picture.
fn picture_rays(pose: &Pose) -> Vec<DVec3> {
    let [right, up, ahead] = pose.axes();
    let half_extent = Perspective::standard([16, 9]).half_extent();
    let [columns, rows] = PICTURE_RAYS;
    let from_middle = |index: u32, count: u32| (2 * index + 1) as f32 / count as f32 - 1.0;
    let mut rays = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            let sideways = right * half_extent.x * from_middle(column, columns);
            let upwards = up * half_extent.y * from_middle(row, rows);
            rays.push((ahead + sideways + upwards).as_dvec3().normalize());
        }
    }
    rays
}

/// The share of `distances` that are less than `reach`; 0 if there are none.
fn share_within(distances: &[f64], reach: f64) -> f64 {
    distances.iter().filter(|&&distance| distance < reach).count() as f64 / distances.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Document;

    /// At y = 90, facing +z.
    const POSE: Pose = Pose { at: [0.3, 90.0, 0.7], yaw: 0.0, pitch: 5.0 };
    const PLAIN: &str = "60 - y";
    const CAVE: &str = "min(150 - y, sqrt(square(x) + square(y - 90) + square(z)) - 30)";

    fn world(density: &str, settings: &str) -> World {
        let text = format!("{settings}\nfunctions.density = '{density}'");
        World::new(Document::new("test", &text).check().unwrap())
    }

    fn dry(density: &str) -> World {
        world(density, "sea_level = 0")
    }

    /// Where a camera that was put at [`POSE`] in `before` is after an edit.
    fn after_edit(before: World, after: World) -> [f64; 3] {
        let pose = clear_camera(&[after], POSE, Enclosure::chosen(&[before], &POSE));
        assert_eq!((pose.yaw, pose.pitch), (POSE.yaw, POSE.pitch));
        pose.at
    }

    #[test]
    fn a_camera_in_the_open_stays_exactly_where_it_is() {
        let wall_behind = "max(60 - y, min(200 - y, -5 - z))";
        let distant_hill = "max(60 - y, min(120 - y, z - 150))";
        let island_high_above = "max(60 - y, min(10 - abs(y - 230), 400 - sqrt(x * x + z * z)))";
        for density in ["85 - y", "-1", wall_behind, distant_hill, island_high_above] {
            assert_eq!(after_edit(dry(PLAIN), dry(density)), POSE.at, "{density}");
        }
    }

    #[test]
    fn a_camera_rises_straight_up_from_whatever_newly_encloses_it() {
        let wall = "max(60 - y, min(150 - y, z - 30))";
        let floating_island = "min(20 - abs(y - 100), 200 - sqrt(x * x + z * z))";
        let worlds = [
            (dry("150 - y"), 150.0),
            (dry(CAVE), 150.0),
            (dry(wall), 130.0),
            (dry(floating_island), 120.0),
            (dry("1"), 256.0),
            (world(PLAIN, "sea_level = 120"), 120.0),
            (world(PLAIN, "sea_level = 120\nfeatures.lava_oceans = {}"), 120.0),
        ];
        for (index, (after, surface)) in worlds.into_iter().enumerate() {
            let [x, y, z] = after_edit(dry(PLAIN), after);
            assert!([x, z] == [0.3, 0.7] && (surface..surface + 30.0).contains(&y), "world {index}: y = {y}");
        }
    }

    #[test]
    fn a_camera_stays_in_what_its_user_chose() {
        let sea = |density| world(density, "sea_level = 200");
        let close_up = "max(60 - y, min(150 - y, z - 5))";
        assert_eq!(after_edit(dry("150 - y"), dry("160 - y")), POSE.at);
        assert_eq!(after_edit(dry(CAVE), dry("160 - y")), POSE.at);
        assert_eq!(after_edit(sea(PLAIN), sea("70 - y")), POSE.at);
        assert_eq!(after_edit(dry(close_up), dry(close_up)), POSE.at);
        // Neither a diver nor someone who faces a cliff has chosen rock.
        assert!((120.0..150.0).contains(&after_edit(sea(PLAIN), sea("120 - y"))[1]));
        assert!(after_edit(dry(close_up), dry("150 - y"))[1] > 150.0);
    }

    #[test]
    fn a_camera_leaves_a_tree() {
        let forest = [world("80 - y", "sea_level = 0\nfeatures.trees.kinds = { jungle = 8 }")];
        let terrain = crate::Terrain::new(forest[0].recipe().clone());
        let mut tops = (0..1000).map(|x| (x, terrain.height(x, 0).unwrap()));
        let (x, crown) = tops.find(|&(_, y)| y > 84).unwrap();
        let in_crown = Pose { at: [x as f64, crown.into(), 0.0], ..POSE };
        assert!(clear_camera(&forest, in_crown, Enclosure::NOT_BURIED).at[1] > f64::from(crown + 1));
    }

    #[test]
    fn under_a_roof_a_camera_goes_to_the_nearest_cavern() {
        let cavern = |middle: u32| dry(&format!("abs(y - {middle}) - 20"));
        assert_eq!(after_edit(cavern(90), cavern(95)), POSE.at);
        for middle in [40, 160] {
            let [_, y, _] = after_edit(cavern(90), cavern(middle));
            assert!((y - f64::from(middle)).abs() < 20.0, "y = {y}");
        }
    }

    #[test]
    fn a_shared_camera_is_clear_in_every_world_whatever_their_order() {
        // The camera is in the open beneath the slab, but rising out of the ground would take it in there.
        let slab = "max(60 - y, 15 - abs(y - 225))";
        for densities in [[slab, "200 - y"], ["200 - y", slab]] {
            assert!(clear_camera(&densities.map(dry), POSE, Enclosure::OPEN).at[1] > 240.0);
        }
    }
}
