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
    /// The rule fits where the top block's y lies strictly between these two fields.
    pub heights: [NodeId; 2],
    /// The rule fits where the slope, as rise over run, lies strictly between these two fields.
    pub slopes: [NodeId; 2],
    /// The rule fits where this field is above 0.
    pub when: NodeId,
    /// The rule fits only in these.
    pub biomes: BiomeSet,
    /// Whether trees grow on it.
    pub is_fertile: bool,
}

impl SurfaceRule {
    /// How many fields a rule has.
    pub(crate) const LIMITS: usize = 5;

    pub(crate) fn limits(&self) -> [NodeId; Self::LIMITS] {
        [self.heights[0], self.heights[1], self.slopes[0], self.slopes[1], self.when]
    }
}
