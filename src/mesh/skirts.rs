//! Walls on the sides of a tile, where its ground goes on into the rim.
//!
//! With its true faces they make the tile a closed solid, so no gap can open to a neighbour of any
//! other level, on land, under water or beneath an overhang.

use super::quad::{Face, Quad};
use crate::terrain::{TILE_WIDTH, Tile, column_index};

/// Adds one quad for each upright run of buried faces, in the material of its top block.
#[inline(always)]
pub(super) fn mesh(tile: &Tile, face: Face, quads: &mut Vec<Quad>) {
    let [out_x, _, out_z] = face.normal().map(|step| step as isize);
    let edge = if out_x + out_z > 0 { TILE_WIDTH as isize - 1 } else { 0 };
    for along in 0..TILE_WIDTH as isize {
        let (x, z) = if out_x == 0 { (along, edge) } else { (edge, along) };
        let (inner, outer) = (column_index(x, z), column_index(x + out_x, z + out_z));
        let mut bottom = None;
        // The empty plane above the tile ends a run that reaches the ceiling.
        for index in 0..=tile.solid.planes().len() {
            let buried = tile.solid.plane(index)[inner] & tile.solid.plane(index)[outer];
            let mut changes = buried ^ (buried << 1 | u32::from(bottom.is_some()));
            while changes != 0 {
                let layer = 32 * index as u32 + changes.trailing_zeros();
                changes &= changes - 1;
                match bottom.take() {
                    None => bottom = Some(layer),
                    Some(bottom) => {
                        let block = tile.material(inner, layer as usize - 1);
                        quads.push(Quad::new(face, [x as u32, bottom, z as u32], [layer - bottom, 1], 0, block));
                    }
                }
            }
        }
    }
}
