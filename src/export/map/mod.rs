//! Pictures of a world from above, with north at the top, and of any [`Plane`] through it.
//!
//! A [`Mapper`] draws any [`View`] of a [`Layer`]. No colour depends on what else is in view, so
//! pieces that are drawn apart fit together with no seam. [`save`] writes a whole map that way.
//!
//! ```
//! use farlands::export::map::{Layer, Mapper, View};
//! use farlands::{recipe::Document, terrain::World};
//!
//! let world = World::new(Document::open("highlands")?.check()?);
//! let view = View::new([-2048.0, 0.0], 8.0, [256, 256])?;
//! assert_eq!(Mapper::default().draw(&world, &Layer::Terrain, view).len(), 256 * 256);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod biomes;
mod field;
mod grid;
mod plane;
mod roof;
mod scale;
mod section;
mod shading;
mod view;

use std::path::Path;

pub use biomes::Biomes;
use fearless_simd::Level;
pub use field::Field;
pub use grid::{Grid, GridFunction, Markers};
pub use plane::Plane;
pub use scale::{ColourScale, is_finite};
pub use view::{MAX_SCALE, MAX_SIDE, View};

use super::{Area, ExportError, Format, Job, heightmap, raster};
use crate::density::Evaluator;
use crate::files;
use crate::recipe::BlockId;
use crate::terrain::{Generator, Tile, World, highest_layers};

/// A pixel, in sRGB.
pub type Rgb = [u8; 3];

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

/// What one pixel stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A function's value.
    Value(f32),
    /// A block of the palette.
    Block(BlockId),
    /// An index into the recipe's biomes.
    Biome(u8),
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
    fn with_capacity(pixels: usize) -> Self {
        Self { pixels: Vec::with_capacity(pixels), readings: Vec::with_capacity(pixels) }
    }

    fn push(&mut self, colour: Rgb, reading: Reading) {
        self.pixels.push(colour);
        self.readings.push(reading);
    }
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
    /// The pixels of `view`, row by row. The time that it takes follows their number, not the scale.
    pub fn draw(&mut self, world: &World, layer: &Layer, view: View) -> Vec<Rgb> {
        self.read(world, layer, view).pixels
    }

    /// The same, with what each pixel stands for.
    pub fn read(&mut self, world: &World, layer: &Layer, view: View) -> Drawing {
        let (generator, level) = (&mut self.generator, view.level());
        let pixels = match layer {
            Layer::Terrain => view.resample(|columns| shading::colours(generator, world, columns, level)),
            Layer::Height => view.resample(|columns| {
                let grey = |layer| [heightmap::grey(world, layer).to_be_bytes()[0]; 3];
                let highest = |tile: &Tile| highest_layers(&roof::uncovered(world, tile).solid);
                heightmap::heights(generator, world, columns, level, highest).into_iter().map(grey).collect()
            }),
            Layer::Biome(biomes) => return biomes.draw(&mut self.evaluator, world.recipe(), view),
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
    // Each piece surveys a margin for its shadows, so large ones waste less, if there are enough to go round.
    let side = if image.count() >= job.threads.saturating_mul(2 * 512 * 512) { 512 } else { 256 };
    files::replace_with(path, |output| {
        raster::encode_png(view.size(), (png::ColorType::Rgb, png::BitDepth::Eight), output, |rows| {
            let draw = |mapper: &mut Mapper, &piece: &Area| mapper.draw(world, layer, view.crop(piece));
            raster::write_pixels(image, [side; 2], job, rows, draw)
        })
    })
}

/// Rounds channels that run from 0 to 255.
#[inline(always)]
fn to_rgb(colour: glam::Vec3) -> Rgb {
    (colour + 0.5).to_array().map(|channel| channel as u8)
}

#[inline(always)]
fn from_rgb(colour: Rgb) -> glam::Vec3 {
    colour.map(f32::from).into()
}
