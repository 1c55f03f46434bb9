//! The trees and the snow of the game's biomes, from their lists of features.
//!
//! Only kinds and mean numbers are read: `terrain/features/game_forests` places the trees in its own way.

mod placed;
mod trees;

use std::ops::RangeInclusive;

use super::json::PackFault;
use crate::noise::temperature::biome_info_noise;

/// What the features of the biomes of one source put on the ground.
#[derive(Debug, Default)]
pub(crate) struct BiomeFeatures {
    pub trees: Vec<GameTree>,
    /// Lists of the ids of blocks that trees may stand on.
    pub grounds: Vec<Vec<String>>,
    /// For each biome.
    pub plantings: Vec<Vec<Planting>>,
    /// For each biome, whether snow and ice form where it is cold.
    pub freezes: Vec<bool>,
    pub faults: Vec<PackFault>,
    /// Equal for features that give the same trees and snow.
    pub digest: u64,
}

/// One way from a placed feature, through selectors, to a tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Planting {
    /// An index into [`BiomeFeatures::trees`].
    pub tree: usize,
    /// The mean number of tries in a chunk, before `noise_counts`.
    tries: f64,
    noise_counts: Vec<NoiseCount>,
    /// `None` if nothing brings its position to a floor.
    pub floors: Option<Floors>,
    pub max_water_depth: Option<u32>,
    /// Indices into [`BiomeFeatures::grounds`]. The ground must be in each of those lists.
    pub grounds: Vec<usize>,
}

/// Which of a column's floors a tree stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Floors {
    Highest,
    /// As in the Nether.
    Every,
}

/// A factor of the number of tries that varies from place to place.
#[derive(Clone, Copy, Debug)]
enum NoiseCount {
    Threshold { level: f64, below: f64, above: f64 },
    Proportional { wavelength: f64, offset: f64, ratio: f64 },
}

/// A tree, a huge mushroom or a huge fungus.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct GameTree {
    /// The ids of its blocks.
    pub log: String,
    pub leaves: String,
    pub trunk_heights: RangeInclusive<u8>,
    /// Whether the trunk is 2×2.
    pub is_wide: bool,
    pub crown: Crown,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) enum Crown {
    /// Square layers, of which the upper two are narrower.
    Blob { radius: u8, layers: u8 },
    /// A cone in tiers, on most of the trunk.
    Spruce,
    /// A cone of this height at the top of the trunk.
    Pine { height: u8 },
    /// A flat plate with a smaller one on it.
    Plate,
    /// A few wide layers.
    Umbrella,
    /// An ellipsoid.
    Rounded,
    /// A heap on the ground.
    Bush,
    /// A cap with sides.
    Bell,
    /// A cap of one layer.
    Disc,
}

impl Planting {
    /// Whether [`Self::tries_at`] is the same everywhere.
    pub fn is_even(&self) -> bool {
        self.noise_counts.is_empty()
    }

    /// The mean number of tries in a chunk at this x and z.
    pub fn tries_at(&self, [x, z]: [f64; 2]) -> f64 {
        let factor = |count: &NoiseCount| match *count {
            NoiseCount::Threshold { level, below, above } => {
                if biome_info_noise(x / 200.0, z / 200.0) < level {
                    below
                } else {
                    above
                }
            }
            NoiseCount::Proportional { wavelength, offset, ratio } => {
                ((biome_info_noise(x / wavelength, z / wavelength) + offset) * ratio).ceil().clamp(0.0, MAX_COUNT)
            }
        };
        self.noise_counts.iter().map(factor).fold(self.tries, |tries, factor| (tries * factor).min(MAX_COUNT))
    }
}

/// More tries than this in a chunk give no more trees.
const MAX_COUNT: f64 = 1e6;
