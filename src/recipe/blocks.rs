//! The kinds of block that a world is made of.

/// A block's index in its world's [`Palette`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u8);

impl BlockId {
    /// What solid ground is unless something says otherwise. Being 0, it takes no storage.
    pub const STONE: Self = Self(0);
    /// Open space.
    pub const AIR: Self = Self(1);
    /// The sea.
    pub const WATER: Self = Self(2);
}

/// A kind of block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its name in recipes and in output.
    pub name: String,
    /// In sRGB.
    pub colour: [u8; 3],
}

/// The built-in blocks, then those that a recipe adds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(Vec<Block>);

const BUILT_IN: [(&str, u32); 8] = [
    ("stone", 0x85807A),
    ("air", 0x000000),
    ("water", 0x12507A),
    ("grass", 0x669A3A),
    ("dirt", 0x7A5A3C),
    ("sand", 0xDCCB98),
    ("snow", 0xF2F5FA),
    ("gravel", 0x908A80),
];

impl Default for Palette {
    fn default() -> Self {
        Self(BUILT_IN.map(|(name, colour)| Block { name: name.into(), colour: channels(colour) }).into())
    }
}

impl Palette {
    /// The most kinds of block in a world.
    pub const CAPACITY: usize = 256;

    /// Every block, in the order of their ids.
    pub fn blocks(&self) -> &[Block] {
        &self.0
    }

    /// The id of the block called `name`.
    pub fn find(&self, name: &str) -> Option<BlockId> {
        self.0.iter().position(|block| block.name == name).map(|index| BlockId(index as u8))
    }

    /// Recolours the block called `name`, or adds it. The colour is written `#rrggbb`.
    pub(super) fn define(&mut self, name: &str, colour: &str) -> Result<(), String> {
        let digits = colour.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
        let colour = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(channels);
        let colour = colour.ok_or("expected a colour such as \"#669a3a\"")?;
        match self.find(name) {
            Some(id) => self.0[usize::from(id.0)].colour = colour,
            None if self.0.len() == Self::CAPACITY => {
                return Err(format!("more than {} kinds of block", Self::CAPACITY));
            }
            None => self.0.push(Block { name: name.into(), colour }),
        }
        Ok(())
    }
}

fn channels(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
