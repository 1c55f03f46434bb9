//! Voxel storage: coordinates, bit masks, and the palette-compressed [`Tile`]. Nothing here knows how blocks are chosen.

mod coords;
mod heightmap;
mod mask;
mod materials;
mod tile;
mod tints;

pub(crate) use coords::sample_offset;
pub use coords::{BlockPos, CHUNK_WIDTH, ChunkPos, MAX_LEVEL, TILE_WIDTH, TileKey, WORLD_RADIUS};
pub(crate) use heightmap::{highest_in_row, highest_layers};
pub(crate) use mask::{Mask, Plane, RUN_LENGTH, SPAN, bits_below, column_index, set_bits};
pub(crate) use materials::{STONE_SLOT, Slot};
pub use tile::Tile;
pub(crate) use tile::{OpaqueSea, TileBlock, ground_y};
pub(crate) use tints::{CELL_COLUMNS, CELLS, TintMap};
