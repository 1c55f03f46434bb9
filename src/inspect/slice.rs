//! A whole picture of a plane, with its statistics.

use std::path::Path;

use super::statistics::Statistics;
use crate::export::map::{Layer, Mapper, View};
use crate::export::{Area, ExportError, Format, Job};
use crate::files;
use crate::picture::{Image, MAX_PICTURE_SIDE};
use crate::terrain::World;

/// A picture, and what it shows.
pub struct Slice {
    /// One pixel for each of the view's.
    pub image: Image,
    /// Of all its pixels.
    pub statistics: Statistics,
}

impl Slice {
    /// The side of a piece, in pixels. With the apron that a contour needs, a row fills one batch.
    pub const PIECE_SIDE: u32 = crate::lanes::LANES as u32 - 2;

    /// A slice is held in memory, so its limit is lower than a map's.
    pub fn check_size(size: [u32; 2]) -> Result<(), ExportError> {
        if size.iter().all(|&pixels| pixels <= MAX_PICTURE_SIDE) { Ok(()) } else { Err(ExportError::SliceTooLarge) }
    }

    /// Draws `view` of `layer`. The result is the same for any number of threads.
    pub fn draw(world: &World, layer: &Layer, view: View, job: Job) -> Result<Self, ExportError> {
        let size = view.size();
        Self::check_size(size)?;
        let whole = view.pixels();
        let piece_size = match layer {
            // A tile has the world's whole height, so rows of pieces would each generate it again.
            Layer::Blocks(plane) if plane.is_upright() => [Self::PIECE_SIDE, size[1]],
            _ => [Self::PIECE_SIDE; 2],
        };
        let mut slice =
            Self { image: Image { size, pixels: vec![[0; 3]; whole.count()] }, statistics: Statistics::new(layer) };
        let draw = |mapper: &mut Mapper, &piece: &Area| mapper.read(world, layer, view.crop(piece));
        job.run(&whole.pieces(piece_size.map(|pixels| pixels as usize)), draw, |piece, drawing| {
            let corner = piece.origin().map(|pixels| pixels as u32);
            slice.statistics.add(&drawing.readings);
            slice.image.paste(&Image { size: piece.size(), pixels: drawing.pixels }, corner);
            Ok(())
        })?;
        Ok(slice)
    }

    /// Writes the picture to `path` as a PNG.
    pub fn save(&self, path: &Path) -> Result<(), ExportError> {
        if Format::of(path) != Some(Format::Png) {
            return Err(ExportError::NotPng);
        }
        Ok(files::replace(path, &self.image.to_png(None)?)?)
    }
}
