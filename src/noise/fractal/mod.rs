//! Fractal noise: octaves of any kind, summed at one point or over a batch. Start at [`OctaveSum`].

mod batch;
mod fast_fractal;
mod settings;
mod sum;

pub(super) use fast_fractal::{FastFractal, fractal_type};
pub use settings::{NoiseKind, NoiseOptions, NoiseSettings, Style, Styling};
pub(super) use sum::{Octave, OctaveSum, estimate_means};
