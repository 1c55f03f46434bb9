//! 3D models: the faces of blocks or the smooth ground as glTF, and the blocks as a MagicaVoxel scene.

pub mod blocks;
mod gltf;
pub mod region;
pub mod smooth;
pub mod vox;
