//! The highest solid block of each column, as `.npy`, `.png` and `.r16`.

use std::io::Write;

use npyz::{AutoSerialize, WriterBuilder};

use super::stream;
use crate::export::area::within_tile;
use crate::export::{Area, ExportError, Job};
use crate::terrain::{Generator, Stage, TILE_WIDTH, Tile, World, highest_layers};

/// A few tiles make a task, so that handing it over costs little beside generating it. They lie along z,
/// so that a row of tasks is deep and most features are planned in one row only.
const PIECE_SIZE: [usize; 2] = [TILE_WIDTH, 4 * TILE_WIDTH];

/// A column with no solid block gets the y just below the world.
pub fn write_npy(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    let [width, depth] = area.size().map(u64::from);
    let header = npyz::WriteOptions::new_header_only().dtype(i16::default_dtype()).shape(&[depth, width]);
    header.writer(&mut *output).write_header_only()?;
    // A recipe keeps every y within a few thousand of zero.
    let min_y = world.recipe().min_y as i16;
    write_heights(world, area, job, output, |layer| (min_y + layer).to_ne_bytes())
}

pub fn write_png(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    stream::encode_png(area.size(), png::ColorType::Grayscale, png::BitDepth::Sixteen, output, |rows| {
        write_heights(world, area, job, rows, |layer| grey(world, layer).to_be_bytes())
    })
}

pub fn write_r16(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    write_heights(world, area, job, output, |layer| grey(world, layer).to_le_bytes())
}

/// The grey value of a layer: from 0 for the lowest, or for −1, to 65535 for the highest.
pub fn grey(world: &World, layer: i16) -> u16 {
    let top = world.recipe().height - 1;
    ((layer.max(0) as u32 * u32::from(u16::MAX) + top / 2) / top) as u16
}

/// `encode` is given the highest solid layer of each column, or −1.
fn write_heights(
    world: &World,
    area: Area,
    job: Job,
    output: &mut dyn Write,
    encode: impl Fn(i16) -> [u8; 2] + Sync,
) -> Result<(), ExportError> {
    stream::write_pixels(area, PIECE_SIZE, job, output, |generator, &piece| {
        heights(generator, world, piece, 0, |tile| highest_layers(&tile.solid)).into_iter().map(&encode).collect()
    })
}

/// Row by row, the layers that `highest` finds, where `area` counts columns of `level`.
pub fn heights(
    generator: &mut Generator,
    world: &World,
    area: Area,
    level: u8,
    highest: impl Fn(&Tile) -> [[i16; TILE_WIDTH]; TILE_WIDTH],
) -> Vec<i16> {
    let mut heights = vec![0; area.count()];
    for (key, part) in area.tiles(level) {
        let layers = highest(generator.generate(world, key, Stage::Outline));
        let [x, zs] = part.ranges();
        let columns = &layers[within_tile(x.start)..][..part.width()];
        for z in zs {
            let row = &mut heights[area.index([x.start, z])..][..part.width()];
            for (height, column) in row.iter_mut().zip(columns) {
                *height = column[within_tile(z)];
            }
        }
    }
    heights
}
