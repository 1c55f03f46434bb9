//! A hash of all that decides the blocks of a world.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::blocks::Palette;
use super::features::{Feature, Features, Setting};
use super::minecraft::GameRules;
use super::recipe::Recipe;
use crate::density::Graph;
use crate::noise::Seed;

impl Recipe {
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

impl Features {
    /// Feeds `hasher` all that decides blocks.
    pub(crate) fn digest(&self, graph: &Graph, palette: &Palette, seed: Seed, hasher: &mut impl Hasher) {
        if !self.all.iter().any(Feature::is_on) {
            return;
        }
        let bits = |settings: &[Setting]| settings.iter().map(|setting| setting.value.to_bits()).collect::<Vec<_>>();
        (seed, graph.digest(self.forest)).hash(hasher);
        self.all.iter().for_each(|feature| (feature.is_on(), bits(&feature.amounts), feature.biomes).hash(hasher));
        self.ores.iter().for_each(|ore| (&ore.name, ore.block, bits(&ore.amounts), ore.is_peaked).hash(hasher));
        self.groves.iter().for_each(|grove| grove.0.map(f64::to_bits).hash(hasher));
        palette.blocks().iter().for_each(|block| block.name.hash(hasher));
    }
}
