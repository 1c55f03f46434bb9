//! A coarse grid of occluders for horizon culling: how high each small square of columns is solid, and how high it reaches.

use std::ops::Range;

use crate::terrain::{CHUNK_WIDTH, TILE_WIDTH, Tile, column_index};

/// Columns along the side of a cell of the grid.
pub const OCCLUDER_WIDTH: usize = 4;
const CELLS_ACROSS_TILE: usize = TILE_WIDTH / OCCLUDER_WIDTH;
const CELLS_ACROSS_CHUNK: usize = CHUNK_WIDTH / OCCLUDER_WIDTH;

/// For each square of columns, by x and then z: the layer below which all is solid, and the layer from which all is air.
#[derive(Clone, Debug, PartialEq)]
pub struct OccluderGrid(Box<[[Range<u16>; CELLS_ACROSS_TILE]; CELLS_ACROSS_TILE]>);

impl OccluderGrid {
    pub fn new(tile: &Tile) -> Self {
        let mut grid = Self(Box::default());
        for (x, cells) in grid.0.iter_mut().enumerate() {
            for plane in 0..tile.solid.planes().len() {
                Self::add_plane(cells, tile, x, plane);
            }
        }
        grid
    }

    /// For a tile that is drawn as a height field, which has these heights at its nodes and is solid beneath them.
    pub fn of_heightfield(tile: &Tile, heights: &[[f32; TILE_WIDTH + 1]; TILE_WIDTH + 1]) -> Self {
        // A node is in the middle of its column, so a cell's ground also depends on the node before it.
        let nodes = |cell: usize| (cell * OCCLUDER_WIDTH).saturating_sub(1)..(cell + 1) * OCCLUDER_WIDTH + 1;
        let mut grid = Self::new(tile);
        for (x, cells) in grid.0.iter_mut().enumerate() {
            let mut lowest = [f32::MAX; TILE_WIDTH + 1];
            let mut highest = [0.0f32; TILE_WIDTH + 1];
            for row in &heights[nodes(x)] {
                for z in 0..row.len() {
                    lowest[z] = lowest[z].min(row[z]);
                    highest[z] = highest[z].max(row[z]);
                }
            }
            for (z, cell) in cells.iter_mut().enumerate() {
                cell.start = lowest[nodes(z)].iter().copied().fold(f32::MAX, f32::min) as u16;
                cell.end = cell.end.max(highest[nodes(z)].iter().copied().fold(0.0, f32::max) as u16 + 1);
            }
        }
        grid
    }

    /// Extends the row of cells at `x` upwards by one plane.
    #[inline(always)]
    fn add_plane(cells: &mut [Range<u16>; CELLS_ACROSS_TILE], tile: &Tile, x: usize, plane: usize) {
        let mut all_solid = [u32::MAX; TILE_WIDTH];
        let mut any_filled = [0; TILE_WIDTH];
        for column_x in x * OCCLUDER_WIDTH..(x + 1) * OCCLUDER_WIDTH {
            let row = column_index(column_x as isize, 0);
            let [solid, water, lava] =
                [&tile.solid, &tile.water, &tile.lava].map(|mask| &mask.plane(plane)[row..][..TILE_WIDTH]);
            for z in 0..TILE_WIDTH {
                all_solid[z] &= solid[z];
                any_filled[z] |= solid[z] | water[z] | lava[z];
            }
        }
        let bottom = 32 * plane as u16;
        let words = all_solid.chunks(OCCLUDER_WIDTH).zip(any_filled.chunks(OCCLUDER_WIDTH));
        for (cell, (all_solid, any_filled)) in cells.iter_mut().zip(words) {
            if cell.start == bottom {
                cell.start += all_solid.iter().fold(u32::MAX, |a, b| a & b).trailing_ones() as u16;
            }
            if let Some(highest) = any_filled.iter().fold(0, |a, b| a | b).checked_ilog2() {
                cell.end = bottom + highest as u16 + 1;
            }
        }
    }

    /// Each cell of a chunk: how many cells it is from the chunk's corner along x and z, and its layers.
    pub fn of_chunk(&self, chunk: usize) -> impl Iterator<Item = ([usize; 2], Range<u16>)> {
        let chunks_across = TILE_WIDTH / CHUNK_WIDTH;
        let [west, north] = [chunk / chunks_across, chunk % chunks_across].map(|chunks| chunks * CELLS_ACROSS_CHUNK);
        let places = (0..CELLS_ACROSS_CHUNK).flat_map(|x| (0..CELLS_ACROSS_CHUNK).map(move |z| [x, z]));
        places.map(move |[x, z]| ([x, z], self.0[west + x][north + z].clone()))
    }
}
