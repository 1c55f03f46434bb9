//! Removes the ceiling of a world such as the Nether, so that a map shows the ground beneath.

use std::borrow::Cow;

use crate::terrain::{SPAN, Tile, World};

/// If `world` has a roof, `tile` with nothing above the floor of each column's tallest hollow. A column that
/// has no hollow stays whole, and shows as a wall.
pub(super) fn uncovered<'a>(world: &World, tile: &'a Tile) -> Cow<'a, Tile> {
    if !world.is_roofed() {
        return Cow::Borrowed(tile);
    }
    let mut open = tile.clone();
    for column in 0..SPAN * SPAN {
        let Some(floor) = tallest_hollow(tile, column) else { continue };
        for layer in (floor..tile.height).step_by(32) {
            open.solid.replace_bits(column, layer, u32::MAX, 0);
        }
        open.tops[column] = (floor as f32 - 0.5).max(0.0);
    }
    Cow::Owned(open)
}

/// The lowest layer of the longest run of open blocks.
fn tallest_hollow(tile: &Tile, column: usize) -> Option<usize> {
    let mut layer = 0;
    let mut floor = 0;
    // The height of a hollow, then its floor: of two equally tall hollows, the higher wins.
    let mut tallest = None;
    while layer < tile.height {
        let bits = tile.solid.bits_from(column, layer);
        if bits & 1 == 1 {
            layer += bits.trailing_ones() as usize;
            floor = layer;
        } else {
            layer = tile.height.min(layer + bits.trailing_zeros() as usize);
            tallest = tallest.max(Some((layer - floor, floor)));
        }
    }
    tallest.map(|(_, floor)| floor)
}
