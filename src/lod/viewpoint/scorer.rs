//! Scores views by casting rays over coarse height fields. A good one has peaks ahead and water between.

use std::collections::BTreeMap;

use glam::{DVec2, I64Vec2};

use crate::lod::pose::Pose;
use crate::terrain::{Generator, Stage, TILE_WIDTH, Tile, TileKey, World};

const DIRECTIONS: usize = 24;
/// How far the camera is above the ground around it.
pub(super) const CLEARANCE_BLOCKS: f64 = 44.0;

/// Scores camera poses against the heights of a wide square of land.
pub(super) struct ViewpointScorer {
    centre: DVec2,
    level: u8,
    tiles: BTreeMap<TileKey, Tile>,
    sea_level: f64,
}

/// What a ray cast in one direction sees.
#[derive(Clone, Copy, Default)]
struct Ray {
    /// How far the skyline rises above the eye, as rise over run.
    skyline: f64,
    /// The share of the visible ground that is water.
    water: f64,
    /// The share of the ray whose ground is not hidden.
    open: f64,
}

impl ViewpointScorer {
    /// The four tiles that meet at the corner nearest to `centre`.
    pub fn new(world: &World, centre: DVec2, level: u8) -> Self {
        let half_tile = (TILE_WIDTH as i64 / 2) << level;
        let south_east = TileKey::containing((centre.as_i64vec2() + half_tile).into(), level);
        let mut generator = Generator::default();
        let keys = [(-1, -1), (-1, 0), (0, -1), (0, 0)].map(|(x, z)| south_east.offset(x, z));
        let tiles = keys.map(|key| (key, generator.generate(world, key, Stage::Terrain).clone())).into();
        let recipe = world.recipe();
        Self { centre, level, tiles, sea_level: recipe.sea_level.max(recipe.min_y).into() }
    }

    /// The x and z at which each of its columns is sampled.
    pub fn columns(&self) -> impl Iterator<Item = DVec2> {
        self.tiles.keys().flat_map(|key| {
            let stride = i64::from(key.stride());
            let first = I64Vec2::from(key.origin()) + stride / 2;
            let width = TILE_WIDTH as i64;
            (0..width * width)
                .map(move |index| (first + I64Vec2::new(index / width, index % width) * stride).as_dvec2())
        })
    }

    pub fn is_land(&self, place: DVec2) -> bool {
        self.ground(place).is_some_and(|ground| ground > self.sea_level + 2.0)
    }

    /// The y of the ground, or `None` beyond its tiles.
    pub fn ground(&self, place: DVec2) -> Option<f64> {
        let column = place.as_i64vec2().into();
        self.tiles.get(&TileKey::containing(column, self.level))?.ground_y(column).map(f64::from)
    }

    /// The yaw from this x and z towards the highest ground nearby.
    pub fn uphill_yaw(&self, place: DVec2) -> f32 {
        let height = |yaw: u16| {
            let ahead = DVec2::from_angle(f64::from(yaw).to_radians()).perp();
            self.ground(place + ahead * 40.0).unwrap_or(f64::MIN)
        };
        (0..360).step_by(45).max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(0).into()
    }

    /// The best view from above any of `places`.
    pub fn best_view(&self, places: impl Iterator<Item = DVec2>) -> Option<Pose> {
        let views = places.map(|place| self.best_direction(place));
        views.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, pose)| pose)
    }

    /// The score of the best view from above this x and z, and that view.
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
        (score(direction) - place.distance(self.centre) * 1e-4, pose)
    }

    fn cast(&self, from: DVec2, y: f64, yaw_degrees: f64) -> Ray {
        const STEPS: u32 = 24;
        let ahead = DVec2::from_angle(yaw_degrees.to_radians()).perp();
        let mut skyline = f64::MIN;
        let mut seen = 0.0;
        let mut wet = 0.0;
        for distance in (1..=STEPS).map(|step| f64::from(step) * 48.0) {
            let Some(ground) = self.ground(from + ahead * distance) else { break };
            let rise = (ground.max(self.sea_level) - y) / distance;
            if rise > skyline {
                skyline = rise;
                seen += 1.0;
                wet += f64::from(ground < self.sea_level);
            }
        }
        Ray { skyline, water: wet / f64::max(seen, 1.0), open: seen / f64::from(STEPS) }
    }
}
