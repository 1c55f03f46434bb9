//! Seeds, random number generators and coherent noise. Start at [`Noise`]: a weighted sum of octaves, or an image.
//!
//! [`Noise::sample`] defines each kind at one point. A SIMD kernel gives the same values for a batch of points.

// Each module imports only from those above it here:
//
// random                     seeds and random number generators
// kernel                     what the SIMD kernels share
// perlin, hash               one octave of the crate's own kinds
// fastnoise_lite, noise_rs   one octave of each library's kinds
// fractal                    sums of octaves, and their settings
// image                      greyscale images, their files and their mip levels
// period                     makes a noise repeat
// sampler, preview           `Noise`, which is any of those at an offset, stretched or repeated
// minecraft                  the game's noises, and how it seeds them
// octaves, source, code      a noise as a recipe describes it, and as Rust source
//
// To add a kind of noise:
//
// 1. Write one octave of it in a file beside `hash.rs`, which is a short example, and declare the module below. Its
//    values should span about ±1, and be finite at any coordinates.
// 2. Add a variant to `NoiseKind` in `fractal/settings.rs`, and one to `Source` in `fractal/sum.rs`. The compiler then
//    points to each `match` that needs an arm, in `fractal` and in `code.rs`. With no SIMD kernel yet, send it to
//    `sum_by_point` in `OctaveSum::fill`. In `code.rs`, the arm of `Gradient` works for any kind.
// 3. Add its name in a recipe to `NoiseKind::ALL`. The compiler does not ask for this.
// 4. Describe it in docs/noises.md.
//
// The recipe reader, the explorer's list of kinds and the tests in `tests.rs` all work from `NoiseKind::ALL`. Another
// generator of a library needs no `Source`: only a variant of `FastKind` or `LibraryKind`, a kernel and a name.

mod code;
#[cfg(test)]
mod code_tests;
mod fastnoise_lite;
mod fractal;
mod hash;
mod image;
mod kernel;
mod minecraft;
mod noise_rs;
mod octaves;
#[cfg(test)]
mod option_tests;
mod period;
mod perlin;
mod preview;
mod random;
mod sampler;
mod source;
#[cfg(test)]
mod tests;

pub use crate::lanes::{LANES, Lanes, Real};
pub use ::fastnoise_lite::{CellularDistanceFunction, CellularReturnType, DomainWarpType, RotationType3D};
pub use fastnoise_lite::{Cellular, DomainWarp, FastKind, FastOptions, WarpFractal};
pub use fractal::{NoiseKind, NoiseOptions, NoiseSettings, Style, Styling};
#[cfg(test)]
pub(crate) use image::tests::grey_png;
pub use image::{ImageFilter, ImageSettings};
pub(crate) use image::{MipChain, Raster};
pub use kernel::Points;
pub(crate) use minecraft::temperature;
pub use minecraft::{EndIslands, NormalNoise, NormalSettings, Normalize, Seeding};
pub(crate) use minecraft::{OctaveStack, StackSettings};
pub use noise_rs::LibraryKind;
pub use octaves::Octaves;
pub use random::Seed;
pub(crate) use random::{CellRng, Random, RandomFactory};
pub use sampler::Noise;
pub use source::NoiseSource;
