//! Minecraft's large ore veins.
//!
//! Their outline is voxelized like any density. That leaves under one block in a hundred to test against the game's
//! random numbers.

use std::ops::Range;

use fearless_simd::Level;

use crate::datapack::vein::Veins;
use crate::density::{Axis, SampleContext};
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
    /// Multiples of 16 between which all veins lie.
    heights: Range<i32>,
    functions: BlockPrograms,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if level > 0 {
        return None;
    }
    let ore_veins = recipe.rules.as_ref()?.veins.clone()?;
    let veins = ore_veins.shape;
    let heights = heights_of(&veins, recipe)?;
    let outline = DensityPrograms::new(&recipe.graph, veins.outline, recipe.cell, 1);
    let functions = BlockPrograms::new(&recipe.graph, &Vec::from_iter(veins.functions()), recipe.cell);
    Some(Box::new(VeinPass { veins, blocks: ore_veins.blocks, outline, heights, functions }))
}

/// Leaves out the layers at the bottom and at the top in which every vein's density folds to a number that is not positive.
fn heights_of(veins: &Veins, recipe: &Recipe) -> Option<Range<i32>> {
    let densities: Vec<_> = veins.veins.iter().map(|vein| (vein.functions[0], SampleContext::Block)).collect();
    let (mut graph, densities) = recipe.graph.resolve_markers(&densities, recipe.cell.width);
    let [x, z] = [Axis::X, Axis::Z].map(|axis| graph.coordinate(axis));
    let mut may_hold_vein = |&y: &i32| {
        let y = graph.constant(y.into());
        densities.iter().any(|&density| {
            let in_layer = graph.at(density, [x, y, z]).and_then(|node| graph.as_constant(node));
            in_layer.is_none_or(|density| density > 0.0)
        })
    };
    let lowest = (recipe.min_y..recipe.ceiling()).find(&mut may_hold_vein)?;
    let highest = (lowest..recipe.ceiling()).rfind(may_hold_vein).unwrap_or(lowest);
    Some(lowest & !15..(highest | 15) + 1)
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
        let heights = &pass.heights;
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
        sampler.start(&pass.functions, outline.height);
        for candidates in candidates.chunks(LANES) {
            sampler.sample(&pass.functions, outline, candidates.iter().copied());
            for (lane, candidate) in candidates.iter().enumerate() {
                if let Some(block) = pass.veins.block(candidate.position(outline), |index| sampler.output(index)[lane])
                {
                    tile.replace_stone(candidate.column, floor + candidate.layer, pass.blocks[block]);
                }
            }
        }
    }
}
