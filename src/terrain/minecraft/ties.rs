//! Tie breaking in `f64`, for level ground whose density is zero exactly at a layer.
//!
//! In the game, the rounding of an `f64` interpolation then makes that whole layer solid or open, which `f32` cannot
//! reproduce. Columns that cross zero at the very same height count as one plateau if two exact samples of them agree,
//! and those samples then decide them all.

use fearless_simd::dispatch;

use crate::density::{Cell, Graph, NodeId, SampleContext};
use crate::recipe::Recipe;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{SPAN, Tile, sample_offset};

pub(crate) const PASS: PassInfo =
    PassInfo { name: "ties", reads: &[Data::Solid, Data::Heights], writes: &[Data::Solid], compile };

/// In layers: how near a crossing must be to a layer for `f32` to leave it in doubt.
const DOUBT: f32 = 1.0 / 4096.0;
/// Fewer columns than this may share a height by chance.
const LEAST_COLUMNS: usize = 4;
/// How many columns of a plateau a far tile may sample to find two that agree. The octaves that it leaves out can put a
/// column on a plateau that it is not part of.
const FAR_SAMPLES: usize = 8;

/// A column whose density crosses zero within [`DOUBT`] of a layer.
struct Tie {
    top: f32,
    column: usize,
}

struct Ties {
    graph: Graph,
    density: NodeId,
    cell: Cell,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if recipe.rules.is_none() || recipe.plan_at(level).is_some() {
        return None;
    }
    let (graph, outputs) = recipe.graph.resolve_markers(&[(recipe.density, SampleContext::Block)], recipe.cell.width);
    Some(Box::new(Ties { graph, density: outputs[0], cell: recipe.cell }))
}

impl Pass for Ties {
    fn run(&self, _context: Context, work: &mut Workspace) {
        dispatch!(work.simd, _simd => self.resolve(&mut work.tile));
    }
}

impl Ties {
    #[inline(always)]
    fn resolve(&self, tile: &mut Tile) {
        let mut ties = Vec::new();
        for (column, &top) in tile.tops[..SPAN * SPAN].iter().enumerate() {
            if (top - (top + 0.5).floor()).abs() < DOUBT && top > 0.5 {
                ties.push(Tie { top, column });
            }
        }
        ties.sort_by(|a, b| a.top.total_cmp(&b.top));
        for plateau in ties.chunk_by(|a, b| a.top == b.top).filter(|columns| columns.len() >= LEAST_COLUMNS) {
            let layer = plateau[0].top.round() as usize;
            if layer < tile.height
                && let Some(density) = self.shared_density(tile, plateau, layer)
            {
                for tie in plateau {
                    tile.solid.replace_bits(tie.column, layer, 1, u32::from(density > 0.0));
                }
            }
        }
    }

    /// The exact density at `layer`, if two samples of the plateau agree on it.
    fn shared_density(&self, tile: &Tile, plateau: &[Tie], layer: usize) -> Option<f64> {
        let samples = if tile.key.level == 0 { 2 } else { FAR_SAMPLES.min(plateau.len() - 1) };
        let origin = tile.key.origin();
        let along = |axis: usize, index: usize| origin[axis] + sample_offset(index as isize - 1, tile.key.stride());
        let y = f64::from(tile.min_y) + layer as f64;
        let mut densities = Vec::new();
        for sample in 1..=samples {
            let column = plateau[plateau.len() * sample / (samples + 1)].column;
            let position = [along(0, column / SPAN) as f64, y, along(1, column % SPAN) as f64];
            let density = self.graph.sample_block(self.density, position, self.cell);
            if densities.contains(&density) {
                return Some(density);
            }
            densities.push(density);
        }
        None
    }
}
