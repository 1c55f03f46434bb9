//! A hash of everything in a recipe that decides its blocks. Tiles are kept across an edit that leaves it unchanged.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::blocks::Palette;
use super::features::{Feature, FeatureValue, Features, TreeMix};
use super::minecraft::{GameRules, OreVeins};
use super::recipe::Recipe;
use super::scatter::Scatter;
use crate::density::Graph;
use crate::noise::Seed;

impl Recipe {
    /// Equal for two recipes that give the same blocks, whatever their colours, help and unused parts.
    pub fn terrain_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.sea_level, self.cell, self.min_y, self.height, self.graph.digest(self.density)).hash(&mut hasher);
        for fluid in &self.fluids {
            (fluid.block, self.graph.digest(fluid.level)).hash(&mut hasher);
        }
        for rule in &self.surface {
            let limits = rule.limits().map(|node| self.graph.digest(node));
            (rule.top, rule.under, rule.depth, limits, rule.biomes, rule.is_fertile).hash(&mut hasher);
        }
        (self.graph.digest(self.biome), self.biomes.len(), &self.biome_overlay).hash(&mut hasher);
        self.features.digest(&self.graph, &self.palette, self.seed, &mut hasher);
        for scatter in &self.scatters {
            scatter.digest(&self.graph, &mut hasher);
        }
        (&self.bands.strata, self.bands.keeps_soil).hash(&mut hasher);
        if let Some(rules) = &self.rules {
            rules.digest(&self.graph, &mut hasher);
        }
        if let Some(cover) = &self.game_cover {
            cover.digest(&self.graph, &mut hasher);
            // Carvers, trees and snow know the game's blocks by their ids.
            for block in self.palette.blocks().iter().filter(|block| block.name.contains(':')) {
                block.name.hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

impl Features {
    fn digest(&self, graph: &Graph, palette: &Palette, seed: Seed, hasher: &mut impl Hasher) {
        if !self.all.iter().any(Feature::is_on) {
            return;
        }
        let bits = |amounts: &[FeatureValue]| amounts.iter().map(|amount| amount.value.to_bits()).collect::<Vec<_>>();
        (seed, graph.digest(self.forest)).hash(hasher);
        for feature in &self.all {
            (feature.is_on(), bits(&feature.amounts), feature.biomes).hash(hasher);
        }
        for ore in &self.ores {
            (&ore.name, ore.block, bits(&ore.amounts), ore.is_peaked).hash(hasher);
        }
        for TreeMix(counts) in &self.tree_mixes {
            counts.map(f64::to_bits).hash(hasher);
        }
        for block in palette.blocks() {
            block.name.hash(hasher);
        }
    }
}

impl Scatter {
    fn digest(&self, graph: &Graph, hasher: &mut impl Hasher) {
        (self.seed, self.per_chunk.to_bits(), &self.places, self.quarter_turns, self.sink_layers).hash(hasher);
        (self.limits.map(|node| graph.digest(node)), self.biomes, self.is_underwater_allowed).hash(hasher);
        for model in &self.models {
            (model.digest, &model.blocks).hash(hasher);
        }
    }
}

impl GameRules {
    fn digest(&self, graph: &Graph, hasher: &mut impl Hasher) {
        (self.sea_block, self.lava_level, self.aquifers.is_some(), self.veins.is_some()).hash(hasher);
        if let Some(aquifers) = &self.aquifers {
            (aquifers.random, aquifers.functions().map(|node| graph.digest(node))).hash(hasher);
        }
        if let Some(OreVeins { shape, blocks }) = &self.veins {
            (shape.random, blocks, graph.digest(shape.outline)).hash(hasher);
            for vein in &shape.veins {
                (vein.raw_chance.to_bits(), vein.functions.map(|node| graph.digest(node))).hash(hasher);
            }
        }
    }
}
