//! A greyscale thumbnail of a noise, stretched to its own range.

use std::slice;

use fearless_simd::Level;

use super::kernel::Points;
use super::sampler::Noise;
use crate::lanes::{LANES, Lanes};

impl Noise {
    /// The 2D noise round the origin, or round the middle of an image. It comes row by row with north at the top: 0
    /// where it is lowest, 255 where highest.
    pub fn preview(&self, [width, height]: [usize; 2], blocks_per_pixel: f64) -> Vec<u8> {
        let place = |pixel: usize, side: usize| (pixel as f64 + 0.5 - side as f64 / 2.0) * blocks_per_pixel;
        let [middle_x, middle_z] = self.middle();
        let level = Level::new();
        let octaves = self.octaves_resolved(blocks_per_pixel);
        let mut values = Vec::new();
        for first in (0..width * height).step_by(LANES) {
            let x = [Lanes::from_fn(|lane| middle_x + place((first + lane) % width, width))];
            let z = [Lanes::from_fn(|lane| middle_z + place((first + lane) / width, height))];
            let mut batch = Lanes::default();
            self.fill(
                level,
                octaves,
                &Points { x: &x, y: None, z: &z, is_y_uniform: true },
                slice::from_mut(&mut batch),
            );
            values.extend(batch.0);
        }
        values.truncate(width * height);
        let low = values.iter().copied().fold(f32::MAX, f32::min);
        let high = values.iter().copied().fold(f32::MIN, f32::max);
        // A constant noise gives NaN, which the cast makes 0.
        values.iter().map(|value| (255.0 * ((value - low) / (high - low))) as u8).collect()
    }
}
