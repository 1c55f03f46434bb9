//! A layer as a `.npy`, a `.png` or a `.r16`.

use std::io::Write;

use bytemuck::Pod;
use npyz::{AutoSerialize, WriterBuilder};

use super::grid::SampleGrid;
use super::sampler::LayerSampler;
use super::stream;
use crate::export::limits::MAX_MEASURED_SAMPLES;
use crate::export::{Area, ExportError, ExportOptions, Format, Job, Layer, Report, ValueRange};
use crate::terrain::World;

/// A layer that has been checked against the world and the limits.
pub struct LayerFile<'a> {
    world: &'a World,
    layer: Layer,
    grid: SampleGrid,
    sampler: LayerSampler<'a>,
    pieces: Vec<Area>,
    format: Format,
    /// `None` if it is to be measured.
    range: Option<ValueRange>,
    /// Whether a height was given for a layer that has no use for one.
    is_y_unused: bool,
}

impl<'a> LayerFile<'a> {
    pub fn new(world: &'a World, area: Area, options: &ExportOptions, format: Format) -> Result<Self, ExportError> {
        let recipe = world.recipe();
        let grid = SampleGrid::new(area, options.resolution)?;
        format.check_size(grid.size, options.resolution)?;
        let layer = options.layer.clone().unwrap_or_default();
        let sampler = LayerSampler::new(world, &layer, options.y, grid)?;
        let holds_heights = matches!(layer, Layer::Height | Layer::Ground | Layer::Water);
        let range = options.range.or(holds_heights.then(|| ValueRange::of_heights(recipe)));
        if range.is_none() && format != Format::Npy && grid.samples().count() > MAX_MEASURED_SAMPLES {
            return Err(ExportError::RangeNeeded);
        }
        let is_flat = |name| recipe.function(name).is_ok_and(|function| !recipe.graph.varies_y(function));
        let is_y_unused = options.y.is_some()
            && match &layer {
                Layer::Function(name) => is_flat(name),
                _ => !recipe.has_biomes_by_height(),
            };
        Ok(Self { world, layer, grid, pieces: sampler.pieces()?, sampler, format, range, is_y_unused })
    }

    pub fn write(&self, job: Job, output: &mut dyn Write) -> Result<Report, ExportError> {
        let range = match (self.format, &self.layer) {
            // A recipe keeps every y within a few thousand of zero.
            (Format::Npy, Layer::Height | Layer::Biome) => {
                self.write_npy(job, output, |value| value as i16).map(|()| None)
            }
            (Format::Npy, _) => self.write_npy(job, output, |value| value).map(|()| None),
            (Format::Png, _) => stream::encode_grey16_png(self.grid.size, output, |rows| {
                self.write_greys(job, rows, u16::to_be_bytes).map(Some)
            }),
            _ => self.write_greys(job, output, u16::to_le_bytes).map(Some),
        }?;
        Ok(Report { range, notes: self.notes(range) })
    }

    fn write_npy<T: AutoSerialize + Pod + Send>(
        &self,
        job: Job,
        output: &mut dyn Write,
        encode: impl Fn(f32) -> T + Sync,
    ) -> Result<(), ExportError> {
        let [width, depth] = self.grid.size.map(u64::from);
        let header = npyz::WriteOptions::new_header_only().dtype(T::default_dtype()).shape(&[depth, width]);
        header.writer(&mut *output).write_header_only()?;
        self.stream(job, output, encode)
    }

    /// Returns the range of the greys.
    fn write_greys(
        &self,
        job: Job,
        output: &mut dyn Write,
        to_bytes: impl Fn(u16) -> [u8; 2] + Sync,
    ) -> Result<ValueRange, ExportError> {
        if let Some(range) = self.range {
            self.stream(job, output, |value| to_bytes(range.grey(value)))?;
            return Ok(range);
        }
        let image = self.grid.samples();
        let values =
            stream::collect_pixels(image, &self.pieces, job, |buffers, &piece| self.sampler.sample(buffers, piece))?;
        let range = ValueRange::around(values.iter().copied());
        for row in values.chunks(image.width()) {
            output.write_all(Vec::from_iter(row.iter().map(|&value| to_bytes(range.grey(value)))).as_flattened())?;
        }
        Ok(range)
    }

    fn stream<T: Pod + Send>(
        &self,
        job: Job,
        output: &mut dyn Write,
        encode: impl Fn(f32) -> T + Sync,
    ) -> Result<(), ExportError> {
        stream::write_pixels(self.grid.samples(), &self.pieces, job, output, |buffers, &piece| {
            self.sampler.sample(buffers, piece).into_iter().map(&encode).collect()
        })
    }

    fn notes(&self, range: Option<ValueRange>) -> Vec<String> {
        let mut notes = Vec::new();
        if self.is_y_unused {
            notes.push(format!("note: y has no effect, as `{}` is the same at every height", self.layer));
        }
        if let Some(measured) = range.filter(|_| self.range.is_none()) {
            notes.push(format!("the greys run from {} to {}", measured.low(), measured.high()));
        }
        if self.layer == Layer::Biome {
            let biomes = self.world.recipe().all_biomes().iter().enumerate();
            notes.extend(biomes.map(|(index, biome)| format!("{index} {}", biome.name)));
        }
        notes
    }
}
