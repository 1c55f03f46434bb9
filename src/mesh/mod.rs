//! From blocks to quads. A [`Mesher`] turns a tile into a [`TileMesh`] by greedy meshing; it knows no graphics API.
//! [`TileMesh::smooth`] makes a height field of it instead.

#[cfg_attr(doc, doc(hidden))]
pub mod filters;
mod greedy;
mod heightfield;
mod normal_map;
mod occluders;
mod palette;
mod quad;
mod rectangle;
#[cfg(test)]
mod tests;
mod tile_mesh;

pub use greedy::Mesher;
pub(crate) use occluders::OCCLUDER_WIDTH;
pub use palette::MESH_PALETTE_CAPACITY;
pub use quad::{Face, Quad};
pub(crate) use rectangle::Rectangle;
pub use tile_mesh::{CHUNKS_IN_TILE, ChunkSet, Group, TileMesh};

// For the program: see lib.rs.
#[cfg_attr(doc, doc(hidden))]
pub use self::{
    heightfield::{Heightfield, HeightfieldMesh, HeightfieldNode},
    normal_map::NormalHeightMap,
};
