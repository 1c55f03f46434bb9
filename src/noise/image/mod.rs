//! Greyscale images as noises: masks and heightmaps. A file is decoded to a [`Raster`], whose [`MipChain`] a
//! [`PlacedImage`] lays on the ground.

mod decode;
mod mips;
mod placed;
mod raster;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use mips::MipChain;
pub(super) use placed::PlacedImage;
pub use placed::{ImageFilter, ImageSettings};
pub(crate) use raster::Raster;
