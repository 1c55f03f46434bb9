//! Lenient reading of data packs, so that a faulty one can be seen and mended.
//!
//! A [`Pack`] is the terrain files of one archive, and a [`Stack`] is the game's data with packs on top.
//! [`Stack::settings`] gives the noise [`Settings`] of a dimension, whose router holds a [`Function`] in each field.

mod dimensions;
mod material_rule;
mod misplaced;
pub(super) mod mods;
mod nbt;
mod origins;
mod packs;
mod saved_world;
mod sets;
mod stack;
mod subject;
mod worldgen;

pub(crate) use dimensions::{Choice, NORMAL_PRESET};
pub(crate) use origins::SourceLine;
pub(crate) use packs::GameRequest;
pub(crate) use packs::MAX_FILE_BYTES;
pub(crate) use packs::path_on_disk;
pub(super) use packs::{Archive, Formats, META, META_SECTION, Meta, TerrainFile, has_extension};
#[cfg(feature = "app")]
pub(crate) use packs::{Game, Launcher};
pub(crate) use packs::{GameRecord, Pack, PackRecord};
pub(crate) use saved_world::{ListedPack, SavedWorld};
pub(crate) use sets::SetOf;
pub(crate) use stack::Stack;
pub(crate) use subject::Subject;
pub(super) use worldgen::{DimensionType, SPLINE_KEY, block_of_state, kind_of_content, read_heights, read_noise};
pub(crate) use worldgen::{Function, Settings, VeinRule, WORLD_BOTTOM, WORLD_TOP};
