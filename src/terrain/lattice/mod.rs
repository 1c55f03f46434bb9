//! Sampling a density on a coarse lattice and interpolating between the nodes, as `interpolated` asks.
//!
//! | Type | Evaluates |
//! |---|---|
//! | [`Voxelizer`] | The sign of the density at every block of a tile |
//! | [`BlockSampler`] | The values of functions at scattered blocks of a tile |
//! | [`HeightSampler`] | The highest solid block of scattered columns, with no tile |
//!
//! All three take their arithmetic from [`interpolate`], so they agree to the last bit.

mod batch;
mod block_sampler;
mod cache;
mod density;
mod height_sampler;
mod interpolate;
mod layout;
mod pilot;
mod voxelizer;

pub(crate) use block_sampler::{BlockPrograms, BlockSampler};
pub(crate) use cache::LatticeCache;
pub(crate) use density::DensityPrograms;
pub(crate) use height_sampler::{HeightSampler, Top};
pub(crate) use voxelizer::Voxelizer;
