//! How the game's client colours a world: block textures and colour maps from its jar and from resource packs, and
//! the colours of biomes. Start at [`Resources`].
//!
//! | Module | Job |
//! |---|---|
//! | `files` | Finds a file in the highest pack that has it |
//! | `bitmap` | Decodes and resamples pictures |
//! | `models` | Follows a block's state and model to the textures of its faces |
//! | `textures` | Puts those together, with their tints |
//! | `tints` | Which blocks a biome tints, and the colour maps |
//! | `styles` | Reads the colours of biomes, and the sky of a dimension |

mod bitmap;
mod files;
mod models;
mod styles;
mod textures;
mod tints;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use self::files::ResourceFiles;
pub(crate) use self::styles::{BiomeColours, BiomeStyles, Sky};
pub(crate) use self::textures::BlockTextures;
use self::tints::ColourMaps;
pub(crate) use self::tints::Tint;
use super::json::{PackFault, PackResult};
use super::read::Stack;

/// In 8-bit sRGB.
pub(crate) type Rgb = [u8; 3];

/// The most kinds of block in a world whose textures are read.
const MAX_TEXTURED_BLOCKS: usize = 1024;

/// The art of the game's jar, of the mods and packs on it, and of resource packs on top. Each block is read once.
#[derive(Debug)]
pub(crate) struct Resources {
    stack: Arc<Stack>,
    packs: Vec<PathBuf>,
    pub colour_maps: ColourMaps,
    /// What is wrong with the packs and the colour maps.
    pub faults: Vec<PackFault>,
    /// `None` for a block that no pack has.
    blocks: Mutex<HashMap<String, PackResult<Option<Arc<BlockTextures>>>>>,
}

impl Resources {
    /// `packs` are resource packs, lowest first. It fails only if one of those cannot be opened.
    pub fn open(stack: &Arc<Stack>, packs: &[PathBuf]) -> PackResult<Self> {
        let mut files = ResourceFiles::open(stack, packs)?;
        let colour_maps = ColourMaps::read(&mut files);
        let blocks = Mutex::default();
        Ok(Self { stack: Arc::clone(stack), packs: packs.into(), colour_maps, faults: files.faults, blocks })
    }

    /// Whether it was opened with these.
    pub fn is_of(&self, stack: &Arc<Stack>, packs: &[PathBuf]) -> bool {
        Arc::ptr_eq(&self.stack, stack) && self.packs == packs
    }

    /// The textures of the first [`MAX_TEXTURED_BLOCKS`] of the blocks `ids`.
    pub fn textures(&self, ids: &[String]) -> Vec<PackResult<Option<Arc<BlockTextures>>>> {
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        // The archives are opened only for a block that is new, so a slider does not touch the disk.
        let mut files = None;
        let mut read = |id: &str| match files.get_or_insert_with(|| ResourceFiles::open(&self.stack, &self.packs)) {
            Ok(files) => Ok(BlockTextures::read(files, id)?.map(Arc::new)),
            Err(fault) => Err(fault.clone()),
        };
        let ids = ids.iter().take(MAX_TEXTURED_BLOCKS);
        ids.map(|id| blocks.entry(id.clone()).or_insert_with(|| read(id)).clone()).collect()
    }
}

/// The red, green and blue of `0xRRGGBB`.
pub(crate) const fn unpack_colour(colour: u32) -> Rgb {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
