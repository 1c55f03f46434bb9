//! Weight masks, one for each kind of top block. At every pixel they add up to 255.

use std::cmp::Reverse;

use png::ColorType;

use super::File;
use super::surface::SurfaceSample;
use crate::export::ExportError;
use crate::export::limits::MAX_MASKS;
use crate::recipe::{BlockId, Palette};

/// The masks in one splat map: red, green, blue and alpha.
pub const SPLAT_CHANNELS: usize = 4;
/// What the samples at the four corners of a splat map's pixel add to it.
const CORNER_WEIGHTS: [u8; 4] = [64, 64, 64, 63];

pub struct Masks {
    /// The most common block first.
    pub list: Vec<Mask>,
    /// The index in `list` for each block that occurs, by its id.
    mask_of_block: Vec<usize>,
}

pub struct Mask {
    pub block: BlockId,
    /// Of its own picture.
    pub file_name: String,
    /// The kinds of block beyond [`MAX_MASKS`] that are nearest to it in colour.
    pub merged: Vec<BlockId>,
}

impl Masks {
    pub fn new(palette: &Palette, samples: &[SurfaceSample]) -> Self {
        let mut counts = vec![0usize; palette.blocks().len()];
        for sample in samples {
            counts[usize::from(sample.block.0)] += 1;
        }
        let mut blocks = Vec::from_iter((0..=u16::MAX).zip(counts).filter(|&(_, count)| count > 0));
        blocks.sort_by_key(|&(_, count)| Reverse(count));

        let mut masks = Self { list: Vec::new(), mask_of_block: vec![0; palette.blocks().len()] };
        for block in blocks.into_iter().map(|(id, _)| BlockId(id)) {
            masks.mask_of_block[usize::from(block.0)] =
                if masks.list.len() < MAX_MASKS { masks.add(palette, block) } else { masks.merge(palette, block) };
        }
        masks
    }

    /// Gives `block` a mask of its own, and returns its index.
    fn add(&mut self, palette: &Palette, block: BlockId) -> usize {
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' };
        let stem: String = palette[block].name.chars().take(60).map(plain).collect();
        let mut file_name = format!("mask-{stem}.png");
        if self.list.iter().any(|mask| mask.file_name == file_name) {
            file_name = format!("mask-{stem}-{}.png", self.list.len());
        }
        self.list.push(Mask { block, file_name, merged: Vec::new() });
        self.list.len() - 1
    }

    /// Adds `block` to the mask that is nearest in colour, and returns its index.
    fn merge(&mut self, palette: &Palette, block: BlockId) -> usize {
        let colour = |block: BlockId| glam::IVec3::from(palette[block].colour.map(i32::from));
        let distance = |&index: &usize| colour(self.list[index].block).distance_squared(colour(block));
        let nearest = (0..self.list.len()).min_by_key(distance).expect("the list is full");
        self.list[nearest].merged.push(block);
        nearest
    }

    fn index(&self, sample: &SurfaceSample) -> usize {
        self.mask_of_block[usize::from(sample.block.0)]
    }

    /// A grey picture for each mask, with a pixel for each sample.
    pub fn pictures(&self, size: [u32; 2], samples: &[SurfaceSample]) -> Result<Vec<File>, ExportError> {
        let picture = |(index, mask): (usize, &Mask)| {
            let weights = samples.iter().map(|sample| if self.index(sample) == index { u8::MAX } else { 0 });
            File::png(mask.file_name.clone(), size, ColorType::Grayscale, &Vec::from_iter(weights))
        };
        self.list.iter().enumerate().map(picture).collect()
    }

    /// An RGBA picture for each four masks, with a pixel for each square between samples.
    pub fn splat_maps(&self, size: [u32; 2], samples: &[SurfaceSample]) -> Result<Vec<File>, ExportError> {
        let width = size[0] as usize;
        let splat_map = |map: usize| {
            let mut pixels = Vec::with_capacity(samples.len());
            for first in (0..samples.len() - width).filter(|index| index % width != width - 1) {
                let mut pixel = [0; SPLAT_CHANNELS];
                for (step, weight) in [0, 1, width, width + 1].into_iter().zip(CORNER_WEIGHTS) {
                    let index = self.index(&samples[first + step]);
                    if index / SPLAT_CHANNELS == map {
                        pixel[index % SPLAT_CHANNELS] += weight;
                    }
                }
                pixels.push(pixel);
            }
            File::png(splat_map_name(map), size.map(|side| side - 1), ColorType::Rgba, pixels.as_flattened())
        };
        (0..self.list.len().div_ceil(SPLAT_CHANNELS)).map(splat_map).collect()
    }
}

pub fn splat_map_name(map: usize) -> String {
    format!("splat-{map}.png")
}
