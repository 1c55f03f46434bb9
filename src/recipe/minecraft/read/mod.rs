//! Minecraft's share of reading a recipe. Like the other readers, these know nothing of documents.

pub(crate) mod constants;
pub(crate) mod cover;
pub(crate) mod noises;
mod notes;
pub(crate) mod pack_cache;
mod rules;
pub(crate) mod settings_keys;
pub(crate) mod source;
