//! A bit set over the blocks of a tile and its apron, stored as planes of 32-bit column words.
//!
//! The *apron* is the ring of columns just outside a tile, which the tile generates too so that meshing needs no
//! neighbour. A *layer* is a y counted from the world's floor, and a *plane* is 32 layers of every column.

use super::coords::TILE_WIDTH;

/// Columns along the side of a tile, with the apron of one column that it samples for itself.
pub const SPAN: usize = TILE_WIDTH + 2;

/// Columns along z that are read and written together, as one vector.
pub const RUN_LENGTH: usize = 16;

/// A value for each column, at [`column_index`]. The spare entries let a run start anywhere.
pub type Plane<T = u32> = [T; SPAN * SPAN + RUN_LENGTH];

static EMPTY: Plane = [0; _];

/// Unused room after a mask's last plane. The CPU prefetches in strides of a plane, well past the end, and where
/// the allocator has put another thread's mask there, that thread loses a quarter of its speed.
const GUARD_PLANES: usize = 16;

/// The place in a [`Plane`] of a column, where −1 and 64 are the apron. Neighbours in z are adjacent.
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
        let planes = layers.div_ceil(32);
        if planes > self.planes.capacity() {
            self.planes = Vec::with_capacity(planes + GUARD_PLANES);
        }
        self.planes.resize(planes, EMPTY);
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

    /// For each column, one more than its highest layer, or 0 if it has none.
    #[cfg(any(feature = "bevy", test))]
    #[inline(always)]
    pub fn heights(&self) -> Plane<i32> {
        let mut heights = [0; _];
        for (top, plane) in (32..).step_by(32).zip(&self.planes) {
            for (height, &word) in heights.iter_mut().zip(plane) {
                *height = if word == 0 { *height } else { top - word.leading_zeros() as i32 };
            }
        }
        heights
    }

    /// For each column, how many layers it has.
    #[cfg(any(feature = "bevy", test))]
    #[inline(always)]
    pub fn counts(&self) -> Plane<u32> {
        let mut counts = [0; _];
        for plane in &self.planes {
            for (count, word) in counts.iter_mut().zip(plane) {
                *count += word.count_ones();
            }
        }
        counts
    }

    /// The lowest layer of a column.
    #[cfg(any(feature = "bevy", test))]
    pub fn lowest(&self, column: usize) -> Option<usize> {
        self.planes.iter().enumerate().find_map(|(index, plane)| Some(32 * index + set_bits(plane[column]).next()?))
    }

    /// The 32 layers of a column from `layer` up.
    #[inline(always)]
    pub fn bits_from(&self, column: usize, layer: usize) -> u32 {
        let low = self.plane(layer / 32)[column];
        let high = self.plane(layer / 32 + 1)[column];
        ((u64::from(high) << 32 | u64::from(low)) >> (layer % 32)) as u32
    }

    /// Of the 32 layers from `layer` up, sets `which` to `bits`.
    #[inline(always)]
    pub fn replace_bits(&mut self, column: usize, layer: usize, which: u32, bits: u32) {
        let bits = u64::from(bits & which) << (layer % 32);
        let which = u64::from(which) << (layer % 32);
        for (plane, shift) in self.planes[layer / 32..].iter_mut().zip([0, 32]) {
            plane[column] = plane[column] & !(which >> shift) as u32 | (bits >> shift) as u32;
        }
    }

    /// Makes room for at least `layers` layers.
    pub fn grow(&mut self, layers: usize) {
        if self.planes.len() < layers.div_ceil(32) {
            self.planes.resize(layers.div_ceil(32), EMPTY);
        }
    }

    /// Becomes a copy of `other`, in the memory that it has.
    pub fn copy(&mut self, other: &Self) {
        self.planes.clone_from(&other.planes);
    }

    /// Adds the blocks of `other`.
    pub fn add(&mut self, other: &Self) {
        self.grow(32 * other.planes.len());
        for (ours, theirs) in self.planes.as_flattened_mut().iter_mut().zip(other.planes.as_flattened()) {
            *ours |= theirs;
        }
    }

    /// Drops the empty planes at the top.
    pub fn trim(&mut self) {
        while self.planes.pop_if(|plane| *plane == EMPTY).is_some() {}
    }
}

/// The indices of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The bits of plane `plane` that stand for layers below `layer`.
#[inline(always)]
pub fn bits_below(layer: i32, plane: usize) -> u32 {
    let count = (layer - 32 * plane as i32).max(0);
    if count < 32 { (1 << count) - 1 } else { u32::MAX }
}
