//! Pictures of a world from above, with north at the top.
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

mod field;
mod shading;
mod view;

use std::path::Path;

use fearless_simd::Level;
pub use field::Field;
pub use view::{MAX_SCALE, MAX_SIDE, View};

use super::{Area, ExportError, Format, Job, heightmap, raster};
use crate::density::Evaluator;
use crate::files;
use crate::terrain::{Generator, World};

/// A pixel, in sRGB.
pub type Rgb = [u8; 3];

/// What a map shows.
#[derive(Clone, Debug)]
pub enum Layer {
    /// The blocks that the sky sees, lit from the north-west, with water coloured by its depth.
    Terrain,
    /// The highest solid block, from black for the lowest layer to white for the highest.
    Height,
    /// The values of a function.
    Function(Field),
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
        let (generator, level) = (&mut self.generator, view.level());
        match layer {
            Layer::Terrain => view.resample(|columns| shading::colours(generator, world, columns, level)),
            Layer::Height => view.resample(|columns| {
                let grey = |layer| [heightmap::grey(world, layer).to_be_bytes()[0]; 3];
                heightmap::heights(generator, world, columns, level).into_iter().map(grey).collect()
            }),
            Layer::Function(field) => field.draw(&mut self.evaluator, view),
        }
    }
}

/// Writes `view` to `path` as a PNG.
pub fn save(world: &World, layer: &Layer, view: View, path: &Path, job: Job) -> Result<(), ExportError> {
    if Format::of(path) != Some(Format::Png) {
        return Err(ExportError::NotPng);
    }
    let image = Area::spanning(view.size().map(|pixels| 0..pixels.into()));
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
