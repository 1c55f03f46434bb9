//! Minecraft's aquifers: a jittered Voronoi diagram in which each cell has a fluid level of its own.
//!
//! [`near`] is exact, for tiles at full detail. [`far`] is an approximation for the others.

mod centres;
pub(crate) mod far;
pub(crate) mod near;
mod sampler;
#[cfg(test)]
mod tests;
