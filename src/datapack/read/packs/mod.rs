//! Finds and opens single packs and the game's jar, without interpreting their terrain files.

mod archive;
mod launcher;
mod locate;
mod meta;
mod mod_jar;
mod pack;
mod records;

#[cfg(test)]
pub(crate) use archive::MAX_FILE_BYTES;
pub(crate) use archive::{Archive, ReadTotals, TerrainFile, path_on_disk, read_loose};
pub(crate) use launcher::newest_jar;
pub use launcher::{find_game, where_to_find_game};
pub(crate) use meta::Formats;
pub(crate) use pack::{META, Pack, game_format, has_extension};
pub(crate) use records::{GameRecord, META_SECTION, PackRecord};
