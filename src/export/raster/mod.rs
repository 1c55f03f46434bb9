//! Raster files: heightmaps, and the streaming writer that maps share with them.

pub mod heightmap;
pub mod stream;
