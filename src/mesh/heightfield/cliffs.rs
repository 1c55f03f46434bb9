//! Finds the far tiles whose cliffs show strata. A height field has one block for each column, so it cannot show those.

use crate::lanes::whole;
use crate::terrain::{SPAN, TILE_WIDTH, Tile, bits_below, column_index};

/// A wall is striped if its material changes this often beneath its top block. Soil over rock is one change.
const LEAST_CHANGES: u32 = 2;
/// Fewer striped walls than this are too small a part of a tile to notice.
const LEAST_WALLS: usize = 24;

#[inline(always)]
pub(super) fn show_strata(tile: &Tile) -> bool {
    let mut walls = 0;
    for first in (0..TILE_WIDTH as isize).map(|x| column_index(x, 0)) {
        let row = |first: usize| &tile.tops[first..][..TILE_WIDTH];
        let [here, west, east, north, south] = [first, first - SPAN, first + SPAN, first - 1, first + 1].map(row);
        // Each wall runs from the lowest neighbour up to the layer beneath the top block.
        let mut bottoms = [0; TILE_WIDTH];
        let mut tops = [0; TILE_WIDTH];
        let mut lowest = i32::MAX;
        let mut highest = 0;
        for z in 0..TILE_WIDTH {
            bottoms[z] = whole(west[z].min(east[z]).min(north[z]).min(south[z]).ceil());
            tops[z] = whole(here[z].ceil()) - 2;
            lowest = lowest.min(bottoms[z]);
            highest = highest.max(tops[z]);
        }
        let mut changes = [0; TILE_WIDTH];
        for plane in lowest as usize / 32..(highest as usize).div_ceil(32) {
            // A bit for each layer that differs from the one above it.
            let mut differs = [0; TILE_WIDTH];
            for mask in tile.materials.masks() {
                let [words, above] = [plane, plane + 1].map(|plane| &mask.plane(plane)[first..][..TILE_WIDTH]);
                for z in 0..TILE_WIDTH {
                    differs[z] |= words[z] ^ (words[z] >> 1 | above[z] << 31);
                }
            }
            for z in 0..TILE_WIDTH {
                changes[z] += (differs[z] & bits_below(tops[z], plane) & !bits_below(bottoms[z], plane)).count_ones();
            }
        }
        walls += changes.iter().filter(|&&changes| changes >= LEAST_CHANGES).count();
    }
    walls >= LEAST_WALLS
}
