//! A noise that FastNoiseLite computes whole, point by point: one with options that the SIMD kernels lack.
//!
//! The library's octaves may weight each other, and it cannot give one alone. So far tiles sample them all.

use fastnoise_lite::{FastNoiseLite, FractalType};

use super::settings::{NoiseSettings, Style};
use super::sum::LIBRARY_OCTAVE_COST;
use crate::lanes::confine;
use crate::noise::fastnoise_lite::{FastKind, FastOptions, LIMIT};

/// Values are clamped to this, where many octaves strengthen each other without bound.
const LARGEST: f64 = 1e9;

pub(in crate::noise) struct FastFractal {
    generator: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    kind: FastKind,
    options: FastOptions,
    is_negated: bool,
    /// Values are clamped to it, which matters only so far out that the library's integers overflow.
    pub limit: f64,
}

/// The library's fractal for a style, and whether its values must be negated.
pub(in crate::noise) fn fractal_type(style: Style, options: &FastOptions) -> (FractalType, bool) {
    match style {
        _ if options.ping_pong_strength.is_some() => (FractalType::PingPong, false),
        Style::Plain => (FractalType::FBm, false),
        Style::Ridged => (FractalType::Ridged, false),
        Style::Billowy => (FractalType::Ridged, true),
    }
}

impl FastFractal {
    pub fn new(kind: FastKind, settings: &NoiseSettings, options: &FastOptions) -> Self {
        let seed = settings.seed.0 as i32;
        let mut generator = FastNoiseLite::with_seed(seed);
        generator.set_noise_type(Some(kind.into()));
        generator.set_frequency(Some((1.0 / settings.wavelength) as f32));
        generator.set_rotation_type_3d(Some(options.rotation));
        generator.set_fractal_octaves(Some(settings.octaves.cast_signed()));
        generator.set_fractal_gain(Some(settings.persistence as f32));
        generator.set_fractal_lacunarity(Some(settings.lacunarity as f32));
        generator.set_fractal_weighted_strength(Some(options.weighted_strength as f32));
        generator.set_fractal_ping_pong_strength(options.ping_pong_strength.map(|strength| strength as f32));
        generator.set_cellular_distance_function(Some(options.cellular.distance));
        generator.set_cellular_return_type(Some(options.cellular.return_type));
        generator.set_cellular_jitter(Some(options.cellular.jitter as f32));
        let warp = options.warp.map(|warp| warp.generator(seed));
        let mut fractal = Self { generator, warp, kind, options: *options, is_negated: false, limit: LARGEST };
        fractal.set_style(Style::Plain);
        fractal
    }

    pub fn set_style(&mut self, style: Style) {
        let (fractal, is_negated) = fractal_type(style, &self.options);
        self.generator.set_fractal_type(Some(fractal));
        self.is_negated = is_negated;
        self.limit = self.bound().min(LARGEST);
    }

    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        let value = match y {
            Some(y) => {
                let (x, y, z) = self.warp.as_ref().map_or((x, y, z), |warp| warp.domain_warp_3d(x, y, z));
                self.generator.get_noise_3d(x, y, z)
            }
            None => {
                let (x, z) = self.warp.as_ref().map_or((x, z), |warp| warp.domain_warp_2d(x, z));
                self.generator.get_noise_2d(x, z)
            }
        };
        confine(f64::from(if self.is_negated { -value } else { value }), self.limit)
    }

    pub fn octaves(&self) -> usize {
        self.generator.octaves.unsigned_abs() as usize
    }

    pub fn cost(&self) -> f64 {
        let warp_octaves = self.warp.as_ref().map_or(0, |warp| warp.octaves);
        LIBRARY_OCTAVE_COST * f64::from(self.generator.octaves + warp_octaves)
    }

    /// The longest wavelength of any octave.
    pub fn wavelength(&self) -> f64 {
        let mut frequency = f64::from(self.generator.frequency);
        for _ in 1..self.generator.octaves {
            frequency *= f64::from(self.generator.lacunarity.min(1.0));
        }
        1.0 / frequency
    }

    /// An upper bound on the magnitude of the library's values.
    fn bound(&self) -> f64 {
        let lowest = -LIMIT;
        let highest = if self.kind == FastKind::Cellular { self.options.cellular.highest().max(LIMIT) } else { LIMIT };
        // The largest that a styled octave can be, and the range of the weight that it gives the next.
        let (octave_limit, weights) = match self.generator.fractal_type {
            FractalType::Ridged => (2.0 * highest - 1.0, [1.0 - highest, 1.0]),
            FractalType::PingPong => {
                let least = (lowest + 1.0) * f64::from(self.generator.ping_pong_strength);
                (1.0 - 2.0 * least, [least, 1.0])
            }
            _ => (highest, [(lowest + 1.0) / 2.0, (highest + 1.0) / 2.0]),
        };
        let [low, high] = weights.map(|weight| (1.0 + self.options.weighted_strength * (weight - 1.0)).abs());
        let gain = f64::from(self.generator.gain.abs());
        let series = |ratio: f64| (0..self.generator.octaves).fold(0.0, |sum, _| sum * ratio + 1.0);
        octave_limit * series(gain * low.max(high)) / series(gain)
    }
}
