//! Palette compression for a mesh: which of a world's blocks the 8 bits of a quad or a smooth node stand for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::recipe::BlockId;

/// How many kinds of block 8 bits tell apart.
pub const MESH_PALETTE_CAPACITY: usize = 256;

/// In a world of at most [`MESH_PALETTE_CAPACITY`] kinds, an index is the block's id. In a larger world that holds for
/// the built-in blocks, and the other indices go to the kinds that cover most of the mesh.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MeshPalette {
    blocks: Vec<BlockId>,
    /// Ids below this are their own index.
    fixed: usize,
    /// The kinds that got no index.
    overflow: Vec<BlockId>,
}

impl MeshPalette {
    /// `areas` says how much of the mesh each kind covers. It is read only if the world has too many kinds.
    pub fn new(world_kinds: usize, areas: impl Iterator<Item = (BlockId, u32)>) -> Self {
        let fits = world_kinds <= MESH_PALETTE_CAPACITY;
        let fixed = if fits { world_kinds } else { BlockId::BUILT_IN };
        let mut blocks: Vec<_> = (0..fixed as u16).map(BlockId).collect();
        if !fits {
            let mut totals = BTreeMap::new();
            for (block, area) in areas.filter(|(block, _)| usize::from(block.0) >= fixed) {
                *totals.entry(block).or_insert(0) += u64::from(area);
            }
            blocks.extend(totals.keys());
            blocks[fixed..].sort_by_key(|block| Reverse(totals[block]));
        }
        let overflow = blocks.split_off(blocks.len().min(MESH_PALETTE_CAPACITY));
        Self { blocks, fixed, overflow }
    }

    /// For a mesh with nothing in it.
    pub fn built_in() -> Self {
        Self::new(BlockId::BUILT_IN, std::iter::empty())
    }

    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    pub fn overflow(&self) -> &[BlockId] {
        &self.overflow
    }

    /// The index of `block`, or that of stone if it has none.
    #[inline]
    pub fn index_of(&self, block: BlockId) -> u8 {
        let id = usize::from(block.0);
        let index = if id < self.fixed { Some(id) } else { self.blocks.iter().position(|&other| other == block) };
        // There are at most 256 entries.
        index.unwrap_or(BlockId::STONE.0.into()) as u8
    }
}
