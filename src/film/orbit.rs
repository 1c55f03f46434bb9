//! One turn round a pivot, with the camera lifted over the ground that is in its way.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec2, Vec3Swizzles};

use crate::inspect::Ray;
use crate::lod::{CameraView, MAX_DISTANCE, Pose, TileSet};
use crate::terrain::{Generator, World};

/// How far a pivot may be from its camera, in blocks.
pub const ORBIT_RADII: RangeInclusive<f64> = 2.0..=MAX_DISTANCE;
/// The distance to the pivot of a camera that faces the sky.
const DEFAULT_RADIUS: f64 = 256.0;

/// How many places round the circle have their ground measured.
const SAMPLES: usize = 360;
/// The camera stays this many blocks above the ground, which clears trees, unless it starts lower.
const CLEARANCE_BLOCKS: f64 = 24.0;
/// The camera starts to rise this many turns before an obstacle.
const RISE_TURNS: f64 = 0.2;

/// The distance from a camera to what is in the middle of its view, among the tiles that it is shown.
pub fn distance_to_pivot(pose: &Pose, tiles: Option<&TileSet>) -> f64 {
    let ray = Ray::through(&CameraView::new(pose, [1, 1]), Vec2::ZERO);
    let Some(hit) = tiles.and_then(|tiles| ray.cast(&mut Generator::default(), tiles)) else { return DEFAULT_RADIUS };
    let [low, high] = hit.corners();
    (low.midpoint(high) - ray.origin).dot(ray.direction).clamp(*ORBIT_RADII.start(), *ORBIT_RADII.end())
}

pub struct Orbit {
    start: Pose,
    radius: f64,
    /// For each sample, how many blocks the camera must rise there. It is 0 at the start.
    lifts: Vec<f64>,
}

impl Orbit {
    /// An orbit that clears the ground of all of `worlds`. One that starts underground stays level.
    pub fn new(start: Pose, radius: f64, worlds: &[World]) -> Self {
        let mut orbit = Self { start, radius, lifts: vec![0.0; SAMPLES] };
        let column = |sample| orbit.level_pose(sample as f64 / SAMPLES as f64).eye().xz().floor().as_i64vec2().into();
        let columns: Vec<[i64; 2]> = (0..SAMPLES).map(column).collect();
        for world in worlds {
            let tops = Generator::default().tops(world, &columns);
            let altitude = |top: f32| start.at[1] - f64::from(world.recipe().min_y) - f64::from(top);
            let clearance = altitude(tops[0]).min(CLEARANCE_BLOCKS);
            if clearance >= 0.0 {
                for (lift, top) in orbit.lifts.iter_mut().zip(tops) {
                    *lift = lift.max(clearance - altitude(top));
                }
            }
        }
        orbit
    }

    /// The camera after a share of the turn. It always faces the pivot.
    pub fn pose(&self, turns: f64) -> Pose {
        let level = self.level_pose(turns);
        let lift = self.lift(turns);
        if lift == 0.0 {
            return level;
        }
        let eye = level.eye() + DVec3::Y * lift;
        let from_pivot = eye - self.start.point_ahead(self.radius);
        let pitch = from_pivot.y.atan2(from_pivot.xz().length()).to_degrees() as f32;
        Pose { at: eye.into(), pitch, ..level }.confined()
    }

    fn level_pose(&self, turns: f64) -> Pose {
        if turns == 0.0 { self.start } else { self.start.orbited(self.radius, 360.0 * turns as f32, 0.0) }
    }

    /// The highest of the raised cosines over the samples. None of them reaches the start, where the camera was put.
    fn lift(&self, turns: f64) -> f64 {
        let bumps = self.lifts.iter().enumerate().map(|(sample, lift)| {
            let centre = sample as f64 / SAMPLES as f64;
            let reach = RISE_TURNS.min(centre).min(1.0 - centre);
            let away = (turns - centre).abs();
            if away < reach { lift * (1.0 + (PI * away / reach).cos()) / 2.0 } else { 0.0 }
        });
        bumps.fold(0.0, f64::max)
    }
}
