//! The user's own objects: voxel models that are scattered by rule, or placed.

use std::sync::Arc;

use super::biomes::BiomeSet;
use super::blocks::BlockId;
use super::surface::SurfaceRule;
use crate::density::NodeId;
use crate::models::VoxelModel;
use crate::noise::Seed;

/// The most entries in `[scatter]`. A column has a bit for each.
pub(crate) const MAX_SCATTERS: usize = u64::BITS as usize;

/// One entry of `[scatter]`.
#[derive(Clone, Debug)]
pub(crate) struct Scatter {
    pub name: String,
    pub seed: Seed,
    /// Each object takes one at random. There is at least one.
    pub models: Vec<ScatterModel>,
    /// How many are scattered on a chunk that is all within the limits.
    pub per_chunk: f64,
    /// The x and z of those that are placed. They stand whatever the limits say.
    pub places: Vec<[i64; 2]>,
    /// In the order of [`SurfaceRule::limits`].
    pub limits: [NodeId; SurfaceRule::LIMITS],
    pub biomes: BiomeSet,
    /// Whether they are also scattered below the waterline.
    pub is_underwater_allowed: bool,
    /// Clockwise as seen from above, from 0 to 3. `None` for a random turn.
    pub quarter_turns: Option<u8>,
    /// How many of a model's layers are below the surface.
    pub sink_layers: i32,
}

/// A model, in the blocks of one world.
#[derive(Clone, Debug)]
pub(crate) struct ScatterModel {
    pub shape: Arc<VoxelModel>,
    /// Of its file.
    pub digest: u128,
    /// For each of the shape's colours.
    pub blocks: Vec<BlockId>,
}

impl Scatter {
    /// No part of any of its objects is farther than this from the object's root, along x or z.
    pub fn reach(&self) -> i64 {
        self.models.iter().map(|model| model.shape.reach).max().unwrap_or(0)
    }

    /// The mean of some measure of its models.
    pub fn mean(&self, measure: impl Fn(&VoxelModel) -> f64) -> f64 {
        self.models.iter().map(|model| measure(&model.shape)).sum::<f64>() / self.models.len() as f64
    }
}
