//! Heightmap extraction: the highest set bit of each column of a mask.

use fearless_simd::{Level, dispatch};

use super::coords::TILE_WIDTH;
use super::mask::{Mask, column_index};

/// For each x and z of a tile, the highest layer that is in `mask`, or −1.
pub(crate) fn highest_layers(mask: &Mask) -> [[i16; TILE_WIDTH]; TILE_WIDTH] {
    let mut layers = [[0; TILE_WIDTH]; TILE_WIDTH];
    dispatch!(Level::new(), _simd => {
        for (x, layers) in layers.iter_mut().enumerate() {
            highest_in_row(mask, x as isize, layers);
        }
    });
    layers
}

/// Looks down from the sky, and stops at the plane where the last column is found.
#[inline(always)]
pub(crate) fn highest_in_row(mask: &Mask, x: isize, layers: &mut [i16; TILE_WIDTH]) {
    // For each column, its highest word that is not empty, and the first layer of that word.
    let mut words = [0; TILE_WIDTH];
    let mut bases = [0; TILE_WIDTH];
    for (index, plane) in mask.planes().iter().enumerate().rev() {
        let row = &plane[column_index(x, 0)..][..TILE_WIDTH];
        if row.iter().fold(0, |any, word| any | word) == 0 {
            continue;
        }
        for z in 0..TILE_WIDTH {
            // Both are always stored, so that the loop has no branch and can be vectorised.
            let word_above = words[z];
            let base_above = bases[z];
            let word_here = row[z];
            words[z] = if word_above == 0 { word_here } else { word_above };
            bases[z] = if word_above == 0 { 32 * index as i32 } else { base_above };
        }
        if words.iter().fold(u32::MAX, |least, &word| least.min(word)) != 0 {
            break;
        }
    }
    for z in 0..TILE_WIDTH {
        // A world has at most 4,064 layers.
        layers[z] = if words[z] == 0 { -1 } else { bases[z] + 31 - words[z].leading_zeros() as i32 } as i16;
    }
}
