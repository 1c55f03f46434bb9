//! Recipes that are built on Minecraft's files, and Minecraft's files that are made from recipes.
//!
//! [`read`] serves the recipe's readers. The other modules add methods to [`Document`](super::Document).

pub(super) mod customized;
mod game_record;
mod mods;
mod open;
mod other_settings;
pub(super) mod pack_edits;
mod packs;
pub(super) mod read;
#[cfg(feature = "app")]
pub(super) mod remedies;
mod resource_packs;
mod saved_world;
mod server_properties;
mod settings_edits;
pub(super) mod sources;
mod spelled_out;
#[cfg(feature = "app")]
pub(super) mod stack_edits;
mod terrain_choice;
mod to_pack;

pub use to_pack::PackFormat;
