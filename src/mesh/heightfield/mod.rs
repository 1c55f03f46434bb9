//! Height-field meshing: a tile's ground as a simplified triangle mesh with a texture, in place of blocks.
//!
//! | Step | Where |
//! |---|---|
//! | Find the height, normal and block of each node | `smooth` for the smooth view, `far` for far land |
//! | Find what of far land a height field cannot show | `overhangs`, `cliffs` |
//! | Leave out the nodes that the shape does not need | `rtin` |
//! | Pack what is left for a renderer | `packed` |
//! | Cover the open water with quads | `water` |

#[cfg(any(feature = "bevy", test))]
mod cliffs;
#[cfg(any(feature = "bevy", test))]
mod far;
mod ground;
#[cfg(any(feature = "bevy", test))]
mod overhangs;
mod packed;
mod rtin;
mod smooth;
#[cfg(test)]
mod tests;
mod water;

pub use ground::{Heightfield, HeightfieldNode};
pub(crate) use ground::{fluid_level, top_block};
pub use packed::{HeightfieldMesh, HeightfieldVertex};
