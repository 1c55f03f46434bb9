//! The noises that formulas call by name.

use std::sync::Arc;

use crate::noise::{Noise, NoiseSource, Styling};

/// A noise of the recipe or of its packs.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedNoise {
    /// Its key in `[noises]`, or the key that it would have there.
    pub name: String,
    /// What it shapes.
    pub help: String,
    /// Its settings, with the seed resolved.
    pub source: NoiseSource,
    /// Its style and offset.
    pub styling: Styling,
    /// Whether the recipe fixes its seed, rather than deriving it from the world's.
    pub has_own_seed: bool,
    /// Its id, if a pack defines it.
    pub pack_id: Option<String>,
    /// What formulas sample.
    pub noise: Arc<Noise>,
}
