//! The block at which the editor shows values.

use bevy::prelude::Resource;

use crate::terrain::BlockPos;

/// The block that the probe is on, while it is in sight or pinned.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct ProbedBlock(pub Option<BlockPos>);
