//! Skirts against cracks between levels of detail: walls on the sides of a tile, where its ground goes on into the apron.
//!
//! With its true faces they make the tile a closed solid, so no gap can open to a neighbour of any
//! other level, on land, under water or beneath an overhang.

use crate::mesh::quad::{Face, Quad};
use crate::terrain::{STONE_SLOT, Slot, TILE_WIDTH, Tile, column_index};

/// How far down, in columns, a skirt has the colour of the soil. That is as much as a gap between
/// levels shows. Further down it is the end of a cave that the next tile does not have.
const SOIL_DEPTH: u32 = 16;

/// Adds quads for each upright run of buried faces: its top block's material, and stone well below that.
/// The quads get byte number `byte` of their slot in the tile's palette.
#[inline(always)]
pub(super) fn mesh(tile: &Tile, face: Face, byte: usize, quads: &mut Vec<Quad>) {
    let [out_x, _, out_z] = face.normal().map(|step| step as isize);
    let edge = if out_x + out_z > 0 { TILE_WIDTH as isize - 1 } else { 0 };
    let soil_layers = SOIL_DEPTH << tile.key.level;
    for along in 0..TILE_WIDTH as isize {
        let (x, z) = if out_x == 0 { (along, edge) } else { (edge, along) };
        let inner = column_index(x, z);
        let outer = column_index(x + out_x, z + out_z);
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
                    Some(mut bottom) => {
                        let slot = tile.materials.slot_at(inner, layer as usize - 1);
                        let quad = |from, to: u32, slot: Slot| {
                            Quad::new(face, [x as u32, from, z as u32], [to - from, 1], 0, slot.to_le_bytes()[byte])
                        };
                        if slot != STONE_SLOT && layer - bottom > soil_layers {
                            quads.push(quad(bottom, layer - soil_layers, STONE_SLOT));
                            bottom = layer - soil_layers;
                        }
                        quads.push(quad(bottom, layer, slot));
                    }
                }
            }
        }
    }
}
