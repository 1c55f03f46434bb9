//! The biomes of either kind of world: those of a recipe's `[biomes]`, or those of the game.

use super::biome_colours::colour_of_biome;
use super::biomes::{BIOME_FUNCTION, Biome};
use super::blocks::BlockId;
use super::recipe::Recipe;
use crate::density::Limits;
use crate::formula::by_name_or_id;
use crate::suggest;

/// In the overlay, water takes a third of this colour, so that coasts still show.
const WATER_SHADE: [u8; 3] = [20, 50, 110];

/// A biome that is nowhere in a world.
#[derive(Clone, Debug, PartialEq)]
pub struct AbsentBiome {
    /// Its name in the recipe, or its id.
    pub name: String,
    /// Why it can never occur.
    pub cause: &'static str,
}

/// The blocks that stand for one biome in the overlay.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct OverlayBlocks {
    pub land: BlockId,
    pub water: BlockId,
}

impl Biome {
    /// The game's biome with this id.
    pub(crate) fn of_game(id: &str) -> Self {
        Self { name: id.into(), colour: colour_of_biome(id), trees: None }
    }
}

impl Recipe {
    /// The world's biomes: the game's if it has those, and otherwise [`Self::biomes`]. Maps and exports number them in
    /// this order.
    pub fn all_biomes(&self) -> &[Biome] {
        self.game_cover.as_ref().map_or(&self.biomes, |cover| &cover.listed)
    }

    /// [`Self::all_biomes`], or why there are none.
    pub(crate) fn required_biomes(&self) -> Result<&[Biome], String> {
        let cause = match (self.all_biomes(), &self.source) {
            ([], Some(_)) => "neither the game's data nor a pack has their files, or the biome source is faulty",
            ([], None) => "its recipe has no [biomes]",
            (biomes, _) => return Ok(biomes),
        };
        Err(format!("this world has no biomes: {cause}"))
    }

    /// The index in [`Self::all_biomes`] of the biome called `name`. The error suggests a spelling.
    pub fn find_biome(&self, name: &str) -> Result<usize, String> {
        let biomes = self.required_biomes()?;
        by_name_or_id(name, |name| biomes.iter().position(|biome| biome.name == name))
            .ok_or_else(|| suggest::unknown("biome", name, biomes.iter().map(|biome| biome.name.as_str())))
    }

    /// Whether the biome may change with height. Only the game's do.
    pub fn has_biomes_by_height(&self) -> bool {
        self.game_cover.as_ref().is_some_and(|cover| cover.climate.iter().any(|&node| self.graph.varies_y(node)))
    }

    /// The biomes that can be proved never to occur, with any seed. Others may still be too rare to find.
    pub fn absent_biomes(&self) -> Vec<AbsentBiome> {
        let absent = |name: &str, cause| AbsentBiome { name: name.into(), cause };
        let Some(cover) = &self.game_cover else {
            let cause = |(index, biome): (usize, &Biome)| Some(absent(&biome.name, self.cause_of_absence(index)?));
            return self.biomes.iter().enumerate().filter_map(cause).collect();
        };
        let climate = cover.climate.map(|node| self.graph.sound_range(node, &cover.heights));
        let listed = cover.listed.iter().zip(cover.source.may_occur(climate));
        let outranked = listed.filter(|(_, may_occur)| !may_occur);
        let mut biomes: Vec<_> = outranked
            .map(|(biome, _)| absent(&biome.name, "another biome wins in every climate of this world"))
            .collect();
        biomes.extend(cover.stack.unlisted_biomes(&cover.source).map(|id| absent(id, "no biome source lists it")));
        biomes
    }

    /// For the entry of `[biomes]` with this index.
    fn cause_of_absence(&self, index: usize) -> Option<&'static str> {
        if let Some(fixed) = self.fixed_biome {
            return (fixed != index).then_some("`fixed_biome` puts another everywhere");
        }
        let range = |node| self.graph.sound_range(node, &(0..1));
        if self.formulas.iter().any(|formula| formula.name == BIOME_FUNCTION) {
            let Limits { low, high } = range(self.biome);
            let [first, last] = [low, high].map(|value| usize::from(self.biome_index(value as f32)));
            return (!(first..=last).contains(&index)).then_some("the function `biome` never gives its index");
        }
        let when = |biome: &Biome| self.function(&format!("biomes.{}.when", biome.name.replace('`', "'"))).map(range);
        if self.biomes[..index].iter().any(|earlier| !when(earlier).is_ok_and(|when| when.low <= 0.0)) {
            return Some("an earlier biome fits everywhere");
        }
        let is_last = index + 1 == self.biomes.len();
        (!is_last && when(&self.biomes[index]).is_ok_and(|when| when.high <= 0.0))
            .then_some("its `when` is never above 0")
    }

    /// The same world, but streamed with its land and its water in the colours of their biomes. A world with no biomes
    /// stays as it is.
    pub fn with_biome_overlay(mut self) -> Self {
        let mut palette = self.palette.clone();
        let blocks = self.all_biomes().iter().map(|Biome { name, colour, .. }| {
            let shaded = [0, 1, 2].map(|channel| colour[channel] / 3 * 2 + WATER_SHADE[channel] / 3);
            let land = palette.define(&format!("land of {name}"), *colour).ok()?;
            Some(OverlayBlocks { land, water: palette.define(&format!("water of {name}"), shaded).ok()? })
        });
        if let Some(blocks) = blocks.collect() {
            self.biome_overlay = blocks;
            self.palette = palette;
        }
        self
    }
}
