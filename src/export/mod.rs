//! Maps, layers, models and lists of objects of an area, and folders for game engines.
//!
//! [`export_with`] writes the land in a form that other programs read, and [`map`] draws them from above. Both spread the
//! work over threads, report progress and can be cancelled: see [`Job`].
//!
//! ```
//! use farlands::export::{Area, ExportOptions, Job, Layer, Resolution, export, export_with};
//! use farlands::{recipe::Document, terrain::World};
//!
//! let world = World::new(Document::open("highlands")?.check()?);
//! let folder = tempfile::tempdir()?;
//! export(&world, Area::new([-50, -50], [100, 100])?, &folder.path().join("hills.glb"), Job::new(2))?;
//!
//! let ground = ExportOptions { layer: Some(Layer::Ground), resolution: Some(Resolution::Scale(4.0)), ..Default::default() };
//! export_with(&world, Area::new([0, 0], [256, 256])?, &ground, &folder.path().join("ground.npy"), Job::new(2))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
mod engine;
mod error;
mod format;
mod job;
mod layer;
mod limits;
pub mod map;
mod model;
mod objects;
mod options;
mod plan;
mod range;
mod raster;
mod report;

use std::path::Path;

pub use self::area::Area;
pub use self::engine::Engine;
pub use self::error::ExportError;
pub use self::format::Format;
pub use self::job::Job;
pub use self::layer::Layer;
pub use self::options::{ExportOptions, Resolution, Target};
pub(crate) use self::plan::Plan;
pub use self::range::ValueRange;
pub use self::report::Report;
use crate::terrain::World;

/// Writes `area` to `path`, in the [`Format`] that its extension names, or as a folder for an [`Engine`]. The result is
/// the same for any number of threads.
pub fn export_with(
    world: &World,
    area: Area,
    options: &ExportOptions,
    path: &Path,
    job: Job,
) -> Result<Report, ExportError> {
    Plan::new(world, area, options, options.target(path)?)?.write(path, job)
}

/// [`export_with`] the default options.
pub fn export(world: &World, area: Area, path: &Path, job: Job) -> Result<(), ExportError> {
    export_with(world, area, &ExportOptions::default(), path, job).map(drop)
}

/// Writes the smooth ground of `area` and its water to `path`, which must be a `.glb`.
pub fn export_smooth(world: &World, area: Area, path: &Path, job: Job) -> Result<(), ExportError> {
    export_with(world, area, &ExportOptions { is_smooth: true, ..Default::default() }, path, job).map(drop)
}
