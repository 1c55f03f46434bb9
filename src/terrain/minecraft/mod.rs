//! The generation passes that only a Minecraft world has. They reproduce the game's blocks, by the rules in
//! [`crate::datapack`].

pub(super) mod aquifers;
pub(super) mod carvers;
pub(super) mod cover;
#[cfg(test)]
mod cover_tests;
#[cfg(test)]
mod order_tests;
pub(super) mod ordered_shape;
#[cfg(test)]
mod precision_tests;
pub(super) mod sea;
pub(super) mod snow;
pub(super) mod ties;
pub(super) mod trees;
pub(super) mod veins;
