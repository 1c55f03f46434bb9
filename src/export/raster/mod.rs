//! Raster files: the layers of an area, and the streaming writer that maps share with them.
//!
//! `grid` says where the samples are, `columns` which tiles hold them, `sampler` what their values are, and `file` how
//! those are stored.

pub mod columns;
pub mod file;
pub mod grid;
pub mod ground;
mod sampler;
pub mod stream;
