//! Features: what is added to the terrain, and what is cut out of it.

mod kinds;
mod trees;

use super::biomes::BiomeSet;
use super::blocks::BlockId;
use crate::density::NodeId;

pub use kinds::{Amount, FeatureInfo, FeatureKind, ORE_AMOUNTS};
pub use trees::{Tree, TreeMix};

/// A number or a switch of a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeatureValue {
    /// For a switch, 1 or 0.
    pub value: f64,
    /// Whether it is a formula over parameters. It then has no control of its own.
    pub is_formula: bool,
}

/// One kind of feature, on or off.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// Which feature this is.
    pub kind: FeatureKind,
    /// Its switch.
    pub enabled: FeatureValue,
    /// One for each of [`FeatureInfo::amounts`].
    pub amounts: Vec<FeatureValue>,
    /// Where it may stand.
    pub biomes: BiomeSet,
}

/// One kind of vein.
#[derive(Clone, Debug, PartialEq)]
pub struct Ore {
    /// Its table in `[ores]`.
    pub name: String,
    /// What it is made of.
    pub block: BlockId,
    /// One for each of [`ORE_AMOUNTS`].
    pub amounts: [FeatureValue; 4],
    /// Whether veins are commonest halfway between its levels, rather than evenly spread.
    pub is_peaked: bool,
}

/// Every feature of a world.
#[derive(Clone, Debug)]
pub struct Features {
    /// One for each of [`FeatureKind::ALL`].
    pub all: Vec<Feature>,
    /// Empty while ores are off.
    pub ores: Vec<Ore>,
    /// For each biome, or just one if there are none. Empty while trees are off.
    pub(crate) tree_mixes: Vec<TreeMix>,
    /// From 0 in a clearing to 1 in full forest.
    pub(crate) forest: NodeId,
}

impl Feature {
    /// Whether it is in the world.
    pub fn is_on(&self) -> bool {
        self.enabled.value > 0.0
    }

    /// Its first `N` amounts.
    pub(crate) fn values<const N: usize>(&self) -> [f64; N] {
        std::array::from_fn(|index| self.amounts[index].value)
    }
}

impl Features {
    /// The settings of one kind.
    pub fn get(&self, kind: FeatureKind) -> &Feature {
        &self.all[kind as usize]
    }

    /// The settings of one kind, if it is on.
    pub fn on(&self, kind: FeatureKind) -> Option<&Feature> {
        Some(self.get(kind)).filter(|feature| feature.is_on())
    }
}
