//! Readers for the parts of a recipe that refer to Minecraft's data. None of them depends on `Document`.

pub(crate) mod constants;
pub(crate) mod cover;
mod game_cover;
pub(crate) mod mods;
pub(crate) mod noises;
pub(super) mod notes;
pub(crate) mod pack_cache;
pub(crate) mod resources;
mod rules;
pub(crate) mod settings_keys;
pub(crate) mod source;
pub(crate) mod stack_request;
