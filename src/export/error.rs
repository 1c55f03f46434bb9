//! The errors of exports, maps and slices.

use std::io;

use super::engine::Engine;
use super::format::Format;
use super::limits::{
    MAX_MAP_SCALE, MAX_MAP_SIDE, MAX_MEASURED_SAMPLES, MAX_MESH_SCALE, MAX_MODEL_BYTES, MAX_SAMPLED_TILES,
};
use crate::picture::MAX_PICTURE_SIDE;
use crate::terrain::WORLD_RADIUS;

/// Why a map or an export was not made. No file has been created or changed, unless writing a folder failed midway.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// An area has no width or no depth.
    #[error("the width and depth of an area must be at least 1")]
    EmptyArea,
    /// An area reaches beyond [`WORLD_RADIUS`].
    #[error("an area must lie within {WORLD_RADIUS} blocks of the origin")]
    OutsideWorld,
    /// The file's extension names no [`Format`].
    #[error("the name must end in one of {}", Format::ALL.map(|format| format!(".{}", format.extension())).join(", "))]
    UnknownFormat,
    /// A smooth export was asked for in another format than glTF.
    #[error("only a mesh can be smooth, so the name must end in .glb")]
    NotGlb,
    /// A map or a slice was asked for in another format than PNG.
    #[error("the name of the picture must end in .png")]
    NotPng,
    /// A side of the area is longer than [`Format::max_side`].
    #[error("the area is {}×{} blocks, and the limit for .{} is {} a side", size[0], size[1], format.extension(), format.max_side())]
    AreaTooLarge {
        /// Its width and depth, in blocks.
        size: [u32; 2],
        /// The format that was asked for.
        format: Format,
    },
    /// A side has more samples than [`Format::max_side`].
    #[error("that is {}×{} samples, and the limit for .{} is {} a side", size[0], size[1], format.extension(), format.max_side())]
    TooManySamples {
        /// The samples along x and along z.
        size: [u32; 2],
        /// The format that was asked for.
        format: Format,
    },
    /// The samples are spread over too much land.
    #[error(
        "the samples lie in {tiles} tiles of 64×64 columns, and the limit is {MAX_SAMPLED_TILES}: choose a smaller area or fewer samples"
    )]
    TooManyTiles {
        /// How many tiles would be generated.
        tiles: usize,
    },
    /// An option was given that the output has no use for.
    #[error("{option} is only for {uses}")]
    UnusedOption {
        /// Its name on the command line.
        option: &'static str,
        /// What takes it.
        uses: &'static str,
    },
    /// The world has no such layer. The text says why.
    #[error("{0}")]
    MissingLayer(String),
    /// A side has fewer than two samples.
    #[error("a size needs at least 2 samples a side, one for each corner")]
    BadSize,
    /// The engine takes no heightmap of this size.
    #[error("that is {}×{} samples, and {engine} takes {} samples a side", size[0], size[1], engine.describe_sizes())]
    BadEngineSize {
        /// The engine that was asked for.
        engine: Engine,
        /// The samples along x and along z.
        size: [u32; 2],
    },
    /// An area for an engine is larger than its list of objects may be.
    #[error("the area is {}×{} blocks, and the limit for an engine is {} a side", size[0], size[1], Format::Csv.max_side())]
    EngineAreaTooLarge {
        /// Its width and depth, in blocks.
        size: [u32; 2],
    },
    /// A mesh's columns would be narrower than a block, or too wide.
    #[error("a mesh's columns must be from 1 to {MAX_MESH_SCALE} blocks wide, not {scale}")]
    BadMeshScale {
        /// The width that was asked for, in blocks.
        scale: f64,
    },
    /// The ends of a range are not finite, or not in order.
    #[error("a range needs two finite numbers, with the lower first")]
    BadRange,
    /// An image is too large for its range to be measured.
    #[error("a range is measured for at most {MAX_MEASURED_SAMPLES} samples: give one, or choose .npy")]
    RangeNeeded,
    /// A map would have too many pixels.
    #[error("the map would be over the limit of {MAX_MAP_SIDE} pixels a side: choose a smaller area or a larger scale")]
    MapTooLarge,
    /// A slice would have too many pixels.
    #[error("the slice would be over the limit of {MAX_PICTURE_SIDE} pixels a side")]
    SliceTooLarge,
    /// The blocks per pixel are out of range.
    #[error("the scale must be above 0 and at most {MAX_MAP_SCALE} blocks per pixel")]
    BadScale,
    /// A model would be too large for its format.
    #[error("the file would be over the limit of {} GiB: choose a smaller area", MAX_MODEL_BYTES >> 30)]
    FileTooLarge,
    /// The area has more kinds of block than a `.vox` has colours.
    #[error("a .vox has 255 colours, and this area has more kinds of block: choose a smaller area, or .glb")]
    TooManyColours,
    /// The job's `cancel` flag was set.
    #[error("cancelled")]
    Cancelled,
    /// The file could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<png::EncodingError> for ExportError {
    fn from(error: png::EncodingError) -> Self {
        Self::Io(match error {
            png::EncodingError::IoError(error) => error,
            other => io::Error::other(other),
        })
    }
}
