//! The nodes of a tile's [`Ground`], packed for drawing. `shaders/smooth.wgsl` makes the triangles.

use std::ops::Range;

use super::Face;
use super::ground::{Ground, NODES, Node};

const HEIGHT_STEPS: f32 = 256.0;
const HEIGHT_BITS: u32 = 20;
const VOID: [u32; 2] = [0, 1 << 31];
/// Grid squares along the side of a tile. Those on its border are half as wide as the others.
const SQUARES: usize = NODES - 1;

/// Eight bytes for each node, with z running fastest.
///
/// | Word | Bits, from the lowest |
/// |---|---|
/// | 0 | height in 256ths of a layer 20, underside 12 |
/// | 1 | block 8, x of the normal 9, z of the normal 9, crest 5, void 1 |
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet(Box<[[u32; 2]]>);

impl Sheet {
    /// The numbers of the grid squares. Each is drawn as one quad.
    pub const GROUND: Range<usize> = 0..SQUARES * SQUARES;

    pub(super) fn new(ground: &Ground) -> Self {
        Self((0..NODES * NODES).map(|index| ground.node([index / NODES, index % NODES]).map_or(VOID, pack)).collect())
    }

    /// The numbers of the quads that hang from one side down to the underside, and close the gap to another level.
    pub fn skirt(side: Face) -> Range<usize> {
        let first = Self::GROUND.end + side as usize * SQUARES;
        first..first + SQUARES
    }

    /// Every node.
    pub fn nodes(&self) -> &[[u32; 2]] {
        &self.0
    }

    /// The layers between a column's underside and its surface, or `None` over the void.
    pub fn extent(&self, [x, z]: [u32; 2]) -> Option<Range<f32>> {
        let node = self.0[(x as usize + 1) * NODES + z as usize + 1];
        (node != VOID).then(|| (node[0] >> HEIGHT_BITS) as f32..height(node))
    }

    /// The lowest and the highest of its nodes, as layers.
    pub(super) fn layers(&self) -> impl Iterator<Item = u32> {
        let heights = self.0.iter().filter(|node| **node != VOID).map(|&node| height(node) as u32);
        [heights.clone().min(), heights.max()].into_iter().flatten()
    }
}

fn height(node: [u32; 2]) -> f32 {
    (node[0] % (1 << HEIGHT_BITS)) as f32 / HEIGHT_STEPS
}

fn pack(node: Node) -> [u32; 2] {
    let signed = |value: f32, half: f32| (value.clamp(-1.0, 1.0) * half + half + 0.5) as u32;
    let [x, z] = [node.normal.x, node.normal.z].map(|part| signed(part, 255.0));
    // A world has at most 4,064 layers, so both fit.
    let heights = (node.height * HEIGHT_STEPS + 0.5) as u32 | node.underside << HEIGHT_BITS;
    [heights, u32::from(node.block.0) | x << 8 | z << 17 | signed(node.crest, 15.0) << 26]
}
