//! The limits that every version of the game puts on numbers.

/// The largest constant that the game accepts.
pub(super) const LARGEST: f64 = 1e6;

/// The largest power of two that it accepts.
pub(super) const LARGEST_POWER: f64 = (1 << 19) as f64;

/// No world of the game reaches beyond this height, up or down.
pub(super) const FARTHEST_Y: i64 = 2032;
