//! Which cell a block takes its biome from: the one whose jittered point is nearest, as in a Voronoi diagram.

use sha2::{Digest, Sha256};

use crate::noise::Seed;

/// The jitter of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Zoom(i64);

impl Zoom {
    pub fn new(seed: Seed) -> Self {
        let digest: [u8; 32] = Sha256::digest(seed.0.to_le_bytes()).into();
        Self(i64::from_le_bytes(std::array::from_fn(|index| digest[index])))
    }

    /// The lowest of the 2×2×2 cells that a block chooses among.
    #[inline(always)]
    pub fn first_cell(block: [i32; 3]) -> [i32; 3] {
        block.map(|along| (along - 2) >> 2)
    }

    /// One of those eight cells. The bits of `corner` are steps along x, y and z, from the highest.
    #[inline(always)]
    pub fn corner_cell([x, y, z]: [i32; 3], corner: usize) -> [i32; 3] {
        let corner = corner as i32;
        [x + (corner >> 2), y + (corner >> 1 & 1), z + (corner & 1)]
    }

    /// The cell whose biome `block` has. Its y may lie outside the world.
    #[inline]
    pub fn cell_of(self, block: [i32; 3]) -> [i32; 3] {
        let cell = |corner| Self::corner_cell(Self::first_cell(block), corner);
        cell(Self::nearest_corner(block, std::array::from_fn(|corner| self.jitter_bits(cell(corner)))))
    }

    /// The corner whose point is nearest to `block`, given the [`Self::jitter_bits`] of each.
    #[inline(always)]
    pub fn nearest_corner(block: [i32; 3], jitters: [u32; 8]) -> usize {
        let mut distances_squared = [0.0; 8];
        for axis in (0..3).rev() {
            let within = f64::from((block[axis] - 2) & 3) / 4.0;
            for (corner, sum) in distances_squared.iter_mut().enumerate() {
                let offset = within - (corner >> (2 - axis) & 1) as f64 + Self::jitter(jitters[corner], axis);
                *sum += offset * offset;
            }
        }
        let mut nearest = 0;
        for (corner, distance) in distances_squared.iter().enumerate() {
            nearest = if *distance < distances_squared[nearest] { corner } else { nearest };
        }
        nearest
    }

    /// Ten random bits for each axis, from x in the lowest.
    #[inline]
    pub fn jitter_bits(self, cell: [i32; 3]) -> u32 {
        let next = |state: i64, salt: i64| {
            let mixed = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            state.wrapping_mul(mixed).wrapping_add(salt)
        };
        let x = cell.iter().chain(&cell).fold(self.0, |state, &along| next(state, along.into()));
        let y = next(x, self.0);
        [next(y, self.0), y, x].iter().fold(0, |bits, state| bits << 10 | (state >> 24 & 1023) as u32)
    }

    /// How far a cell's point is moved along one axis, in cells.
    #[inline(always)]
    pub(super) fn jitter(bits: u32, axis: usize) -> f64 {
        (f64::from(bits >> (10 * axis) & 1023) / 1024.0 - 0.5) * 0.9
    }
}
