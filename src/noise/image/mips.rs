//! Mip levels: an image at half its resolution, at a quarter, and so on, for far tiles.
//!
//! An image's edge pixels go on to the horizon, so they must not be averaged with those inside: a black rim would raise
//! the whole sea floor. Each level therefore has a border, which is filtered from what lies beyond the edge.

use super::raster::Raster;

/// An image and its mip levels.
#[derive(Debug)]
pub(crate) struct MipChain {
    /// From the image itself to a level in which one pixel covers it all.
    pub(super) levels: Vec<MipLevel>,
    /// The darkest and the brightest pixel.
    pub(super) range: [u16; 2],
}

#[derive(Debug)]
pub(super) struct MipLevel {
    pub raster: Raster,
    /// How many of the image's pixels one of its own is wide.
    pub stride: f64,
    /// How many of its own pixels lie before the image's top and left edges.
    pub border: f64,
}

impl MipChain {
    pub fn new(raster: Raster) -> Self {
        let [width, height] = raster.size();
        let range = raster.pixels().iter().fold([u16::MAX, 0], |[low, high], &pixel| [low.min(pixel), high.max(pixel)]);
        let mut levels = vec![MipLevel { raster, stride: 1.0, border: 0.0 }];
        while let Some(last) = levels.last().filter(|last| last.stride < width.max(height).into()) {
            levels.push(last.halved());
        }
        Self { levels, range }
    }

    /// The image's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.levels[0].raster.size()
    }
}

impl MipLevel {
    /// The next level: a box filter of 2×2 pixels, with one more pixel on each side.
    fn halved(&self) -> Self {
        let size = self.raster.size().map(|side| side.div_ceil(2) + 2);
        let mut pixels = Vec::with_capacity(size[0] as usize * size[1] as usize);
        for row in 0..size[1].cast_signed() {
            for column in 0..size[0].cast_signed() {
                let pixel = |right, down| u32::from(self.raster.pixel(2 * column - 2 + right, 2 * row - 2 + down));
                // A mean of `u16`s fits one.
                pixels.push(((pixel(0, 0) + pixel(1, 0) + pixel(0, 1) + pixel(1, 1) + 2) / 4) as u16);
            }
        }
        Self { raster: Raster::new(size, pixels), stride: 2.0 * self.stride, border: self.border / 2.0 + 1.0 }
    }
}
