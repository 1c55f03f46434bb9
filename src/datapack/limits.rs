//! The limits that every version of the game puts on numbers.

/// The largest constant that the game accepts.
pub(super) const LARGEST: f64 = 1e6;

/// No world of the game reaches beyond this height, up or down.
pub(super) const FARTHEST_Y: i64 = 2032;
