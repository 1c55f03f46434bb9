//! Biomes: regions with their own soil, plants and values.

use super::features::TreeMix;

/// The most biomes in a world.
pub const MAX_BIOMES: usize = 64;

/// The function that gives each column's biome, as an index.
pub(crate) const BIOME_FUNCTION: &str = "biome";

/// One entry of `[biomes]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Biome {
    /// Its name in the recipe.
    pub name: String,
    /// On the map's biome layer, in sRGB.
    pub colour: [u8; 3],
    /// What grows in it, if it says.
    pub trees: Option<TreeMix>,
}

/// Some of a world's biomes, by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BiomeSet(pub(crate) u64);

impl BiomeSet {
    /// Every biome. In a world that has none, every column counts as being in the first.
    pub const ALL: Self = Self(u64::MAX);

    /// Whether it holds the biome at `index`.
    #[inline(always)]
    pub fn contains(self, index: u8) -> bool {
        self.0.wrapping_shr(index.into()) & 1 == 1
    }
}

/// The name of the function that blends what the biomes' `values` give for `key`.
pub(crate) fn biome_value_function(key: &str) -> String {
    format!("{BIOME_FUNCTION}_{key}")
}
