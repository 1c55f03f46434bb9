//! Turns a recipe's TOML into a [`Recipe`](super::Recipe), or into a list of faults. Start at [`recipe`].

pub(super) mod functions;
pub(super) mod hints;
pub(super) mod keys;
pub(super) mod limits;
pub(super) mod linked_files;
pub(super) mod recipe;
pub(super) mod tables;
