//! The pixels of a map, and the value that each shows.

use super::colour::Rgb;
use crate::recipe::BlockId;

/// What one pixel stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A function's value.
    Value(f32),
    /// A block of the palette.
    Block(BlockId),
    /// An index into [`Recipe::all_biomes`](crate::recipe::Recipe::all_biomes).
    Biome(u16),
}

/// A view of a layer, row by row.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The colours.
    pub pixels: Vec<Rgb>,
    /// One for each pixel, or none for the terrain and its height.
    pub readings: Vec<Reading>,
}

impl Drawing {
    pub(super) fn with_capacity(pixels: usize) -> Self {
        Self { pixels: Vec::with_capacity(pixels), readings: Vec::with_capacity(pixels) }
    }

    pub(super) fn push(&mut self, colour: Rgb, reading: Reading) {
        self.pixels.push(colour);
        self.readings.push(reading);
    }
}
