//! Temporal anti-aliasing (TAA): each pixel is sampled at several jittered positions, one pass at a time.
//!
//! A still picture takes all of its samples in one frame. A moving camera takes one sample a frame, and blends it with
//! the reprojected history. Multisampling would take every sample in every frame, which doubles the cost on a graphics
//! chip that is limited by its fill rate.

use super::scene::Scene;
use crate::lod::CameraView;
use crate::picture::Quality;

/// Jitter offsets, in sixteenths of a pixel from its centre. No two in a pattern share a row or a column.
const FOUR_OFFSETS: [[i8; 2]; 4] = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
const EIGHT_OFFSETS: [[i8; 2]; 8] = [[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]];

/// The weight of the new sample while the camera moves.
const MOVING_WEIGHT: f32 = 0.16;
/// A camera that moves further than this in one frame has jumped, and its history is of no use.
const LONGEST_STEP_BLOCKS: f64 = 1000.0;

/// One pass over the scene.
#[derive(Clone, Copy)]
pub struct TaaSample {
    /// Where each pixel is sampled, in pixels from its centre.
    pub jitter: [f32; 2],
    /// Its weight in the blend with the history.
    pub weight: f32,
}

impl TaaSample {
    fn new(offset: [i8; 2], weight: f32) -> Self {
        Self { jitter: offset.map(|sixteenths| f32::from(sixteenths) / 16.0), weight }
    }
}

/// The camera of the `last` scene, if `scene` may blend with that picture.
pub fn reprojectable_camera(last: &Scene, scene: &Scene) -> Option<CameraView> {
    let is_near = last.camera.eye.distance(scene.camera.eye) < LONGEST_STEP_BLOCKS;
    (scene.is_moving && is_near && last.has_same_look(scene)).then_some(last.camera)
}

/// The samples of one frame. `sample_count` is how many the view has had before.
pub fn samples(quality: Quality, has_taa: bool, has_history: bool, sample_count: usize) -> Vec<TaaSample> {
    if !has_taa {
        return vec![TaaSample::new([0, 0], 1.0)];
    }
    if has_history {
        return vec![TaaSample::new(EIGHT_OFFSETS[sample_count % EIGHT_OFFSETS.len()], MOVING_WEIGHT)];
    }
    let offsets: &[_] = if quality == Quality::High { &EIGHT_OFFSETS } else { &FOUR_OFFSETS };
    // These weights keep the history equal to the mean of the samples so far.
    (1u8..).zip(offsets).map(|(number, &offset)| TaaSample::new(offset, 1.0 / f32::from(number))).collect()
}
