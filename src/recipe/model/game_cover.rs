//! What covers the terrain of a world that is made from Minecraft's data: the game's biomes, surface rules, trees and snow.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::biomes::Biome;
use super::blocks::BlockId;
use crate::datapack::biomes::{BiomeSource, Zoom};
use crate::datapack::resources::BiomeStyles;
use crate::datapack::surface::{BAND_COUNT, SurfaceRules};
use crate::datapack::{Format, Stack};
use crate::density::{Graph, NodeId};
use crate::noise::{Noise, RandomFactory};

/// Present if the game's data or the packs have biomes, and the recipe has no `[biomes]` of its own.
#[derive(Clone, Debug)]
pub(crate) struct GameCover {
    pub format: Format,
    pub stack: Arc<Stack>,
    pub source: Arc<BiomeSource>,
    /// The name and the colour of each biome of `source`.
    pub listed: Vec<Biome>,
    /// The functions of [`CLIMATE_FIELDS`](crate::datapack::biomes::CLIMATE_FIELDS).
    pub climate: [NodeId; 6],
    pub zoom: Zoom,
    pub styles: BiomeStyles,
    /// The heights that have biomes, which may be more than are generated.
    pub heights: Range<i32>,
    /// The sea level that temperatures go by.
    pub temperature_sea_level: i32,
    /// `None` if the recipe has its own `[[surface]]`.
    pub surface: Option<Arc<GameSurface>>,
    /// The log and the leaves of each of the source's trees. Empty if the world does not have the game's trees.
    pub tree_blocks: Vec<[BlockId; 2]>,
    /// `None` if the world does not have the game's snow and ice.
    pub frost: Option<Frost>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Frost {
    pub snow: BlockId,
    pub ice: BlockId,
}

/// Surface rules, with all that they refer to in one world.
#[derive(Debug)]
pub(crate) struct GameSurface {
    pub rules: SurfaceRules,
    /// For each id in `rules`.
    pub blocks: Vec<BlockId>,
    pub noises: Vec<Arc<Noise>>,
    pub randoms: Vec<RandomFactory>,
    /// The terracotta of each layer. It is all stone if no rule places any.
    pub bands: [BlockId; BAND_COUNT],
    /// The world's own random numbers, which give the depth of soil and the icebergs.
    pub random: RandomFactory,
    /// A function of x and z: the preliminary surface, blended across each chunk.
    pub preliminary_surface: NodeId,
    pub soil_depth: Arc<Noise>,
    pub secondary_depth: Arc<Noise>,
    pub band_offset: Arc<Noise>,
    pub pillars: SpireNoises,
    pub icebergs: SpireNoises,
    pub packed_ice: BlockId,
    pub snow: BlockId,
    /// Whether a column takes its biome at y = 0, and not at its top.
    pub has_column_biomes_at_0: bool,
}

/// The noises behind the pillars of eroded badlands, or behind icebergs.
#[derive(Debug, Hash)]
pub(crate) struct SpireNoises {
    /// Where they stand.
    pub surface: Arc<Noise>,
    /// The shapes of single ones.
    pub pillar: Arc<Noise>,
    /// How high they may be.
    pub roof: Arc<Noise>,
}

impl GameCover {
    /// Carvers cut only the game's blocks, so they come with its surface.
    pub fn has_carvers(&self) -> bool {
        self.surface.is_some() && !self.source.carvers.all.is_empty()
    }

    pub(super) fn digest(&self, graph: &Graph, hasher: &mut impl Hasher) {
        (self.format.major, self.source.digest, self.climate.map(|node| graph.digest(node)), self.zoom, &self.heights)
            .hash(hasher);
        self.styles.indices.hash(hasher);
        (self.source.carvers.digest, self.source.features.digest, &self.tree_blocks, self.frost).hash(hasher);
        if let Some(surface) = &self.surface {
            (&surface.rules.steps, &surface.blocks, &surface.noises, &surface.randoms, surface.bands, surface.random)
                .hash(hasher);
            (graph.digest(surface.preliminary_surface), &surface.soil_depth, &surface.secondary_depth).hash(hasher);
            (&surface.band_offset, &surface.pillars, &surface.icebergs, surface.packed_ice, surface.snow).hash(hasher);
        }
    }
}
