//! Xoroshiro128++, seeded and forked as Minecraft does it.

use md5::{Digest, Md5};

const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
const SILVER_RATIO: u64 = 0x6A09_E667_F3BC_C909;

/// A stream of random numbers.
pub(super) struct Xoroshiro {
    low: u64,
    high: u64,
}

/// Makes independent streams by name.
pub(super) struct Factory([u64; 2]);

impl Xoroshiro {
    pub fn from_seed(seed: i64) -> Self {
        let start = seed.cast_unsigned() ^ SILVER_RATIO;
        Self::from_state(mix(start), mix(start.wrapping_add(GOLDEN_RATIO)))
    }

    fn from_state(low: u64, high: u64) -> Self {
        match (low, high) {
            (0, 0) => Self { low: GOLDEN_RATIO, high: SILVER_RATIO },
            _ => Self { low, high },
        }
    }

    fn step(&mut self) -> u64 {
        let output = self.low.wrapping_add(self.high).rotate_left(17).wrapping_add(self.low);
        let both = self.low ^ self.high;
        self.low = self.low.rotate_left(49) ^ both ^ (both << 21);
        self.high = both.rotate_left(28);
        output
    }

    pub fn long(&mut self) -> i64 {
        self.step().cast_signed()
    }

    /// Uniform in 0 ≤ v < 1.
    pub fn double(&mut self) -> f64 {
        (self.step() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `0..bound`, by multiplying and rejecting the few draws that would bias it.
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let product = (self.step() & 0xFFFF_FFFF) * u64::from(bound);
            let remainder = product as u32;
            if remainder >= bound || remainder >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    pub fn fork(&mut self) -> Factory {
        Factory([self.step(), self.step()])
    }
}

impl Factory {
    pub fn named(&self, name: &str) -> Xoroshiro {
        let digest = u128::from_be_bytes(Md5::digest(name).into());
        Xoroshiro::from_state((digest >> 64) as u64 ^ self.0[0], digest as u64 ^ self.0[1])
    }
}

fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_match_the_game() {
        let fresh = || Xoroshiro::from_seed(0);
        let mut random = fresh();
        assert_eq!([random.long(), random.long()], [3038984756725240190, -3694039286755638414]);
        assert_eq!(fresh().double(), 0.16474369376959186);
        let mut random = fresh();
        assert_eq!([(); 5].map(|()| random.below(10)), [9, 1, 1, 3, 8]);
        assert_eq!(fresh().fork().named("minecraft:offset").long() as i32, -203477423);
    }
}
