//! Tests that span several modules and need the crate's internals.

mod both_ways;
mod colours;
mod formats;
mod pack_edits;
mod packs;
// The tests of the program use these too.
#[path = "../../tests/common/sandbox.rs"]
mod sandbox;
#[path = "../../tests/common/stand_in_game.rs"]
mod stand_in_game;
#[path = "../../tests/common/three_dimensions.rs"]
mod three_dimensions;

use sandbox::Sandbox;
