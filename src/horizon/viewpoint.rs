//! Finds a good first view of any world: above land, with peaks ahead and water between.

use std::collections::HashMap;

use glam::{DVec2, IVec2};

use super::pose::Pose;
use crate::terrain::{Generator, Stage, Tile, TileKey, World};

/// The level at which the land round the origin is surveyed: four tiles, 4,096 blocks across.
const SURVEY_LEVEL: u8 = 5;
const CANDIDATE_SPACING_BLOCKS: i32 = 128;
const CANDIDATES_EACH_WAY: i32 = 7;
const DIRECTIONS: usize = 24;
/// How far the camera is above the ground round it.
const CLEARANCE_BLOCKS: f64 = 44.0;

struct Survey {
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

/// A pose near the origin. It depends on nothing but the world.
pub fn good_view(world: &World) -> Pose {
    let mut generator = Generator::default();
    let mut tile = |key| (key, generator.generate(world, key, Stage::Terrain).clone());
    let tiles = [(-1, -1), (-1, 0), (0, -1), (0, 0)].map(|(x, z)| tile(TileKey { level: SURVEY_LEVEL, x, z })).into();
    let survey = Survey { tiles, sea_level: world.recipe().sea_level.into() };

    let steps = -CANDIDATES_EACH_WAY..=CANDIDATES_EACH_WAY;
    let places =
        steps.clone().flat_map(|x| steps.clone().map(move |z| IVec2::new(x, z) * CANDIDATE_SPACING_BLOCKS + 16));
    let best = places.map(|place| survey.best_direction(place.as_dvec2())).max_by(|a, b| a.0.total_cmp(&b.0));
    let mut pose = best.map(|(_, pose)| pose).unwrap_or_default();

    // The survey can miss a spire, so the height is checked at full detail.
    let column = [pose.at[0] as i64, pose.at[2] as i64];
    let ground = tile(TileKey::containing(column, 0)).1.ground_y(column).unwrap_or_default();
    pose.at[1] = pose.at[1].max(f64::from(ground) + CLEARANCE_BLOCKS / 2.0).round();
    pose
}

impl Survey {
    fn ground(&self, place: DVec2) -> Option<f64> {
        let column = place.as_i64vec2().into();
        self.tiles.get(&TileKey::containing(column, SURVEY_LEVEL))?.ground_y(column).map(f64::from)
    }

    fn best_direction(&self, place: DVec2) -> (f64, Pose) {
        let around =
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|step| self.ground(place + step * 48.0));
        let on_land = around[0].is_some_and(|ground| ground > self.sea_level + 2.0);
        let y = around.into_iter().flatten().fold(self.sea_level, f64::max) + CLEARANCE_BLOCKS;
        let yaw = |direction: usize| 360.0 * direction as f64 / DIRECTIONS as f64;
        let rays: [_; DIRECTIONS] = std::array::from_fn(|direction| self.cast(place, y, yaw(direction)));

        let score = |direction: usize| {
            let fan = [DIRECTIONS - 2, DIRECTIONS - 1, 0, 1, 2].map(|turn| rays[(direction + turn) % DIRECTIONS]);
            let mean = |of: fn(&Ray) -> f64| fan.iter().map(of).sum::<f64>() / fan.len() as f64;
            // The afternoon sun is in the west-south-west. From the camera's left it shows
            // the shape of the land best.
            let good_light = -((yaw(direction) - 172.0).abs() / 90.0).min(1.0);
            // A peak in the middle, with lower land to either side.
            let peak = fan[1..4].iter().map(|ray| ray.skyline).fold(f64::MIN, f64::max);
            8.0 * peak.clamp(-0.1, 0.24)
                + 5.0 * mean(|ray| ray.water).min(0.3)
                + 3.0 * mean(|ray| ray.open)
                + 2.0 * good_light
        };
        let direction = (0..DIRECTIONS).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
        let pose = Pose { at: [place.x, y, place.y], yaw: yaw(direction) as f32, pitch: 5.0 };
        (score(direction) + if on_land { 100.0 } else { 0.0 } - place.length() * 1e-4, pose)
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
