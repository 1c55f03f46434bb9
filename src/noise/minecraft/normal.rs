//! A noise file of any version of the game. From 26.3 a file also says how its octaves are scaled.

use std::ops::RangeInclusive;

use super::seeding::NormalSettings;

/// The standard deviation of one octave of Perlin noise.
const OCTAVE_DEVIATION: f64 = 0.270_224_783_124_521_1;

/// The game's normal noise, as a file or a recipe gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct NormalNoise {
    /// The first octave's frequency is 2 to this power, in cells for each block.
    pub first_octave: i32,
    /// One for each octave, each of twice the frequency before.
    pub amplitudes: Vec<f64>,
    /// Multiplies the whole noise, and does so twice with [`Normalize::Legacy`].
    pub base_amplitude: f64,
    /// How the sum of the octaves is scaled.
    pub normalize: Normalize,
}

/// How a [`NormalNoise`] scales the sum of its octaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normalize {
    /// To a standard deviation of a third of the octaves' weights, which add up to 1 if every amplitude is 1.
    Yes,
    /// The same, but with weights that start from 1.
    No,
    /// By the estimate that the game used up to 26.2.
    Legacy,
}

impl Normalize {
    /// How files and recipes spell [`Self::Legacy`]. The others are `true` and `false`.
    pub const LEGACY_NAME: &str = "legacy";

    /// The choice that `true` or `false` stands for.
    pub fn of_flag(flag: bool) -> Self {
        if flag { Self::Yes } else { Self::No }
    }

    /// The reverse of [`Self::of_flag`].
    pub fn flag(self) -> Option<bool> {
        (self != Self::Legacy).then_some(self == Self::Yes)
    }
}

impl NormalNoise {
    /// What `base_amplitude` may be.
    pub const BASE_AMPLITUDES: RangeInclusive<f64> = 1e-5..=1e6;

    /// The same noise in the form of 26.2, which has all of the scaling in its amplitudes.
    pub fn to_settings(&self) -> NormalSettings {
        let mut settings = NormalSettings { first_octave: self.first_octave, amplitudes: self.amplitudes.clone() };
        let weights = || (0..).zip(&self.amplitudes).map(|(slot, amplitude)| amplitude * 0.5f64.powi(slot));
        let deviation = OCTAVE_DEVIATION * (2.0 * weights().map(|weight| weight * weight).sum::<f64>()).sqrt();
        if deviation == 0.0 {
            return settings;
        }
        let normalized = weights().sum::<f64>() / 3.0 / deviation / settings.scale();
        let factor = match self.normalize {
            Normalize::Yes => normalized,
            Normalize::No => normalized / settings.first_weight(),
            Normalize::Legacy => self.base_amplitude,
        };
        for amplitude in &mut settings.amplitudes {
            *amplitude *= self.base_amplitude * factor;
        }
        settings
    }
}

impl From<NormalSettings> for NormalNoise {
    fn from(NormalSettings { first_octave, amplitudes }: NormalSettings) -> Self {
        Self { first_octave, amplitudes, base_amplitude: 1.0, normalize: Normalize::Legacy }
    }
}

/// A noise with no octaves, which is 0 everywhere.
impl Default for NormalNoise {
    fn default() -> Self {
        NormalSettings { first_octave: 0, amplitudes: Vec::new() }.into()
    }
}
