//! Draws each kind of layer, and writes a map in pieces.

use std::path::Path;

use fearless_simd::Level;

use super::biomes::Biomes;
use super::colour::Rgb;
use super::drawing::Drawing;
use super::field::Field;
use super::heights::heights;
use super::plane::Plane;
use super::view::View;
use super::{roof, section, shading};
use crate::density::Evaluator;
use crate::export::raster::stream;
use crate::export::{Area, ExportError, Format, Job, ValueRange};
use crate::files;
use crate::terrain::{Generator, Tile, World, highest_layers};

/// What a map shows. The terrain and its height leave out a roof, such as the Nether's.
#[derive(Clone, Debug)]
pub enum Layer {
    /// The blocks that the sky sees, lit from the north-west, with water coloured by its depth.
    Terrain,
    /// The highest solid block, from black for the lowest layer to white for the highest.
    Height,
    /// Each biome in its own colour.
    Biome(Biomes),
    /// The values of a function.
    Function(Field),
    /// The blocks that a plane cuts.
    Blocks(Plane),
}

/// The buffers that one thread needs to draw maps, of any world.
pub struct Mapper {
    generator: Generator,
    evaluator: Evaluator,
}

impl Default for Mapper {
    fn default() -> Self {
        Self { generator: Generator::default(), evaluator: Evaluator::new(Level::new()) }
    }
}

impl Mapper {
    /// The pixels of `view`, row by row. The time depends on the number of pixels, not on the scale.
    pub fn draw(&mut self, world: &World, layer: &Layer, view: View) -> Vec<Rgb> {
        self.read(world, layer, view).pixels
    }

    /// Like [`Self::draw`], with the value that each pixel shows.
    pub fn read(&mut self, world: &World, layer: &Layer, view: View) -> Drawing {
        let generator = &mut self.generator;
        let level = view.level();
        let pixels = match layer {
            Layer::Terrain => view.resample(|columns| shading::colours(generator, world, columns, level)),
            Layer::Height => view.resample(|columns| {
                let range = ValueRange::of_heights(world.recipe());
                let grey = |layer| [range.grey(range.low() + f32::from(layer)).to_be_bytes()[0]; 3];
                let highest = |tile: &Tile| highest_layers(&roof::uncovered(world, tile).solid);
                heights(generator, world, columns, level, highest).into_iter().map(grey).collect()
            }),
            Layer::Biome(biomes) => return biomes.draw(generator, world, view),
            Layer::Function(field) => return field.draw(&mut self.evaluator, view),
            Layer::Blocks(plane) => return section::draw(generator, world, *plane, view),
        };
        Drawing { pixels, readings: Vec::new() }
    }
}

/// Writes `view` to `path` as a PNG.
pub fn save(world: &World, layer: &Layer, view: View, path: &Path, job: Job) -> Result<(), ExportError> {
    if Format::of(path) != Some(Format::Png) {
        return Err(ExportError::NotPng);
    }
    let image = view.pixels();
    // Each piece needs an apron for its shadows, so large pieces waste less. Each thread should still get two.
    let side = if image.count() >= job.threads.saturating_mul(2 * 512 * 512) { 512 } else { 256 };
    files::replace_with(path, |output| {
        stream::encode_png(view.size(), png::ColorType::Rgb, png::BitDepth::Eight, output, |rows| {
            let draw = |mapper: &mut Mapper, &piece: &Area| mapper.draw(world, layer, view.crop(piece));
            stream::write_pixels(image, &image.pieces([side; 2]), job, rows, draw)
        })
    })
}
