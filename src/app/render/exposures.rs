//! Anti-aliasing by sampling each pixel in several places, one pass at a time.
//!
//! A still picture takes all of its samples at once. In flight each frame takes one, and blends it
//! with the frames before. Multisampling would take them all in every frame, which doubles the cost
//! on a graphics chip that is limited by how fast it fills pixels.

use super::Scene;
use crate::horizon::Pose;
use crate::picture::{Quality, View};

/// Places within a pixel, in sixteenths from its centre. No two share a row or a column.
const FOUR: [[i8; 2]; 4] = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
const EIGHT: [[i8; 2]; 8] = [[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]];

/// The share of a frame in flight that is new.
const WEIGHT_IN_FLIGHT: f32 = 0.16;
/// A camera that moves further in one frame has jumped, not flown.
const LONGEST_STEP_BLOCKS: f64 = 1000.0;

/// One pass over the scene.
#[derive(Clone, Copy)]
pub struct Exposure {
    /// Where each pixel is sampled, in pixels from its centre.
    pub jitter: [f32; 2],
    /// Its share of the blend with the passes before it.
    pub weight: f32,
}

impl Exposure {
    fn new(place: [i8; 2], weight: f32) -> Self {
        Self { jitter: place.map(|sixteenths| f32::from(sixteenths) / 16.0), weight }
    }
}

/// The pose in the frame `before`, if `scene` goes on from it in flight: only the camera and the
/// choice of tiles have changed.
pub fn flown_from(before: &Scene, scene: &Scene) -> Option<Pose> {
    let continues = scene.is_in_flight
        && (before.size, &View { pose: scene.view.pose, ..before.view.clone() }) == (scene.size, &scene.view)
        && before.view.pose.eye().distance(scene.view.pose.eye()) < LONGEST_STEP_BLOCKS
        && before.panes.len() == scene.panes.len()
        && before.panes.iter().zip(&scene.panes).all(|(before, now)| before.shows_same_world(now));
    continues.then_some(before.view.pose)
}

/// The passes of one frame. `count` is how many there have been.
pub fn plan(quality: Quality, is_antialiased: bool, is_flying: bool, count: usize) -> Vec<Exposure> {
    let places: &[_] = match quality {
        _ if !is_antialiased => &[[0, 0]],
        _ if is_flying => return vec![Exposure::new(EIGHT[count % EIGHT.len()], WEIGHT_IN_FLIGHT)],
        Quality::High => &EIGHT,
        _ => &FOUR,
    };
    (1u8..).zip(places).map(|(number, &place)| Exposure::new(place, 1.0 / f32::from(number))).collect()
}
