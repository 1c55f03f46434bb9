//! World seeds, read from text the way Minecraft reads them.

use super::generators::{Random, string_hash};

/// The number that all of a world's randomness comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed(pub i64);

impl Seed {
    /// A decimal integer that fits 64 bits is itself, and other text is hashed. Blank text means
    /// "choose at random", and gives `None`.
    pub fn from_text(text: &str) -> Option<Self> {
        let text = text.trim_matches(|c| c <= ' ');
        if text.is_empty() {
            return None;
        }
        Some(Self(text.parse().unwrap_or_else(|_| string_hash(text).into())))
    }

    /// A fresh seed, short enough to read out and type.
    pub fn random() -> Self {
        Self(fastrand::i64(1..1_000_000))
    }

    /// An unrelated seed for the part of the world called `name`.
    pub fn derive(self, name: &str) -> Self {
        Self(Random::xoroshiro(self.0).fork().named(name).long())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_gives_the_games_seed() {
        let seed = |text| Seed::from_text(text).map(|seed| seed.0);
        assert_eq!(seed("hello"), Some(99_162_322));
        assert_eq!(seed(" 42 "), Some(42));
        assert_eq!(seed("+7"), Some(7));
        assert_eq!(seed("0"), Some(0));
        assert_eq!(seed("-9223372036854775808"), Some(i64::MIN));
        assert_eq!(seed("12345678901234567890"), Some(-1902336138));
        assert_eq!(seed("🌋"), Some(0xD83C * 31 + 0xDF0B));
        assert_eq!(seed(" \t"), None);
    }
}
