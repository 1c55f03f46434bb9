//! Recipes: the TOML documents that describe worlds.
//!
//! A [`Document`] is the text, which every kind of edit changes. [`Document::check`] turns it into a
//! [`Recipe`], or lists its faults.

mod blocks;
mod document;
mod fault;
mod fields;
mod functions;
mod history;
mod noises;
mod overrides;
mod packs;
mod params;
mod presets;
mod read;
mod sliders;
mod source;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

pub use blocks::{Block, BlockId, Palette};
pub use document::{Document, MAX_RECIPE_BYTES};
pub use fault::{Fault, Place, RecipeError};
pub use history::History;
pub use noises::MAX_OCTAVES;
pub use presets::{PRESETS, Preset};
pub use read::MAX_HEIGHT;
pub use sliders::Slider;
pub use source::Source;
pub use toml_edit::Value;

use self::source::GameRules;
use crate::density::formula::{Formula, Scope, by_name_or_id};
use crate::density::{Cell, Graph, NodeId};
use crate::noise::{NoiseSettings, Seed};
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
    /// In the order of the file. Those of the game's kind are in `sliders` instead.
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

/// One entry of `[noises]`.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedNoise {
    /// Its name in formulas.
    pub name: String,
    /// What it shapes.
    pub help: String,
    /// Its settings, with the seed resolved.
    pub settings: NoiseSettings,
    /// Whether the recipe fixes its seed, rather than deriving it from the world's.
    pub has_own_seed: bool,
}

/// Soil for the ground that is open to the sky.
#[derive(Clone, Debug)]
pub struct SurfaceRule {
    /// The topmost block.
    pub top: BlockId,
    /// The blocks beneath it.
    pub under: BlockId,
    /// How many blocks of `under` there are.
    pub depth: u32,
    /// The rule fits where the top block's y lies strictly between these two fields.
    pub heights: [NodeId; 2],
    /// The rule fits where the slope, as rise over run, lies strictly between these two fields.
    pub slopes: [NodeId; 2],
    /// The rule fits where this field is above 0.
    pub when: NodeId,
}

impl SurfaceRule {
    /// How many fields a rule has.
    pub(crate) const LIMITS: usize = 5;

    pub(crate) fn limits(&self) -> [NodeId; Self::LIMITS] {
        [self.heights[0], self.heights[1], self.slopes[0], self.slopes[1], self.when]
    }
}

impl Recipe {
    /// The y just above the top layer.
    pub fn ceiling(&self) -> i32 {
        self.min_y + self.height.cast_signed()
    }

    /// The node of a named function or parameter. The error suggests a spelling.
    pub fn function(&self, name: &str) -> Result<NodeId, String> {
        let names = || self.scope.values.keys().map(String::as_str);
        by_name_or_id(name, |name| self.scope.values.get(name).copied())
            .ok_or_else(|| suggest::unknown("function", name, names()))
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
            (rule.top, rule.under, rule.depth, limits).hash(&mut hasher);
        }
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
