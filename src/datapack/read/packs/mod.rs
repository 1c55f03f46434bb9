//! Finds and opens single packs and the game's jar, without interpreting their terrain files.

mod archive;
mod game_choice;
mod launcher;
mod locate;
mod meta;
mod mod_jar;
mod pack;
mod records;

pub(crate) use archive::MAX_FILE_BYTES;
pub(crate) use archive::{Archive, TerrainFile, path_on_disk, read_loose};
pub(crate) use game_choice::{GameChoice, GameRequest};
pub use launcher::where_to_find_game;
#[cfg(feature = "app")]
pub(crate) use launcher::{Game, Launcher};
pub(crate) use meta::{Formats, Meta};
pub(crate) use pack::{META, Pack, game_format, has_extension};
pub(crate) use records::{GameRecord, META_SECTION, PackRecord};
