//! Surface rules: the soil of the ground that is open to the sky.

use super::biomes::BiomeSet;
use super::blocks::BlockId;
use crate::density::NodeId;

/// Soil for the ground that is open to the sky.
#[derive(Clone, Debug)]
pub struct SurfaceRule {
    /// The topmost block.
    pub top: BlockId,
    /// The blocks beneath it.
    pub under: BlockId,
    /// How many blocks of `under` there are.
    pub depth: u32,
    /// The rule fits where the top block's y is greater than this.
    pub above: NodeId,
    /// The rule fits where the top block's y is less than this.
    pub below: NodeId,
    /// The rule fits where the slope, as rise over run, is greater than this.
    pub steeper_than: NodeId,
    /// The rule fits where the slope is less than this.
    pub flatter_than: NodeId,
    /// The rule fits where this is above 0.
    pub when: NodeId,
    /// The rule fits only in these biomes.
    pub biomes: BiomeSet,
    /// Whether trees grow on it.
    pub is_fertile: bool,
    /// The dotted key of its table.
    pub(crate) key: String,
}

impl SurfaceRule {
    /// How many functions a rule has.
    pub(crate) const LIMITS: usize = 5;

    /// Its functions, in the order of the fields.
    pub(crate) fn limits(&self) -> [NodeId; Self::LIMITS] {
        [self.above, self.below, self.steeper_than, self.flatter_than, self.when]
    }
}
