//! Minecraft's two random number generators, seeded and forked as the game does it.

use md5::{Digest, Md5};

pub(in crate::noise) const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
const SILVER_RATIO: u64 = 0x6A09_E667_F3BC_C909;
const LEGACY_MULTIPLIER: u64 = 0x5_DEEC_E66D;
const LEGACY_BITS: u32 = 48;

/// A stream of random numbers.
pub(crate) enum Random {
    /// Xoroshiro128++.
    Xoroshiro { low: u64, high: u64 },
    /// Java's linear congruential generator.
    Legacy(u64),
}

/// Makes independent streams, by name or by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RandomFactory {
    Xoroshiro([u64; 2]),
    Legacy(i64),
}

impl Random {
    pub fn xoroshiro(seed: i64) -> Self {
        let start = seed.cast_unsigned() ^ SILVER_RATIO;
        Self::from_state(mix(start), mix(start.wrapping_add(GOLDEN_RATIO)))
    }

    pub fn legacy(seed: i64) -> Self {
        Self::Legacy(seed.cast_unsigned() ^ LEGACY_MULTIPLIER)
    }

    fn from_state(low: u64, high: u64) -> Self {
        match (low, high) {
            (0, 0) => Self::Xoroshiro { low: GOLDEN_RATIO, high: SILVER_RATIO },
            _ => Self::Xoroshiro { low, high },
        }
    }

    /// The highest `count` bits of one step. The legacy generator has 48.
    #[inline]
    fn bits(&mut self, count: u32) -> u64 {
        match self {
            Self::Xoroshiro { low, high } => {
                let output = low.wrapping_add(*high).rotate_left(17).wrapping_add(*low);
                let mixed = *low ^ *high;
                *low = low.rotate_left(49) ^ mixed ^ (mixed << 21);
                *high = mixed.rotate_left(28);
                output >> (u64::BITS - count)
            }
            Self::Legacy(state) => {
                *state = state.wrapping_mul(LEGACY_MULTIPLIER).wrapping_add(11) % (1 << LEGACY_BITS);
                *state >> (LEGACY_BITS - count)
            }
        }
    }

    pub fn skip(&mut self, steps: usize) {
        for _ in 0..steps {
            self.bits(1);
        }
    }

    pub fn long(&mut self) -> i64 {
        if let Self::Xoroshiro { .. } = self {
            return self.bits(64).cast_signed();
        }
        let high = i64::from(self.bits(32) as i32);
        let low = i64::from(self.bits(32) as i32);
        (high << 32).wrapping_add(low)
    }

    /// Uniform in 0 ≤ v < 1.
    pub fn double(&mut self) -> f64 {
        let bits = match self {
            Self::Xoroshiro { .. } => self.bits(53),
            Self::Legacy(_) => self.bits(26) << 27 | self.bits(27),
        };
        bits as f64 / (1u64 << 53) as f64
    }

    /// Uniform in 0 ≤ v < 1.
    pub fn float(&mut self) -> f32 {
        self.bits(24) as f32 / (1 << 24) as f32
    }

    pub fn boolean(&mut self) -> bool {
        let count = if let Self::Xoroshiro { .. } = self { 64 } else { 1 };
        self.bits(count) & 1 == 1
    }

    /// Uniform in `0..bound`. The few draws that would bias it are rejected.
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            if let Self::Xoroshiro { .. } = self {
                let product = (self.bits(64) & 0xFFFF_FFFF) * u64::from(bound);
                let remainder = product as u32;
                if remainder >= bound || remainder >= bound.wrapping_neg() % bound {
                    return (product >> 32) as u32;
                }
            } else {
                let draw = self.bits(31) as u32;
                if bound.is_power_of_two() {
                    return ((u64::from(draw) * u64::from(bound)) >> 31) as u32;
                } else if draw - draw % bound + (bound - 1) < 1 << 31 {
                    return draw % bound;
                }
            }
        }
    }

    pub fn fork(&mut self) -> RandomFactory {
        match self {
            Self::Xoroshiro { .. } => RandomFactory::Xoroshiro([self.bits(64), self.bits(64)]),
            Self::Legacy(_) => RandomFactory::Legacy(self.long()),
        }
    }
}

impl RandomFactory {
    pub fn named(self, name: &str) -> Random {
        match self {
            Self::Xoroshiro([low, high]) => {
                let digest = u128::from_be_bytes(Md5::digest(name).into());
                Random::from_state((digest >> 64) as u64 ^ low, digest as u64 ^ high)
            }
            Self::Legacy(key) => Random::legacy(key ^ i64::from(string_hash(name))),
        }
    }

    pub fn at(self, position: [i32; 3]) -> Random {
        match self {
            Self::Xoroshiro([low, high]) => Random::from_state(position_hash(position).cast_unsigned() ^ low, high),
            Self::Legacy(key) => Random::legacy(position_hash(position) ^ key),
        }
    }
}

/// Java's `String.hashCode`.
pub(in crate::noise) fn string_hash(text: &str) -> i32 {
    text.encode_utf16().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

/// The game's seed for a block position.
fn position_hash([x, y, z]: [i32; 3]) -> i64 {
    let value = i64::from(x.wrapping_mul(3_129_871)) ^ (i64::from(z) * 116_129_781) ^ i64::from(y);
    value.wrapping_mul(value).wrapping_mul(42_317_861).wrapping_add(value.wrapping_mul(11)) >> 16
}

/// The finaliser of SplitMix64: Stafford's mix 13.
#[inline]
pub(in crate::noise) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn xoroshiro_draws_match_the_game() {
        let fresh = || Random::xoroshiro(0);
        let mut random = fresh();
        assert_eq!([random.long(), random.long()], [3038984756725240190, -3694039286755638414]);
        assert_eq!((fresh().double(), fresh().float()), (0.16474369376959186, 0.16474366));
        let mut random = fresh();
        assert_eq!([(); 5].map(|()| random.below(10)), [9, 1, 1, 3, 8]);
        assert_eq!(fresh().fork().named("minecraft:offset").long() as i32, -203477423);
        assert_eq!(fresh().fork().at([1, 2, 3]).long() as i32, -1359762012);
    }

    #[test]
    fn legacy_draws_match_the_game() {
        let fresh = || Random::legacy(0);
        let mut random = fresh();
        assert_eq!([random.long(), random.long()], [-4962768465676381896, 4437113781045784766]);
        assert_eq!((fresh().double(), fresh().float()), (0.730967787376657, 0.73096776));
        let mut random = fresh();
        assert_eq!([(); 5].map(|()| random.below(15)), [0, 13, 4, 2, 5]);
        assert_eq!(fresh().fork().named("minecraft:offset").bits(32) as i32, 103436829);
        assert_eq!(fresh().fork().at([1, 2, 3]).bits(32) as i32, -702934432);
        assert_eq!(position_hash([458_329; 3]), -43764888250);
    }
}
