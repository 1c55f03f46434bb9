//! Tables of 256 bytes that a batch reads with shuffles, and the gradients that are packed into them.

use fearless_simd::{prelude::*, u8x64};

use crate::lanes::{LANES, Lanes, Real};

pub(in crate::noise) type Table = [u8; 256];

/// Ken Perlin's: the twelve edges of a cube, then four of them again.
#[rustfmt::skip]
pub(in crate::noise) const GRADIENTS: [[i8; 3]; 16] = [
    [1, 1, 0], [-1, 1, 0], [1, -1, 0], [-1, -1, 0], [1, 0, 1], [-1, 0, 1], [1, 0, -1], [-1, 0, -1],
    [0, 1, 1], [0, -1, 1], [0, 1, -1], [0, -1, -1], [1, 1, 0], [0, -1, 1], [-1, 1, 0], [0, -1, -1],
];

/// A direction whose parts are 1, 0 or −1, as two signed bits an axis with x lowest. The top two bits are 0.
pub(in crate::noise) fn packed(direction: [i8; 3]) -> u8 {
    let [x, y, z] = direction.map(|part| part.cast_unsigned() & 3);
    x | y << 2 | z << 4
}

/// Twice the part along `axis` of a [`packed`] direction.
#[inline(always)]
pub(in crate::noise) fn doubled_part<T: Real>(direction: u8, axis: u32) -> T {
    // At the top of an `f32`, the two bits of 1, 0 and −1 read as 2, 0 and −2.
    T::of(f32::from_bits(u32::from(direction) << (30 - 2 * axis) & 3 << 30).into())
}

/// Reads a table with byte shuffles, 64 lanes at a time.
#[inline(always)]
pub(in crate::noise) fn look_up<S: Simd>(simd: S, table: &Table, indices: &Lanes<u8>) -> Lanes<u8> {
    let first = u8x64::from_slice(simd, &table[..64]);
    let second = u8x64::from_slice(simd, &table[64..128]);
    let third = u8x64::from_slice(simd, &table[128..192]);
    let fourth = u8x64::from_slice(simd, &table[192..]);
    let mut entries = Lanes::default();
    for start in (0..LANES).step_by(64) {
        let index = u8x64::from_slice(simd, &indices[start..start + 64]);
        let low = first.concat_swizzle_dyn(second, index & 127);
        let high = third.concat_swizzle_dyn(fourth, index & 127);
        index.simd_lt(128).select(low, high).store_slice(&mut entries[start..start + 64]);
    }
    entries
}
