//! The kinds of procedural texture that a block has close up, unless it has textures from a pack.

use super::guess::phrases;

/// What a block's faces look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Plain,
    Rock,
    Pebbles,
    Soil,
    Sand,
    Snow,
    Ice,
    Grass,
    Leaves,
    Bark,
    Planks,
    Bricks,
    /// It is lit at night.
    Window,
    Lava,
}

#[rustfmt::skip]
const WORDS: [(Pattern, &[&str]); 14] = [
    (Pattern::Plain, &["air", "water", "band", "vox", "plaster", "concrete", "wool", "terracotta", "clay", "calcite", "gold_block"]),
    (Pattern::Rock, &["stone", "rock", "ore", "prismarine"]),
    (Pattern::Pebbles, &["gravel", "scree", "cobblestone", "cobbled", "netherrack", "end_stone", "glowstone"]),
    (Pattern::Soil, &["dirt", "soil", "mud", "path", "podzol", "mycelium", "nylium", "farmland", "mushroom"]),
    (Pattern::Sand, &["sand", "ash", "dust", "powder"]),
    (Pattern::Snow, &["snow"]),
    (Pattern::Ice, &["ice", "obsidian"]),
    (Pattern::Grass, &["grass", "moss", "meadow", "heath", "savanna", "tundra", "marsh", "floor", "litter", "wheat", "rice"]),
    (Pattern::Leaves, &["leaves", "wart"]),
    (Pattern::Bark, &["log", "stem", "wood", "cactus", "bamboo", "roots", "basalt"]),
    (Pattern::Planks, &["planks", "chest"]),
    (Pattern::Bricks, &["bricks", "tiles"]),
    (Pattern::Window, &["glass", "window"]),
    (Pattern::Lava, &["lava", "magma"]),
];

impl Pattern {
    /// In the order of their numbers.
    #[cfg(feature = "bevy")]
    #[rustfmt::skip]
    pub const ALL: [Self; 14] = [
        Self::Plain, Self::Rock, Self::Pebbles, Self::Soil, Self::Sand, Self::Snow, Self::Ice, Self::Grass, Self::Leaves,
        Self::Bark, Self::Planks, Self::Bricks, Self::Window, Self::Lava,
    ];

    /// The one that the words of a block's name suggest.
    pub fn of_name(name: &str) -> Option<Self> {
        let name = name.split_once(':').map_or(name, |(_, name)| name);
        let of_phrase = |phrase| WORDS.iter().find(|(_, words)| words.contains(&phrase)).map(|&(pattern, _)| pattern);
        phrases(name).find_map(of_phrase)
    }
}

impl super::Block {
    /// If its name tells nothing, a green block is grass and any other is rock.
    #[cfg(feature = "bevy")]
    pub(crate) fn pattern(&self) -> Pattern {
        let [red, green, blue] = self.colour.map(i32::from);
        let is_green = green > red + 8 && green > blue + 24;
        Pattern::of_name(&self.name).unwrap_or(if is_green { Pattern::Grass } else { Pattern::Rock })
    }
}
