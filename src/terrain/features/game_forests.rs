//! How many of the game's trees each biome has, and which.
//!
//! The game makes a number of tries in each chunk, and a try fails beneath a crown. If a crown covers the share a of a
//! chunk, t tries give about ln(1 + t·a) / a trees. Here each cell of 4×4 blocks has room for one of those.

use std::sync::{Arc, OnceLock};

use glam::I64Vec2;

use super::forests::CELL_BLOCKS;
use super::game_tree_shapes::{SIZES, crown_area, grow};
use super::planner::seed_of;
use super::tree_shapes::Template;
use crate::datapack::biomes::{BiomeId, BiomeSource};
use crate::datapack::features::{Floors, GameTree, Planting};
use crate::datapack::without_namespace;
use crate::noise::{CellRng, Seed};
use crate::recipe::{BlockId, FeatureKind, Recipe};

const CHUNK_COLUMNS: f64 = 256.0;
const CELLS_PER_CHUNK: f64 = CHUNK_COLUMNS / (CELL_BLOCKS * CELL_BLOCKS) as f64;

/// The game's trees in one world.
pub(crate) struct GameForests {
    pub(super) seed: Seed,
    source: Arc<BiomeSource>,
    pub(super) species: Vec<Species>,
    /// For each list of grounds, whether each block is in it.
    grounds: Vec<Vec<bool>>,
    /// For each biome, by [`Floors`]. `None` where it varies from place to place.
    even_stands: Vec<[Option<Stand>; 2]>,
    /// Whether any tree stands on every floor.
    pub(super) has_layers: bool,
}

pub(super) struct Species {
    pub tree: GameTree,
    pub log: BlockId,
    pub leaves: BlockId,
    crown_area: f64,
    templates: [OnceLock<Template>; SIZES],
}

/// The trees of one biome at one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Stand {
    tries: f64,
    /// The share of cells that have a tree.
    pub density: f64,
    /// The share of the ground that their crowns cover.
    pub cover: f64,
}

impl Species {
    pub fn template(&self, size: usize) -> &Template {
        self.templates[size].get_or_init(|| grow(&self.tree, size))
    }

    /// Such as `oak`, from the name of its leaves.
    pub fn name(&self) -> &str {
        without_namespace(&self.tree.leaves).trim_end_matches("_leaves").trim_end_matches("_block")
    }
}

impl GameForests {
    /// `None` if the world does not have the game's trees.
    pub fn new(recipe: &Recipe) -> Option<Self> {
        let cover = recipe.game_cover.as_ref().filter(|cover| !cover.tree_blocks.is_empty())?;
        let features = &cover.source.features;
        let species = features.trees.iter().zip(&cover.tree_blocks).map(|(tree, &[log, leaves])| Species {
            tree: tree.clone(),
            log,
            leaves,
            crown_area: crown_area(tree),
            templates: Default::default(),
        });
        let mut forests = Self {
            seed: seed_of(recipe, FeatureKind::Trees),
            source: Arc::clone(&cover.source),
            species: species.collect(),
            grounds: features.grounds.iter().map(|ids| recipe.palette.flags_of(ids)).collect(),
            even_stands: Vec::new(),
            has_layers: features.plantings.iter().flatten().any(|planting| planting.floors == Some(Floors::Every)),
        };
        for biome in (0..features.plantings.len() as u16).map(BiomeId) {
            let even_stand = |floors| {
                let is_even = forests.plantings(biome, floors).all(Planting::is_even);
                is_even.then(|| forests.count(biome, floors, I64Vec2::ZERO))
            };
            forests.even_stands.push([Floors::Highest, Floors::Every].map(even_stand));
        }
        Some(forests)
    }

    fn plantings(&self, biome: BiomeId, floors: Floors) -> impl Iterator<Item = &Planting> {
        self.source.features.plantings[biome.index()].iter().filter(move |planting| planting.floors == Some(floors))
    }

    #[inline]
    pub(super) fn stand(&self, biome: BiomeId, floors: Floors, column: I64Vec2) -> Stand {
        self.even_stands[biome.index()][floors as usize].unwrap_or_else(|| self.count(biome, floors, column))
    }

    fn count(&self, biome: BiomeId, floors: Floors, column: I64Vec2) -> Stand {
        let (mut tries, mut covered) = (0.0, 0.0);
        for planting in self.plantings(biome, floors) {
            let own_tries = planting.tries_at(column.as_dvec2().into());
            tries += own_tries;
            covered += own_tries * self.species[planting.tree].crown_area / CHUNK_COLUMNS;
        }
        if covered <= 0.0 {
            return Stand::default();
        }
        let crown_share = covered / tries;
        let trees = (libm::log1p(covered) / crown_share).min(CELLS_PER_CHUNK);
        Stand { tries, density: trees / CELLS_PER_CHUNK, cover: -libm::expm1(-trees * crown_share) }
    }

    /// One of the plantings of a stand, by their numbers of tries.
    #[inline]
    pub(super) fn pick(&self, biome: BiomeId, floors: Floors, column: I64Vec2, rng: &mut CellRng) -> Option<&Planting> {
        let mut rest = rng.uniform() * self.stand(biome, floors, column).tries;
        self.plantings(biome, floors).find(|planting| {
            rest -= planting.tries_at(column.as_dvec2().into());
            rest < 0.0
        })
    }

    /// Whether the tree of `planting` can stand on `ground`, beneath this much water.
    #[inline]
    pub(super) fn suits(&self, planting: &Planting, ground: BlockId, water_depth: u32) -> bool {
        water_depth <= planting.max_water_depth.unwrap_or(0)
            && planting.grounds.iter().all(|&list| self.grounds[list][usize::from(ground.0)])
    }
}
