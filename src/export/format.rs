//! The file formats of an export.

use std::path::Path;

use super::{ExportError, Resolution};

/// A kind of file that [`export`](super::export()) writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A [`Layer`](super::Layer) as a NumPy array: `int16` for heights of blocks and for biomes, otherwise `float32`.
    Npy,
    /// A layer in 16-bit grey, over a [`ValueRange`](super::ValueRange).
    Png,
    /// The values of [`Self::Png`], little-endian, with no header.
    R16,
    /// The visible faces, as binary glTF.
    Glb,
    /// The blocks, as a MagicaVoxel scene.
    Vox,
    /// The trees, scattered models and buildings, as comma-separated values.
    Csv,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [Self::Npy, Self::Png, Self::R16, Self::Glb, Self::Vox, Self::Csv];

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
            Self::Csv => "csv",
        }
    }

    /// The greatest width or depth of an area, in blocks. With a [`Resolution`] it counts samples, or a mesh's columns.
    pub fn max_side(self) -> u32 {
        match self {
            Self::Npy | Self::Png | Self::R16 | Self::Csv => 32_768,
            Self::Glb => 2048,
            Self::Vox => 1024,
        }
    }

    /// Fails if a side of `size` is over [`Self::max_side`].
    pub(super) fn check_size(self, size: [u32; 2], resolution: Option<Resolution>) -> Result<(), ExportError> {
        match resolution {
            _ if size.iter().all(|&side| side <= self.max_side()) => Ok(()),
            None => Err(ExportError::AreaTooLarge { size, format: self }),
            Some(_) => Err(ExportError::TooManySamples { size, format: self }),
        }
    }
}
