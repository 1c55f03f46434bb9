//! From a recipe to blocks. Make a [`World`], then ask a [`Generator`] for its [`Tile`]s.
//!
//! A block depends only on the recipe and its position: not on the order of tiles, the number of
//! threads or the CPU.

// A tile is made by an ordered list of passes: start at `pipeline`. Each module imports only from those above it here:
//
// voxel                coordinates, bit masks and the tile
// lattice              sampling a density and interpolating it
// fields, soil         the fields of a column; the choice of its biome and surface rule
// fluid_levels         the levels of lakes and rivers
// game_biomes          the climate and the biomes of a Minecraft world
// game_surface         its surface rules, pillars and icebergs
// game_carvers         its caves and canyons
// roof, compiled       what is worked out once for a world
// features             where caves, buildings and trees go, and their shapes
// pass                 what a pass is
// passes, minecraft    the passes of every world, and those of Minecraft's
// pipeline             their order, and the stages
// world, generator     the public interface
// biome_lookup         the biomes at any places, of a recipe or of the game
// biome_overlay        a tile in the colours of its biomes
// nearest              the search for a feature

mod biome_lookup;
#[cfg(any(feature = "bevy", test))]
mod biome_overlay;
mod compiled;
mod features;
mod fields;
mod fluid_levels;
mod game_biomes;
mod game_carvers;
mod game_surface;
mod generator;
mod lattice;
#[cfg(test)]
mod lod_tests;
mod minecraft;
mod nearest;
mod pass;
mod passes;
mod pipeline;
#[cfg(test)]
mod river_tests;
mod roof;
mod soil;
#[cfg(test)]
pub(crate) mod tests;
mod voxel;
mod world;

pub(crate) use biome_lookup::BiomeLookup;
pub use features::{FeatureView, PlacedObject};
pub use generator::Generator;
pub use pipeline::Stage;
pub(crate) use voxel::TintMap;
pub use voxel::{BlockPos, CHUNK_WIDTH, ChunkPos, MAX_LEVEL, TILE_WIDTH, Tile, TileKey, WORLD_RADIUS};
#[cfg(feature = "bevy")]
pub(crate) use voxel::{CELL_COLUMNS, CELLS};
pub(crate) use voxel::{
    Mask, OpaqueSea, Plane, SPAN, STONE_SLOT, Slot, bits_below, column_index, ground_y, highest_layers, sample_offset,
    set_bits,
};
pub use world::World;
