//! Where a tile is out of the sky's reach: below the lowest open ground nearby.

use std::array::from_fn;
use std::ops::Range;

use crate::terrain::{CELL_COLUMNS, CELLS, Plane, TILE_WIDTH, Tile, column_index};

/// A column with less rock than this beneath its top is under floating land or an arch, and has no caves.
const LEAST_ROCK: f32 = 0.55;

/// For each cell of 4×4 columns, by x and then z, a byte for each of its corners, with z changing fastest. It gives the
/// height below which caves begin, across a range of layers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CaveMap(pub Box<[[u8; 4]; CELLS * CELLS]>);

impl CaveMap {
    pub fn new(tile: &Tile, layers: Range<u32>) -> Self {
        let (heights, counts) = (tile.solid.heights(), tile.solid.counts());
        // Trees do not count as a roof, and a ravine has none.
        let roofs: Plane<f32> = from_fn(|column| {
            let top = tile.tops[column].min(heights[column] as f32);
            if counts[column] as f32 >= LEAST_ROCK * top { top } else { 0.0 }
        });
        let around = |corner: usize| {
            let [middle, reach] = [corner * CELL_COLUMNS, CELL_COLUMNS].map(|columns| columns as isize);
            (middle - reach).max(-1)..(middle + reach).min(TILE_WIDTH as isize + 1)
        };
        let corner = |x: usize, z: usize| {
            let rows = around(x).map(|x| &roofs[column_index(x, around(z).start)..][..around(z).len()]);
            let lowest = rows.flatten().fold(f32::MAX, |lowest, &roof| lowest.min(roof));
            ((lowest - layers.start as f32) / layers.len().max(1) as f32 * 255.0) as u8
        };
        let corners: [[u8; CELLS + 1]; CELLS + 1] = from_fn(|x| from_fn(|z| corner(x, z)));
        Self(Box::new(from_fn(|cell| from_fn(|index| corners[cell / CELLS + index / 2][cell % CELLS + index % 2]))))
    }
}
