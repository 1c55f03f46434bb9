//! The generation passes that only a Minecraft world has. They reproduce the game's blocks, by the rules in
//! [`crate::datapack`].

pub(super) mod aquifers;
pub(super) mod sea;
pub(super) mod ties;
pub(super) mod veins;
