//! Finds a good first view of any world: above land, with peaks ahead and water between.

use std::collections::HashMap;

use glam::{DVec2, DVec3, I64Vec2, I64Vec3, IVec2, Vec3Swizzles};

use super::pose::Pose;
use crate::recipe::{BlockId, FeatureKind, StartingView};
use crate::terrain::{BlockPos, Generator, Stage, TILE_WIDTH, Tile, TileKey, Visit, World};

/// The level at which views are judged: four tiles, 4,096 blocks across.
const SURVEY_LEVEL: u8 = 5;
/// The level at which land is looked for, if the origin is at sea: 65,536 blocks across.
const SEARCH_LEVEL: u8 = 9;
const CANDIDATE_SPACING_BLOCKS: i32 = 128;
const CANDIDATES_EACH_WAY: i32 = 7;
/// Being above land outweighs all else in a view's score.
const ON_LAND: f64 = 100.0;
const DIRECTIONS: usize = 24;
/// How far the camera is above the ground round it.
const CLEARANCE_BLOCKS: f64 = 44.0;

struct Survey {
    centre: DVec2,
    level: u8,
    tiles: HashMap<TileKey, Tile>,
    sea_level: f64,
}

/// What one direction offers.
#[derive(Clone, Copy, Default)]
struct Ray {
    /// How far the skyline rises above the eye, as rise over run.
    skyline: f64,
    /// The share of the visible ground that is water.
    water: f64,
    /// The share of the ray whose ground is not hidden.
    open: f64,
}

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
        let survey = Survey::new(world, centre, SURVEY_LEVEL);
        let places = grid(CANDIDATES_EACH_WAY, CANDIDATE_SPACING_BLOCKS).map(|place| survey.centre + place + 16.0);
        places.map(|place| survey.best_direction(place)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let best = best_near(DVec2::ZERO).filter(|(score, _)| *score > ON_LAND / 2.0).or_else(|| {
        // Surveys are centred on the corners of tiles, so that is where land is wanted.
        let (search, spacing) = (Survey::new(world, DVec2::ZERO, SEARCH_LEVEL), (TILE_WIDTH as i32) << SURVEY_LEVEL);
        let land = grid(15, spacing).filter(|&place| search.is_land(place));
        best_near(land.min_by_key(|place| place.length() as u64).unwrap_or_default())
    });
    let mut pose = best.map(|(_, pose)| pose).unwrap_or_default();

    // The survey can miss a spire, so the height is checked at full detail.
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

impl Survey {
    /// The four tiles that meet at `centre`.
    fn new(world: &World, centre: DVec2, level: u8) -> Self {
        let (mut generator, last) = (Generator::default(), TileKey::containing(centre.as_i64vec2().into(), level));
        let keys = [(-1, -1), (-1, 0), (0, -1), (0, 0)].map(|(x, z)| last.offset(x, z));
        let tiles = keys.map(|key| (key, generator.generate(world, key, Stage::Terrain).clone())).into();
        let (sea_level, floor) = (world.recipe().sea_level, world.recipe().min_y);
        Self { centre, level, tiles, sea_level: sea_level.max(floor).into() }
    }

    fn is_land(&self, place: DVec2) -> bool {
        self.ground(place).is_some_and(|ground| ground > self.sea_level + 2.0)
    }

    fn ground(&self, place: DVec2) -> Option<f64> {
        let column = place.as_i64vec2().into();
        self.tiles.get(&TileKey::containing(column, self.level))?.ground_y(column).map(f64::from)
    }

    fn best_direction(&self, place: DVec2) -> (f64, Pose) {
        let around =
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|step| self.ground(place + step * 48.0));
        let y = around.into_iter().flatten().fold(self.sea_level, f64::max) + CLEARANCE_BLOCKS;
        let yaw = |direction: usize| 360.0 * direction as f64 / DIRECTIONS as f64;
        let rays: [_; DIRECTIONS] = std::array::from_fn(|direction| self.cast(place, y, yaw(direction)));

        let score = |direction: usize| {
            let fan = [DIRECTIONS - 2, DIRECTIONS - 1, 0, 1, 2].map(|turn| rays[(direction + turn) % DIRECTIONS]);
            let mean = |of: fn(&Ray) -> f64| fan.iter().map(of).sum::<f64>() / fan.len() as f64;
            // The afternoon sun is in the west-south-west. From the camera's left it shows
            // the shape of the land best.
            let good_light = -((yaw(direction) - 160.0).abs() / 90.0).min(1.0);
            // A peak ahead or to the right shows its lit side. One to the left would cast the view in shade.
            let peak = fan[2..4].iter().map(|ray| ray.skyline).fold(f64::MIN, f64::max);
            let wall = fan.iter().map(|ray| ray.skyline - 0.3).fold(0.0, f64::max);
            14.0 * peak.clamp(-0.1, 0.22)
                + 5.0 * mean(|ray| ray.water).min(0.3)
                + 2.5 * mean(|ray| ray.open)
                + 2.0 * good_light
                - 6.0 * fan[0].skyline.max(0.0)
                - 12.0 * wall
        };
        let direction = (0..DIRECTIONS).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
        let pose = Pose { at: [place.x, y, place.y], yaw: yaw(direction) as f32, pitch: 5.0 };
        (score(direction) + if self.is_land(place) { ON_LAND } else { 0.0 } - place.distance(self.centre) * 1e-4, pose)
    }

    fn cast(&self, from: DVec2, y: f64, yaw_degrees: f64) -> Ray {
        const STEPS: u32 = 24;
        let ahead = DVec2::from_angle(yaw_degrees.to_radians()).perp();
        let (mut skyline, mut seen, mut wet) = (f64::MIN, 0.0, 0.0);
        for distance in (1..=STEPS).map(|step| f64::from(step) * 48.0) {
            let Some(ground) = self.ground(from + ahead * distance) else { break };
            let rise = (ground.max(self.sea_level) - y) / distance;
            if rise > skyline {
                (skyline, seen, wet) = (rise, seen + 1.0, wet + f64::from(ground < self.sea_level));
            }
        }
        Ray { skyline, water: wet / f64::max(seen, 1.0), open: seen / f64::from(STEPS) }
    }
}
