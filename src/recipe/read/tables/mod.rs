//! One reader for each table of a recipe.

pub(crate) mod bands;
pub(crate) mod biome_formulas;
mod biome_names;
pub(crate) mod biomes;
pub(crate) mod blocks;
pub(crate) mod extent;
pub(crate) mod features;
pub(crate) mod fluids;
pub(crate) mod noises;
pub(crate) mod params;
pub(crate) mod rivers;
pub(crate) mod scatter;
pub(crate) mod scenery;
pub(crate) mod surface;
pub(crate) mod view;
