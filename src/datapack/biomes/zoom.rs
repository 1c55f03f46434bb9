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

    /// The cell whose biome `block` has. Its y may lie outside the world.
    #[inline]
    pub fn cell_of(self, block: [i32; 3]) -> [i32; 3] {
        let first = Self::first_cell(block);
        let within = block.map(|along| f64::from((along - 2) & 3) / 4.0);
        let mut nearest = (f64::INFINITY, first);
        for corner in 0..8 {
            let steps = [corner >> 2, corner >> 1 & 1, corner & 1];
            let cell = [0, 1, 2].map(|axis| first[axis] + steps[axis]);
            let jitter = self.jitter(cell);
            let [x, y, z] = [0, 1, 2].map(|axis| within[axis] - f64::from(steps[axis]) + jitter[axis]);
            let distance_squared = z * z + y * y + x * x;
            if distance_squared < nearest.0 {
                nearest = (distance_squared, cell);
            }
        }
        nearest.1
    }

    /// How far a cell's point is moved along each axis, in cells.
    #[inline]
    pub(super) fn jitter(self, cell: [i32; 3]) -> [f64; 3] {
        let next = |state: i64, salt: i64| {
            let mixed = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            state.wrapping_mul(mixed).wrapping_add(salt)
        };
        let x = cell.iter().chain(&cell).fold(self.0, |state, &along| next(state, along.into()));
        let y = next(x, self.0);
        [x, y, next(y, self.0)].map(|state| ((state >> 24 & 1023) as f64 / 1024.0 - 0.5) * 0.9)
    }
}
