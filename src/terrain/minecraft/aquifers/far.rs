//! Approximate aquifers for tiles coarser than full detail, by point sampling.
//!
//! The tile's columns are grouped into square *bins*, and each bin is cut at the layers of aquifer cells. Each piece
//! takes the status of the cell at its middle, and rock closes any fluid that would face the air.
//!
//! In most places aquifers change only caves. So a few bins are tried first, and if the aquifers would change little
//! that is open to the sky there, the tile keeps its plain sea.

use std::ops::Range;

use fearless_simd::Level;

use super::sampler::{ByFunction, CentrePrograms, PointSampler};
use crate::datapack::aquifer::{self, CELL, Fluid, Readings, Sea, Status};
use crate::density::QUART;
use crate::recipe::Recipe;
use crate::terrain::minecraft::sea::sea_of;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{SPAN, TILE_WIDTH, Tile, bits_below, column_index};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "far aquifers",
    reads: &[Data::Solid, Data::Heights, Data::Fluids],
    writes: &[Data::Solid, Data::Heights, Data::Fluids],
    compile,
};

/// Columns along the side of a trial bin. These coarse bins test whether a tile needs aquifers at all.
const TRIAL_WIDTH: isize = 8;
/// How many of a tile's 64 trial bins must differ from the plain sea.
const LEAST_DIFFERING: usize = 4;
/// The fewest columns along the side of any bin. Narrower ones would cost more than the terrain.
const LEAST_WIDTH: isize = 2;
/// In blocks. Wider columns would make broad ridges of the game's thin walls, so they get floors only.
const THICKEST_WALL: u32 = 4;
/// How many cells around a centre are searched for the sea: in the negative, then the positive direction of x and z.
const SURFACE_REACH: [isize; 2] = [3, 1];

struct FarAquiferPass(CentrePrograms);

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if level == 0 {
        return None;
    }
    Some(Box::new(FarAquiferPass(CentrePrograms::new(recipe, 1 << level)?)))
}

impl Pass for FarAquiferPass {
    fn run(&self, context: Context, work: &mut Workspace) {
        let filler = work.scratch.get(|| FarAquiferFiller::new(work.simd));
        filler.fill(&self.0, sea_of(context.world.recipe()), context.world.is_roofed(), &mut work.tile);
    }
}

/// Some bins of a tile. Bin 0 starts at its origin.
struct Bins {
    /// The same along x and z.
    indices: Range<isize>,
    /// In columns.
    width: isize,
}

impl Bins {
    fn all(&self) -> impl Iterator<Item = [isize; 2]> {
        square(self.indices.clone())
    }

    fn middle(&self, bin: [isize; 2]) -> [isize; 2] {
        bin.map(|index| index * self.width + self.width / 2)
    }

    /// The x and z of the aquifer cell at a bin's middle. Beyond the world, they stop short of overflow.
    fn cell(&self, tile: &Tile, bin: [isize; 2]) -> [i32; 2] {
        let origin = tile.key.origin();
        let middle = self.middle(bin);
        let blocks = |axis: usize| origin[axis] + ((middle[axis] as i64) << tile.key.level);
        [0, 1].map(|axis| blocks(axis).clamp(i32::MIN.into(), i32::MAX.into()) as i32).map(|at| at.div_euclid(CELL[0]))
    }
}

/// The piece of one bin that lies in one layer of aquifer cells.
struct Piece {
    bin: [isize; 2],
    heights: Range<i32>,
    centre: [i32; 3],
    status: Status,
}

struct FarAquiferFiller {
    samplers: ByFunction<PointSampler>,
    pieces: Vec<Piece>,
}

impl FarAquiferFiller {
    fn new(simd: Level) -> Self {
        Self { samplers: PointSampler::for_each_function(simd), pieces: Vec::new() }
    }

    /// Corrects a tile whose open space has been filled with `sea`. Under a roof, all open space counts as sky.
    fn fill(&mut self, programs: &CentrePrograms, sea: Sea, is_roofed: bool, tile: &mut Tile) {
        let bottom = sea.lava_level().max(tile.min_y);
        if !self.shows_from_outside(programs, sea, is_roofed, bottom, tile) {
            return;
        }

        let width = (CELL[0] as isize >> tile.key.level).max(LEAST_WIDTH);
        self.find_pieces(programs, sea, tile, &Bins { indices: -1..TILE_WIDTH as isize / width + 1, width }, |_| {
            bottom
        });
        tile.water.grow(tile.height);
        tile.lava.grow(tile.height);
        for piece in self.pieces.iter().filter(|piece| piece.status != sea.status) {
            piece.fill(width, tile);
        }
        enclose_fluids(tile, bottom - tile.min_y);
    }

    /// Whether the aquifers change enough of the open space above `bottom` and under the sky, judged at a few bins.
    fn shows_from_outside(
        &mut self,
        programs: &CentrePrograms,
        sea: Sea,
        is_roofed: bool,
        bottom: i32,
        tile: &Tile,
    ) -> bool {
        let trial = Bins { indices: 0..TILE_WIDTH as isize / TRIAL_WIDTH, width: TRIAL_WIDTH };
        let column = |bin| {
            let [x, z] = trial.middle(bin);
            column_index(x, z)
        };
        let sky = |bin| if is_roofed { bottom } else { bottom.max(tile.min_y + tile.tops[column(bin)] as i32) };
        self.find_pieces(programs, sea, tile, &trial, sky);
        let differs = |piece: &Piece| {
            let is_open = |y: i32| !tile.solid.contains(column(piece.bin), (y - tile.min_y) as usize);
            piece.status != sea.status
                && piece.heights.clone().any(|y| piece.status.at(y) != sea.status.at(y) && is_open(y))
        };
        let by_bin = self.pieces.chunk_by(|a, b| a.bin == b.bin);
        by_bin.filter(|pieces| pieces.iter().any(differs)).count() >= LEAST_DIFFERING
    }

    /// Finds the pieces of each bin, from the height that `bottom` gives for it up to where aquifers end.
    fn find_pieces(
        &mut self,
        programs: &CentrePrograms,
        sea: Sea,
        tile: &Tile,
        bins: &Bins,
        bottom: impl Fn([isize; 2]) -> i32,
    ) {
        let Self { samplers: ByFunction { surface, exclusion, floodedness, spread, lava }, pieces } = self;
        let cells_in_bin = ((bins.width << tile.key.level) / CELL[0] as isize).max(1);
        // The search always reaches the next bin, or shallows would never find the sea beside them.
        let in_bins = |cells: isize| cells.signum() * (cells.abs() / cells_in_bin).max(1);
        let [back, forward] = SURFACE_REACH.map(in_bins);
        let sampled = bins.indices.start - back..bins.indices.end + forward;
        let usual_centre = |bin| bins.cell(tile, bin).map(|cell| cell * CELL[0] + QUART);
        surface.read(&programs.functions.surface, square(sampled.clone()).map(usual_centre).map(|[x, z]| [x, 0, z]));
        let grounds: Vec<_> = surface.values.iter().map(|sample| sample.outside.floor() as i32).collect();
        let steps: Vec<_> = (-SURFACE_REACH[0]..=SURFACE_REACH[1]).map(in_bins).collect();
        let ground = |bin: [isize; 2], offset: [i32; 2]| {
            let along = |axis: usize| {
                (bin[axis] + steps[(offset[axis] as isize + SURFACE_REACH[0]) as usize] - sampled.start) as usize
            };
            grounds[along(0) * sampled.len() + along(1)]
        };
        let status = |piece: &Piece, readings: &mut dyn FnMut() -> Readings| {
            sea.of_centre(piece.centre[1], |offset| ground(piece.bin, offset), readings)
        };

        pieces.clear();
        for bin in bins.all() {
            let [x, z] = bins.cell(tile, bin);
            let top = (tile.min_y + tile.height as i32).min(aquifer::ceiling(ground(bin, [0, 0])) + 1);
            for (layer, heights) in aquifer::layers(bottom(bin)..top) {
                pieces.push(Piece {
                    bin,
                    heights,
                    centre: programs.aquifers.centre([x, layer, z]),
                    status: sea.status,
                });
            }
        }
        // Most centres need no readings, and most others are dry by their floodedness alone.
        let mut pending: Vec<_> = pieces.iter_mut().collect();
        pending.retain_mut(|piece| {
            let mut is_buried = false;
            piece.status = status(piece, &mut || {
                is_buried = true;
                Readings::default()
            });
            is_buried
        });
        floodedness.read(&programs.functions.floodedness, pending.iter().map(|piece| piece.centre));
        let mut wet = Vec::new();
        for (piece, sample) in pending.into_iter().zip(&floodedness.values) {
            let floodedness = sample.outside;
            piece.status = status(piece, &mut || Readings { floodedness, ..Readings::default() });
            if !piece.status.is_dry() {
                wet.push((piece, floodedness));
            }
        }
        let centres = wet.iter().map(|(piece, _)| piece.centre);
        for (sampler, program) in exclusion.iter_mut().zip(&programs.functions.exclusion) {
            sampler.read(program, centres.clone());
        }
        spread.read(&programs.functions.spread, centres.clone().map(aquifer::spread_position));
        lava.read(&programs.functions.lava, centres.map(aquifer::lava_position));
        for (index, (piece, floodedness)) in wet.into_iter().enumerate() {
            let is_excluded = exclusion.iter().all(|part| part.values[index].outside > 0.0);
            let [spread, lava] = [&spread, &lava].map(|sampler| sampler.values[index].outside);
            piece.status = status(piece, &mut || Readings { is_excluded, floodedness, spread, lava });
        }
    }
}

impl Piece {
    fn fill(&self, width: isize, tile: &mut Tile) {
        let floor = (self.heights.start - tile.min_y) as usize;
        let all = (1 << self.heights.len()) - 1;
        let filled = bits_below(self.status.level.saturating_sub(self.heights.start), 0);
        let water = if matches!(self.status.fluid, Fluid::Water | Fluid::Other) { filled } else { 0 };
        let lava = if self.status.fluid == Fluid::Lava { filled } else { 0 };
        let [xs, zs] =
            self.bin.map(|index| (index * width).max(-1)..((index + 1) * width).min(TILE_WIDTH as isize + 1));
        for column in xs.flat_map(|x| column_index(x, zs.start)..column_index(x, zs.end)) {
            let open = all & !tile.solid.bits_from(column, floor);
            tile.water.replace_bits(column, floor, open, water);
            tile.lava.replace_bits(column, floor, open, lava);
        }
    }
}

fn square(indices: Range<isize>) -> impl Iterator<Item = [isize; 2]> {
    indices.clone().flat_map(move |x| indices.clone().map(move |z| [x, z]))
}

/// Makes rock of the air beside and beneath fluids, from layer `bottom` up.
fn enclose_fluids(tile: &mut Tile, bottom: i32) {
    let has_sides = tile.key.stride() <= THICKEST_WALL;
    let Tile { solid, water, lava, tops, .. } = tile;
    for (index, plane) in solid.planes_mut().iter_mut().enumerate() {
        let fluid = |plane: usize, column: usize| water.plane(plane)[column] | lava.plane(plane)[column];
        for (x, z) in (0..SPAN).flat_map(|x| (0..SPAN).map(move |z| (x, z))) {
            let at = |x: usize, z: usize| fluid(index, x.min(SPAN - 1) * SPAN + z.min(SPAN - 1));
            let beside = at(x.saturating_sub(1), z) | at(x + 1, z) | at(x, z.saturating_sub(1)) | at(x, z + 1);
            let column = x * SPAN + z;
            let here = at(x, z);
            let above = here >> 1 | fluid(index + 1, column) << 31;
            let walls =
                (if has_sides { beside | above } else { above }) & !here & !plane[column] & !bits_below(bottom, index);
            if walls != 0 {
                plane[column] |= walls;
                tops[column] = tops[column].max((32 * index as u32 + walls.ilog2()) as f32 + 0.5);
            }
        }
    }
}
