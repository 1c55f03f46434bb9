//! The game's surface rules, which 26.3 calls material rules: what each block of bare rock becomes.
//!
//! A tree of rules is read into a flat list of [`Step`]s. `terrain/game_surface` runs it.

mod bands;
mod read;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::bands::{BAND_BLOCKS, BAND_COUNT, clay_bands};
use super::json::{File, PackFault};

/// The rule of some noise settings.
#[derive(Debug, Default)]
pub(crate) struct SurfaceRules {
    pub steps: Vec<Step>,
    /// For each step, its file and its index among that file's values.
    pub places: Vec<(Arc<File>, usize)>,
    /// The ids that steps refer to by index.
    pub blocks: Vec<String>,
    pub noises: Vec<String>,
    pub random_names: Vec<String>,
    /// A rule that is faulty gives nothing, and a condition that is faulty does not hold.
    pub faults: Vec<PackFault>,
}

/// The first step that places a block decides.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) enum Step {
    /// The steps before `end` apply only where the condition holds, or if `is_negated`, only where it does not.
    If { condition: Condition, is_negated: bool, end: usize },
    /// Places the one of [`SurfaceRules::blocks`] with this index.
    Block(usize),
    /// Places the terracotta of the block's height.
    Bands,
    /// Keeps the blocks of veins.
    Vein,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) enum Condition {
    /// For each biome of the source, whether it is one of those that are wanted.
    Biome(Vec<bool>),
    /// The block is at least at this height.
    YAbove(Threshold),
    /// There is no fluid above the block, or the block is at least this far above the fluid's surface.
    Water(Threshold),
    /// The block is within 1 + `offset` blocks of the open space above it or below it. The column's soil may add to that.
    StoneDepth {
        is_ceiling: bool,
        offset: i32,
        adds_soil_depth: bool,
        secondary_range: i32,
    },
    AbovePreliminarySurface,
    /// The column has no depth of soil.
    Hole,
    Steep,
    Freezing,
    /// One of [`SurfaceRules::noises`] lies within a range, given by the bits of its ends as `f64`.
    Noise {
        noise: usize,
        range: [u64; 2],
        is_3d: bool,
    },
    /// It holds up to the start of `heights`, and then ever more rarely, by one of [`SurfaceRules::random_names`].
    Gradient {
        random: usize,
        heights: Range<i32>,
    },
}

/// A height that depends on the column's depth of soil.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Threshold {
    pub offset: i32,
    /// How many times the depth of the soil is added.
    pub soil_depths: i32,
    /// Whether the block counts as being at the top of the rock that covers it.
    pub adds_stone_depth: bool,
}
