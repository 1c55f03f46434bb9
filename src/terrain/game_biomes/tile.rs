//! The biomes of one tile. At full detail it has every cell that its blocks can choose; a far tile has one biome for
//! each column, that of its ground.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::sampler::{BiomeSampler, ClimatePrograms};
use crate::datapack::biomes::{BiomeId, Zoom};
use crate::density::QUART;
use crate::terrain::voxel::{CHUNK_WIDTH, ChunkPos, SPAN, TILE_WIDTH, Tile};

/// Cells along the side of a tile, with a rim of one.
const SIDE: usize = TILE_WIDTH / QUART as usize + 2;

#[derive(Default)]
pub(crate) struct TileBiomes {
    /// `None` for a far tile.
    zoom: Option<Zoom>,
    /// The lowest cell.
    first: [i32; 3],
    /// By y, then x, then z. For a far tile, by column.
    biomes: Vec<BiomeId>,
    /// For each cell, the bits of its jitter once a block has needed them, or else 0.
    jitters: Vec<AtomicU32>,
}

impl TileBiomes {
    /// With one biome for each column, whatever the height.
    pub fn of_columns(biomes: Vec<BiomeId>) -> Self {
        Self { biomes, ..Self::default() }
    }

    pub fn fill(&mut self, sampler: &mut BiomeSampler, programs: &ClimatePrograms, tile: &Tile) {
        if tile.key.level > 0 {
            return self.fill_far(sampler, programs, tile);
        }
        let [x, z] = tile.column_position(0).map(|blocks| blocks >> 2);
        self.zoom = Some(programs.zoom);
        self.first = [x, programs.rows.start, z];
        let columns: Vec<_> =
            (0..SIDE * SIDE).map(|index| [x + (index / SIDE) as i32, z + (index % SIDE) as i32]).collect();
        sampler.stored(programs, &columns, &mut self.biomes);
        self.jitters.clear();
        self.jitters.resize_with(self.biomes.len(), AtomicU32::default);
    }

    /// Samples every other column along x and z, and then those between samples that differ.
    fn fill_far(&mut self, sampler: &mut BiomeSampler, programs: &ClimatePrograms, tile: &Tile) {
        let mut sample = |columns: Vec<usize>, biomes: &mut [BiomeId]| {
            let cell = |&column: &usize| {
                let [x, z] = tile.column_position(column);
                [x, tile.min_y + tile.tops[column] as i32, z].map(|blocks| blocks >> 2)
            };
            let found = sampler.at_cells(programs, &Vec::from_iter(columns.iter().map(cell)));
            for (column, biome) in columns.into_iter().zip(found) {
                biomes[column] = biome;
            }
        };
        self.zoom = None;
        self.biomes.resize(SPAN * SPAN, BiomeId::default());
        let odd = || (1..SPAN).step_by(2);
        sample(odd().flat_map(|x| odd().map(move |z| x * SPAN + z)).collect(), &mut self.biomes);
        let samples_beside = |index: usize| [index.saturating_sub(1) | 1, index | 1];
        let mut borders = Vec::new();
        for x in 0..SPAN {
            for z in 0..SPAN {
                let ([west, east], [north, south]) = (samples_beside(x), samples_beside(z));
                let [first, others @ ..] =
                    [west * SPAN + north, west * SPAN + south, east * SPAN + north, east * SPAN + south];
                if others.iter().all(|&other| self.biomes[other] == self.biomes[first]) {
                    self.biomes[x * SPAN + z] = self.biomes[first];
                } else {
                    borders.push(x * SPAN + z);
                }
            }
        }
        sample(borders, &mut self.biomes);
    }

    /// The biome of the block at `position`, which is in this column of the tile or of its apron.
    #[inline(always)]
    pub fn at(&self, column: usize, position: [i32; 3]) -> BiomeId {
        let Some(zoom) = self.zoom else { return self.biomes[column] };
        let first @ [x, y, z] = Zoom::first_cell(position);
        let rows = [y, y + 1].map(|y| self.index([x, y, z]));
        let index = |corner: usize| rows[corner >> 1 & 1] + (corner >> 2) * SIDE + (corner & 1);
        let biome = self.biomes[rows[0]];
        if (1..8).all(|corner| self.biomes[index(corner)] == biome) {
            return biome;
        }
        // Beyond the top and the bottom, cells share an index but not their jitter.
        let is_cached = rows[0] != rows[1];
        let mut jitters = [0; 8];
        for (corner, jitter) in jitters.iter_mut().enumerate() {
            let cached = &self.jitters[index(corner)];
            *jitter = if is_cached { cached.load(Relaxed) } else { 0 };
            if *jitter == 0 {
                *jitter = zoom.jitter_bits(Zoom::corner_cell(first, corner));
                if is_cached {
                    cached.store(*jitter, Relaxed);
                }
            }
        }
        self.biomes[index(Zoom::nearest_corner(position, jitters))]
    }

    /// Sets `present` to the biomes that blocks at height `y` may have, within a rectangle of the tile's columns that is
    /// given by its first and its last.
    #[inline]
    pub fn list_present(&self, columns: &RangeInclusive<usize>, y: i32, present: &mut Vec<BiomeId>) {
        present.clear();
        let mut add = |run: &[BiomeId]| {
            for biome in run {
                if present.last() != Some(biome) && !present.contains(biome) {
                    present.push(*biome);
                }
            }
        };
        let [[west, north], [east, south]] =
            [columns.start(), columns.end()].map(|column| [column / SPAN, column % SPAN]);
        if self.zoom.is_none() {
            return (west..=east).for_each(|x| add(&self.biomes[x * SPAN..][north..=south]));
        }
        // The apron's first column chooses between the first two cells.
        let cells = |first: usize, last: usize| (first + 1) / 4..=(last + 1) / 4 + 1;
        let lowest = Zoom::first_cell([0, y, 0])[1];
        for row in [lowest, lowest + 1].map(|y| self.index([self.first[0], y, self.first[2]])) {
            cells(west, east).for_each(|x| add(&self.biomes[row + x * SIDE..][cells(north, south)]));
        }
    }

    /// Whether `biome` is anywhere in the tile.
    pub fn has(&self, biome: BiomeId) -> bool {
        self.biomes.contains(&biome)
    }

    /// Whether any of its biomes is set in `flags`, which has an entry for each.
    pub fn has_any(&self, flags: &[bool]) -> bool {
        self.biomes.iter().any(|biome| flags[biome.index()])
    }

    /// The cells of one chunk of a tile at full detail, by x, then y, then z.
    pub fn of_chunk(&self, chunk: ChunkPos) -> Vec<BiomeId> {
        let side = CHUNK_WIDTH as i32 / QUART;
        let along = |chunks: i32| chunks * side..(chunks + 1) * side;
        let rows = self.first[1]..self.first[1] + self.rows();
        let columns = along(chunk.x).flat_map(|x| rows.clone().map(move |y| (x, y)));
        columns.flat_map(|(x, y)| along(chunk.z).map(move |z| self.of_cell([x, y, z]))).collect()
    }

    /// The biomes of all cells at this x and z, in cells, of a tile at full detail or of its rim.
    pub fn of_cell_column(&self, [x, z]: [i32; 2]) -> impl Iterator<Item = BiomeId> {
        self.biomes[self.index([x, self.first[1], z])..].iter().step_by(SIDE * SIDE).copied()
    }

    /// The biome of a cell of a tile at full detail, or of its rim.
    #[inline]
    pub fn of_cell(&self, cell: [i32; 3]) -> BiomeId {
        self.biomes[self.index(cell)]
    }

    #[inline]
    fn rows(&self) -> i32 {
        (self.biomes.len() / (SIDE * SIDE)) as i32
    }

    #[inline]
    fn index(&self, cell: [i32; 3]) -> usize {
        let [x, y, z] = [0, 1, 2].map(|axis| cell[axis] - self.first[axis]);
        (y.clamp(0, self.rows() - 1) as usize * SIDE + x as usize) * SIDE + z as usize
    }
}
