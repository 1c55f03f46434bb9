//! The two ways to describe a noise's octaves, and the nearest match for each in the other.

use super::fractal::{NoiseKind, NoiseSettings};
use super::minecraft::{NormalSettings, Seeding};
use super::random::Seed;
use super::sampler::Noise;

/// The octaves of a noise of any kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Octaves {
    /// Frequencies and amplitudes in geometric series.
    Fractal(NoiseSettings),
    /// The game's normal noise.
    Normal {
        /// With its namespace, such as `minecraft:erosion`. Together with `seeding` it seeds the noise.
        id: String,
        /// Where its random numbers come from.
        seeding: Seeding,
        /// Its frequencies and amplitudes.
        settings: NormalSettings,
    },
}

impl Octaves {
    /// The kind of the game's normal noise, in a recipe.
    pub const GAME_KIND: &str = "minecraft";

    /// Every kind's name in a recipe.
    pub fn kind_names() -> impl Iterator<Item = &'static str> {
        NoiseKind::ALL.into_iter().map(|(name, _)| name).chain([Self::GAME_KIND])
    }

    /// Its kind's name in a recipe.
    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Normal { .. } => Self::GAME_KIND,
            Self::Fractal(settings) => {
                let entry = NoiseKind::ALL.into_iter().find(|&(_, kind)| kind == settings.kind);
                entry.expect("every kind has a name").0
            }
        }
    }

    /// The seed that it is built from.
    pub fn seed(&self) -> Seed {
        match self {
            Self::Fractal(settings) => settings.seed,
            Self::Normal { seeding, .. } => seeding.seed,
        }
    }

    /// The noise that sums them, in the plain style.
    pub fn build(&self) -> Noise {
        match self {
            Self::Fractal(settings) => Noise::new(settings),
            Self::Normal { id, seeding, settings } => seeding.normal(id, settings),
        }
    }
}

impl NoiseSettings {
    /// Octaves that span the wavelengths of a normal noise, and weaken about as fast.
    pub fn resembling(normal: &NormalSettings, kind: NoiseKind, seed: Seed) -> Self {
        let used = || (0..).zip(&normal.amplitudes).filter(|(_, amplitude)| **amplitude != 0.0);
        let (first, first_amplitude) = used().next().unwrap_or((0, &1.0));
        let (last, last_amplitude) = used().last().unwrap_or((0, &1.0));
        // The game halves each octave before it applies the amplitudes.
        let persistence = 0.5 * (last_amplitude / first_amplitude).abs().powf(1.0 / f64::from((last - first).max(1)));
        let (shortest, longest) = Self::WAVELENGTHS.into_inner();
        Self {
            kind,
            seed,
            wavelength: 0.5f64.powi(normal.first_octave + first).clamp(shortest, longest),
            octaves: (last - first + 1).cast_unsigned().min(Self::MAX_OCTAVES),
            persistence: rounded(persistence.min(1.0)),
            lacunarity: 2.0,
        }
    }
}

impl NormalSettings {
    /// As many octaves with the same weights, from the nearest wavelength that is a power of 2.
    pub fn resembling(fractal: &NoiseSettings) -> Self {
        let amplitude = |index: u32| rounded((2.0 * fractal.persistence.min(1.0)).powi(index.cast_signed()));
        Self {
            // Wavelengths lie between 2⁻²⁰ and 2⁴⁰.
            first_octave: -fractal.wavelength.log2().round() as i32,
            amplitudes: (0..fractal.octaves).map(amplitude).collect(),
        }
    }
}

/// To three decimals, since it will be written into a recipe.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
