//! The table of built-in functions, and the types of its entries.
//!
//! An entry of [`table`] is all that there is to a built-in function. Lowering checks a call against its
//! parameters, the editor takes its help and example, and a type of density function in a data pack stands for a call of it.

mod arithmetic;
mod builtin;
mod call;
mod game;
mod gradient;
mod landforms;
pub(crate) mod mods;
mod nearby;
mod noises;
mod parameter;
mod position;
mod slider;
pub(crate) mod table;
mod upscale;

pub use builtin::Builtin;
pub(crate) use builtin::Definition;
pub(super) use call::{Argument, ArgumentError, Call};
pub(crate) use game::{FieldType, GAME_HEIGHTS, Rewrite};
pub(crate) use landforms::RIVER_FUNCTIONS;
pub(crate) use noises::Rarity;
pub use parameter::{Parameter, ParameterType};
pub use table::BUILTINS;
pub(crate) use upscale::LARGEST_UPSCALE;
