//! The kinds of block that a world is made of.

mod appearance;
mod colour;
mod game;
mod guess;
mod known;
mod pattern;

use foldhash::HashMap;

use self::appearance::Appearance;
use self::game::{GAME, GLOWING};
use self::guess::{guess_colour, phrases};
use self::known::{BUILT_IN, KNOWN, colour_in};
use crate::datapack::resources::{Sky, unpack_colour};
use crate::formula::by_name_or_id;
use crate::suggest;

pub(crate) use appearance::{Scenery, TintBlend};
pub(crate) use colour::{hex_colour, linear_colour, parse_colour};
#[cfg(feature = "bevy")]
pub(crate) use pattern::Pattern;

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
    /// What usually lies beneath the grass.
    pub const DIRT: Self = Self(4);
    /// The soil of beaches and deserts.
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
    /// One for each block.
    pub(crate) appearances: Vec<Appearance>,
    pub(crate) scenery: Scenery,
}

const WATER_OPACITY: f32 = 0.75;
const LAVA_GLOW: f32 = 2.2;

impl Block {
    /// An opaque block that emits no light.
    fn plain(name: &str, colour: [u8; 3]) -> Self {
        Self { name: name.into(), colour, opacity: 1.0, glow: 0.0 }
    }

    /// The block with this id of the game or of a mod.
    fn of_game(id: &str) -> Self {
        let name = id.split_once(':').map_or(id, |(_, name)| name);
        let known = |name: &str| [GAME, KNOWN, &BUILT_IN].iter().find_map(|table| colour_in(table, name));
        let glow = GLOWING.iter().find(|(glowing, _)| phrases(name).any(|phrase| phrase == *glowing));
        let colour = known(name).unwrap_or_else(|| guess_colour(name, |name| known(name).filter(|_| name != "air")));
        Self { glow: glow.map_or(0.0, |&(_, glow)| glow), ..Self::plain(id, colour) }
    }

    fn built_in() -> Vec<Self> {
        let mut blocks = Vec::from(BUILT_IN.map(|(name, colour)| Self::plain(name, unpack_colour(colour))));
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
        let appearances = blocks.iter().map(|block| Appearance::of(&block.name)).collect();
        Self { blocks, ids, appearances, scenery: Scenery::plain(Sky::default()) }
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

    /// For each block, whether its name is among `ids`.
    pub(crate) fn flags_of(&self, ids: &[String]) -> Vec<bool> {
        let mut flags = vec![false; self.blocks.len()];
        for block in ids.iter().filter_map(|id| self.ids.get(id)) {
            flags[usize::from(block.0)] = true;
        }
        flags
    }

    /// Every block, in the order of their ids.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// A block's colour and opacity, as glTF and most engines take them.
    pub fn linear_rgba(&self, id: BlockId) -> [f32; 4] {
        let [red, green, blue] = linear_colour(self[id].colour);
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
    pub(crate) fn find_or_add(&mut self, name: &str) -> Result<BlockId, String> {
        if let Some(id) = self.find(name) {
            return Ok(id);
        }
        if let Some(colour) = colour_in(KNOWN, name) {
            return self.add(Block::plain(name, colour));
        }
        let in_palette = self.blocks.iter().map(|block| block.name.as_str());
        Err(suggest::unknown("block", name, in_palette.chain(KNOWN.iter().map(|&(name, _)| name))))
    }

    /// Its solid blocks and the well-known ones, by name.
    #[cfg(feature = "app")]
    pub(crate) fn solid_choices(&self) -> Vec<Block> {
        let known = KNOWN.iter().filter(|(name, _)| self.find(name).is_none());
        let known = known.filter_map(|&(name, _)| Some(Block::plain(name, colour_in(KNOWN, name)?)));
        let is_solid =
            |block: &&Block| !matches!(self.find(&block.name), Some(BlockId::AIR | BlockId::WATER | BlockId::LAVA));
        let mut blocks: Vec<_> = self.blocks.iter().filter(is_solid).cloned().chain(known).collect();
        blocks.sort_by(|a, b| a.name.cmp(&b.name));
        blocks
    }

    /// Recolours the block called `name`, or adds it.
    pub(crate) fn define(&mut self, name: &str, colour: [u8; 3]) -> Result<BlockId, String> {
        let id = self.find(name).map_or_else(|| self.add(Block::plain(name, colour)), Ok)?;
        self.blocks[usize::from(id.0)].colour = colour;
        self.appearances[usize::from(id.0)].is_recoloured = true;
        Ok(id)
    }

    fn add(&mut self, block: Block) -> Result<BlockId, String> {
        let index = self.blocks.len().try_into().map_err(|_| format!("more than {} kinds of block", Self::CAPACITY))?;
        self.ids.insert(block.name.clone(), BlockId(index));
        self.appearances.push(Appearance::of(&block.name));
        self.blocks.push(block);
        Ok(BlockId(index))
    }
}
