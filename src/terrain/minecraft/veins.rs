//! Minecraft's large ore veins.
//!
//! Their outline is voxelized like any density. That leaves under one block in a hundred to test against the game's
//! random numbers.

use fearless_simd::Level;

use crate::datapack::vein::{HEIGHTS, Veins};
use crate::density::SampleContext;
use crate::lanes::LANES;
use crate::recipe::{BlockId, Recipe};
use crate::terrain::lattice::{BlockPrograms, BlockSampler, DensityPrograms, Voxelizer};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{TILE_WIDTH, Tile, TileBlock, column_index, set_bits};

/// Replaces only bare rock, so it comes after the soil.
pub(crate) const PASS: PassInfo =
    PassInfo { name: "veins", reads: &[Data::Solid, Data::Soil], writes: &[Data::Ores], compile };

struct VeinPass {
    veins: Veins,
    blocks: Vec<BlockId>,
    outline: DensityPrograms,
    toggle_and_gap: BlockPrograms,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if level > 0 {
        return None;
    }
    let ore_veins = recipe.rules.as_ref()?.veins.clone()?;
    let veins = ore_veins.shape;
    let outputs = [veins.toggle, veins.gap].map(|node| (node, SampleContext::Block));
    let (graph, outputs) = recipe.graph.resolve_markers(&outputs, recipe.cell.width);
    let outline = DensityPrograms::new(&recipe.graph, veins.outline, recipe.cell, 1);
    let toggle_and_gap = BlockPrograms::new(&graph, &outputs, recipe.cell);
    Some(Box::new(VeinPass { veins, blocks: ore_veins.blocks, outline, toggle_and_gap }))
}

impl Pass for VeinPass {
    fn run(&self, _context: Context, work: &mut Workspace) {
        work.scratch.get(|| VeinPlacer::new(work.simd)).lay(self, &mut work.tile);
    }
}

struct VeinPlacer {
    voxelizer: Voxelizer,
    sampler: BlockSampler,
    outline: Tile,
    candidates: Vec<TileBlock>,
}

impl VeinPlacer {
    fn new(simd: Level) -> Self {
        Self {
            voxelizer: Voxelizer::new(simd),
            sampler: BlockSampler::new(simd),
            outline: Tile::empty(),
            candidates: Vec::new(),
        }
    }

    fn lay(&mut self, pass: &VeinPass, tile: &mut Tile) {
        let heights = HEIGHTS.start.max(tile.min_y)..HEIGHTS.end.min(tile.min_y + tile.height as i32);
        if heights.is_empty() {
            return;
        }
        let Self { voxelizer, sampler, outline, candidates } = self;
        outline.reset(tile.key, heights.start, heights.len());
        voxelizer.voxelize(&pass.outline, outline, None);
        let floor = (heights.start - tile.min_y) as usize;
        candidates.clear();
        for (index, plane) in outline.solid.planes().iter().enumerate() {
            for start in (0..TILE_WIDTH as isize).map(|x| column_index(x, 0)) {
                for column in (start..start + TILE_WIDTH).filter(|&column| plane[column] != 0) {
                    let rock = plane[column] & tile.solid.bits_from(column, floor + 32 * index);
                    candidates.extend(set_bits(rock).map(|bit| TileBlock { column, layer: 32 * index + bit }));
                }
            }
        }
        sampler.start(&pass.toggle_and_gap, outline.height);
        for candidates in candidates.chunks(LANES) {
            let [toggle, gap] = sampler.sample(&pass.toggle_and_gap, outline, candidates.iter().copied());
            for (lane, candidate) in candidates.iter().enumerate() {
                if let Some(block) = pass.veins.block(candidate.position(outline), toggle[lane], gap[lane]) {
                    tile.replace_stone(candidate.column, floor + candidate.layer, pass.blocks[block]);
                }
            }
        }
    }
}
