//! Voxel models: decoded from MagicaVoxel's `.vox` files, and packed into [`Stamp`]s that are quick to draw.

mod model;
mod stamp;
#[cfg(test)]
pub(crate) mod tests;
mod vox;

pub(crate) use model::VoxelModel;
pub(crate) use stamp::{Stamp, StampRow, Voxel};
pub(crate) use vox::decode_vox;
