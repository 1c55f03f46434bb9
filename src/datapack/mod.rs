//! Minecraft's data packs, and the rules by which the game turns a density into blocks.
//!
//! A `Stack` is the game's own data with packs on top. It gives each density function as a
//! [`Formula`](crate::formula::Formula), so packs and recipes reach the graph the same way.
//! A [`NewPack`] is the way back, from formulas to the game's JSON.

pub(crate) mod aquifer;
mod archive;
mod check;
mod constant;
mod file;
mod function;
mod game_ids;
mod identity;
mod json;
mod launcher;
mod meta;
mod pack;
mod settings;
mod stack;
pub(crate) mod vein;
mod write;

pub use archive::MAX_FILE_BYTES;
pub(crate) use check::{PackCheck, listed};
pub(crate) use file::{File, FileKind, PackFault, full_id, without_namespace};
pub(crate) use function::Function;
pub(crate) use identity::{GameRecord, PackRecord};
pub use json::MAX_DEPTH;
pub use launcher::{find_game, where_to_find_game};
pub(crate) use pack::Pack;
pub(crate) use settings::{Choice, Settings};
pub(crate) use stack::Stack;
pub use write::NewPack;
pub(crate) use write::{Changes, Obstacle, SettingsWriter, TermId, Translator};
