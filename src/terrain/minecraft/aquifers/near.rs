//! Exact aquifers, by a search for the three nearest Voronoi centres of each open block.
//!
//! A *region* is the blocks of one chunk that share their twelve candidate centres. Wherever those
//! agree, a column takes its fluid as a mask. Only the other open blocks rank their centres, and
//! only those on a border between two centres need the density and the barrier noise.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::centres::Centres;
use super::sampler::CentrePrograms;
use crate::datapack::aquifer::{self, CANDIDATES, CELL, Fluid, Pressure, SHIFT, Sea, Status, similarity};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;
use crate::terrain::lattice::{BlockPrograms, BlockSampler};
use crate::terrain::minecraft::sea::sea_of;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Scratch, Workspace};
use crate::terrain::voxel::{CHUNK_WIDTH, Mask, TILE_WIDTH, Tile, TileBlock, column_index, set_bits};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "aquifers",
    reads: &[Data::Solid, Data::Fluids, Data::Samples],
    writes: &[Data::Solid, Data::Heights, Data::Fluids],
    compile,
};

/// The layers of a region, rounded up to what a vector holds.
const LAYERS: usize = 16;

struct AquiferPass {
    centres: CentrePrograms,
    /// Its lattice is that of the terrain's own shape.
    density: BlockPrograms,
    barrier: BlockPrograms,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if level > 0 {
        return None;
    }
    let aquifers = recipe.rules.as_ref()?.aquifers.as_ref()?;
    let [density, barrier] =
        [recipe.density, aquifers.barrier].map(|node| BlockPrograms::new(&recipe.graph, &[node], recipe.cell));
    Some(Box::new(AquiferPass { centres: CentrePrograms::new(recipe, 1)?, density, barrier }))
}

impl Pass for AquiferPass {
    fn run(&self, context: Context, work: &mut Workspace) {
        let tile = &mut work.tile;
        let filler = work.scratch.get(|| AquiferFiller::new(work.simd));
        filler.barrier.start(&self.barrier, tile.height);
        filler.density.start(&self.density, tile.height);
        filler.density.reuse(&mut work.lattice_cache);
        tile.water.grow(tile.height);
        tile.lava.grow(tile.height);
        filler.fill(self, sea_of(context.world.recipe()), tile);
    }
}

/// The aquifers of the space that carvers open, in which the density counts as 0.
pub(crate) struct CavityAquifers {
    barrier: BlockPrograms,
}

impl CavityAquifers {
    /// `None` if the world has no aquifers.
    pub fn new(recipe: &Recipe) -> Option<Self> {
        let aquifers = recipe.rules.as_ref()?.aquifers.as_ref()?;
        Some(Self { barrier: BlockPrograms::new(&recipe.graph, &[aquifers.barrier], recipe.cell) })
    }

    /// Corrects `cavities`, which have been opened and filled with `sea`. [`PASS`] must have run on the same tile.
    pub fn fill(&self, simd: Level, scratch: &mut Scratch, sea: Sea, tile: &mut Tile, cavities: &Mask) {
        let filler = scratch.get(|| AquiferFiller::new(simd));
        filler.barrier.start(&self.barrier, tile.height);
        filler.fill_regions(sea, tile, Some(cavities));
        filler.build_walls(&self.barrier, None, tile);
    }
}

/// An open block that becomes a wall if one of the weighted pressures makes up for its density.
struct Border {
    block: TileBlock,
    pressures: Pressures,
}

/// One for each pair of a block's three nearest centres.
type Pressures = [WeightedPressure; 3];

#[derive(Clone, Copy, Default)]
struct WeightedPressure {
    weight: f64,
    pressure: Pressure,
}

/// The regions that lie above one another.
struct Stack {
    x: Stretch,
    z: Stretch,
    /// The y from which aquifers change nothing.
    end: i32,
}

/// The columns along one axis that share a chunk and their candidates.
#[derive(Clone)]
struct Stretch {
    columns: Range<isize>,
    chunk: i32,
    cell: i32,
}

struct Region {
    x: Stretch,
    z: Stretch,
    heights: Range<i32>,
    /// Relative to the tile's origin and the lowest of `heights`.
    centres: [[i32; 3]; CANDIDATES.len()],
    statuses: [Status; CANDIDATES.len()],
}

struct AquiferFiller {
    simd: Level,
    centres: Centres,
    density: BlockSampler,
    barrier: BlockSampler,
    /// Of the last tile.
    stacks: Vec<Stack>,
    borders: Vec<Border>,
}

impl AquiferFiller {
    fn new(simd: Level) -> Self {
        let density = BlockSampler::new(simd);
        let barrier = BlockSampler::new(simd);
        Self { simd, centres: Centres::new(simd), density, barrier, stacks: Vec::new(), borders: Vec::new() }
    }

    /// Corrects a tile whose open space has been filled with `sea`, and whose fluid masks have its full height.
    fn fill(&mut self, pass: &AquiferPass, sea: Sea, tile: &mut Tile) {
        self.centres.sample_surface(&pass.centres, tile);
        let [xs, zs] = tile.key.origin().map(stretches);
        let top = tile.min_y + tile.height as i32;
        let stacks = &mut self.stacks;
        stacks.clear();
        for x in &xs {
            for z in &zs {
                stacks.push(Stack {
                    x: x.clone(),
                    z: z.clone(),
                    end: top.min(self.centres.ceiling([x.chunk, z.chunk]) + 1),
                });
            }
        }
        // A chunk's statuses are worked out once if its regions come together.
        stacks.sort_by_key(|stack| (stack.x.chunk, stack.z.chunk));
        let heights = sea.lava_level().max(tile.min_y)..stacks.iter().map(|stack| stack.end).max().unwrap_or(top);
        if !heights.is_empty() {
            self.centres.place(&pass.centres, heights);
        }
        self.fill_regions(sea, tile, None);
        self.build_walls(&pass.barrier, Some(&pass.density), tile);
    }

    /// Gives the open blocks their fluids, or only the `cavities` among them, and lists those that may be walls.
    fn fill_regions(&mut self, sea: Sea, tile: &mut Tile, cavities: Option<&Mask>) {
        self.borders.clear();
        let stacks = std::mem::take(&mut self.stacks);
        let lowest = sea.lava_level().max(tile.min_y);
        dispatch!(self.simd, _simd => {
            for stack in stacks.iter().filter(|stack| stack.end > lowest) {
                for (_, heights) in aquifer::layers(lowest..stack.end) {
                    if let Some(region) = self.region(sea, tile, cavities, stack, heights) {
                        region.fill(sea, tile, cavities, &mut self.borders);
                    }
                }
            }
        });
        self.stacks = stacks;
    }

    /// `None` if it has no block to fill, or is all sea.
    #[inline(always)]
    fn region(
        &mut self,
        sea: Sea,
        tile: &Tile,
        cavities: Option<&Mask>,
        Stack { x, z, .. }: &Stack,
        heights: Range<i32>,
    ) -> Option<Region> {
        let mut open = 0;
        for row in x.columns.clone() {
            for column in column_index(row, z.columns.start)..column_index(row, z.columns.end) {
                open |= to_fill(tile, cavities, column, (heights.start - tile.min_y) as usize);
            }
        }
        if open.trailing_zeros() as usize >= heights.len() {
            return None;
        }
        let cell = [x.cell, (heights.start - SHIFT[1]).div_euclid(CELL[1]), z.cell];
        let origin = [tile.key.origin()[0] as i32, heights.start, tile.key.origin()[1] as i32];
        let mut region =
            Region { x: x.clone(), z: z.clone(), heights, centres: Default::default(), statuses: Default::default() };
        for (index, offset) in CANDIDATES.iter().enumerate() {
            let (centre, status) =
                self.centres.get(sea, [x.chunk, z.chunk], [0, 1, 2].map(|axis| cell[axis] + offset[axis]));
            region.centres[index] = [0, 1, 2].map(|axis| centre[axis] - origin[axis]);
            region.statuses[index] = status;
        }
        region.statuses.iter().any(|&status| status != sea.status).then_some(region)
    }

    /// Without a `density`, that is 0.
    fn build_walls(&mut self, barrier: &BlockPrograms, density: Option<&BlockPrograms>, tile: &mut Tile) {
        let zeros = Lanes::default();
        for borders in self.borders.chunks(LANES) {
            let blocks = || borders.iter().map(|border| border.block);
            self.barrier.sample(barrier, tile, blocks());
            let barrier = self.barrier.output(0);
            let density = match density {
                Some(programs) => {
                    self.density.sample(programs, tile, blocks());
                    self.density.output(0)
                }
                None => &zeros,
            };
            for (lane, &Border { block: TileBlock { column, layer }, pressures }) in borders.iter().enumerate() {
                let holds = |&WeightedPressure { weight, pressure }: &WeightedPressure| {
                    density[lane] + weight * pressure.with(barrier[lane]) > 0.0
                };
                if pressures.iter().any(holds) {
                    tile.solid.replace_bits(column, layer, 1, 1);
                    tile.water.replace_bits(column, layer, 1, 0);
                    tile.lava.replace_bits(column, layer, 1, 0);
                    tile.tops[column] = tile.tops[column].max(layer as f32 + 0.5);
                }
            }
        }
    }
}

/// Of the 32 layers of a column from `layer` up, those that are to be filled.
#[inline(always)]
fn to_fill(tile: &Tile, cavities: Option<&Mask>, column: usize, layer: usize) -> u32 {
    cavities.map_or_else(|| !tile.solid.bits_from(column, layer), |mask| mask.bits_from(column, layer))
}

/// Cuts the columns of a tile and its apron, given where it starts.
fn stretches(origin: i64) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for column in -1..=TILE_WIDTH as isize {
        let at = origin as i32 + column as i32;
        let chunk = at.div_euclid(CHUNK_WIDTH as i32);
        let cell = (at - SHIFT[0]).div_euclid(CELL[0]);
        match stretches.last_mut() {
            Some(last) if (last.chunk, last.cell) == (chunk, cell) => last.columns.end += 1,
            _ => stretches.push(Stretch { columns: column..column + 1, chunk, cell }),
        }
    }
    stretches
}

/// Layers of a column, by the mask that they go in.
#[derive(Clone, Copy, Default)]
struct Filling {
    water: u32,
    lava: u32,
}

impl Filling {
    #[inline(always)]
    fn add(&mut self, layer: usize, fluid: Fluid) {
        self.water |= u32::from(matches!(fluid, Fluid::Water | Fluid::Other)) << layer;
        self.lava |= u32::from(fluid == Fluid::Lava) << layer;
    }
}

impl Region {
    #[inline(always)]
    fn fill(&self, sea: Sea, tile: &mut Tile, cavities: Option<&Mask>, borders: &mut Vec<Border>) {
        let (agreed, contested) = self.consensus();
        let floor = (self.heights.start - tile.min_y) as usize;
        let all = (1 << self.heights.len()) - 1;
        for x in self.x.columns.clone() {
            for z in self.z.columns.clone() {
                let column = column_index(x, z);
                let open = all & to_fill(tile, cavities, column, floor);
                if open == 0 {
                    continue;
                }
                let mut filling = agreed;
                if open & contested != 0 {
                    let ranks = self.nearest_three(x as i32, z as i32);
                    for layer in set_bits(open & contested) {
                        let (fluid, pressures) =
                            self.decide(sea, layer, [ranks[0][layer], ranks[1][layer], ranks[2][layer]]);
                        filling.add(layer, fluid);
                        if let Some(pressures) = pressures {
                            borders.push(Border { block: TileBlock { column, layer: floor + layer }, pressures });
                        }
                    }
                }
                tile.water.replace_bits(column, floor, open, filling.water);
                tile.lava.replace_bits(column, floor, open, filling.lava);
            }
        }
    }

    /// The fluids of the layers in which it makes no difference which centre is nearest, and the other layers.
    #[inline(always)]
    fn consensus(&self) -> (Filling, u32) {
        let mut distinct = self.statuses;
        let mut count = 0;
        for status in self.statuses {
            if !distinct[..count].contains(&status) {
                distinct[count] = status;
                count += 1;
            }
        }
        let mut agreed = Filling::default();
        let mut contested = 0;
        for (layer, y) in self.heights.clone().enumerate() {
            let disagree = |a: Status, b: Status| a.at(y) != b.at(y) || a.pressure(b, y).is_some();
            if (1..count).any(|a| (0..a).any(|b| disagree(distinct[a], distinct[b]))) {
                contested |= 1 << layer;
            } else {
                agreed.add(layer, distinct[0].at(y));
            }
        }
        (agreed, contested)
    }

    /// The three smallest *ranks* for each layer of a column. A rank is the squared distance times 16,
    /// plus 15 less the candidate's index: of two equally far, the later comes first.
    #[inline(always)]
    fn nearest_three(&self, x: i32, z: i32) -> [[i32; LAYERS]; 3] {
        let [mut first, mut second, mut third] = [[i32::MAX; LAYERS]; 3];
        for (index, centre) in self.centres.iter().enumerate() {
            let across = ((centre[0] - x).pow(2) + (centre[2] - z).pow(2)) * 16 + 15 - index as i32;
            for layer in 0..LAYERS {
                let rank = across + (centre[1] - layer as i32) * (centre[1] - layer as i32) * 16;
                third[layer] = third[layer].min(rank.max(second[layer]));
                second[layer] = second[layer].min(rank.max(first[layer]));
                first[layer] = first[layer].min(rank);
            }
        }
        [first, second, third]
    }

    /// A block's fluid, and the pressures on it if it may be a wall.
    #[inline(always)]
    fn decide(&self, sea: Sea, layer: usize, ranks: [i32; 3]) -> (Fluid, Option<Pressures>) {
        let y = self.heights.start + layer as i32;
        let status = |which: usize| self.statuses[15 - (ranks[which] & 15) as usize];
        let closeness = |a: usize, b: usize| similarity(ranks[a] >> 4, ranks[b] >> 4);
        let fluid = status(0).at(y);
        let first_two = closeness(0, 1);
        // Water lies straight on the lava at the bottom of the world.
        if first_two <= 0.0 || (fluid == Fluid::Water && y == sea.lava_level()) {
            return (fluid, None);
        }
        let mut pressures = None;
        for (index, (a, b)) in [(0, 1), (0, 2), (1, 2)].into_iter().enumerate() {
            let weight = if index == 0 { first_two } else { first_two * closeness(a, b) };
            if weight > 0.0
                && let Some(pressure) = status(a).pressure(status(b), y)
            {
                pressures.get_or_insert_with(Pressures::default)[index] = WeightedPressure { weight, pressure };
            }
        }
        (fluid, pressures)
    }
}
