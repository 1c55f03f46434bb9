//! The table of built-in functions, and the types of its entries.
//!
//! An entry of [`table`] is all that there is to a built-in function. Lowering checks a call against its
//! parameters, the editor takes its help and example, and data packs are read, checked and written by its fields.

mod arithmetic;
mod builtin;
mod call;
mod game;
mod landforms;
mod nearby;
mod noises;
mod parameter;
mod position;
mod slider;
pub(crate) mod table;

pub use builtin::Builtin;
pub(crate) use builtin::Definition;
pub(super) use call::{Argument, ArgumentError, Call};
pub(crate) use game::{FieldType, GAME_HEIGHTS, GameVersion, Rewrite};
pub(crate) use landforms::RIVER_FUNCTIONS;
pub(crate) use noises::Rarity;
pub use parameter::{Parameter, ParameterType};
pub use table::BUILTINS;
