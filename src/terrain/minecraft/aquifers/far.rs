//! Approximate aquifers for tiles coarser than full detail, by point sampling.
//!
//! The tile is cut into square *sites*, and each site into the layers of aquifer cells. Such a *parcel*
//! takes the status of the cell at its middle, and rock closes any fluid that would face the air.
//!
//! In most places aquifers change only caves. So a few sites are tried first, and if the aquifers would change little
//! that is open to the sky there, the tile keeps its plain sea.

use std::ops::Range;

use fearless_simd::Level;

use super::probe::{ByFunction, CentrePlan, Probe};
use crate::datapack::aquifer::{self, CELL, Fluid, Readings, Status};
use crate::density::QUART;
use crate::recipe::Recipe;
use crate::terrain::minecraft::sea::global_status;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{SPAN, TILE_WIDTH, Tile, bits_below, column_index};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "far aquifers",
    reads: &[Data::Solid, Data::Heights, Data::Fluids],
    writes: &[Data::Solid, Data::Heights, Data::Fluids],
    compile,
};

/// Columns along the side of a trial site.
const TRIAL_WIDTH: isize = 8;
/// How many of a tile's 64 trial sites must differ from the plain sea.
const LEAST_DIFFERING: usize = 4;
/// The fewest columns along the side of any site. Narrower ones would cost more than the terrain.
const LEAST_WIDTH: isize = 2;
/// In blocks. Wider columns would make broad ridges of the game's thin walls, so they get floors only.
const THICKEST_WALL: u32 = 4;
/// How many cells a centre looks for the sea, back and forward.
const SURVEY_REACH: [isize; 2] = [3, 1];

struct FarAquiferPass(CentrePlan);

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if level == 0 {
        return None;
    }
    Some(Box::new(FarAquiferPass(CentrePlan::new(recipe, 1 << level)?)))
}

impl Pass for FarAquiferPass {
    fn run(&self, context: Context, work: &mut Workspace) {
        let filler = work.scratch.get(|| FarAquiferFiller::new(work.simd));
        filler.fill(&self.0, global_status(context.world.recipe()), context.world.is_roofed(), &mut work.tile);
    }
}

/// Some sites of a tile. Site 0 starts at its origin.
struct Sites {
    /// The same along x and z.
    indices: Range<isize>,
    /// In columns.
    width: isize,
}

impl Sites {
    fn all(&self) -> impl Iterator<Item = [isize; 2]> {
        square(self.indices.clone())
    }

    fn middle(&self, site: [isize; 2]) -> [isize; 2] {
        site.map(|index| index * self.width + self.width / 2)
    }

    /// The x and z of the aquifer cell at a site's middle. Beyond the world, they stop short of overflow.
    fn cell(&self, tile: &Tile, site: [isize; 2]) -> [i32; 2] {
        let origin = tile.key.origin();
        let middle = self.middle(site);
        let blocks = |axis: usize| origin[axis] + ((middle[axis] as i64) << tile.key.level);
        [0, 1].map(|axis| blocks(axis).clamp(i32::MIN.into(), i32::MAX.into()) as i32).map(|at| at.div_euclid(CELL[0]))
    }
}

/// One site's share of one layer of cells.
struct Parcel {
    site: [isize; 2],
    heights: Range<i32>,
    centre: [i32; 3],
    status: Status,
}

struct FarAquiferFiller {
    probes: ByFunction<Probe>,
    parcels: Vec<Parcel>,
}

impl FarAquiferFiller {
    fn new(level: Level) -> Self {
        Self { probes: Probe::for_each_function(level), parcels: Vec::new() }
    }

    /// Corrects a tile whose open space has been filled with `sea`. Under a roof, all open space counts as sky.
    fn fill(&mut self, plan: &CentrePlan, sea: Status, is_roofed: bool, tile: &mut Tile) {
        let bottom = sea.lava_level().max(tile.min_y);
        let trial = Sites { indices: 0..TILE_WIDTH as isize / TRIAL_WIDTH, width: TRIAL_WIDTH };
        let column = |site| {
            let [x, z] = trial.middle(site);
            column_index(x, z)
        };
        let sky = |site| if is_roofed { bottom } else { bottom.max(tile.min_y + tile.tops[column(site)] as i32) };
        self.find_parcels(plan, sea, tile, &trial, sky);
        let differs = |parcel: &Parcel| {
            let is_open = |y: i32| !tile.solid.contains(column(parcel.site), (y - tile.min_y) as usize);
            parcel.status != sea && parcel.heights.clone().any(|y| parcel.status.at(y) != sea.at(y) && is_open(y))
        };
        let by_site = self.parcels.chunk_by(|a, b| a.site == b.site);
        if by_site.filter(|parcels| parcels.iter().any(differs)).count() < LEAST_DIFFERING {
            return;
        }

        let width = (CELL[0] as isize >> tile.key.level).max(LEAST_WIDTH);
        self.find_parcels(plan, sea, tile, &Sites { indices: -1..TILE_WIDTH as isize / width + 1, width }, |_| bottom);
        tile.water.grow(tile.height);
        tile.lava.grow(tile.height);
        for parcel in self.parcels.iter().filter(|parcel| parcel.status != sea) {
            parcel.fill(width, tile);
        }
        enclose_fluids(tile, bottom - tile.min_y);
    }

    /// Finds the parcels of each site, from the height that `bottom` gives for it up to where aquifers end.
    fn find_parcels(
        &mut self,
        plan: &CentrePlan,
        sea: Status,
        tile: &Tile,
        sites: &Sites,
        bottom: impl Fn([isize; 2]) -> i32,
    ) {
        let Self { probes: ByFunction { surface, erosion, depth, floodedness, spread, lava }, parcels } = self;
        let cells_in_site = ((sites.width << tile.key.level) / CELL[0] as isize).max(1);
        // The search always reaches the next site, or shallows would never find the sea beside them.
        let in_sites = |cells: isize| cells.signum() * (cells.abs() / cells_in_site).max(1);
        let [back, forward] = SURVEY_REACH.map(in_sites);
        let surveyed = sites.indices.start - back..sites.indices.end + forward;
        let usual_centre = |site| sites.cell(tile, site).map(|cell| cell * CELL[0] + QUART);
        surface.read(&plan.programs.surface, square(surveyed.clone()).map(usual_centre).map(|[x, z]| [x, 0, z]));
        let grounds: Vec<_> = surface.values.iter().map(|value| value[0].floor() as i32).collect();
        let steps: Vec<_> = (-SURVEY_REACH[0]..=SURVEY_REACH[1]).map(in_sites).collect();
        let ground = |site: [isize; 2], offset: [i32; 2]| {
            let along = |axis: usize| {
                (site[axis] + steps[(offset[axis] as isize + SURVEY_REACH[0]) as usize] - surveyed.start) as usize
            };
            grounds[along(0) * surveyed.len() + along(1)]
        };
        let status = |parcel: &Parcel, readings: &mut dyn FnMut() -> Readings| {
            sea.of_centre(parcel.centre[1], |offset| ground(parcel.site, offset), readings)
        };

        parcels.clear();
        for site in sites.all() {
            let [x, z] = sites.cell(tile, site);
            let top = (tile.min_y + tile.height as i32).min(aquifer::ceiling(ground(site, [0, 0])) + 1);
            for (layer, heights) in aquifer::layers(bottom(site)..top) {
                parcels.push(Parcel { site, heights, centre: plan.aquifers.centre([x, layer, z]), status: sea });
            }
        }
        // Most centres need no readings, and most others are dry by their floodedness alone.
        let mut pending: Vec<_> = parcels.iter_mut().collect();
        pending.retain_mut(|parcel| {
            let mut is_buried = false;
            parcel.status = status(parcel, &mut || {
                is_buried = true;
                Readings::default()
            });
            is_buried
        });
        floodedness.read(&plan.programs.floodedness, pending.iter().map(|parcel| parcel.centre));
        let mut wet = Vec::new();
        for (parcel, &[floodedness, _]) in pending.into_iter().zip(&floodedness.values) {
            parcel.status = status(parcel, &mut || Readings { floodedness, ..Readings::default() });
            wet.extend((!parcel.status.is_dry()).then_some((parcel, floodedness)));
        }
        let centres = wet.iter().map(|(parcel, _)| parcel.centre);
        erosion.read(&plan.programs.erosion, centres.clone());
        depth.read(&plan.programs.depth, centres.clone());
        spread.read(&plan.programs.spread, centres.clone().map(aquifer::spread_position));
        lava.read(&plan.programs.lava, centres.map(aquifer::lava_position));
        for (index, (parcel, floodedness)) in wet.into_iter().enumerate() {
            let [erosion, depth, spread, lava] = [&erosion, &depth, &spread, &lava].map(|probe| probe.values[index][0]);
            parcel.status = status(parcel, &mut || Readings { erosion, depth, floodedness, spread, lava });
        }
    }
}

impl Parcel {
    fn fill(&self, width: isize, tile: &mut Tile) {
        let floor = (self.heights.start - tile.min_y) as usize;
        let all = (1 << self.heights.len()) - 1;
        let filled = bits_below(self.status.level.saturating_sub(self.heights.start), 0);
        let (water, lava) = match self.status.fluid {
            Fluid::Air => (0, 0),
            Fluid::Lava => (0, filled),
            Fluid::Water | Fluid::Other => (filled, 0),
        };
        let [xs, zs] =
            self.site.map(|index| (index * width).max(-1)..((index + 1) * width).min(TILE_WIDTH as isize + 1));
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
