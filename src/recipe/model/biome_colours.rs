//! The colours of the game's biomes on maps. They are Farlands' own, and say nothing of how the game draws a biome.

use crate::datapack::resources::unpack_colour;
use crate::datapack::without_namespace;
use crate::noise::Seed;

/// How far each channel of a biome's colour may be from that of the biome which it is named after.
const MAX_SHIFT: i32 = 36;

/// Seas are blue, and darker where deep. Cold land is pale, dry land is yellow or red, and forests are green.
#[rustfmt::skip]
const KNOWN: &[(&str, u32)] = &[
    ("warm_ocean", 0x2FB4C9), ("lukewarm_ocean", 0x2A8CC4), ("deep_lukewarm_ocean", 0x1C669A),
    ("ocean", 0x2660B4), ("deep_ocean", 0x173C82), ("cold_ocean", 0x46589E), ("deep_cold_ocean", 0x2B356E),
    ("frozen_ocean", 0x92A4D8), ("deep_frozen_ocean", 0x6674AC), ("river", 0x4A94F0), ("frozen_river", 0xA6CBF7),
    ("beach", 0xEEE0A6), ("snowy_beach", 0xF0EBD8), ("stony_shore", 0x8E8C84), ("mushroom_fields", 0xC268C8),
    ("plains", 0x94C060), ("sunflower_plains", 0xC6D44E), ("meadow", 0x7CD2A0), ("cherry_grove", 0xF4A8CC),
    ("forest", 0x3C8C3C), ("flower_forest", 0x74B87C), ("birch_forest", 0x6AA650),
    ("old_growth_birch_forest", 0xA2C690), ("dark_forest", 0x28501E), ("pale_garden", 0x98A496),
    ("swamp", 0x56704A), ("mangrove_swamp", 0x3A5E48),
    ("jungle", 0x169A1E), ("sparse_jungle", 0x62BC2A), ("bamboo_jungle", 0x8AA414),
    ("taiga", 0x2C7466), ("snowy_taiga", 0x8EB8B2), ("old_growth_pine_taiga", 0x5E6A3C),
    ("old_growth_spruce_taiga", 0x1E5448), ("grove", 0xB0D4CA),
    ("snowy_plains", 0xF2F6FA), ("ice_spikes", 0xAEEAF2), ("snowy_slopes", 0xD6E0EA),
    ("frozen_peaks", 0xB8C4EC), ("jagged_peaks", 0xC8C4CC), ("stony_peaks", 0xA69C8C),
    ("windswept_hills", 0x74807A), ("windswept_gravelly_hills", 0xA0A4A8), ("windswept_forest", 0x527862),
    ("savanna", 0xBCB052), ("savanna_plateau", 0x9C8E46), ("windswept_savanna", 0xD4BC7C), ("desert", 0xF0C864),
    ("badlands", 0xD0622C), ("eroded_badlands", 0xF08A4E), ("wooded_badlands", 0x9E6436),
    ("lush_caves", 0x58DC5A), ("dripstone_caves", 0x866248), ("sulfur_caves", 0xE4E030), ("deep_dark", 0x0C2A34),
    ("nether_wastes", 0xA8483C), ("crimson_forest", 0xD81E32), ("warped_forest", 0x22A094),
    ("soul_sand_valley", 0x6A5040), ("basalt_deltas", 0x54525C),
    ("the_end", 0x8C78C8), ("end_highlands", 0xE4E2A0), ("end_midlands", 0xB6B274), ("end_barrens", 0x7C7A62),
    ("small_end_islands", 0x3A2C5C), ("the_void", 0x101014),
];

/// It depends on nothing but the id. A biome such as `mod:lush_desert` gets a shade of the one that it is named after.
pub(super) fn colour_of_biome(id: &str) -> [u8; 3] {
    if let Some(&(_, colour)) = KNOWN.iter().find(|(name, _)| *name == without_namespace(id)) {
        return unpack_colour(colour);
    }
    let mut random = fastrand::Rng::with_seed(Seed::default().derive(id).0.cast_unsigned());
    match KNOWN.iter().filter(|(name, _)| id.contains(name)).max_by_key(|(name, _)| name.len()) {
        Some(&(_, colour)) => unpack_colour(colour)
            .map(|channel| (i32::from(channel) + random.i32(-MAX_SHIFT..=MAX_SHIFT)).clamp(0, 255) as u8),
        None => [(); 3].map(|()| random.u8(60..=230)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn biomes_can_be_told_apart_and_a_variant_resembles_its_namesake() {
        let own = ["a:moon", "b:moon", "a:lush_desert", "a:desert"];
        let ids = KNOWN.iter().map(|(name, _)| format!("minecraft:{name}")).chain(own.map(String::from));
        assert_eq!(BTreeSet::from_iter(ids.map(|id| colour_of_biome(&id))).len(), KNOWN.len() + own.len());
        let [variant, namesake] = ["a:lush_desert", "minecraft:desert"].map(colour_of_biome);
        assert!((0..3).all(|channel| i32::from(variant[channel].abs_diff(namesake[channel])) <= MAX_SHIFT));
    }
}
