//! Water and lava at any height.

use super::blocks::BlockId;
use crate::density::NodeId;

/// One entry of `[fluids]`.
#[derive(Clone, Debug)]
pub struct FluidBody {
    /// Its name in the recipe.
    pub name: String,
    /// Water or lava.
    pub block: BlockId,
    /// A function of x and z. The fluid fills the open space below this y, down to the first solid block. Where its
    /// `when` does not hold, this is far below any world.
    pub level: NodeId,
}

/// The limits that `[rivers]` puts on the ground, as functions of x and z. They are applied to each column, since a
/// stream is narrower than a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RiverBanks {
    /// The ground is raised to this, so that no water stands beside air.
    pub bank: NodeId,
    /// The ground is lowered to this, in a channel.
    pub bed: NodeId,
}
