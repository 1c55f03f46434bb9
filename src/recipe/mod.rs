//! Recipes: the TOML documents that describe worlds.
//!
//! A [`Document`] is the text, which every kind of edit changes. [`Document::check`] turns it into a
//! [`Recipe`], or lists its faults.

// From the bottom up: `fault` and `toml` are tools, `model` is the checked recipe as plain data, `read` builds the
// model from TOML, and `document` owns and edits the text. `warnings` and `minecraft` build on all of those.

mod document;
mod fault;
mod minecraft;
mod model;
mod read;
#[cfg(test)]
mod tests;
mod toml;
mod warnings;

pub use document::Document;
#[cfg(feature = "cli")]
pub(crate) use document::apply::AppliedOverrides;
#[cfg(feature = "app")]
pub(crate) use document::history::History;
#[cfg(feature = "cli")]
pub(crate) use document::overrides::parse_override;
#[cfg(feature = "app")]
pub(crate) use document::presets::STARTERS;
pub use document::presets::{PRESETS, Preset};
pub use fault::{Fault, FaultKind, Place, RecipeError};
pub use minecraft::customized::Customized;
pub use minecraft::pack_edits::edit::{EditTarget, PackEdit};
#[cfg(feature = "app")]
pub(crate) use minecraft::read::settings_keys::short_key;
#[cfg(feature = "app")]
pub(crate) use minecraft::remedies::Remedy;
#[cfg(feature = "cli")]
pub(crate) use minecraft::sources::Definition;
#[cfg(feature = "app")]
pub(crate) use minecraft::stack_edits::{GamePaths, SourceKey};
#[cfg(feature = "bevy")]
pub(crate) use model::Pattern;
#[cfg(feature = "app")]
pub(crate) use model::parse_colour;
pub use model::{
    AbsentBiome, Amount, Band, Bands, Biome, BiomeSet, Block, BlockId, EqualBands, Feature, FeatureInfo, FeatureKind,
    FeatureValue, Features, FluidBody, Height, MAX_BIOMES, MAX_HEIGHT, NamedFormula, NamedNoise, ORE_AMOUNTS, Ore,
    Palette, Param, ParamKind, Recipe, Slider, Source, StartingView, Stratum, SurfaceRule, Tree, TreeMix,
};
pub(crate) use model::{Scatter, ScatterModel};
pub(crate) use model::{TintBlend, hex_colour, linear_colour};
pub use read::limits::MAX_RECIPE_BYTES;
pub use toml::diagnostics::FormulaField;
pub use toml_edit::Value;
#[cfg(feature = "app")]
pub(crate) use warnings::OldLimit;
pub use warnings::warning::{Fix, Warning, WarningKind};
#[cfg(feature = "app")]
pub(crate) use {read::linked_files::built_in_models, read::tables::rivers::river_settings, toml::tree::as_number};

pub use crate::datapack::{FileUpdate, NewPack, PackUpdate};
pub use crate::formula::{Formula, FormulaError, Scope};
pub use minecraft::PackFormat;
pub(crate) use model::{Frost, GameCover, GameSurface, SpireNoises};
#[cfg(feature = "app")]
pub(crate) use read::tables::noises::is_raw_image;
