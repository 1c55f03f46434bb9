//! Seeds, random sources and noise. Start at [`Noise`], a weighted sum of octaves.
//!
//! [`Noise::sample`] defines each kind at one point, and [`Noise::fill`] is the fast way to a batch.
//! The kinds of FastNoiseLite are in `fastnoise_lite`, and those of the `noise` crate in `noise_rs`.

mod batch;
mod cell_rng;
mod code;
#[cfg(test)]
mod code_tests;
mod fastnoise_lite;
mod fractal;
mod game;
mod hash;
mod islands;
mod lattice;
mod noise_rs;
mod octaves;
mod perlin;
mod preview;
mod random;
mod seed;
mod settings;
mod stack;
mod table;
#[cfg(test)]
mod tests;

pub use batch::Points;
pub(crate) use cell_rng::CellRng;
pub use fastnoise_lite::FastKind;
pub use fractal::Noise;
pub use game::{NormalSettings, Seeding};
pub use islands::EndIslands;
pub use noise_rs::LibraryKind;
pub use octaves::Octaves;
pub(crate) use random::Factory;
pub use seed::Seed;
pub use settings::{NoiseKind, NoiseSettings, Style, Styling};
pub(crate) use stack::{OctaveStack, StackSettings};
