//! An image that is laid on the ground, and sampled in blocks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::mips::MipChain;
use super::raster::{Raster, Texel};
use crate::lanes::{LANES, Lanes, row};
use crate::noise::kernel::Points;

const WHITE: f32 = u16::MAX as f32;

/// How an image is blended between the centres of its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ImageFilter {
    /// Bilinear interpolation.
    #[default]
    Linear,
    /// Catmull-Rom splines, which leave no creases.
    Cubic,
}

impl ImageFilter {
    /// Every filter, with its name in a recipe.
    pub const ALL: [(&str, Self); 2] = [("linear", Self::Linear), ("cubic", Self::Cubic)];
}

/// Where an image lies, and how it is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageSettings {
    /// The x and z of its top left corner, then its width and its depth, in blocks.
    pub area: [f64; 4],
    /// How it is blended between pixels.
    pub filter: ImageFilter,
    /// Its width and height in pixels.
    pub size: [u32; 2],
}

impl ImageSettings {
    /// What the x and z of `area` may be.
    pub const CORNERS: RangeInclusive<f64> = -1e12..=1e12;
    /// What the width and depth of `area` may be.
    pub const SIDES: RangeInclusive<f64> = 1e-6..=1e12;

    /// The larger of its width and its depth, in blocks.
    pub fn longer_side(&self) -> f64 {
        self.area[2].max(self.area[3])
    }
}

pub(in crate::noise) struct PlacedImage {
    image: Arc<MipChain>,
    settings: ImageSettings,
}

/// One mip level, ready to be sampled.
struct LevelSampler<'a> {
    raster: &'a Raster,
    /// Along x and z.
    axes: [PixelAxis; 2],
    filter: ImageFilter,
    /// What values are clamped to.
    range: [f32; 2],
}

/// Turns blocks into pixels along one axis.
#[derive(Clone, Copy)]
struct PixelAxis {
    /// Where the image starts, in blocks.
    edge: f64,
    pixels_per_block: f64,
    /// Where the image starts, in pixels from the centre of the first.
    edge_pixels: f64,
    pixel_count: u32,
}

impl PlacedImage {
    pub fn new(image: Arc<MipChain>, settings: &ImageSettings) -> Self {
        Self { image, settings: *settings }
    }

    pub fn sample(&self, x: f64, z: f64) -> f64 {
        let sampler = self.sampler(usize::MAX);
        sampler.value(sampler.axes[0].texel(x), sampler.axes[1].texel(z)).into()
    }

    /// Samples the finest of the `levels` coarsest mip levels.
    pub fn fill(&self, level: Level, levels: usize, points: &Points, output: &mut [Lanes<f32>]) {
        let sampler = self.sampler(levels);
        let distinct_rows = points.x.len().max(points.z.len()).min(output.len());
        let (distinct, repeats) = output.split_at_mut(distinct_rows);
        dispatch!(level, _simd => {
            for (index, values) in distinct.iter_mut().enumerate() {
                let x = row(points.x, index);
                let z = row(points.z, index);
                let columns = Lanes::from_fn(|lane| sampler.axes[0].texel(x[lane]));
                let rows = Lanes::from_fn(|lane| sampler.axes[1].texel(z[lane]));
                for lane in 0..LANES {
                    values[lane] = sampler.value(columns[lane], rows[lane]);
                }
            }
        });
        if let Some(&last) = distinct.last() {
            repeats.fill(last);
        }
    }

    /// How many mip levels, from the coarsest, it takes to reach the first whose pixels are at most `spacing` blocks.
    pub fn levels_resolved(&self, spacing: f64) -> usize {
        let pixels_apart = spacing * self.pixels_per_block(0).min(self.pixels_per_block(1));
        1 + self.image.levels[1..].iter().filter(|level| level.stride > pixels_apart).count()
    }

    /// In octaves of Perlin noise.
    pub fn cost(&self) -> f64 {
        match self.settings.filter {
            ImageFilter::Linear => 2.0,
            ImageFilter::Cubic => 8.0,
        }
    }

    pub fn limit(&self) -> f64 {
        f64::from(f32::from(self.image.range[1]) / WHITE)
    }

    pub fn longer_side(&self) -> f64 {
        self.settings.longer_side()
    }

    pub fn middle(&self) -> [f64; 2] {
        let [x, z, width, depth] = self.settings.area;
        [x + width / 2.0, z + depth / 2.0]
    }

    fn pixels_per_block(&self, axis: usize) -> f64 {
        f64::from(self.image.size()[axis]) / self.settings.area[2 + axis]
    }

    fn sampler(&self, levels: usize) -> LevelSampler<'_> {
        let level = &self.image.levels[self.image.levels.len().saturating_sub(levels.max(1))];
        let axes = [0, 1].map(|axis| PixelAxis {
            edge: self.settings.area[axis],
            pixels_per_block: self.pixels_per_block(axis) / level.stride,
            edge_pixels: level.border - 0.5,
            pixel_count: level.raster.size()[axis],
        });
        LevelSampler {
            raster: &level.raster,
            axes,
            filter: self.settings.filter,
            range: self.image.range.map(f32::from),
        }
    }
}

impl LevelSampler<'_> {
    #[inline(always)]
    fn value(&self, column: Texel, row: Texel) -> f32 {
        let grey = match self.filter {
            ImageFilter::Linear => self.raster.bilinear(column, row),
            ImageFilter::Cubic => self.raster.bicubic(column, row).max(self.range[0]).min(self.range[1]),
        };
        grey / WHITE
    }
}

impl PixelAxis {
    #[inline(always)]
    fn texel(self, blocks: f64) -> Texel {
        Texel::at((blocks - self.edge) * self.pixels_per_block + self.edge_pixels, self.pixel_count)
    }
}
