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
    let mut words = [0; TILE_WIDTH];
    let mut bases = [0; TILE_WIDTH];
    for (index, plane) in mask.planes().iter().enumerate().rev() {
        let row = &plane[column_index(x, 0)..][..TILE_WIDTH];
        if row.iter().fold(0, |any, word| any | word) == 0 {
            continue;
        }
        for z in 0..TILE_WIDTH {
            let here = (row[z], 32 * index as i32);
            let so_far = (words[z], bases[z]);
            (words[z], bases[z]) = if words[z] == 0 { here } else { so_far };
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
