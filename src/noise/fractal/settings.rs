//! What decides a noise: its kind, its octaves, their style and where it is sampled.

use std::ops::RangeInclusive;

use crate::lanes::Real;
use crate::noise::fastnoise_lite::{FastKind, FastOptions};
use crate::noise::noise_rs::LibraryKind;
use crate::noise::random::Seed;

/// What a noise's octaves are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoiseKind {
    /// Improved Perlin noise, on the project's SIMD kernel.
    Gradient,
    /// One unrelated value for each cell, with no smoothing.
    Hash,
    /// A generator of FastNoiseLite.
    Fast(FastKind),
    /// A generator of the `noise` crate.
    Library(LibraryKind),
}

impl NoiseKind {
    /// Every kind, with its name in a recipe.
    pub const ALL: [(&str, Self); 13] = [
        ("gradient", Self::Gradient),
        ("hash", Self::Hash),
        ("fnl:opensimplex2", Self::Fast(FastKind::OpenSimplex2)),
        ("fnl:opensimplex2s", Self::Fast(FastKind::OpenSimplex2S)),
        ("fnl:cellular", Self::Fast(FastKind::Cellular)),
        ("fnl:perlin", Self::Fast(FastKind::Perlin)),
        ("fnl:value-cubic", Self::Fast(FastKind::ValueCubic)),
        ("fnl:value", Self::Fast(FastKind::Value)),
        ("noise-rs:perlin", Self::Library(LibraryKind::Perlin)),
        ("noise-rs:open-simplex", Self::Library(LibraryKind::OpenSimplex)),
        ("noise-rs:super-simplex", Self::Library(LibraryKind::SuperSimplex)),
        ("noise-rs:value", Self::Library(LibraryKind::Value)),
        ("noise-rs:worley", Self::Library(LibraryKind::Worley)),
    ];

    /// Whether another crate defines it. Those take seeds of 32 bits.
    pub fn is_from_library(self) -> bool {
        match self {
            Self::Gradient | Self::Hash => false,
            Self::Fast(_) | Self::Library(_) => true,
        }
    }

    /// Whether neighbouring cells are unrelated by design, so that aliasing is no mistake.
    pub(crate) fn is_white(self) -> bool {
        match self {
            Self::Hash => true,
            Self::Gradient | Self::Fast(_) | Self::Library(_) => false,
        }
    }

    /// Whether far tiles must add the mean of each octave that they leave out, even in the plain style.
    pub(super) fn is_biased(self) -> bool {
        match self {
            Self::Fast(kind) => kind == FastKind::Cellular,
            Self::Gradient | Self::Hash | Self::Library(_) => false,
        }
    }
}

/// The octaves of a noise of any kind but the game's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoiseSettings {
    /// What the octaves are made of.
    pub kind: NoiseKind,
    /// Library kinds use its low 32 bits.
    pub seed: Seed,
    /// The width of the first octave's cells, in blocks.
    pub wavelength: f64,
    /// How many octaves are summed.
    pub octaves: u32,
    /// Each octave's amplitude, relative to the one before.
    pub persistence: f64,
    /// Each octave's frequency, relative to the one before.
    pub lacunarity: f64,
}

impl NoiseSettings {
    /// What `wavelength` may be.
    pub const WAVELENGTHS: RangeInclusive<f64> = 1e-6..=1e12;
    /// The most octaves.
    pub const MAX_OCTAVES: u32 = 64;
}

/// What can be added to [`NoiseSettings`]. The default adds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NoiseOptions {
    /// The wavelengths along x, y and z to which the whole noise is stretched.
    pub wavelengths: Option<[f64; 3]>,
    /// After how many blocks it repeats, along x and z.
    pub period: Option<[f64; 2]>,
    /// Only for [`NoiseKind::Fast`].
    pub fast: FastOptions,
}

impl NoiseOptions {
    /// What each part of `period` may be.
    pub const PERIODS: RangeInclusive<f64> = 1e-6..=1e12;

    /// What x, y and z are multiplied by, to stretch a noise with these settings.
    pub(in crate::noise) fn scale(&self, settings: &NoiseSettings) -> [f64; 3] {
        self.wavelengths.map_or([1.0; 3], |wavelengths| wavelengths.map(|own| settings.wavelength / own))
    }
}

/// What becomes of each octave's value n before the octaves are summed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Style {
    /// n itself.
    #[default]
    Plain,
    /// 1 − 2·|n|: sharp crests between round valleys.
    Ridged,
    /// 2·|n| − 1: round hills between sharp creases.
    Billowy,
}

impl Style {
    /// Every style, with its name in a recipe.
    pub const ALL: [(&str, Self); 3] = [("plain", Self::Plain), ("ridged", Self::Ridged), ("billowy", Self::Billowy)];

    /// Restyles an octave's value, which has already been multiplied by `amplitude`.
    #[inline(always)]
    pub(in crate::noise) fn apply<T: Real>(self, value: T, amplitude: f64) -> T {
        let billow = value.abs() * T::of(2f64.copysign(amplitude)) - T::of(amplitude);
        match self {
            Self::Plain => value,
            Self::Ridged => -billow,
            Self::Billowy => billow,
        }
    }
}

/// What can be done to a noise of any kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Styling {
    /// How each octave is folded.
    pub style: Style,
    /// Added to x, y and z, after any period has wrapped them. A 2D sample has no y to add to.
    pub offset: [f64; 3],
}

impl Styling {
    /// What each part of `offset` may be.
    pub const OFFSETS: RangeInclusive<f64> = -1e12..=1e12;
}
