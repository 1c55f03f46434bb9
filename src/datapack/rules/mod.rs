//! The rules by which the game turns a density into fluids and ores, as pure functions of one block or cell.
//!
//! `terrain::minecraft` applies them to whole tiles.

pub(crate) mod aquifer;
pub(crate) mod vein;
