//! Maps, heightmaps and models of an area.
//!
//! [`export`] writes the blocks in a form that other programs read, and [`map`] draws them from
//! above. Both spread the work over threads, report progress and can be cancelled: see [`Job`].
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
mod glb;
mod heightmap;
mod job;
#[cfg_attr(doc, doc(hidden))]
pub mod map;
mod raster;
mod smooth;
mod vox;

use std::io;
use std::path::Path;

pub use area::Area;
pub use job::Job;

use crate::files;
use crate::terrain::{WORLD_RADIUS, World};

/// Why a map or an export was not made. No file has been created or changed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant is")]
pub enum ExportError {
    #[error("the width and depth of an area must be at least 1")]
    EmptyArea,
    #[error("an area must lie within {WORLD_RADIUS} blocks of the origin")]
    OutsideWorld,
    #[error("the name must end in one of {}", Format::ALL.map(|format| format!(".{}", format.extension())).join(", "))]
    UnknownFormat,
    #[error("only a mesh can be smooth, so the name must end in .glb")]
    NotGlb,
    #[error("the name of the picture must end in .png")]
    NotPng,
    #[error("the area is {}×{} blocks, and the limit for .{} is {} a side", size[0], size[1], format.extension(), format.max_side())]
    AreaTooLarge { size: [u32; 2], format: Format },
    #[error(
        "the map would be over the limit of {} pixels a side: choose a smaller area or a larger scale",
        map::MAX_SIDE
    )]
    MapTooLarge,
    #[error("the slice would be over the limit of {} pixels a side", crate::picture::MAX_PICTURE_SIDE)]
    SliceTooLarge,
    #[error("the scale must be above 0 and at most {} blocks per pixel", map::MAX_SCALE)]
    BadScale,
    #[error("the file would be over the limit of {} GiB: choose a smaller area", MAX_MODEL_BYTES >> 30)]
    FileTooLarge,
    #[error("a .vox has 255 colours, and this area has more kinds of block: choose a smaller area, or .glb")]
    TooManyColours,
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The most that a `.glb` or a `.vox` holds. Their lengths are 32 bits, which many readers take as signed.
const MAX_MODEL_BYTES: usize = 1 << 31;

/// A kind of file that [`export`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A NumPy array of `int16`: the y of each column's highest solid block.
    Npy,
    /// The same heights in 16-bit grey, from 0 for the lowest layer to 65535 for the highest.
    Png,
    /// The values of [`Self::Png`], little-endian, with no header.
    R16,
    /// The visible faces, as binary glTF.
    Glb,
    /// The blocks, as a MagicaVoxel scene.
    Vox,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Npy, Self::Png, Self::R16, Self::Glb, Self::Vox];

    /// The format that the extension of `path` names, in either case.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Npy => "npy",
            Self::Png => "png",
            Self::R16 => "r16",
            Self::Glb => "glb",
            Self::Vox => "vox",
        }
    }

    /// The greatest width or depth of an area, in blocks.
    pub fn max_side(self) -> u32 {
        match self {
            Self::Npy | Self::Png | Self::R16 => 32_768,
            Self::Glb => 2048,
            Self::Vox => 1024,
        }
    }
}

/// Writes `area` to `path`, in the [`Format`] that its extension names. The file is the same for any
/// number of threads.
pub fn export(world: &World, area: Area, path: &Path, job: Job) -> Result<(), ExportError> {
    let write = match format_for(area, path)? {
        Format::Npy => heightmap::write_npy,
        Format::Png => heightmap::write_png,
        Format::R16 => heightmap::write_r16,
        Format::Glb => glb::write,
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
