//! Voxelization block by block, for a density whose values depend on the order in which the game works through a chunk.

use crate::density::{Region, Schedule, Simulator};
use crate::recipe::Recipe;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{SPAN, TILE_WIDTH, Tile};

/// Takes the place of the shape and ties passes, where it applies.
pub(crate) const PASS: PassInfo =
    PassInfo { name: "ordered shape", reads: &[], writes: &[Data::Solid, Data::Heights, Data::Samples], compile };

struct OrderedShape(Schedule);

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    Some(Box::new(OrderedShape(Schedule::new(&recipe.graph, recipe.plan_at(level)?))))
}

impl Pass for OrderedShape {
    fn run(&self, _context: Context, work: &mut Workspace) {
        let tile = &mut work.tile;
        let [x, z] = tile.key.origin().map(|origin| origin - 1..origin + TILE_WIDTH as i64 + 1);
        let region = Region { x, z, min_y: tile.min_y, layers: tile.height };
        let densities = work.lattice_cache.blocks_mut();
        work.scratch.get(|| Simulator::new(work.simd)).run(&self.0, &region, densities);
        for (column, densities) in (0..SPAN * SPAN).zip(densities.chunks(tile.height)) {
            fill_column(tile, column, densities);
        }
    }
}

fn fill_column(tile: &mut Tile, column: usize, densities: &[f32]) {
    for (plane, densities) in tile.solid.planes_mut().iter_mut().zip(densities.chunks(32)) {
        plane[column] = (0..).zip(densities).fold(0, |bits, (bit, &density)| bits | u32::from(density > 0.0) << bit);
    }
    if let Some(layer) = densities.iter().rposition(|&density| density > 0.0) {
        let here = densities[layer];
        tile.tops[column] = layer as f32 + densities.get(layer + 1).map_or(0.5, |above| here / (here - above));
    }
}
