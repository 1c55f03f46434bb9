//! Statistics of a slice: a histogram of a function's values, and counts of blocks and biomes.

use crate::export::map::{ColourScale, Layer, Reading, Rgb, is_finite};
use crate::recipe::Recipe;

const BINS: usize = 64;

/// The readings of some pixels, added up.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    /// The values, if the picture shows a function.
    pub values: Values,
    /// How many pixels show each block of the palette.
    blocks: Vec<u64>,
    /// How many show each biome.
    biomes: Vec<u64>,
}

/// A function's values. NaN and the infinities count only in `not_finite`.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    /// How many there are.
    pub count: u64,
    /// How many more were NaN or infinite.
    pub not_finite: u64,
    /// How many are above zero.
    pub positive: u64,
    /// Infinite while there are none.
    pub lowest: f32,
    /// Negative infinity while there are none.
    pub highest: f32,
    /// How many values fall in each of the equal parts of `scale`.
    pub histogram: [u64; BINS],
    /// The colours of the picture.
    pub scale: ColourScale,
    sum: f64,
}

/// How much of a picture one block or biome takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share<'a> {
    /// As in the recipe.
    pub name: &'a str,
    /// Its colour in the picture.
    pub colour: Rgb,
    /// The fraction of the pixels that show it, from 0 to 1.
    pub share: f64,
}

impl Statistics {
    /// Empty statistics for `layer`.
    pub fn new(layer: &Layer) -> Self {
        let scale = if let Layer::Function(field) = layer { field.scale } else { ColourScale::spanning(0.0, 0.0) };
        let values = Values {
            count: 0,
            not_finite: 0,
            positive: 0,
            lowest: f32::INFINITY,
            highest: f32::NEG_INFINITY,
            histogram: [0; BINS],
            scale,
            sum: 0.0,
        };
        Self { values, blocks: Vec::new(), biomes: Vec::new() }
    }

    /// Counts more pixels.
    pub fn add(&mut self, readings: &[Reading]) {
        let count = |counts: &mut Vec<u64>, index: usize| {
            counts.resize(counts.len().max(index + 1), 0);
            counts[index] += 1;
        };
        for &reading in readings {
            match reading {
                Reading::Value(value) => self.values.add(value),
                Reading::Block(block) => count(&mut self.blocks, block.0.into()),
                Reading::Biome(biome) => count(&mut self.biomes, biome.into()),
            }
        }
    }

    /// The blocks or biomes that were seen, the commonest first.
    pub fn kinds<'a>(&self, recipe: &'a Recipe) -> Vec<Share<'a>> {
        let total: u64 = self.blocks.iter().chain(&self.biomes).sum();
        let blocks = recipe.palette.blocks().iter().map(|block| (&*block.name, block.colour)).zip(&self.blocks);
        let biomes = recipe.all_biomes().iter().map(|biome| (&*biome.name, biome.colour)).zip(&self.biomes);
        let seen = blocks.chain(biomes).filter(|(_, count)| **count > 0);
        let mut kinds: Vec<_> =
            seen.map(|((name, colour), &count)| Share { name, colour, share: count as f64 / total as f64 }).collect();
        kinds.sort_by(|a, b| b.share.total_cmp(&a.share));
        kinds
    }
}

impl Values {
    fn add(&mut self, value: f32) {
        if !is_finite(value) {
            self.not_finite += 1;
            return;
        }
        self.count += 1;
        self.positive += u64::from(value > 0.0);
        self.lowest = self.lowest.min(value);
        self.highest = self.highest.max(value);
        self.sum += f64::from(value);
        self.histogram[((self.scale.fraction(value) * BINS as f32) as usize).min(BINS - 1)] += 1;
    }

    /// `None` while there are no values.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// The colour and the height, from 0 to 1, of each bar of the histogram. Heights are square roots, so
    /// that one common value does not flatten the rest.
    pub fn bars(&self) -> [(Rgb, f32); BINS] {
        let most = self.histogram.into_iter().fold(1, u64::max) as f32;
        std::array::from_fn(|bin| {
            (self.scale.colour_at((bin as f32 + 0.5) / BINS as f32), (self.histogram[bin] as f32 / most).sqrt())
        })
    }
}
