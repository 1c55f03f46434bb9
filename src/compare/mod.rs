//! How worlds differ, and the series of worlds that a sweep shows.

mod differences;
mod sweep;

pub use differences::{Difference, carry_edits, differences, lost_edits};
pub use sweep::{MAX_SWEEP_CELLS, Sweep, Variation};
