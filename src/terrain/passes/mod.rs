//! The generation passes that any world may have. `pipeline` puts them in order.

pub(super) mod bands;
pub(super) mod biomes;
pub(super) mod cave_fill;
pub(super) mod features;
pub(super) mod ores;
pub(super) mod sea;
pub(super) mod shape;
pub(super) mod surface;
pub(super) mod trees;
