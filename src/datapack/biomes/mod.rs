//! The game's biomes: which one each *cell* of 4×4×4 blocks has, and which cell a block takes its biome from.
//!
//! | Module | Job |
//! |---|---|
//! | `climate` | A point of the seven climate axes, and the boxes that a parameter list gives its biomes |
//! | `built_in` | The two parameter lists that are in no file |
//! | `tree` | The game's search tree, whose order breaks ties |
//! | `list` | A parameter list, with a quicker search for whole columns |
//! | `biome`, `source` | Reading biomes and biome sources from packs |
//! | `reach` | Which biomes can never occur |
//! | `zoom` | The jitter that roughens the borders of cells |

mod biome;
mod built_in;
mod climate;
mod list;
mod reach;
mod source;
#[cfg(test)]
mod tests;
mod tree;
mod zoom;

pub(crate) use biome::{BiomeId, GameBiome};
pub(crate) use climate::{CLIMATE_FIELDS, Climate, DEPTH, quantised};
pub(crate) use list::{Column, ParameterList};
pub(crate) use source::{BiomeSource, BiomeSourceCache, Layout, PARAMETERS, climate_range};
pub(crate) use zoom::Zoom;
