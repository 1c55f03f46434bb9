//! Seeds and pseudorandom number generators: Minecraft's two, and SplitMix64 for the cells of a grid.

mod cell_rng;
mod generators;
mod seed;

pub(crate) use cell_rng::CellRng;
pub(super) use generators::GOLDEN_RATIO;
pub(crate) use generators::{Random, RandomFactory};
pub use seed::Seed;
