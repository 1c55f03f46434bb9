//! Minecraft's data packs, and the rules by which the game turns a density into blocks.
//!
//! A `Stack` is the game's own data with packs on top. It gives each density function as a
//! [`Formula`](crate::formula::Formula), so packs and recipes reach the graph the same way.
//! A [`NewPack`] is the way back, from formulas to the game's JSON.
//!
//! | Module | Job |
//! |---|---|
//! | `ids`, `json` | Resource ids and kinds of file; lenient JSON whose faults have a place |
//! | `version`, `limits` | What differs between versions of the game, and what does not |
//! | `types` | The table of the types of density function, by version and by mod |
//! | `read` | Packs into formulas, noises and noise settings |
//! | `check`, `findings` | What the game would refuse in a pack |
//! | `write` | Formulas into a new pack |
//! | `biomes`, `surface` | Biome sources and surface rules |
//! | `providers`, `carvers` | Random values; the paths of caves and canyons |
//! | `features` | The trees and the snow of each biome |
//! | `resources` | Resource packs, and the colours of biomes |
//! | `rules` | Aquifers and ore veins |

pub(crate) mod biomes;
pub(crate) mod carvers;
mod check;
pub(crate) mod features;
mod findings;
mod ids;
mod json;
mod limits;
mod providers;
mod read;
pub(crate) mod resources;
mod rules;
pub(crate) mod surface;
mod types;
mod version;
mod write;

pub(crate) use findings::{PackCheck, listed};
pub(crate) use ids::{FileKind, full_id, without_namespace};
pub use json::MAX_DEPTH;
pub(crate) use json::{File, PackFault};
pub(crate) use providers::WorldHeights;
#[cfg(test)]
pub(crate) use read::MAX_FILE_BYTES;
pub(crate) use read::SourceLine;
pub(crate) use read::mods::{UnknownUse, Wrapping, tectonic, unknown_type_of};
pub(crate) use read::path_on_disk;
pub(crate) use read::{Choice, Function, GameRecord, Pack, PackRecord, Settings, Stack, WORLD_BOTTOM, WORLD_TOP};
#[cfg(feature = "app")]
pub(crate) use read::{Game, Launcher};
pub(crate) use read::{GameRequest, ListedPack, NORMAL_PRESET, SavedWorld, Subject};
pub(crate) use rules::{aquifer, vein};
pub(crate) use version::Format;
pub(crate) use write::{Changes, FunctionEdits, Obstacle, OwnPack, SettingsWriter, TermId, Translator};
pub use write::{FileUpdate, NewPack, PackUpdate};
