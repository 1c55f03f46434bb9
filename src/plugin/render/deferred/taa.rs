//! Temporal anti-aliasing (TAA): each pixel is sampled at several jittered positions, one pass at a time.
//!
//! While anything changes, a frame takes one sample and blends it with the reprojected history. It also lights only half
//! of the pixels, in a checkerboard, and takes the rest from that history or from their neighbours. A scene at rest gets
//! the plain mean of a fixed set of samples. Multisampling would take every sample in every frame, which doubles the cost
//! on a graphics chip that is limited by its fill rate.

use super::scene::Scene;
use crate::lod::CameraView;
use crate::picture::Quality;

/// Jitter offsets, in sixteenths of a pixel from its centre. No two in a pattern share a row or a column.
const FOUR_OFFSETS: [[i8; 2]; 4] = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
const EIGHT_OFFSETS: [[i8; 2]; 8] = [[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]];

/// The weight of the new sample while the camera moves.
const MOVING_WEIGHT: f32 = 0.28;
/// A camera that moves further than this in one frame has jumped, and its history is of no use.
const LONGEST_STEP_BLOCKS: f64 = 1000.0;

/// One pass over the scene.
#[derive(Clone, Copy)]
pub struct TaaSample {
    /// Where each pixel is sampled, in pixels from its centre.
    pub jitter: [f32; 2],
    /// Its weight in the blend with the history.
    pub weight: f32,
    /// Whether the blend becomes the picture. The last picture stays until a mean has all of its samples.
    pub is_shown: bool,
    /// If only half of the pixels are lit: those whose x and y add up to an even number, or to an odd one.
    pub checkerboard: Option<Parity>,
}

/// The numbers are those of `checkerboard` in `shaders/frame.wgsl`.
#[derive(Clone, Copy)]
pub enum Parity {
    Even = 2,
    Odd = 3,
}

impl TaaSample {
    const CENTRED: Self = Self { jitter: [0.0; 2], weight: 1.0, is_shown: true, checkerboard: None };

    /// The one sample of a changing scene. `count` is how many samples the view has had.
    pub fn changing(scene: &Scene, has_history: bool, count: usize) -> Self {
        if !has_history {
            return Self { checkerboard: scene.has_taa().then_some(Parity::Even), ..Self::CENTRED };
        }
        Self {
            // Both halves of the checkerboard get each offset.
            jitter: jitter(EIGHT_OFFSETS[count / 2 % EIGHT_OFFSETS.len()]),
            weight: MOVING_WEIGHT,
            is_shown: true,
            checkerboard: Some([Parity::Even, Parity::Odd][count % 2]),
        }
    }

    /// The samples of a scene at rest.
    pub fn at_rest(scene: &Scene) -> Vec<Self> {
        if !scene.has_taa() {
            return vec![Self::CENTRED];
        }
        let offsets: &[_] = if scene.settings.quality == Quality::High { &EIGHT_OFFSETS } else { &FOUR_OFFSETS };
        // These weights keep the history equal to the mean of the samples so far.
        let sample = |(number, &offset): (u8, _)| Self {
            jitter: jitter(offset),
            weight: 1.0 / f32::from(number),
            is_shown: usize::from(number) == offsets.len(),
            checkerboard: None,
        };
        (1..).zip(offsets).map(sample).collect()
    }
}

fn jitter(offset: [i8; 2]) -> [f32; 2] {
    offset.map(|sixteenths| f32::from(sixteenths) / 16.0)
}

/// The camera of the `last` scene, if `scene` may blend with that picture.
pub fn reprojectable_camera(last: &Scene, scene: &Scene) -> Option<CameraView> {
    let is_near = last.camera.eye.distance(scene.camera.eye) < LONGEST_STEP_BLOCKS;
    (scene.has_taa() && is_near && last.has_same_look(scene)).then_some(last.camera)
}
