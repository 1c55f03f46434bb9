//! Maps, heightmaps and models of an area.
//!
//! [`export`] writes the blocks in a form that other programs read, and [`map`] draws them from above. Both spread the
//! work over threads, report progress and can be cancelled: see [`Job`].
//!
//! ```
//! use farlands::export::{Area, Job, export};
//! use farlands::{recipe::Document, terrain::World};
//!
//! let world = World::new(Document::open("highlands")?.check()?);
//! let folder = tempfile::tempdir()?;
//! export(&world, Area::new([-50, -50], [100, 100])?, &folder.path().join("hills.glb"), Job::new(2))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
mod error;
mod format;
mod job;
mod limits;
pub mod map;
mod model;
mod raster;

use std::path::Path;

pub use self::area::Area;
pub use self::error::ExportError;
pub use self::format::Format;
pub use self::job::Job;
use self::model::{blocks, smooth, vox};
use self::raster::heightmap;
use crate::files;
use crate::terrain::World;

/// Writes `area` to `path`, in the [`Format`] that its extension names. The file is the same for any
/// number of threads.
pub fn export(world: &World, area: Area, path: &Path, job: Job) -> Result<(), ExportError> {
    let write = match format_for(area, path)? {
        Format::Npy => heightmap::write_npy,
        Format::Png => heightmap::write_png,
        Format::R16 => heightmap::write_r16,
        Format::Glb => blocks::write,
        Format::Vox => vox::write,
    };
    files::replace_with(path, |output| write(world, area, job, output))
}

/// Writes the smooth ground of `area` and its water to `path`, which must be a `.glb`.
pub fn export_smooth(world: &World, area: Area, path: &Path, job: Job) -> Result<(), ExportError> {
    match format_for(area, path)? {
        Format::Glb => files::replace_with(path, |output| smooth::write(world, area, job, output)),
        _ => Err(ExportError::NotGlb),
    }
}

fn format_for(area: Area, path: &Path) -> Result<Format, ExportError> {
    let format = Format::of(path).ok_or(ExportError::UnknownFormat)?;
    if area.size().iter().any(|&side| side > format.max_side()) {
        return Err(ExportError::AreaTooLarge { size: area.size(), format });
    }
    Ok(format)
}
