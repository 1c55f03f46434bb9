//! The Voronoi centres of the aquifers around a tile, with their fluid statuses memoized.
//!
//! Every function is evaluated for all the centres together. Through `flat_cache`, a centre can look
//! different from different chunks, so each reading is kept both ways.

use std::cell::Cell;
use std::convert::identity;
use std::ops::Range;

use fearless_simd::Level;

use super::sampler::{ByFunction, CentrePrograms, PointSampler, Sample};
use crate::datapack::aquifer::{self, CELL, Readings, SHIFT, Sea, Status};
use crate::density::QUART;
use crate::terrain::voxel::{CHUNK_WIDTH, TILE_WIDTH, Tile};

/// Cells along each side that hold candidates for a tile and its apron. The first lies before the tile.
const SIDE: i32 = (TILE_WIDTH / CHUNK_WIDTH) as i32 + 2;
/// The cells whose surface height a centre may read, along x and z, counted from the first.
const SURFACE_CELLS: [Range<i32>; 2] = [-3..SIDE + 1, -1..SIDE + 1];
/// A centre lies in one of the first three quarts of its cell.
const QUARTS: i32 = 3;

struct Centre {
    position: [i32; 3],
    /// The index of its samples in the samplers, if it is under the ground.
    reading: usize,
    /// Its status, and the chunk that this was last worked out for. That is `None` if it is the same from every chunk.
    status: Option<(Option<[i32; 2]>, Status)>,
}

pub(crate) struct Centres {
    samplers: ByFunction<PointSampler>,
    /// The lowest cell along each axis.
    first: [i32; 3],
    layers: i32,
    centres: Vec<Centre>,
}

impl Centres {
    pub fn new(simd: Level) -> Self {
        Self { samplers: PointSampler::for_each_function(simd), first: [0; 3], layers: 0, centres: Vec::new() }
    }

    /// Finds the ground around a tile, which [`Self::ceiling`] and [`Self::place`] need.
    pub fn sample_surface(&mut self, programs: &CentrePrograms, tile: &Tile) {
        let [x, z] = tile.key.origin().map(|blocks| (blocks / CHUNK_WIDTH as i64) as i32 - 1);
        self.first = [x, 0, z];
        let along = |axis: usize, first: i32| {
            SURFACE_CELLS[axis]
                .clone()
                .flat_map(move |cell| (0..QUARTS).map(move |quart| (first + cell) * CELL[0] + quart * QUART))
        };
        self.samplers
            .surface
            .read(&programs.functions.surface, along(0, x).flat_map(|x| along(1, z).map(move |z| [x, 0, z])));
    }

    /// The height above which aquifers change nothing in `chunk`.
    pub fn ceiling(&self, chunk: [i32; 2]) -> i32 {
        let along = |axis: usize| {
            let cells = (chunk[axis] - 1).max(self.first[2 * axis])..(chunk[axis] + 2).min(self.first[2 * axis] + SIDE);
            cells.flat_map(|cell| (0..QUARTS).map(move |quart| cell * CELL[0] + quart * QUART))
        };
        let surfaces = along(0).flat_map(|x| along(1).map(move |z| self.surface(chunk, self.surface_index(x, z))));
        aquifer::ceiling(surfaces.max().unwrap_or(0))
    }

    #[inline]
    fn surface_index(&self, x: i32, z: i32) -> usize {
        let [x, z] = [(0, x), (1, z)].map(|(axis, blocks)| {
            (blocks.div_euclid(CELL[0]) - self.first[2 * axis] - SURFACE_CELLS[axis].start) * QUARTS
                + blocks.rem_euclid(CELL[0]) / QUART
        });
        (x * QUARTS * SURFACE_CELLS[1].len() as i32 + z) as usize
    }

    #[inline]
    fn surface(&self, chunk: [i32; 2], index: usize) -> i32 {
        self.samplers.surface.seen_from(chunk, index).floor() as i32
    }

    /// Places the centres that are candidates for blocks at `heights`, and takes their readings.
    pub fn place(&mut self, programs: &CentrePrograms, heights: Range<i32>) {
        let [lowest, highest] = [heights.start, heights.end - 1].map(|y| (y - SHIFT[1]).div_euclid(CELL[1]));
        self.first[1] = lowest - 1;
        self.layers = highest - lowest + 3;
        self.centres.clear();
        let mut buried = Vec::new();
        for index in 0..SIDE * SIDE * self.layers {
            let offset = [index / self.layers / SIDE, index % self.layers, index / self.layers % SIDE];
            let position @ [x, y, z] = programs.aquifers.centre([0, 1, 2].map(|axis| self.first[axis] + offset[axis]));
            self.centres.push(Centre { position, reading: buried.len(), status: None });
            let surfaces = self.samplers.surface.values[self.surface_index(x, z)];
            if surfaces.any(|surface| !aquifer::is_above_ground(y, surface.floor() as i32)) {
                buried.push(position);
            }
        }
        let ByFunction { exclusion: [first, second], floodedness, spread, lava, .. } = &mut self.samplers;
        let buried = buried.iter().copied();
        first.read(&programs.functions.exclusion[0], buried.clone());
        if first.values.iter().any(|sample| sample.any(|value| value > 0.0)) {
            second.read(&programs.functions.exclusion[1], buried.clone());
        }
        floodedness.read(&programs.functions.floodedness, buried.clone());
        spread.read(&programs.functions.spread, buried.clone().map(aquifer::spread_position));
        lava.read(&programs.functions.lava, buried.map(aquifer::lava_position));
    }

    /// The position of a cell's centre, and its status while the game generates `chunk`.
    #[inline(always)]
    pub fn get(&mut self, sea: Sea, chunk: [i32; 2], cell: [i32; 3]) -> ([i32; 3], Status) {
        let [x, y, z] = [0, 1, 2].map(|axis| cell[axis] - self.first[axis]);
        let index = ((x * SIDE + z) * self.layers + y) as usize;
        let Centre { position, reading, status } = self.centres[index];
        if let Some((seen_from, status)) = status
            && seen_from.is_none_or(|seen_from| seen_from == chunk)
        {
            return (position, status);
        }
        let own = self.surface_index(position[0], position[2]) as i32;
        let depends_on_chunk = Cell::new(false);
        // `meaning` is all that the status takes from the value.
        let read = |sampler: &PointSampler, index: usize, meaning: fn(f64) -> f64| {
            let Sample { outside, inside } = sampler.values[index];
            depends_on_chunk.set(depends_on_chunk.get() || (outside != inside && meaning(outside) != meaning(inside)));
            sampler.seen_from(chunk, index)
        };
        let samplers = &self.samplers;
        let surface = |[x, z]: [i32; 2]| {
            let index = own + (x * QUARTS * SURFACE_CELLS[1].len() as i32 + z) * QUARTS;
            read(&samplers.surface, index as usize, f64::floor).floor() as i32
        };
        let status = sea.of_centre(position[1], surface, || Readings {
            is_excluded: samplers
                .exclusion
                .iter()
                .all(|part| read(part, reading, |value| f64::from(value > 0.0)) > 0.0),
            floodedness: read(&samplers.floodedness, reading, identity),
            spread: read(&samplers.spread, reading, identity),
            lava: read(&samplers.lava, reading, identity),
        });
        self.centres[index].status = Some((depends_on_chunk.get().then_some(chunk), status));
        (position, status)
    }
}
