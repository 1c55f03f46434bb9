//! The range of view distances.

/// The shortest view distance, in blocks.
pub const MIN_DISTANCE: f64 = 16.0;
/// The longest view distance, in blocks.
pub const MAX_DISTANCE: f64 = 131_072.0;
