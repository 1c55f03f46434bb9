//! Recipes: the TOML documents that describe worlds.
//!
//! A [`Document`] is the text, which every kind of edit changes. [`Document::check`] turns it into a
//! [`Recipe`], or lists its faults.

mod bands;
mod biomes;
mod blocks;
mod customized;
mod document;
mod fault;
mod features;
mod fields;
mod formulas;
mod functions;
mod game_record;
mod history;
mod limits;
mod noises;
mod overrides;
mod pack_edits;
mod packs;
mod params;
mod presets;
mod read;
mod server_properties;
mod settings_edits;
mod show;
mod sliders;
mod source;
mod surface;
#[cfg(test)]
mod tests;
mod to_pack;
mod toml_text;
mod toml_tree;
mod upgrade;
mod view;
mod warnings;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

pub use bands::{Band, Bands, EqualBands, Height};
pub use biomes::{Biome, BiomeSet, MAX_BIOMES};
pub(crate) use blocks::hex_colour;
pub use blocks::{Block, BlockId, Palette};
pub use customized::Customized;
pub use document::{Document, MAX_RECIPE_BYTES};
pub use fault::{Fault, Place, RecipeError};
pub use features::{About, Amount, Feature, FeatureKind, Features, ORE_AMOUNTS, Ore, Setting, Tree, TreeMix};
pub use formulas::FormulaField;
pub(crate) use history::History;
pub use noises::NamedNoise;
pub(crate) use overrides::{Applied, parse_setting};
pub use pack_edits::{EditTarget, PackEdit};
pub use presets::{PRESETS, Preset};
pub use read::MAX_HEIGHT;
pub(crate) use settings_edits::short_key;
pub use sliders::Slider;
pub use source::Source;
pub use surface::SurfaceRule;
pub use toml_edit::Value;
pub use view::StartingView;
pub use warnings::{Fix, Warning, WarningKind};

use self::source::GameRules;
use crate::datapack::aquifer::Fluid;
use crate::density::{Cell, Graph, NodeId};
use crate::formula::{Formula, FormulaError, Scope, by_name_or_id};
use crate::lanes::whole;
use crate::noise::Seed;
use crate::suggest;

/// A checked recipe: everything needed to generate its world and to build its controls.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// One line on what the world is.
    pub description: String,
    /// The world's seed.
    pub seed: Seed,
    /// The sea fills open space below this y.
    pub sea_level: i32,
    /// The cell that `interpolated` uses.
    pub cell: Cell,
    /// The lowest layer; a multiple of 16.
    pub min_y: i32,
    /// The number of layers; a multiple of 16.
    pub height: u32,
    /// In the order of the file.
    pub params: Vec<Param>,
    /// The recipe's own in the order of the file, then those of its packs that it names or uses.
    pub noises: Vec<NamedNoise>,
    /// The numbers of the noises of the game's kind, then those of the pack functions that the world uses.
    pub sliders: Vec<Slider>,
    /// Present if the world comes from the game's data or from packs.
    pub source: Option<Source>,
    /// The named functions: the recipe's own in the order of the file, then those of its packs.
    pub formulas: Vec<NamedFormula>,
    /// Every formula of the recipe.
    pub graph: Graph,
    /// Solid where above 0.
    pub density: NodeId,
    /// What covers the ground. The first rule that fits a column wins.
    pub surface: Vec<SurfaceRule>,
    /// In the order of the file.
    pub biomes: Vec<Biome>,
    /// Gives each column's index in `biomes`.
    pub biome: NodeId,
    /// The index of the biome that is everywhere, if one is.
    pub fixed_biome: Option<usize>,
    /// Trees, caves, buildings and the like.
    pub features: Features,
    /// How the world is first seen.
    pub view: StartingView,
    /// What colours the ground by its height.
    pub bands: Bands,
    /// The names and colours of the blocks.
    pub palette: Palette,
    pub(crate) rules: Option<GameRules>,
    scope: Scope,
}

/// A named function.
#[derive(Clone, Debug)]
pub struct NamedFormula {
    /// Its name in formulas: for a pack's function, its id or its field of the noise router.
    pub name: String,
    /// For a pack's function, with the numbers of `[constants]` in place.
    pub formula: Formula,
    /// Whether the recipe defines it, rather than a pack.
    pub is_own: bool,
    /// Whether a pack defines it. If the recipe does too, the recipe's is the one that counts.
    pub is_in_pack: bool,
    /// False for a pack's function that this world does not need.
    pub is_used: bool,
}

/// A named number, shown as a slider.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its name in formulas.
    pub name: String,
    /// May lie outside `range`.
    pub value: f64,
    /// The ends of the slider, if the recipe gives them.
    pub range: Option<RangeInclusive<f64>>,
    /// What a larger value does.
    pub help: String,
    /// The section of the panel that it is in; empty for the first.
    pub group: String,
    /// The control that it gets.
    pub kind: ParamKind,
}

/// What values a parameter's control offers.
#[derive(Clone, Debug, PartialEq)]
pub enum ParamKind {
    /// Any number.
    Real,
    /// Whole numbers.
    Whole,
    /// On or off, which formulas see as 1 or 0.
    Switch,
    /// Whole numbers from the start of its range, each with a name.
    Choice(Vec<String>),
}

impl Recipe {
    /// The y just above the top layer.
    pub fn ceiling(&self) -> i32 {
        self.min_y + self.height.cast_signed()
    }

    /// The biome of the column at this x and z, if the world has any.
    pub fn biome_at(&self, x: f64, z: f64) -> Option<&Biome> {
        self.biomes.get(usize::from(self.biome_index(self.graph.sample(self.biome, [x, 0.0, z]) as f32)))
    }

    /// The index in [`Self::biomes`] for a value of [`Self::biome`]: the nearest that there is.
    #[inline(always)]
    pub fn biome_index(&self, value: f32) -> u8 {
        whole(value.max(0.0).min(self.biomes.len().saturating_sub(1) as f32)) as u8
    }

    pub(crate) fn sea_fluid(&self) -> Fluid {
        match self.features.on(FeatureKind::LavaOceans) {
            Some(_) => Fluid::Lava,
            None => self.rules.as_ref().map_or(Fluid::Water, |rules| rules.sea),
        }
    }

    /// Whether the only water is a sea that fills all open space below its level.
    pub fn has_level_sea(&self) -> bool {
        let has_sites = self.features.all.iter().any(|feature| feature.is_on() && feature.kind.about().has_sites);
        let has_aquifers = self.rules.as_ref().is_some_and(|rules| rules.aquifers.is_some());
        self.sea_level < self.ceiling() && self.sea_fluid() == Fluid::Water && !has_aquifers && !has_sites
    }

    /// The node of a named function or parameter. The error suggests a spelling.
    pub fn function(&self, name: &str) -> Result<NodeId, String> {
        let names = || self.scope.values.keys().map(String::as_str);
        by_name_or_id(name, |name| self.scope.values.get(name).copied())
            .ok_or_else(|| suggest::unknown("function", name, names()))
    }

    /// Adds a formula to the graph. It may use every name of the recipe.
    pub fn add_formula(&mut self, text: &str) -> Result<NodeId, FormulaError> {
        Formula::parse(text)?.lower(&mut self.graph, &self.scope)
    }

    /// The names of the functions that vary from place to place.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let varying = self.scope.values.iter().filter(|(_, node)| self.graph.as_constant(**node).is_none());
        varying.map(|(name, _)| name.as_str()).filter(|name| !["x", "y", "z"].contains(name))
    }

    /// Equal for two recipes that give the same blocks, whatever their colours, help and unused parts.
    pub fn terrain_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.sea_level, self.cell, self.min_y, self.height, self.graph.digest(self.density)).hash(&mut hasher);
        for rule in &self.surface {
            let limits = rule.limits().map(|node| self.graph.digest(node));
            (rule.top, rule.under, rule.depth, limits, rule.biomes, rule.is_fertile).hash(&mut hasher);
        }
        (self.graph.digest(self.biome), self.biomes.len()).hash(&mut hasher);
        self.features.digest(&self.graph, &self.palette, self.seed, &mut hasher);
        (&self.bands.strata, self.bands.keeps_soil).hash(&mut hasher);
        if let Some(GameRules { sea_block, aquifers, veins, .. }) = &self.rules {
            let aquifers = aquifers
                .as_ref()
                .map(|aquifers| (aquifers.random, aquifers.functions().map(|node| self.graph.digest(node))));
            let veins = veins.as_ref().map(|(veins, blocks)| {
                (veins.random, blocks, [veins.outline, veins.toggle, veins.gap].map(|node| self.graph.digest(node)))
            });
            (sea_block, aquifers, veins).hash(&mut hasher);
        }
        hasher.finish()
    }
}
