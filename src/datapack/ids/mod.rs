//! Resource ids, such as `minecraft:overworld/depth`, and the kinds of file that they name.

mod file_kind;
mod game_ids;
mod syntax;

pub(crate) use file_kind::FileKind;
pub(crate) use syntax::{full_id, without_namespace};

pub(super) const OVERWORLD: &str = "minecraft:overworld";
