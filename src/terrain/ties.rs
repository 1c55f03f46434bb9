//! Settles level ground whose density falls to zero exactly at a layer.
//!
//! In the game, the rounding of an `f64` blend then makes that whole layer solid or open. Columns
//! that cross zero at the very same height lie on one plateau if two exact samples agree, and those
//! then serve them all.

use super::mask::SPAN;
use super::sampler::Spot;
use super::tile::Tile;
use crate::density::{Cell, Frame, Graph, NodeId};
use crate::recipe::Recipe;

/// In layers: how near a crossing must be to a layer for `f32` to leave it in doubt.
const DOUBT: f32 = 1.0 / 4096.0;
/// Fewer columns than this may share a height by chance.
const LEAST_COLUMNS: usize = 4;

pub(super) struct TiePlan {
    graph: Graph,
    density: NodeId,
    cell: Cell,
}

impl TiePlan {
    /// `None` for a world that need not equal the game's.
    pub fn new(recipe: &Recipe) -> Option<Self> {
        recipe.rules.as_ref()?;
        let (graph, outputs) = recipe.graph.in_frames(&[(recipe.density, Frame::Block)], recipe.cell.width);
        Some(Self { graph, density: outputs[0], cell: recipe.cell })
    }

    #[inline(always)]
    pub fn settle(&self, tile: &mut Tile) {
        let is_tie = |&(top, _): &(f32, usize)| (top - (top + 0.5).floor()).abs() < DOUBT && top > 0.5;
        let mut ties: Vec<_> = tile.tops.iter().copied().zip(0..SPAN * SPAN).filter(is_tie).collect();
        ties.sort_by(|a, b| a.0.total_cmp(&b.0));
        for plateau in ties.chunk_by(|a, b| a.0 == b.0).filter(|columns| columns.len() >= LEAST_COLUMNS) {
            let layer = plateau[0].0.round() as usize;
            let [density, check] = [1, 2].map(|third| {
                let position = Spot { column: plateau[plateau.len() * third / 3].1, layer }.position(tile);
                self.graph.sample_block(self.density, position.map(f64::from), self.cell)
            });
            if density == check && layer < tile.height {
                let is_solid = u32::from(density > 0.0);
                plateau.iter().for_each(|&(_, column)| tile.solid.replace_bits(column, layer, 1, is_solid));
            }
        }
    }
}
