//! From blocks to quads. A [`Mesher`] turns a tile into a [`TileMesh`]; it knows no graphics API.

mod greedy;
mod mesher;
mod quad;
mod relief;
mod skirts;
#[cfg(test)]
mod tests;
mod window;

use std::ops::Range;

pub use mesher::Mesher;
pub use quad::{Face, Quad};
pub use relief::Relief;

use crate::terrain::TileKey;

/// The kinds of quad in a mesh. Each is stored together, so that it can be drawn or left out whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The visible faces of solid blocks, and of lava, that look one way.
    Solid(Face),
    /// The faces of water that are not against water or ground.
    Water,
    /// The buried cross-section of the ground on one side of the tile. It closes the gap to a
    /// neighbour of another level.
    Skirt(Face),
}

impl Group {
    const COUNT: usize = 13;

    fn index(self) -> usize {
        match self {
            Self::Solid(face) => face as usize,
            Self::Water => 6,
            Self::Skirt(face) => 7 + face as usize,
        }
    }
}

/// All that is needed to draw one tile.
#[derive(Clone, Debug, PartialEq)]
pub struct TileMesh {
    /// Which tile it is.
    pub key: TileKey,
    /// The y of layer 0.
    pub min_y: i32,
    /// The layers that have visible faces.
    pub layers: Range<u32>,
    /// The smooth shape of the ground, for shading from afar.
    pub relief: Relief,
    quads: Vec<Quad>,
    group_starts: [usize; Group::COUNT + 1],
}

impl TileMesh {
    /// Every quad, group after group.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Where a group lies in [`Self::quads`].
    pub fn range(&self, group: Group) -> Range<usize> {
        self.group_starts[group.index()]..self.group_starts[group.index() + 1]
    }

    /// The quads of the true faces: all but the skirts.
    pub fn visible(&self) -> &[Quad] {
        &self.quads[..self.range(Group::Water).end]
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(self.quads()) + self.relief.texels().len()
    }
}
