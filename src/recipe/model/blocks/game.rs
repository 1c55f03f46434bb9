//! Farlands' own colours for Minecraft's blocks, as `0xRRGGBB`, for when there are no textures to go by.
//!
//! A block that its biome tints has the colour that it takes in plains.

/// Those that [`KNOWN`](super::known::KNOWN) lacks, or has in another colour.
#[rustfmt::skip]
pub(super) const GAME: &[(&str, u32)] = &[
    // Soil
    ("grass_block", 0x669A3A), ("coarse_dirt", 0x6F5238), ("rooted_dirt", 0x86634A), ("dirt_path", 0x967B48),
    ("farmland", 0x5C3E24), ("mud", 0x3F3B3E), ("packed_mud", 0x8C6B50), ("mud_bricks", 0x87684F),
    ("muddy_mangrove_roots", 0x473D33), ("moss_block", 0x587430), ("moss_carpet", 0x587430),
    ("pale_moss_block", 0x6C746A), ("pale_moss_carpet", 0x6C746A),
    // Rock
    ("smooth_stone", 0x9C9C9A), ("cobbled_deepslate", 0x48484C), ("smooth_basalt", 0x46464D),
    ("red_sandstone", 0xB2632A), ("dripstone_block", 0x856A5B), ("pointed_dripstone", 0x80655A),
    ("amethyst_block", 0x8662BC), ("budding_amethyst", 0x805CB6), ("sulfur", 0xC2B65C), ("potent_sulfur", 0xD8CC52),
    ("cinnabar", 0x9A4E46), ("sculk", 0x0F2229), ("bone_block", 0xDAD6BE), ("quartz_block", 0xE8E2DA),
    ("crying_obsidian", 0x2A1046), ("purpur_block", 0xA67CA6), ("bricks", 0x965E4E),
    // Snow and ice
    ("snow_block", 0xF2F5FA), ("powder_snow", 0xF7FAFD), ("blue_ice", 0x74A6F6), ("frosted_ice", 0x9CBEF6),
    // Terracotta
    ("white_terracotta", 0xCFB09F), ("orange_terracotta", 0xA25628), ("yellow_terracotta", 0xB98628),
    ("red_terracotta", 0x8E3E30), ("brown_terracotta", 0x503626), ("light_gray_terracotta", 0x876C62),
    // The Nether
    ("crimson_nylium", 0x8A2224), ("warped_nylium", 0x2C7466), ("soul_sand", 0x544034), ("soul_soil", 0x4A392E),
    ("magma_block", 0x93401C), ("glowstone", 0xD6A65E), ("shroomlight", 0xF09A4C), ("nether_bricks", 0x30181C),
    ("nether_wart_block", 0x780E0C), ("warped_wart_block", 0x187A7A), ("crimson_stem", 0x5E1E26),
    ("warped_stem", 0x3A3E52), ("nether_gold_ore", 0x8E5234), ("nether_quartz_ore", 0x8E5A54),
    ("ancient_debris", 0x60443C),
    // Trees
    ("jungle_log", 0x57451E), ("acacia_log", 0x68625A), ("dark_oak_log", 0x3C2E1C), ("mangrove_log", 0x55432B),
    ("cherry_log", 0x3A242E), ("pale_oak_log", 0x5A504C), ("poplar_log", 0x6A5C48), ("mangrove_roots", 0x4B3C28),
    ("oak_leaves", 0x467426), ("jungle_leaves", 0x4A7A26), ("acacia_leaves", 0x487428), ("dark_oak_leaves", 0x3C6420),
    ("mangrove_leaves", 0x446E28), ("pale_oak_leaves", 0x767E72), ("azalea_leaves", 0x58762C),
    ("flowering_azalea_leaves", 0x6A7444), ("mushroom_stem", 0xCBC4B8), ("red_mushroom_block", 0xC23430),
    ("brown_mushroom_block", 0x957052), ("bamboo", 0x5E9022),
    // Plants
    ("short_grass", 0x669A3A), ("tall_grass", 0x669A3A), ("fern", 0x578A34), ("vine", 0x406C22),
    ("leaf_litter", 0x80583A), ("hay_block", 0xA88C22), ("melon", 0x70922A), ("pumpkin", 0xC6761E),
    ("tube_coral_block", 0x3458CC), ("brain_coral_block", 0xCE5C9E), ("bubble_coral_block", 0xA420A0),
    ("fire_coral_block", 0xA42630), ("horn_coral_block", 0xD6C644),
];

/// The blocks that emit light, with their [`glow`](super::Block::glow).
pub(super) const GLOWING: [(&str, f32); 5] =
    [("magma_block", 0.9), ("glowstone", 1.8), ("shroomlight", 1.8), ("sea_lantern", 1.2), ("froglight", 1.4)];
