//! One bit for each block of a tile and its rim.

use super::coords::TILE_WIDTH;

/// Columns along the side of a tile, with the rim of one column that it samples for itself.
pub const SPAN: usize = TILE_WIDTH + 2;

/// A value for each column, at [`column_index`]. The spare entries let a 16-wide write start anywhere.
pub type Plane<T = u32> = [T; SPAN * SPAN + 16];

const EMPTY: Plane = [0; _];

/// The place in a [`Plane`] of a column, where −1 and 64 are the rim. Neighbours in z are adjacent.
#[inline(always)]
pub const fn column_index(x: isize, z: isize) -> usize {
    ((x + 1) * SPAN as isize + z + 1) as usize
}

/// A set of blocks. Each plane holds 32 layers, the lowest in bit 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mask {
    planes: Vec<Plane>,
}

impl Mask {
    /// Empties it, with room for `layers` layers.
    pub fn clear(&mut self, layers: usize) {
        self.planes.resize(layers.div_ceil(32), EMPTY);
        self.planes.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    #[inline(always)]
    pub fn planes_mut(&mut self) -> &mut [Plane] {
        &mut self.planes
    }

    /// A plane, which is empty if it is above the mask.
    #[inline(always)]
    pub fn plane(&self, index: usize) -> &Plane {
        self.planes.get(index).unwrap_or(&EMPTY)
    }

    #[inline(always)]
    pub fn contains(&self, column: usize, layer: usize) -> bool {
        self.plane(layer / 32)[column] >> (layer % 32) & 1 == 1
    }
}

/// The bits of plane `plane` that stand for layers below `layer`.
#[inline(always)]
pub fn bits_below(layer: i32, plane: usize) -> u32 {
    let count = (layer - 32 * plane as i32).max(0);
    if count < 32 { (1 << count) - 1 } else { u32::MAX }
}
