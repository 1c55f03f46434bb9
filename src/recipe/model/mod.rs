//! The checked recipe and its parts, as plain data. Nothing here knows of TOML.

mod bands;
mod biome_colours;
mod biomes;
mod blocks;
mod controls;
mod digest;
mod features;
mod fluids;
mod formulas;
mod game_cover;
mod minecraft;
mod noises;
mod recipe;
#[cfg(feature = "app")]
mod replace_density;
mod scatter;
mod surface;
mod view;
mod work;
mod world_biomes;

pub use bands::{Band, Bands, EqualBands, Height, Stratum};
pub(crate) use biomes::{BIOME_FUNCTION, biome_value_function};
pub use biomes::{Biome, BiomeSet, MAX_BIOMES};
#[cfg(feature = "bevy")]
pub(crate) use blocks::Pattern;
pub use blocks::{Block, BlockId, Palette};
pub(crate) use blocks::{Scenery, TintBlend, hex_colour, linear_colour, parse_colour};
pub use controls::{Param, ParamKind, Slider};
pub use features::{
    Amount, Feature, FeatureInfo, FeatureKind, FeatureValue, Features, ORE_AMOUNTS, Ore, Tree, TreeMix,
};
pub use fluids::FluidBody;
pub(crate) use fluids::RiverBanks;
pub(crate) use formulas::FORMULA_WIDTH;
pub(crate) use game_cover::{Frost, GameCover, GameSurface, SpireNoises};
pub use minecraft::Source;
pub(crate) use minecraft::{GameRules, OreVeins};
pub use noises::NamedNoise;
pub(crate) use recipe::FARTHEST_Y;
pub use recipe::{MAX_HEIGHT, NamedFormula, Recipe};
pub(crate) use scatter::{MAX_SCATTERS, Scatter, ScatterModel};
pub use surface::SurfaceRule;
pub use view::StartingView;
pub(crate) use work::check_work;
pub use world_biomes::AbsentBiome;
