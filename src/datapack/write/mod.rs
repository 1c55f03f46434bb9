//! Writes formulas as the game's JSON, into a new pack.
//!
//! A [`Translator`] restates formulas in the types that one version of the game has, as a tree of
//! terms. Only what the pack's functions reach is then written out, or named as an [`Obstacle`].

mod calls;
mod convert;
mod edit_files;
mod emit;
mod function_diff;
mod new_pack;
mod own_pack;
mod position;
mod settings;
mod standard_json;
mod terms;
mod to_json;
mod translate;
mod wrapped;

pub(crate) use convert::blank_settings_text;
pub(crate) use edit_files::FunctionEdits;
pub(crate) use emit::Obstacle;
pub use new_pack::NewPack;
pub(crate) use own_pack::OwnPack;
pub use own_pack::{FileUpdate, PackUpdate};
pub(crate) use settings::{Changes, SettingsWriter};
pub(crate) use terms::TermId;
pub(crate) use translate::Translator;
