//! Automatic camera placement: a good first view, a view of a feature or a biome, and a way out of the ground.

mod biome;
mod clearance;
mod scorer;
mod search;
#[cfg(test)]
mod seed_tests;

pub use biome::nearest_biome_view;
pub use clearance::{Enclosure, clear_camera};
pub use search::{another_good_view, good_view, nearest_view, view_over};
