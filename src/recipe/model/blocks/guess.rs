//! Guesses the colour of a block that no table has, such as a mod's, from the words in its name.

use glam::Vec3;
use md5::{Digest, Md5};

use crate::datapack::resources::unpack_colour;

/// Words for a material, beside the names of the blocks that are known.
#[rustfmt::skip]
const MATERIALS: &[(&str, u32)] = &[
    ("leaves", 0x467426), ("foliage", 0x467426), ("needles", 0x2B5533), ("moss", 0x587430), ("turf", 0x669A3A),
    ("log", 0x5E4529), ("wood", 0x5E4529), ("stem", 0x6A5A44), ("hyphae", 0x6A5A44), ("roots", 0x4B3C28),
    ("soil", 0x6F5238), ("loam", 0x6A4E34), ("peat", 0x42321F), ("silt", 0x8A7C68), ("regolith", 0x8E8C88),
    ("dust", 0xA8A090), ("ash", 0x5A5856), ("salt", 0xE6E2DC), ("chalk", 0xE2E0D6), ("marble", 0xDCDAD6),
    ("limestone", 0xBEB69C), ("shale", 0x5C5E62), ("slate", 0x565A62), ("rock", 0x85807A), ("ore", 0x8E8680),
    ("concrete", 0xA0A0A0), ("wool", 0xE4E4E0), ("crystal", 0xA48CD8), ("coral", 0xCE5C9E), ("mushroom", 0x957052),
    ("nylium", 0x8A2224), ("magma", 0x93401C), ("copper", 0xBC6C4E), ("iron", 0xD4D4D2), ("gold", 0xF0CE4A),
    ("coal", 0x2F2F33), ("diamond", 0x62E2DA), ("emerald", 0x36C062), ("lapis", 0x2850B8), ("redstone", 0xC4241A),
    ("quartz", 0xE8E2DA), ("oil", 0x1C1A18), ("honey", 0xF0B030), ("slime", 0x70BE5C), ("froglight", 0xF2ECCC),
];

/// Words for a colour. Of two that match, the earlier wins.
#[rustfmt::skip]
const COLOURS: &[(&str, u32)] = &[
    ("light_gray", 0x8E8E86), ("light_blue", 0x3CA4D4), ("white", 0xE6E8E8), ("gray", 0x40464A), ("grey", 0x60646A),
    ("black", 0x18181C), ("brown", 0x6E4628), ("red", 0xA02A24), ("orange", 0xE8741A), ("yellow", 0xF0C028),
    ("lime", 0x6CB41E), ("green", 0x526C22), ("cyan", 0x188690), ("blue", 0x343C9C), ("purple", 0x7428A6),
    ("magenta", 0xB640AE), ("pink", 0xE686A6), ("crimson", 0x8A2224), ("warped", 0x2C7466), ("golden", 0xE0B83C),
];

/// How much of a dye shows in a material.
const DYE_SHARE: f32 = 0.8;
const DYE_SHARE_IN_TERRACOTTA: f32 = 0.45;
/// The most by which a guess is lighter or darker, so that two kinds of one material can be told apart.
const VARIATION: f32 = 0.09;

/// The runs of whole words in `name`: those that end last come first, and of these the longest. So the noun is found
/// before what describes it.
pub(super) fn phrases(name: &str) -> impl Iterator<Item = &str> {
    let ends = [name.len()].into_iter().chain(name.rmatch_indices(['_', '/']).map(|(index, _)| index));
    ends.flat_map(move |end| {
        let starts = name[..end].match_indices(['_', '/']).map(|(index, _)| index + 1);
        [0].into_iter().chain(starts).map(move |start| &name[start..end])
    })
}

/// `name` is an id without its namespace, and `known` gives the colours of known blocks. It depends on nothing else.
pub(super) fn guess_colour(name: &str, known: impl Fn(&str) -> Option<[u8; 3]>) -> [u8; 3] {
    let vector = |colour: [u8; 3]| Vec3::from(colour.map(f32::from));
    let of_word = |word: &str| MATERIALS.iter().find(|(known, _)| *known == word).map(|entry| unpack_colour(entry.1));
    let material = phrases(name).find_map(|phrase| Some((phrase, known(phrase).or_else(|| of_word(phrase))?)));
    // As in `moonstone`.
    let material = material.or_else(|| Some(("stone", known("stone").filter(|_| name.contains("stone"))?)));
    let rest = material.map_or(name.into(), |(phrase, _)| name.replacen(phrase, "", 1));
    let dye = COLOURS.iter().find(|(word, _)| phrases(&rest).any(|phrase| phrase == *word));
    let dye = dye.map(|&(_, colour)| vector(unpack_colour(colour)));

    let digest = Md5::digest(name);
    let random = Vec3::from_array([0, 1, 2].map(|index| f32::from(digest[index]) / 127.5 - 1.0));
    let colour = match (material, dye) {
        (Some(("terracotta", colour)), Some(dye)) => vector(colour).lerp(dye, DYE_SHARE_IN_TERRACOTTA),
        (Some((_, colour)), Some(dye)) => vector(colour).lerp(dye, DYE_SHARE),
        (Some((_, colour)), None) => vector(colour) * (1.0 + VARIATION * (0.7 * random.x + 0.3 * random)),
        (None, Some(dye)) => dye,
        // A muted colour of middling brightness, as most ground has.
        (None, None) => Vec3::new(134.0, 124.0, 114.0) + 26.0 * random + 0.2 * (f32::from(digest[3]) - 127.5),
    };
    colour.to_array().map(|channel| channel.round() as u8)
}

#[cfg(test)]
mod tests {
    use super::super::Block;
    use super::*;

    fn colour(id: &str) -> [i32; 3] {
        Block::of_game(id).colour.map(i32::from)
    }

    fn is_near(a: &str, b: &str) -> bool {
        colour(a).into_iter().zip(colour(b)).all(|(a, b)| (a - b).abs() <= 24)
    }

    #[test]
    fn the_last_and_longest_phrase_comes_first() {
        assert_eq!(Vec::from_iter(phrases("a_b_c")), ["a_b_c", "b_c", "c", "a_b", "b", "a"]);
    }

    #[test]
    fn an_unknown_block_looks_like_what_its_name_says() {
        for (unknown, known) in [
            ("mod:willow_leaves", "minecraft:oak_leaves"),
            ("mod:sand_willow_log", "minecraft:oak_log"),
            ("mod:lush_grass_block", "minecraft:grass_block"),
            ("mod:moonstone", "minecraft:stone"),
            ("minecraft:cut_red_sandstone_slab", "minecraft:red_sandstone"),
        ] {
            assert!(is_near(unknown, known), "{unknown}: {:?}", colour(unknown));
        }
        let [red, green, blue] = colour("mod:blue_sand");
        assert!(blue > red + 40 && blue > green + 40);
        assert!(colour("minecraft:light_gray_concrete")[0] > colour("minecraft:gray_concrete")[0] + 40);
    }

    #[test]
    fn a_name_that_says_nothing_gets_a_muted_colour_of_its_own() {
        let colours = Vec::from_iter((0..50).map(|number| colour(&format!("mod:thing{number}"))));
        assert!(colours.as_flattened().iter().all(|channel| (60..190).contains(channel)));
        assert!(colours.windows(2).all(|pair| pair[0] != pair[1]));
    }
}
