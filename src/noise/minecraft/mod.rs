//! Minecraft's noises, value for value: its normal and blended noise, the octaves of its early versions, and the End.

mod islands;
mod normal;
mod seeding;
mod stack;
pub(crate) mod temperature;

pub use islands::EndIslands;
pub use normal::{NormalNoise, Normalize};
pub use seeding::{NormalSettings, Seeding};
pub use stack::{OctaveStack, StackSettings};
