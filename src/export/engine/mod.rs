//! A folder of the files that a game engine's terrain importer takes.
//!
//! `kind` has what each engine accepts, `surface` samples the land, `masks` divides it by its top blocks, and
//! `instructions` writes down the numbers to type in.

mod instructions;
mod kind;
mod masks;
mod surface;

use std::path::Path;

use png::ColorType;

use self::instructions::Instructions;
pub use self::kind::Engine;
use self::masks::Masks;
use self::surface::SurfaceSample;
use super::raster::columns::{Anchor, ColumnGrid};
use super::raster::grid::SampleGrid;
use super::raster::stream;
use super::{Area, ExportError, ExportOptions, Format, Job, Report, ValueRange, objects};
use crate::files;
use crate::terrain::World;

const INSTRUCTIONS_FILE: &str = "import.txt";

/// One file of the folder.
struct File {
    name: String,
    bytes: Vec<u8>,
}

impl File {
    /// A picture with 8 bits for each channel.
    fn png(name: String, size: [u32; 2], colour: ColorType, pixels: &[u8]) -> Result<Self, ExportError> {
        let mut bytes = Vec::new();
        stream::encode_png(size, colour, png::BitDepth::Eight, &mut bytes, |rows| Ok(rows.write_all(pixels)?))?;
        Ok(Self { name, bytes })
    }
}

/// An export for an engine that has been checked against the limits.
pub struct EngineFolder {
    engine: Engine,
    area: Area,
    grid: SampleGrid,
    columns: ColumnGrid,
    pieces: Vec<Area>,
    /// `None` if it is to be measured.
    range: Option<ValueRange>,
}

impl EngineFolder {
    pub fn new(area: Area, engine: Engine, options: &ExportOptions) -> Result<Self, ExportError> {
        // The objects need every tile of the area.
        Format::Csv.check_size(area.size(), None).map_err(|_| ExportError::EngineAreaTooLarge { size: area.size() })?;
        let grid = SampleGrid::new(area, Some(options.resolution.unwrap_or(engine.default_resolution(area))))?;
        if !engine.takes_size(grid.size) {
            return Err(ExportError::BadEngineSize { engine, size: grid.size });
        }
        let columns = ColumnGrid::new(grid, Anchor::Nearest);
        Ok(Self { engine, area, grid, pieces: columns.pieces()?, columns, range: options.range })
    }

    /// Makes every file before it writes any, and leaves the other files in `folder` alone.
    pub fn write(&self, world: &World, folder: &Path, job: Job) -> Result<Report, ExportError> {
        let Self { engine, grid, .. } = *self;
        let recipe = world.recipe();
        let first_half = Job { progress: &|share| (job.progress)(share / 2.0), ..job };
        let samples = stream::collect_pixels(grid.samples(), &self.pieces, first_half, |generator, &piece| {
            surface::sample(generator, world, &self.columns, piece)
        })?;
        let mut objects = Vec::new();
        let second_half = Job { progress: &|share| (job.progress)(0.5 + share / 2.0), ..job };
        objects::write(world, self.area, second_half, &mut objects)?;

        let range = self.range.unwrap_or_else(|| ValueRange::around(samples.iter().map(|sample| sample.ground_y)));
        let masks = Masks::new(&recipe.palette, &samples);
        let water = Vec::from_iter(samples.iter().map(|sample| if sample.is_under_water { u8::MAX } else { 0 }));
        let colours = Vec::from_iter(samples.iter().map(|sample| sample.colour));
        let instructions = Instructions { engine, recipe, grid, range, masks: &masks };

        let mut contents = vec![
            heightmap(engine, grid.size, &samples, range)?,
            File::png("water.png".into(), grid.size, ColorType::Grayscale, &water)?,
            File::png("colour.png".into(), grid.size, ColorType::Rgb, colours.as_flattened())?,
            File { name: "objects.csv".into(), bytes: objects },
            File { name: INSTRUCTIONS_FILE.into(), bytes: instructions.to_string().into() },
        ];
        contents.extend(match engine {
            Engine::Unity => masks.splat_maps(grid.size, &samples)?,
            Engine::Unreal | Engine::Godot => masks.pictures(grid.size, &samples)?,
        });
        job.check_cancelled()?;
        files::replace_in_folder(folder, contents.iter().map(|file| (file.name.as_str(), file.bytes.as_slice())))?;
        let note = format!("{} has the numbers to type into {engine}", folder.join(INSTRUCTIONS_FILE).display());
        Ok(Report { range: Some(range), notes: vec![note] })
    }
}

fn heightmap(
    engine: Engine,
    size: [u32; 2],
    samples: &[SurfaceSample],
    range: ValueRange,
) -> Result<File, ExportError> {
    let grey = |sample: &SurfaceSample| range.grey(sample.ground_y);
    let mut bytes = Vec::new();
    match engine {
        // Unity's first row is at its lowest z, and its z runs north.
        Engine::Unity => {
            let from_south = samples.chunks(size[0] as usize).rev().flatten();
            bytes.extend(from_south.map(grey).flat_map(u16::to_le_bytes));
        }
        Engine::Unreal => stream::encode_grey16_png(size, &mut bytes, |rows| {
            Ok(rows.write_all(&Vec::from_iter(samples.iter().map(grey).flat_map(u16::to_be_bytes)))?)
        })?,
        Engine::Godot => bytes.extend(samples.iter().map(grey).flat_map(u16::to_le_bytes)),
    }
    Ok(File { name: engine.heightmap_file().into(), bytes })
}
