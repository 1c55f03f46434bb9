//! The layers of terracotta in a world's badlands.

use crate::noise::Random;

/// The layers repeat after this many.
pub(crate) const BAND_COUNT: usize = 192;
pub(crate) const BAND_BLOCKS: [&str; 7] = [
    "minecraft:terracotta",
    "minecraft:orange_terracotta",
    "minecraft:yellow_terracotta",
    "minecraft:brown_terracotta",
    "minecraft:red_terracotta",
    "minecraft:white_terracotta",
    "minecraft:light_gray_terracotta",
];

/// For each layer, its index in [`BAND_BLOCKS`].
pub(crate) fn clay_bands(mut random: Random) -> [usize; BAND_COUNT] {
    let [orange, yellow, brown, red, white, light_gray] = [1, 2, 3, 4, 5, 6];
    let mut bands = [0; BAND_COUNT];
    let mut set = |layer: usize, block: usize| {
        if let Some(band) = bands.get_mut(layer) {
            *band = block;
        }
    };
    let mut layer = 0;
    while layer < BAND_COUNT {
        layer += random.below(5) as usize + 1;
        set(layer, orange);
        layer += 1;
    }
    for (block, thinnest) in [(yellow, 1), (brown, 2), (red, 1)] {
        for _ in 0..6 + random.below(10) {
            let thickness = thinnest + random.below(3) as usize;
            let first = random.below(BAND_COUNT as u32) as usize;
            for layer in first..first + thickness {
                set(layer, block);
            }
        }
    }
    let mut layer = 0;
    for _ in 0..9 + random.below(7) {
        if layer >= BAND_COUNT {
            break;
        }
        set(layer, white);
        if layer > 1 && random.boolean() {
            set(layer - 1, light_gray);
        }
        if layer < BAND_COUNT - 1 && random.boolean() {
            set(layer + 1, light_gray);
        }
        layer += random.below(16) as usize + 4;
    }
    bands
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::Seeding;

    #[test]
    fn seed_0_has_the_games_bands() {
        let bands = clay_bands(Seeding::default().root().named("minecraft:clay_bands"));
        assert_eq!(bands[..10], [5, 6, 3, 3, 0, 1, 5, 6, 1, 0]);
        assert_eq!(
            [0, 1, 2, 3, 4, 5, 6].map(|block| bands.iter().filter(|&&band| band == block).count()),
            [94, 27, 20, 17, 15, 9, 10]
        );
    }
}
