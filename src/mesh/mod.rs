//! From blocks to quads. A [`Mesher`] turns a tile into a [`TileMesh`] by greedy meshing; it knows no graphics API.
//! [`TileMesh::smooth`] makes a height field of it instead, and far tiles are mostly height fields too.

#[cfg(feature = "bevy")]
mod cave_map;
pub mod filters;
mod greedy;
mod heightfield;
mod normal_map;
#[cfg(any(feature = "bevy", test))]
mod occluders;
mod palette;
mod quad;
mod rectangle;
#[cfg(test)]
mod tests;
mod tile_mesh;

pub use greedy::Mesher;
pub(crate) use heightfield::{Heightfield, HeightfieldNode};
pub use heightfield::{HeightfieldMesh, HeightfieldVertex};
pub(crate) use heightfield::{fluid_level, top_block};
pub use normal_map::NormalHeightMap;
#[cfg(any(feature = "bevy", test))]
pub(crate) use occluders::OCCLUDER_WIDTH;
pub use palette::MESH_PALETTE_CAPACITY;
pub use quad::{Face, Quad};
pub(crate) use rectangle::Rectangle;
#[cfg(feature = "bevy")]
pub(crate) use tile_mesh::chunks_along;
pub use tile_mesh::{CHUNKS_IN_TILE, ChunkSet, Group, TileMesh};
