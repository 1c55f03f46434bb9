//! Vertex packing for a height field: 8 bytes a node, from which the vertex shader makes the triangles.

use std::ops::Range;

use super::ground::{HeightfieldNode, NODES};
use crate::mesh::palette::MeshPalette;
use crate::mesh::quad::Face;

const HEIGHT_STEPS: f32 = 256.0;
const HEIGHT_BITS: u32 = 20;
const OVER_VOID: u32 = 1 << 31;
const VOID: [u32; 2] = [0, OVER_VOID];
/// Grid squares along the side of a tile. Those on its border are half as wide as the others.
const SQUARES: usize = NODES - 1;

/// Eight bytes for each node, with z running fastest.
///
/// | Word | Bits, from the lowest |
/// |---|---|
/// | 0 | height in 256ths of a layer 20, underside 12 |
/// | 1 | palette index 8, x of the normal 9, z of the normal 9, crest 5, over the void 1 |
#[derive(Clone, Debug, PartialEq)]
pub struct HeightfieldMesh {
    nodes: Box<[[u32; 2]]>,
    floats: bool,
}

impl HeightfieldMesh {
    /// The numbers of the grid squares. Each is drawn as one quad.
    pub const GROUND: Range<usize> = 0..SQUARES * SQUARES;

    /// `nodes` has all of a tile's, with z running fastest.
    pub(in crate::mesh) fn new(nodes: &[Option<HeightfieldNode>], palette: &MeshPalette) -> Self {
        let nodes: Box<_> = nodes.iter().map(|node| node.map_or(VOID, |node| pack(node, palette))).collect();
        Self { floats: nodes.iter().any(|&node| underside(node) > 0), nodes }
    }

    /// The numbers of the quads that hang from one side down to the underside, and close the gap to another level.
    pub fn skirt(side: Face) -> Range<usize> {
        let first = Self::GROUND.end + side as usize * SQUARES;
        first..first + SQUARES
    }

    /// The numbers of the same squares on the underside. There are none where all ground stands on the world's floor.
    pub fn underside(&self) -> Range<usize> {
        let first = Self::skirt(Face::South).end;
        first..first + if self.floats { Self::GROUND.len() } else { 0 }
    }

    /// Every node.
    pub fn nodes(&self) -> &[[u32; 2]] {
        &self.nodes
    }

    /// The layers between a column's underside and its surface, or `None` over the void.
    pub fn extent(&self, [x, z]: [u32; 2]) -> Option<Range<f32>> {
        let node = self.nodes[(x as usize + 1) * NODES + z as usize + 1];
        (node[1] & OVER_VOID == 0).then(|| underside(node) as f32..height(node))
    }

    /// The lowest and the highest of its nodes, as layers.
    pub(in crate::mesh) fn layers(&self) -> impl Iterator<Item = u32> {
        let nodes = self.nodes.iter().copied().filter(|&node| node != VOID);
        let lowest = nodes.clone().map(|node| if self.floats { underside(node) } else { height(node) as u32 }).min();
        lowest.into_iter().chain(nodes.map(|node| height(node) as u32).max())
    }
}

fn underside(node: [u32; 2]) -> u32 {
    node[0] >> HEIGHT_BITS
}

fn height(node: [u32; 2]) -> f32 {
    (node[0] % (1 << HEIGHT_BITS)) as f32 / HEIGHT_STEPS
}

fn pack(node: HeightfieldNode, palette: &MeshPalette) -> [u32; 2] {
    let signed = |value: f32, half: f32| (value.clamp(-1.0, 1.0) * half + half + 0.5) as u32;
    let [x, z] = [node.normal.x, node.normal.z].map(|part| signed(part, 255.0));
    // A world has at most 4,064 layers, so both fit.
    let heights = (node.height * HEIGHT_STEPS + 0.5) as u32 | node.underside << HEIGHT_BITS;
    let over_void = if node.is_fringe { OVER_VOID } else { 0 };
    [heights, u32::from(palette.index_of(node.block)) | x << 8 | z << 17 | signed(node.crest, 15.0) << 26 | over_void]
}
