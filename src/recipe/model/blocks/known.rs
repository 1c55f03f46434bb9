//! The blocks that a recipe can name without defining them, with their colours as `0xRRGGBB`.

use crate::datapack::resources::unpack_colour;

/// The blocks that every world has, in the order of their ids.
pub(super) const BUILT_IN: [(&str, u32); 9] = [
    ("stone", 0x85807A),
    ("air", 0x000000),
    ("water", 0x12507A),
    ("grass", 0x669A3A),
    ("dirt", 0x7A5A3C),
    ("sand", 0xDCCB98),
    ("snow", 0xF2F5FA),
    ("gravel", 0x908A80),
    ("lava", 0xFF6A14),
];

/// The blocks that join a palette when something names them.
pub(super) const KNOWN: &[(&str, u32)] = &[
    ("netherrack", 0x7B3532),
    ("end_stone", 0xDCDEA2),
    ("granite", 0x9A6B57),
    ("copper_ore", 0x5FA38A),
    ("raw_copper_block", 0xC4714C),
    ("tuff", 0x6C6D66),
    ("deepslate_iron_ore", 0xA88E79),
    ("raw_iron_block", 0xD4AB8A),
    ("deepslate", 0x505053),
    ("blackstone", 0x2E282E),
    ("basalt", 0x4C4C52),
    ("obsidian", 0x1B1428),
    ("sandstone", 0xD8CB9B),
    ("terracotta", 0x985E43),
    ("calcite", 0xDFE0DC),
    ("ice", 0x91B7F5),
    ("packed_ice", 0x8DB4F0),
    ("andesite", 0x88898C),
    ("diorite", 0xC9C7C4),
    ("bedrock", 0x333336),
    ("red_sand", 0xB9703A),
    ("mycelium", 0x756878),
    ("podzol", 0x5E4425),
    ("clay", 0x9EA4B0),
    ("coal_ore", 0x2F2F33),
    ("iron_ore", 0xC8A184),
    ("gold_ore", 0xF0CE4A),
    ("redstone_ore", 0xC4241A),
    ("diamond_ore", 0x62E2DA),
    ("lapis_ore", 0x2850B8),
    ("oak_log", 0x5E4529),
    ("birch_log", 0xD8D4C6),
    ("spruce_log", 0x3F2D1B),
    ("oak_leaves", 0x3D7026),
    ("birch_leaves", 0x6F9838),
    ("spruce_leaves", 0x2B5533),
    ("jungle_leaves", 0x2A7424),
    ("acacia_leaves", 0x6A7F2B),
    ("cherry_leaves", 0xE3A6B8),
    ("maple_leaves", 0xB4662C),
    ("cactus", 0x4C8440),
    ("cobblestone", 0x77777A),
    ("mossy_cobblestone", 0x62775A),
    ("stone_bricks", 0x8E8D89),
    ("planks", 0xA9824E),
    ("plaster", 0xE6DCC4),
    ("roof_tiles", 0xA2452F),
    ("glass", 0x4E7086),
    ("path", 0xA48C5C),
    ("wheat", 0xD3B548),
    ("chest", 0xB5762A),
    ("spawner", 0x232C3A),
    ("gold_block", 0xF6CF3E),
    ("prismarine", 0x66B0A0),
    ("dark_prismarine", 0x2F6154),
    ("sea_lantern", 0xDDF3EA),
];

/// The colour of the block called `name` in one of those tables.
pub(super) fn colour_in(table: &[(&str, u32)], name: &str) -> Option<[u8; 3]> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, colour)| unpack_colour(colour))
}
