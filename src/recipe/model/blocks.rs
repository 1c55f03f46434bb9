//! The kinds of block that a world is made of.

use std::hash::Hash;

use foldhash::HashMap;

use crate::formula::by_name_or_id;
use crate::suggest;

/// A block's index in its world's [`Palette`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u16);

impl BlockId {
    /// What solid ground is unless something says otherwise. Being 0, it takes no storage.
    pub const STONE: Self = Self(0);
    /// Open space.
    pub const AIR: Self = Self(1);
    /// The sea.
    pub const WATER: Self = Self(2);
    /// The usual top of the soil.
    pub const GRASS: Self = Self(3);
    /// What usually lies beneath it.
    pub const DIRT: Self = Self(4);
    /// Of beaches and deserts.
    pub const SAND: Self = Self(5);
    /// The fluid of the Nether and of the deepest caves.
    pub const LAVA: Self = Self(8);
    /// How many blocks every world has. They take the lowest ids.
    pub(crate) const BUILT_IN: usize = BUILT_IN.len();
}

/// A kind of block.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// Its name in recipes and in output.
    pub name: String,
    /// In sRGB.
    pub colour: [u8; 3],
    /// From 0, invisible, to 1, opaque.
    pub opacity: f32,
    /// The light that it emits, as a multiple of its colour. 0 for most blocks.
    pub glow: f32,
}

// No palette holds a NaN.
impl Eq for Block {}

/// A world's table of blocks: the built-in ones, then those that its recipe adds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    blocks: Vec<Block>,
    ids: HashMap<String, BlockId>,
}

const WATER_OPACITY: f32 = 0.75;
const LAVA_GLOW: f32 = 2.2;

const BUILT_IN: [(&str, u32); 9] = [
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

/// The blocks that join a palette when something names them. A pack's block that is not here looks like stone.
const KNOWN: &[(&str, u32)] = &[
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

impl Block {
    /// An opaque block that emits no light.
    fn plain(name: &str, colour: [u8; 3]) -> Self {
        Self { name: name.into(), colour, opacity: 1.0, glow: 0.0 }
    }

    fn of_game(id: &str) -> Self {
        let known = KNOWN.iter().chain(&BUILT_IN).find(|(name, _)| Some(*name) == id.strip_prefix("minecraft:"));
        Self::plain(id, channels(known.unwrap_or(&BUILT_IN[0]).1))
    }

    fn built_in() -> Vec<Self> {
        let mut blocks = Vec::from(BUILT_IN.map(|(name, colour)| Self::plain(name, channels(colour))));
        blocks[usize::from(BlockId::WATER.0)].opacity = WATER_OPACITY;
        blocks[usize::from(BlockId::LAVA.0)].glow = LAVA_GLOW;
        blocks
    }
}

impl std::ops::Index<BlockId> for Palette {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[usize::from(id.0)]
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::of_blocks(Block::built_in())
    }
}

impl Palette {
    /// The most kinds of block in a world.
    pub const CAPACITY: usize = 1 << u16::BITS;

    fn of_blocks(blocks: Vec<Block>) -> Self {
        let mut ids = HashMap::default();
        for (block, id) in blocks.iter().zip(0..) {
            ids.entry(block.name.clone()).or_insert(BlockId(id));
        }
        Self { blocks, ids }
    }

    /// For a Minecraft world that is made of `rock`: the built-in blocks that the game has take the game's names.
    pub(crate) fn of_game(rock: &str) -> Self {
        let mut blocks = Block::built_in();
        for id in [BlockId::AIR, BlockId::WATER, BlockId::LAVA] {
            blocks[usize::from(id.0)].name.insert_str(0, "minecraft:");
        }
        blocks[usize::from(BlockId::STONE.0)] = Block::of_game(rock);
        Self::of_blocks(blocks)
    }

    /// The block with this id of the game, which is added if need be and if there is room.
    pub(crate) fn game_block(&mut self, id: &str) -> Option<BlockId> {
        self.find(id).or_else(|| self.add(Block::of_game(id)).ok())
    }

    /// Every block, in the order of their ids.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// A block's colour and opacity, as glTF and most engines take them.
    pub fn linear_rgba(&self, id: BlockId) -> [f32; 4] {
        let [red, green, blue] = self[id].colour.map(|channel| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            srgb => ((srgb + 0.055) / 1.055).powf(2.4),
        });
        [red, green, blue, self[id].opacity]
    }

    /// The id of the block called `name`.
    pub fn find(&self, name: &str) -> Option<BlockId> {
        by_name_or_id(name, |name| self.ids.get(name).copied())
    }

    /// The names that mean a block in every world.
    pub(crate) fn well_known<'a>() -> impl Iterator<Item = &'a str> {
        BUILT_IN.iter().chain(KNOWN).map(|&(name, _)| name)
    }

    /// The block called `name`. One of the well-known blocks is added if need be.
    pub(crate) fn named(&mut self, name: &str) -> Result<BlockId, String> {
        match (self.find(name), KNOWN.iter().find(|known| known.0 == name)) {
            (Some(id), _) => Ok(id),
            (None, Some(&(_, colour))) => self.add(Block::plain(name, channels(colour))),
            (None, None) => {
                let names =
                    self.blocks.iter().map(|block| block.name.as_str()).chain(KNOWN.iter().map(|known| known.0));
                Err(suggest::unknown("block", name, names))
            }
        }
    }

    /// Recolours the block called `name`, or adds it.
    pub(crate) fn define(&mut self, name: &str, colour: [u8; 3]) -> Result<BlockId, String> {
        let Some(id) = self.find(name) else { return self.add(Block::plain(name, colour)) };
        self.blocks[usize::from(id.0)].colour = colour;
        Ok(id)
    }

    fn add(&mut self, block: Block) -> Result<BlockId, String> {
        let index = self.blocks.len().try_into().map_err(|_| format!("more than {} kinds of block", Self::CAPACITY))?;
        self.ids.insert(block.name.clone(), BlockId(index));
        self.blocks.push(block);
        Ok(BlockId(index))
    }
}

/// Reads `#rrggbb`.
pub(crate) fn parse_colour(text: &str) -> Result<[u8; 3], String> {
    let digits = text.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
    let colour = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(channels);
    colour.ok_or_else(|| "expected a colour such as \"#669a3a\"".into())
}

/// A colour as a recipe writes it.
pub fn hex_colour([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn channels(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
