//! Finds places for the camera: a good first view of any world, a view of a feature, and open space.

use glam::{DVec2, DVec3, I64Vec2, I64Vec3, IVec2, Vec3Swizzles};

use super::pose::Pose;
use super::prospect::{CLEARANCE_BLOCKS, ON_LAND, Prospect};
use crate::recipe::{BlockId, FeatureKind, StartingView};
use crate::terrain::{BlockPos, Generator, Stage, TILE_WIDTH, TileKey, Visit, World};

/// The level at which views are judged: four tiles, 4,096 blocks across.
const PROSPECT_LEVEL: u8 = 5;
/// The level at which land is looked for, if the origin is at sea: 65,536 blocks across.
const SEARCH_LEVEL: u8 = 9;
const CANDIDATE_SPACING_BLOCKS: i32 = 128;
const CANDIDATES_EACH_WAY: i32 = 7;

/// The pose that the recipe asks for, or else a good one near the origin. It depends on nothing but the world.
pub fn good_view(world: &World) -> Pose {
    let StartingView { at, look, .. } = world.recipe().view;
    let mut pose = match at {
        Some(at) => Pose { at: out_of_ground(world, at), yaw: 160.0, pitch: 5.0 },
        None => search_for_view(world),
    };
    [pose.yaw, pose.pitch] = look.map_or([pose.yaw, pose.pitch], |look| look.map(|degrees| degrees as f32));
    pose.confined()
}

/// With another seed or other settings, the recipe's place may be buried.
pub fn out_of_ground(world: &World, at: [f64; 3]) -> [f64; 3] {
    let [x, y, z] = at.map(|blocks| blocks.floor() as i64);
    let mut generator = Generator::default();
    let block =
        generator.generate(world, TileKey::containing([x, z], 0), Stage::Full).block(BlockPos { x, y: y as i32, z });
    if matches!(block, Some(BlockId::AIR | BlockId::WATER)) { at } else { open_place(world, [at[0], at[2]], at[1]) }
}

fn search_for_view(world: &World) -> Pose {
    if let Some(pose) = view_under_roof(world, [0, 0]) {
        return pose;
    }
    let best_near = |centre: DVec2| {
        let prospect = Prospect::new(world, centre, PROSPECT_LEVEL);
        let places = grid(CANDIDATES_EACH_WAY, CANDIDATE_SPACING_BLOCKS).map(|place| centre + place + 16.0);
        places.map(|place| prospect.best_direction(place)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let best = best_near(DVec2::ZERO).filter(|(score, _)| *score > ON_LAND / 2.0).or_else(|| {
        // Prospects are centred on the corners of tiles, so that is where land is wanted.
        let (search, spacing) =
            (Prospect::new(world, DVec2::ZERO, SEARCH_LEVEL), (TILE_WIDTH as i32) << PROSPECT_LEVEL);
        let land = grid(15, spacing).filter(|&place| search.is_land(place));
        best_near(land.min_by_key(|place| place.length() as u64).unwrap_or_default())
    });
    let mut pose = best.map(|(_, pose)| pose).unwrap_or_default();

    // A prospect can miss a spire, so the height is checked at full detail.
    pose.at[1] = pose.at[1].round().max(height_to_hover(world, [pose.at[0] as i64, pose.at[2] as i64]));
    pose
}

/// Why there is no view of a feature.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant is")]
pub enum NotFound {
    #[error("this world has no {0}: `features.{0}` is off")]
    Off(&'static str),
    #[error("no {0} were found near here: the land may not suit them")]
    TooFar(&'static str),
}

/// A view of the feature of this kind that is nearest to this x and z.
pub fn nearest_view(world: &World, kind: FeatureKind, from: [f64; 2]) -> Result<Pose, NotFound> {
    world.recipe().features.on(kind).ok_or(NotFound::Off(kind.about().name))?;
    let Visit { eye, target } = world.nearest(kind, from).ok_or(NotFound::TooFar(kind.about().name))?;
    let ahead = (target - eye).as_vec3();
    let [yaw, pitch] = [(-ahead.x).atan2(ahead.z), (-ahead.y).atan2(ahead.xz().length())].map(f32::to_degrees);
    Ok(Pose { at: eye.into(), yaw, pitch }.confined())
}

/// A place in open space at or near this x and z. Under the open sky it is no lower than `lowest_y`.
pub fn open_place(world: &World, [x, z]: [f64; 2], lowest_y: f64) -> [f64; 3] {
    let column = [x, z].map(|blocks| blocks.floor() as i64);
    view_under_roof(world, column).map_or_else(|| [x, height_to_hover(world, column).max(lowest_y), z], |pose| pose.at)
}

/// A y that is clear of the ground and the sea at this x and z.
fn height_to_hover(world: &World, column: [i64; 2]) -> f64 {
    let ground = Generator::default().generate(world, TileKey::containing(column, 0), Stage::Terrain).ground_y(column);
    (f64::from(ground.unwrap_or_default()).max(world.recipe().sea_level.into()) + CLEARANCE_BLOCKS / 2.0).round()
}

/// In a world with a roof: the pose near this x and z with the most room round it and the longest view.
fn view_under_roof(world: &World, column: [i64; 2]) -> Option<Pose> {
    if !world.is_roofed() {
        return None;
    }
    let (key, recipe, mut generator) = (TileKey::containing(column, 1), world.recipe(), Generator::default());
    let tile = generator.generate(world, key, Stage::Terrain);
    let clear_run = |from: DVec3, step: DVec3| {
        let block = |steps: &u32| (from + step * f64::from(2 * steps)).floor().as_i64vec3();
        let is_air = |at: I64Vec3| tile.block(BlockPos { x: at.x, y: at.y as i32, z: at.z }) == Some(BlockId::AIR);
        (0..64).take_while(|steps| is_air(block(steps))).count()
    };
    let centre = I64Vec2::from(key.origin()).as_dvec2() + key.width() as f64 / 2.0 + 1.0;
    let heights = (recipe.min_y..recipe.ceiling()).step_by(8);
    let places = heights.flat_map(|y| grid(4, 12).map(move |place| (centre + place).extend(y.into()).xzy()));
    let poses =
        places.flat_map(|at| (0..8u8).map(move |turn| Pose { at: at.into(), yaw: 45.0 * f32::from(turn), pitch: 8.0 }));
    let score = |pose: &Pose| {
        let [right, up, ahead] = pose.axes().map(|axis| axis.as_dvec3());
        let run = |step: DVec3| clear_run(pose.eye(), step.normalize());
        // With no roof overhead, the place is on top of the world.
        let has_roof = run(DVec3::Y) < 64;
        usize::from(has_roof)
            * (run(up).min(run(-up)).min(5) * 20 + run(ahead) + run(ahead + right * 0.6) + run(ahead - right * 0.6))
    };
    poses.max_by_key(score).filter(|best| score(best) > 0)
}

fn grid(each_way: i32, spacing: i32) -> impl Iterator<Item = DVec2> {
    let steps = -each_way..=each_way;
    steps.clone().flat_map(move |x| steps.clone().map(move |z| (IVec2::new(x, z) * spacing).as_dvec2()))
}
