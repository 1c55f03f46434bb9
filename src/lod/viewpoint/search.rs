//! Finds places for the camera, by scoring a grid of candidates: good views of any world, and views of features.

use glam::{DVec2, DVec3, I64Vec2, IVec2, Vec3Swizzles};

use super::clearance::{Enclosure, clear_camera};
use super::scorer::{CLEARANCE_BLOCKS, ViewpointScorer};
use crate::lod::pose::Pose;
use crate::recipe::{BlockId, FeatureKind, StartingView};
use crate::terrain::{BlockPos, FeatureView, Generator, Stage, Tile, TileKey, World};

/// The level at which views are judged: four tiles, 4,096 blocks across.
const SCORING_LEVEL: u8 = 5;
/// The levels at which land is looked for, if there is none near the origin: up to 65,536 blocks across.
const SEARCH_LEVELS: [u8; 3] = [5, 7, 9];
const CANDIDATE_SPACING_BLOCKS: i32 = 128;
const CANDIDATES_EACH_WAY: i32 = 7;
/// Two views count as different if they are this many blocks apart.
const DIFFERENT_VIEW_BLOCKS: f64 = 200.0;
/// From above, the bed of a sea that is deeper than this cannot be made out.
const VISIBLE_DEPTH_BLOCKS: f64 = 24.0;
/// How far above the bed of such a sea the camera is.
const DIVING_HEIGHT_BLOCKS: f64 = 12.0;
/// The level at which views under a roof are judged: one tile, 128 blocks across.
const CAVERN_LEVEL: u8 = 1;

/// The pose that the recipe asks for, or else a good one near the origin. It depends on nothing but the world.
pub fn good_view(world: &World) -> Pose {
    let StartingView { at, look, .. } = world.recipe().view;
    let mut pose = match at {
        Some(at) => Pose { at, yaw: 160.0, pitch: 5.0 },
        None => another_good_view(world, &[]),
    };
    if let Some([yaw, pitch]) = look {
        pose.yaw = yaw as f32;
        pose.pitch = pitch as f32;
    }
    // A recipe may start in a cave or under water on purpose, but not in rock.
    clear_camera(std::slice::from_ref(world), pose.confined(), Enclosure::NOT_BURIED)
}

/// The best view near the origin that differs from all that have been `seen`, whatever the recipe asks for.
pub fn another_good_view(world: &World, seen: &[Pose]) -> Pose {
    let is_new = |place: DVec2| seen.iter().all(|pose| pose.eye().xz().distance(place) >= DIFFERENT_VIEW_BLOCKS);
    if world.is_roofed() {
        let mut places: Vec<_> = grid(CANDIDATES_EACH_WAY, CANDIDATE_SPACING_BLOCKS).collect();
        places.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let mut places = places.into_iter().filter(|&place| is_new(place)).take(4);
        if let Some(pose) = places.find_map(|place| view_under_roof(world, place.as_i64vec2().into())) {
            return pose;
        }
    }
    let Some(mut pose) = view_from_land(world, &is_new) else { return view_at_sea(world, &is_new) };
    // Coarse tiles can miss a spire or a tree, so the place is checked at full detail.
    pose.at[1] = pose.at[1].round().max(height_to_hover(world, pose.eye().xz()));
    clear_camera(std::slice::from_ref(world), pose.confined(), Enclosure::OPEN)
}

/// The best view from above the land that is nearest to the origin. `None` if there is no land.
fn view_from_land(world: &World, is_new: &impl Fn(DVec2) -> bool) -> Option<Pose> {
    let best_near = |centre: DVec2| {
        let scorer = ViewpointScorer::new(world, centre, SCORING_LEVEL);
        let places = candidates(centre).filter(|&place| is_new(place) && scorer.is_land(place));
        scorer.best_view(places)
    };
    if let Some(pose) = best_near(DVec2::splat(16.0)) {
        return Some(pose);
    }
    for level in SEARCH_LEVELS {
        let search = ViewpointScorer::new(world, DVec2::ZERO, level);
        let land = search.columns().filter(|&place| is_new(place) && search.is_land(place));
        let nearest = land.min_by(|a, b| a.length().total_cmp(&b.length()));
        if let Some(pose) = nearest.and_then(best_near) {
            return Some(pose);
        }
    }
    None
}

/// A view of a world with no land: from above the sea if its bed shows from there, or else from beneath.
fn view_at_sea(world: &World, is_new: &impl Fn(DVec2) -> bool) -> Pose {
    let centre = DVec2::splat(16.0);
    let sea = ViewpointScorer::new(world, centre, SCORING_LEVEL);
    let places = || candidates(centre).filter(|&place| is_new(place));
    let from_above = sea.best_view(places()).unwrap_or_default();
    let surface = f64::from(world.recipe().sea_level.min(world.recipe().ceiling()));
    let beds = places().filter_map(|place| Some((place, sea.ground(place)?)));
    let Some((place, _)) = beds.max_by(|(_, a), (_, b)| a.total_cmp(b)) else { return from_above };

    let column = place.floor().as_i64vec2();
    let mut generator = Generator::default();
    let tile = generator.generate(world, TileKey::containing(column.into(), 0), Stage::Terrain);
    let bed = f64::from(tile.ground_y(column.into()).unwrap_or_default());
    let eye = DVec3::new(place.x, bed.round() + DIVING_HEIGHT_BLOCKS, place.y);
    let has_bed = bed > f64::from(world.recipe().min_y);
    if has_bed && surface - bed > VISIBLE_DEPTH_BLOCKS && block_at(tile, eye) == Some(BlockId::WATER) {
        return Pose { at: eye.into(), yaw: sea.uphill_yaw(place), pitch: 25.0 };
    }
    // An island that is too small for another view, or a shoal, is seen from the water beside it.
    from_above
}

/// The places around `centre` from which views are tried.
fn candidates(centre: DVec2) -> impl Iterator<Item = DVec2> {
    grid(CANDIDATES_EACH_WAY, CANDIDATE_SPACING_BLOCKS).map(move |offset| centre + offset)
}

/// Why there is no view of a feature.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NotFound {
    /// The recipe has this kind of feature switched off.
    #[error("this world has no {0}: `features.{0}` is off")]
    Off(&'static str),
    /// The search ended before it found one.
    #[error("no {0} were found near here: the land may not suit them")]
    TooFar(&'static str),
}

/// A view of the feature of this kind that is nearest to this x and z.
pub fn nearest_view(world: &World, kind: FeatureKind, from: [f64; 2]) -> Result<Pose, NotFound> {
    world.recipe().features.on(kind).ok_or(NotFound::Off(kind.info().name))?;
    let FeatureView { eye, target } = world.nearest(kind, from).ok_or(NotFound::TooFar(kind.info().name))?;
    let ahead = (target - eye).as_vec3();
    let [yaw, pitch] = [(-ahead.x).atan2(ahead.z), (-ahead.y).atan2(ahead.xz().length())].map(f32::to_degrees);
    Ok(Pose { at: eye.into(), yaw, pitch }.confined())
}

/// A camera in open space at or near this x and z, which faces the way that `pose` does. Under the open sky it is no
/// lower than `pose`.
pub fn view_over(world: &World, place: [f64; 2], pose: Pose) -> Pose {
    let [x, z] = place;
    let y = if world.is_roofed() { pose.at[1] } else { pose.at[1].max(height_to_hover(world, place.into())) };
    clear_camera(std::slice::from_ref(world), Pose { at: [x, y, z], ..pose }.confined(), Enclosure::OPEN)
}

/// A y that is well above the ground and the sea at this x and z.
fn height_to_hover(world: &World, place: DVec2) -> f64 {
    let column = place.floor().as_i64vec2().into();
    let ground = Generator::default().generate(world, TileKey::containing(column, 0), Stage::Terrain).ground_y(column);
    (f64::from(ground.unwrap_or_default()).max(world.recipe().sea_level.into()) + CLEARANCE_BLOCKS / 2.0).round()
}

/// In a world with a roof: the pose near this x and z with the most room around it and the longest view.
fn view_under_roof(world: &World, column: [i64; 2]) -> Option<Pose> {
    let key = TileKey::containing(column, CAVERN_LEVEL);
    let mut generator = Generator::default();
    let tile = generator.generate(world, key, Stage::Terrain);
    let centre = I64Vec2::from(key.origin()).as_dvec2() + key.width() as f64 / 2.0 + 1.0;
    let mut best = None;
    let mut best_score = 1;
    for y in (world.recipe().min_y..world.recipe().ceiling()).step_by(8) {
        for place in grid(4, 12).map(|offset| centre + offset) {
            for yaw in (0..360_u16).step_by(45) {
                let pose = Pose { at: [place.x, y.into(), place.y], yaw: yaw.into(), pitch: 8.0 };
                let score = cavern_score(tile, &pose);
                if score >= best_score {
                    best = Some(pose);
                    best_score = score;
                }
            }
        }
    }
    best
}

/// Higher for more room above and below the camera, and a longer view ahead. 0 in rock, or with no roof overhead.
pub(super) fn cavern_score(tile: &Tile, pose: &Pose) -> usize {
    const MOST_STEPS: usize = 64;
    let steps_of_air = |direction: DVec3| {
        let step = 2.0 * direction.normalize();
        let is_air = |steps: &usize| block_at(tile, pose.eye() + step * *steps as f64) == Some(BlockId::AIR);
        (0..MOST_STEPS).take_while(is_air).count()
    };
    if steps_of_air(DVec3::Y) == MOST_STEPS {
        return 0;
    }
    let [right, up, ahead] = pose.axes().map(|axis| axis.as_dvec3());
    let room = steps_of_air(up).min(steps_of_air(-up)).min(5);
    20 * room + steps_of_air(ahead) + steps_of_air(ahead + right * 0.6) + steps_of_air(ahead - right * 0.6)
}

fn block_at(tile: &Tile, place: DVec3) -> Option<BlockId> {
    let block = place.floor().as_i64vec3();
    tile.block(BlockPos { x: block.x, y: block.y as i32, z: block.z })
}

fn grid(each_way: i32, spacing: i32) -> impl Iterator<Item = DVec2> {
    let steps = -each_way..=each_way;
    steps.clone().flat_map(move |x| steps.clone().map(move |z| (IVec2::new(x, z) * spacing).as_dvec2()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Terrain;
    use crate::recipe::Document;
    use crate::terrain::tests::{preset, small_world};

    #[test]
    fn each_search_gives_another_open_view() {
        let roofed = small_world("", "abs(y - 35) - 18 + 20 * land(x, y, z)", "");
        for world in [preset("fjords"), preset("end"), roofed, small_world("", "-10 + 4 * land(x, z) - y", "")] {
            let mut seen = vec![good_view(&world)];
            for _ in 0..4 {
                let pose = another_good_view(&world, &seen);
                assert!(seen.iter().all(|other| other.eye().distance(pose.eye()) > 50.0), "{pose:?} in {seen:?}");
                let [x, y, z] = pose.at.map(|blocks| blocks.floor() as i64);
                let block = Terrain::new(world.recipe().clone()).block(x, y as i32, z);
                assert!(matches!(block, BlockId::AIR | BlockId::WATER), "{pose:?}");
                seen.push(pose);
            }
        }
    }

    #[test]
    fn the_first_view_is_near_some_ground_however_deep_the_sea() {
        let small_far_island = "max(70 - y, 400 - sqrt(square(x - 5000) + square(z - 3000)) - y)";
        for (density, is_diving) in [("70 - y", true), ("230 - y", false), (small_far_island, false)] {
            let text = format!("sea_level = 240\nheight = 512\nfunctions.density = 'interpolated({density})'");
            let recipe = Document::new("sea", &text).check().unwrap();
            let [x, y, z] = good_view(&World::new(recipe.clone())).at;
            let ground = Terrain::new(recipe).height(x as i64, z as i64).unwrap();
            assert!((5.0..150.0).contains(&(y - f64::from(ground))), "{density}: y = {y} over {ground}");
            assert_eq!(y < 240.0, is_diving, "{density}");
        }
    }
}
