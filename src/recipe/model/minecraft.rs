//! The parts of a recipe that only a world made from Minecraft's data has.

use super::blocks::BlockId;
use crate::datapack::aquifer::{Aquifers, Fluid};
use crate::datapack::vein::Veins;
use crate::recipe::fault::Fault;

/// The dimension, noise settings and notes of a world made from packs.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The id of the dimension, unless noise settings were named or opened.
    pub dimension: Option<String>,
    /// The id of the noise settings, under which `[settings]` has their edits. A loose file's have none.
    pub settings: Option<String>,
    /// The ids that [`Document::set_dimension`](crate::recipe::Document::set_dimension) takes.
    pub dimensions: Vec<String>,
    /// The names of the functions that the game's debug screen shows, in order.
    pub debug_functions: Vec<String>,
    /// What the user should know, such as where the game would differ.
    pub notes: Vec<String>,
    /// Those of `notes` that say which of the game's biomes, surface, features and textures are not shown, and why.
    pub notes_on_cover: Vec<String>,
    /// Faults in files that this world does not use, or can be shown without. The game would refuse the pack for them.
    pub unused_faults: Vec<Fault>,
}

/// How the game fills a world's open space and its rock.
#[derive(Clone, Debug)]
pub(crate) struct GameRules {
    /// Which of the fluids that aquifers tell apart the sea is.
    pub sea: Fluid,
    pub sea_block: BlockId,
    /// Lava fills the open space below this y.
    pub lava_level: i32,
    pub aquifers: Option<Aquifers>,
    pub veins: Option<OreVeins>,
}

/// The game's large veins, in one world.
#[derive(Clone, Debug)]
pub(crate) struct OreVeins {
    pub shape: Veins,
    /// The filler, the ore and the raw block of each vein in turn.
    pub blocks: Vec<BlockId>,
}
