//! A noise of any kind, as a recipe describes it.

use super::fractal::{NoiseKind, NoiseOptions, NoiseSettings};
use super::image::ImageSettings;
use super::minecraft::{NormalNoise, Seeding};
use super::octaves::Octaves;
use super::random::Seed;

/// What a recipe's noise is made from.
#[derive(Clone, Debug, PartialEq)]
pub enum NoiseSource {
    /// Octaves in geometric series.
    Fractal {
        /// With a wavelength for each axis, `wavelength` is the shorter of those along x and z.
        settings: NoiseSettings,
        /// Its wavelengths, its period and FastNoiseLite's options.
        options: Box<NoiseOptions>,
    },
    /// The game's normal noise, as in [`Octaves::Normal`].
    Normal {
        /// With its namespace.
        id: String,
        /// Where its random numbers come from.
        seeding: Seeding,
        /// Its frequencies and amplitudes.
        settings: NormalNoise,
    },
    /// A greyscale image.
    Image(ImageSettings),
}

impl NoiseSource {
    /// The kind of an image, in a recipe.
    pub const IMAGE_KIND: &str = "image";

    /// Every kind's name in a recipe.
    pub fn kind_names() -> impl Iterator<Item = &'static str> {
        Octaves::kind_names().chain([Self::IMAGE_KIND])
    }

    /// Its kind's name in a recipe.
    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Fractal { settings, .. } => Octaves::Fractal(*settings).kind_name(),
            Self::Normal { .. } => Octaves::GAME_KIND,
            Self::Image(_) => Self::IMAGE_KIND,
        }
    }

    /// The seed that it is built from. An image has none.
    pub fn seed(&self) -> Option<Seed> {
        match self {
            Self::Fractal { settings, .. } => Some(settings.seed),
            Self::Normal { seeding, .. } => Some(seeding.seed),
            Self::Image(_) => None,
        }
    }

    /// Its own settings if it is a fractal, and otherwise those of a `gradient` noise of about its scale.
    pub fn nearest_fractal(&self) -> NoiseSettings {
        let kind = NoiseKind::Gradient;
        let seed = self.seed().unwrap_or_default();
        match self {
            Self::Fractal { settings, .. } => *settings,
            Self::Normal { settings, .. } => NoiseSettings::resembling(&settings.to_settings(), kind, seed),
            Self::Image(image) => {
                let wavelength = (image.longer_side() / 4.0).ceil();
                NoiseSettings { kind, seed, wavelength, octaves: 3, persistence: 0.5, lacunarity: 2.0 }
            }
        }
    }
}
