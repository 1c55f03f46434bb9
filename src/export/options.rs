//! The options of an export, and which of them each kind of output takes.

use std::path::Path;

use super::{Engine, ExportError, Format, Layer, ValueRange};

/// What [`export_with`](super::export_with) writes. An option that the output has no use for is an error.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportOptions {
    /// What a `.npy`, `.png` or `.r16` holds. The default is [`Layer::Height`].
    pub layer: Option<Layer>,
    /// The height at which a [`Layer::Function`] or [`Layer::Biome`] is sampled. The default is the sea's level for a
    /// function, and the surface for biomes.
    pub y: Option<i32>,
    /// For a layer, a mesh or an engine. The default is a sample for each block, or the engine's next size up.
    pub resolution: Option<Resolution>,
    /// The values of black and white in a `.png`, a `.r16` or an engine's heightmap.
    pub range: Option<ValueRange>,
    /// Whether a `.glb` holds the smooth ground in place of blocks.
    pub is_smooth: bool,
    /// Writes a folder of files for this engine, in place of one file.
    pub engine: Option<Engine>,
}

/// Where an area is sampled. The first sample is at its lowest corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    /// This many blocks from each sample to the next, for as many samples as lie within the area.
    Scale(f64),
    /// This many samples along x and along z, of which the last is at the area's far corner.
    Size([u32; 2]),
}

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// One file.
    File(Format),
    /// A folder of files.
    Folder(Engine),
}

impl Target {
    /// Whether it takes [`ExportOptions::layer`].
    pub fn takes_layer(self) -> bool {
        matches!(self, Self::File(Format::Npy | Format::Png | Format::R16))
    }

    /// Whether it takes [`ExportOptions::resolution`].
    pub fn takes_resolution(self) -> bool {
        self.takes_layer() || matches!(self, Self::File(Format::Glb) | Self::Folder(_))
    }

    /// Whether it takes [`ExportOptions::range`].
    pub fn takes_range(self) -> bool {
        matches!(self, Self::File(Format::Png | Format::R16) | Self::Folder(_))
    }
}

impl ExportOptions {
    /// What these options write to `path`. Fails if that has no use for one of them.
    pub fn target(&self, path: &Path) -> Result<Target, ExportError> {
        let target = match self.engine {
            Some(engine) => Target::Folder(engine),
            None => Target::File(Format::of(path).ok_or(ExportError::UnknownFormat)?),
        };
        let unused = |option, uses| Err(ExportError::UnusedOption { option, uses });
        if self.is_smooth && target != Target::File(Format::Glb) {
            Err(ExportError::NotGlb)
        } else if self.layer.is_some() && !target.takes_layer() {
            unused("layer", "a .npy, a .png or a .r16")
        } else if self.y.is_some() && !matches!(self.layer, Some(Layer::Function(_) | Layer::Biome)) {
            unused("y", "the layer of a function, such as `density`, or `biome`")
        } else if self.range.is_some() && !target.takes_range() {
            unused("range", "a .png, a .r16 or an engine's folder")
        } else if let Some(resolution) = self.resolution.filter(|_| !target.takes_resolution()) {
            let option = if matches!(resolution, Resolution::Scale(_)) { "scale" } else { "size" };
            unused(option, "a .npy, a .png, a .r16, a .glb or an engine's folder")
        } else {
            Ok(target)
        }
    }
}
