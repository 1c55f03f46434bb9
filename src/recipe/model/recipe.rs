//! The checked recipe.

use super::bands::Bands;
use super::biomes::Biome;
use super::blocks::Palette;
use super::controls::{Param, Slider};
use super::features::{FeatureKind, Features};
use super::fluids::{FluidBody, RiverBanks};
use super::game_cover::GameCover;
use super::minecraft::{GameRules, Source};
use super::noises::NamedNoise;
use super::scatter::Scatter;
use super::surface::SurfaceRule;
use super::view::StartingView;
use super::world_biomes::OverlayBlocks;
use crate::datapack::WorldHeights;
use crate::datapack::aquifer::Fluid;
use crate::density::{Cell, Graph, NodeId, Plan};
use crate::formula::{Formula, Scope};
use crate::lanes::whole;
use crate::noise::Seed;

/// The most layers in a world.
pub const MAX_HEIGHT: u32 = 4064;

/// The farthest from y = 0 that a world's floor or its sea may be.
pub(crate) const FARTHEST_Y: i64 = 4096;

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
    /// Water and lava apart from the sea. Where two overlap, the first wins.
    pub fluids: Vec<FluidBody>,
    /// A function of x and z: the highest of the world's floor, the sea's level and the fluids' levels. Ground counts as
    /// dry if its top block is at this y or above.
    pub(crate) waterline: NodeId,
    /// Present if it has `[rivers]`. Their water is the last of `fluids`.
    pub(crate) river_banks: Option<RiverBanks>,
    /// What covers the ground. The first rule that fits a column wins.
    pub surface: Vec<SurfaceRule>,
    /// The entries of `[biomes]`, in the order of the file. See also [`Self::all_biomes`].
    pub biomes: Vec<Biome>,
    /// Gives each column's index in `biomes`.
    pub biome: NodeId,
    /// The index of the biome that is everywhere, if one is.
    pub fixed_biome: Option<usize>,
    /// Trees, caves, buildings and the like.
    pub features: Features,
    /// The entries of `[scatter]`, in the order of the file.
    pub(crate) scatters: Vec<Scatter>,
    /// How the world is first seen.
    pub view: StartingView,
    /// What colours the ground by its height.
    pub bands: Bands,
    /// The names and colours of the blocks.
    pub palette: Palette,
    /// Present if `source` is.
    pub(crate) rules: Option<GameRules>,
    pub(crate) game_cover: Option<GameCover>,
    /// For each of [`Self::all_biomes`]. It is empty unless the world is shown with the overlay.
    pub(crate) biome_overlay: Vec<OverlayBlocks>,
    /// The names that formulas may use.
    pub(crate) scope: Scope,
}

/// A named function.
#[derive(Clone, Debug)]
pub struct NamedFormula {
    /// Its name in formulas: for a pack's function, its id or its field of the noise router.
    pub name: String,
    /// For a pack's function, with the numbers of `[constants]` in place.
    pub formula: Formula,
    /// The same, with copies of the functions with arguments in place of its calls of them.
    pub(crate) inlined: Formula,
    /// Whether the recipe defines it, rather than a pack.
    pub is_own: bool,
    /// Whether a pack defines it. If the recipe does too, the recipe's is the one that counts.
    pub is_in_pack: bool,
    /// False for a pack's function that this world does not need.
    pub is_used: bool,
}

impl Recipe {
    pub(crate) fn world_heights(&self) -> WorldHeights {
        WorldHeights { generated: self.min_y..self.ceiling(), sea_level: self.sea_level }
    }

    /// How to follow the game's order of work, if the density depends on it and is within the limits. Only full
    /// detail does: at any other level, every cache gives its argument.
    pub(crate) fn plan_at(&self, level: u8) -> Option<Plan> {
        if level > 0 {
            return None;
        }
        Plan::new(&self.graph, self.density, self.cell).filter(|plan| plan.is_affordable(self.height as usize))
    }

    /// The y just above the top layer.
    pub fn ceiling(&self) -> i32 {
        self.min_y + self.height.cast_signed()
    }

    /// The biome of the column at this x and z, if the recipe has `[biomes]`. [`Terrain::biome`](crate::Terrain::biome)
    /// also gives those of the game.
    pub fn biome_at(&self, x: f64, z: f64) -> Option<&Biome> {
        let value = self.graph.sample(self.biome, [x, 0.0, z]) as f32;
        self.biomes.get(usize::from(self.biome_index(value)))
    }

    /// The limits of each surface rule, and then of each entry of `[scatter]`.
    pub(crate) fn limit_functions(&self) -> impl Iterator<Item = NodeId> {
        let of_rules = self.surface.iter().flat_map(SurfaceRule::limits);
        of_rules.chain(self.scatters.iter().flat_map(|scatter| scatter.limits))
    }

    /// The functions that are sampled once for each column: the limits, the biome, the forest and the waterline.
    pub(crate) fn column_functions(&self) -> Vec<NodeId> {
        self.limit_functions().chain([self.biome, self.features.forest, self.waterline]).collect()
    }

    /// Whether any entry of `[scatter]` spreads its objects by rule.
    pub(crate) fn is_scattered(&self) -> bool {
        self.scatters.iter().any(|scatter| scatter.per_chunk > 0.0)
    }

    /// The index in [`Self::biomes`] for a value of [`Self::biome`], which is clamped to those that exist.
    #[inline(always)]
    pub fn biome_index(&self, value: f32) -> u8 {
        whole(value.max(0.0).min(self.biomes.len().saturating_sub(1) as f32)) as u8
    }

    /// What the sea is made of.
    pub(crate) fn sea_fluid(&self) -> Fluid {
        match self.features.on(FeatureKind::LavaOceans) {
            Some(_) => Fluid::Lava,
            None => self.rules.as_ref().map_or(Fluid::Water, |rules| rules.sea),
        }
    }

    /// Whether the only water is a sea that fills all open space below its level.
    pub fn has_level_sea(&self) -> bool {
        let has_sites = self.features.all.iter().any(|feature| feature.is_on() && feature.kind.info().has_sites);
        let has_aquifers = self.rules.as_ref().is_some_and(|rules| rules.aquifers.is_some());
        let has_other_fluids = has_aquifers || has_sites || !self.fluids.is_empty();
        let is_painted = !self.biome_overlay.is_empty();
        self.sea_level < self.ceiling() && self.sea_fluid() == Fluid::Water && !has_other_fluids && !is_painted
    }
}
