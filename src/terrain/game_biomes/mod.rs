//! The game's biomes, at scattered places and throughout a tile.

mod sampler;
mod ties;
mod tile;

pub(crate) use sampler::{BiomeSampler, ClimatePrograms};
pub(crate) use tile::TileBiomes;
