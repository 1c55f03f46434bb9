//! Height-field meshing: a tile as a smooth grid of nodes, in place of blocks.

mod ground;
mod packed;

pub(super) use ground::NODES;
pub use ground::{Heightfield, HeightfieldNode};
pub use packed::HeightfieldMesh;
