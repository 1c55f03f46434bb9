//! A sliding window over a bit mask, which is what is meshed at once:
//! one chunk's columns, 30 layers, and an apron all round.
//!
//! Each column is one `u32`, so a step up or down is a shift and a step sideways is an offset.
//! Windows start where the surface does, and one usually holds all of a chunk's surface.

use fearless_simd::{prelude::*, u32x16};

use crate::terrain::{CHUNK_WIDTH, Mask, Plane, SPAN, column_index};

/// Layers in a window, without its apron. They are bits 1 to 30.
pub(super) const LAYERS: usize = 30;

/// The bits of a word that are not apron.
pub(super) const INSIDE: u32 = ((1 << LAYERS) - 1) << 1;

const PITCH: usize = CHUNK_WIDTH + 2;
/// The word of the first column.
const FIRST: usize = 32;

/// Along x, y and z, in blocks.
pub(super) type Step = [i32; 3];

/// One bit for each block. It has spare words at both ends, so that loops need no edge cases.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Window(pub [u32; 384]);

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
        let upper = layer.div_ceil(32) as usize;
        let shift = (layer + 31) % 32;
        let below = if upper == 0 { &FULL } else { mask.plane(upper - 1) };
        let sources = rows(below, [x, z]).zip(rows(mask.plane(upper), [x, z]));
        for (words, (low, high)) in self.0[FIRST - PITCH - 1..].chunks_exact_mut(PITCH).zip(sources) {
            for column in 0..PITCH {
                words[column] = low[column] >> shift | high[column] << 1 << (31 - shift);
            }
        }
    }

    /// For each block of the columns at `x`, the bit of the block one `step` away.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, x: usize, step: Step) -> u32x16<S> {
        let start = (FIRST + x * PITCH).wrapping_add_signed(step[0] as isize * PITCH as isize + step[2] as isize);
        let words = u32x16::from_slice(simd, &self.0[start..start + CHUNK_WIDTH]);
        if step[1] >= 0 { words >> step[1].unsigned_abs() } else { words << step[1].unsigned_abs() }
    }

    #[inline(always)]
    pub fn set_row<S: Simd>(&mut self, x: usize, words: u32x16<S>) {
        words.store_slice(&mut self.0[FIRST + x * PITCH..][..CHUNK_WIDTH]);
    }
}
