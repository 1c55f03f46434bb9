//! Seeds, random sources and noise. Start at [`Noise`], a weighted sum of octaves.

mod dice;
mod fractal;
mod game;
mod islands;
mod library;
mod perlin;
mod random;
mod seed;

pub(crate) use dice::Dice;
pub use fractal::{Noise, NoiseKind, NoiseSettings, Points};
pub use game::{NormalSettings, Seeding};
pub use islands::EndIslands;
pub use library::LibraryKind;
pub(crate) use random::Factory;
pub use seed::Seed;
