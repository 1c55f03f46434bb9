//! Seeds, random sources and noise. Start at [`Noise`], a weighted sum of octaves.

mod fractal;
mod library;
mod perlin;
mod random;
mod seed;

pub use fractal::{Noise, NoiseKind, NoiseSettings, Points};
pub use library::LibraryKind;
pub use seed::Seed;
