//! An export that has been checked against the world and the limits, before anything is generated.

use std::path::Path;

use super::engine::EngineFolder;
use super::model::region::MeshRegion;
use super::model::{blocks, smooth, vox};
use super::raster::file::LayerFile;
use super::{Area, ExportError, ExportOptions, Format, Job, Report, Target, objects};
use crate::files;
use crate::terrain::World;

pub(crate) struct Plan<'a> {
    world: &'a World,
    output: Output<'a>,
}

enum Output<'a> {
    Layer(LayerFile<'a>),
    Blocks(MeshRegion),
    Smooth(MeshRegion),
    Voxels(Area),
    Objects(Area),
    Folder(EngineFolder),
}

impl<'a> Plan<'a> {
    /// `options` must suit `target`: see [`ExportOptions::target`].
    pub fn new(world: &'a World, area: Area, options: &ExportOptions, target: Target) -> Result<Self, ExportError> {
        let within_limit = |format: Format| format.check_size(area.size(), None).map(|()| area);
        let output = match target {
            Target::File(format @ (Format::Npy | Format::Png | Format::R16)) => {
                Output::Layer(LayerFile::new(world, area, options, format)?)
            }
            Target::File(Format::Glb) if options.is_smooth => {
                Output::Smooth(MeshRegion::new(area, options.resolution)?)
            }
            Target::File(Format::Glb) => Output::Blocks(MeshRegion::new(area, options.resolution)?),
            Target::File(Format::Vox) => Output::Voxels(within_limit(Format::Vox)?),
            Target::File(Format::Csv) => Output::Objects(within_limit(Format::Csv)?),
            Target::Folder(engine) => Output::Folder(EngineFolder::new(area, engine, options)?),
        };
        Ok(Self { world, output })
    }

    pub(super) fn write(&self, path: &Path, job: Job) -> Result<Report, ExportError> {
        let world = self.world;
        let mut report = Report::default();
        match &self.output {
            Output::Layer(layer) => {
                files::replace_with(path, |output| layer.write(job, output).map(|made| report = made))?
            }
            Output::Blocks(region) => files::replace_with(path, |output| blocks::write(world, *region, job, output))?,
            Output::Smooth(region) => files::replace_with(path, |output| smooth::write(world, *region, job, output))?,
            Output::Voxels(area) => files::replace_with(path, |output| vox::write(world, *area, job, output))?,
            Output::Objects(area) => files::replace_with(path, |output| objects::write(world, *area, job, output))?,
            Output::Folder(folder) => report = folder.write(world, path, job)?,
        }
        if let Output::Blocks(region) | Output::Smooth(region) = self.output {
            report.notes.extend(region.note());
        }
        Ok(report)
    }
}
