//! The piece of a tile that is meshed at once: one chunk's columns, 30 layers, and a rim all round.
//!
//! Each column is one `u32`, so a step up or down is a shift and a step sideways is an offset.
//! Windows start where the surface does, and one usually holds all of a chunk's surface.

use std::ops::Range;

use crate::terrain::{CHUNK_WIDTH, Mask, Plane, SPAN, column_index};

/// Layers in a window, without its rim. They are bits 1 to 30.
pub(super) const LAYERS: usize = 30;

const PITCH: usize = CHUNK_WIDTH + 2;
const FIRST: usize = 32;

/// The words from the first column to the last, with the rim's words that lie between them.
pub(super) const BODY: Range<usize> = FIRST..FIRST + CHUNK_WIDTH * PITCH;

/// For each word, the bits that are not rim.
pub(super) static INSIDE: Window = {
    let mut window = Window::EMPTY;
    let mut index = BODY.start;
    while index < BODY.end {
        if (index - FIRST) % PITCH < CHUNK_WIDTH {
            window.0[index] = ((1 << LAYERS) - 1) << 1;
        }
        index += 1;
    }
    window
};

/// One bit for each block. It has spare words at both ends, so that loops need no edge cases.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Window(pub [u32; 368]);

/// The index of the word one `step` away.
#[inline(always)]
pub(super) const fn moved(index: usize, step: [i32; 3]) -> usize {
    index.wrapping_add_signed(step[0] as isize * PITCH as isize + step[2] as isize)
}

/// The x and z, within the chunk, of a word of the body.
#[inline(always)]
pub(super) fn column(index: usize) -> [u32; 2] {
    let index = (index - FIRST) as u32;
    [index / PITCH as u32, index % PITCH as u32]
}

/// The 18 rows of a plane that belong to the chunk whose first column is `[x, z]`.
#[inline(always)]
pub(super) fn rows(plane: &Plane, [x, z]: [u32; 2]) -> impl Iterator<Item = &[u32]> {
    let first = column_index(x as isize - 1, z as isize - 1);
    (0..PITCH).map(move |row| &plane[first + row * SPAN..][..PITCH])
}

impl Window {
    pub const EMPTY: Self = Self([0; _]);

    /// Copies from `mask` the window whose first block is `[x, layer, z]`. What lies under the
    /// world's floor counts as set, so that the floor has no faces.
    #[inline(always)]
    pub fn load(&mut self, mask: &Mask, [x, layer, z]: [u32; 3]) {
        static FULL: Plane = [u32::MAX; _];
        let (upper, shift) = (layer.div_ceil(32) as usize, (layer + 31) % 32);
        let below = if upper == 0 { &FULL } else { mask.plane(upper - 1) };
        let sources = rows(below, [x, z]).zip(rows(mask.plane(upper), [x, z]));
        for (words, (low, high)) in self.0[FIRST - PITCH - 1..].chunks_exact_mut(PITCH).zip(sources) {
            for column in 0..PITCH {
                words[column] = low[column] >> shift | high[column] << 1 << (31 - shift);
            }
        }
    }

    /// For each block of a word, the bit of the block one `step` away.
    #[inline(always)]
    pub fn at(&self, index: usize, step: [i32; 3]) -> u32 {
        let word = self.0[moved(index, step)];
        if step[1] >= 0 { word >> step[1] } else { word << -step[1] }
    }
}
