//! Fractal noise: octaves of any kind, summed at one point or over a batch. Start at [`Noise`].

mod batch;
mod preview;
mod settings;
mod sum;

pub use settings::{NoiseKind, NoiseSettings, Style, Styling};
pub use sum::Noise;
pub(super) use sum::Octave;
