//! From a recipe to blocks. Make a [`World`], then ask a [`Generator`] for its [`Tile`]s.
//!
//! A block depends only on the recipe and its position: not on the order of tiles, the number of
//! threads or the CPU.

#[cfg(test)]
mod aquifer_tests;
mod aquifers;
mod bands;
mod batch;
mod centres;
mod coords;
#[cfg_attr(doc, doc(hidden))]
pub mod cut;
mod exterior;
mod far_aquifers;
mod features;
mod generator;
mod ground;
mod layout;
mod mask;
mod materials;
mod probe;
mod roof;
mod sampler;
mod shaper;
mod skyline;
mod surface;
#[cfg(test)]
pub(crate) mod tests;
mod ties;
mod tile;
mod veins;
mod world;
#[cfg_attr(doc, doc(hidden))]
pub mod xray;

pub use coords::{BlockPos, CHUNK_WIDTH, ChunkPos, MAX_LEVEL, TILE_WIDTH, TileKey, WORLD_RADIUS};
#[cfg_attr(doc, doc(hidden))]
pub use features::Visit;
pub use generator::{Generator, Stage};
pub(crate) use mask::{Mask, Plane, SPAN, column_index, set_bits};
pub(crate) use materials::{STONE_SLOT, Slot};
pub(crate) use skyline::highest_layers;
pub use tile::Tile;
pub use world::World;
