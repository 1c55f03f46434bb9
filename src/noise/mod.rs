//! Seeds, random sources and noise. Start at [`Noise`], a weighted sum of octaves.
//!
//! [`Noise::sample`] defines each kind at one point, and [`Noise::fill`] is the fast way to a batch.
//! The kinds of FastNoiseLite are in `fast`, and those of the `noise` crate in `library`.

mod batch;
mod code;
#[cfg(test)]
mod code_tests;
mod dice;
mod fast;
mod fractal;
mod game;
mod hash;
mod islands;
mod lattice;
mod library;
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

pub(crate) use dice::Dice;
pub use fast::FastKind;
pub use fractal::Noise;
pub use game::{NormalSettings, Seeding};
pub use library::LibraryKind;
pub use octaves::Octaves;
pub(crate) use random::Factory;
pub use seed::Seed;
pub use settings::{NoiseKind, NoiseSettings, Style, Styling};

// For the program: see lib.rs.
#[cfg_attr(doc, doc(hidden))]
pub use self::{
    batch::Points,
    islands::EndIslands,
    stack::{OctaveStack, StackSettings},
};
