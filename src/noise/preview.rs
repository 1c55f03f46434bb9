//! A small picture of a noise.

use std::slice;

use fearless_simd::Level;

use super::batch::Points;
use super::fractal::Noise;
use crate::lanes::{LANES, Lanes};

impl Noise {
    /// The 2D noise round the origin, row by row with north at the top: 0 where it is lowest, 255 where highest.
    pub fn preview(&self, [width, height]: [usize; 2], blocks_per_pixel: f64) -> Vec<u8> {
        let place = |pixel: usize, side: usize| (pixel as f64 + 0.5 - side as f64 / 2.0) * blocks_per_pixel;
        let (level, octaves) = (Level::new(), self.octaves_resolved(blocks_per_pixel));
        let mut values = Vec::new();
        for first in (0..width * height).step_by(LANES) {
            let x = [Lanes::from_fn(|lane| place((first + lane) % width, width))];
            let z = [Lanes::from_fn(|lane| place((first + lane) / width, height))];
            let mut batch = Lanes::default();
            self.fill(level, octaves, &Points { x: &x, y: None, z: &z, level_rows: true }, slice::from_mut(&mut batch));
            values.extend(batch.0);
        }
        values.truncate(width * height);
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        // A level noise gives NaN, which the cast makes 0.
        values.iter().map(|value| (255.0 * ((value - low) / (high - low))) as u8).collect()
    }
}
