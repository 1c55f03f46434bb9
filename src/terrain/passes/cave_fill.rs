//! Hidden-surface removal for distant tiles: fills the caves that cannot be seen from outside, so they make no faces.
//!
//! Filling only ever adds rock, and the apron is left as it is. So where a cave of the next tile reaches the border,
//! this tile still has a face there, and no hole can show. A far tile of a Minecraft world is the exception: its shape
//! pass does not sample what is deeper still, even in the apron.

use fearless_simd::dispatch;

use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{Plane, SPAN, TILE_WIDTH, Tile, bits_below, column_index};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "cave fill",
    reads: &[Data::Solid, Data::Heights],
    writes: &[Data::Solid],
    compile: |_, _| Some(Box::new(CaveFill)),
};

/// What is kept beneath the lowest open ground, in layers.
const MARGIN: i32 = 16;
/// Ground counts as nearby within this many blocks, or [`NEARBY_COLUMNS`] if that is farther.
const NEARBY_BLOCKS: usize = 32;
const NEARBY_COLUMNS: usize = 3;

struct CaveFill;

impl Pass for CaveFill {
    fn run(&self, context: Context, work: &mut Workspace) {
        // Under a roof, the caves are all there is to see.
        if !context.wants(Data::Interior) && !context.world.is_roofed() {
            dispatch!(work.simd, _simd => fill_caves(&mut work.tile));
        }
    }
}

#[inline(always)]
fn fill_caves(tile: &mut Tile) {
    let open_layer = tile.first_open_layer();
    let reach = (NEARBY_BLOCKS >> tile.key.level).max(NEARBY_COLUMNS);
    let mut floors: Plane<i32> = [0; _];
    for (floor, &top) in floors.iter_mut().zip(tile.tops.iter()) {
        *floor = (top as i32).min(open_layer) - MARGIN;
    }
    for _ in 0..2 {
        floors = lowest_along_x_transposed(&floors, reach);
    }
    for (index, plane) in tile.solid.planes_mut().iter_mut().enumerate().take(open_layer as usize / 32 + 1) {
        for x in 0..TILE_WIDTH as isize {
            let row = column_index(x, 0)..column_index(x, TILE_WIDTH as isize);
            for (word, &floor) in plane[row.clone()].iter_mut().zip(&floors[row]) {
                *word |= bits_below(floor, index);
            }
        }
    }
}

/// The lowest value within `reach` along x, with x and z swapped: twice gives the lowest in a square.
#[inline(always)]
fn lowest_along_x_transposed(values: &Plane<i32>, reach: usize) -> Plane<i32> {
    let mut result = [0; _];
    for x in 0..SPAN {
        let mut lowest = [i32::MAX; SPAN];
        for row in values[x.saturating_sub(reach) * SPAN..SPAN.min(x + reach + 1) * SPAN].chunks_exact(SPAN) {
            for (lowest, &value) in lowest.iter_mut().zip(row) {
                *lowest = value.min(*lowest);
            }
        }
        for z in 0..SPAN {
            result[z * SPAN + x] = lowest[z];
        }
    }
    result
}
