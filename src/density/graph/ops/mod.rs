//! The operations of a graph: the value of each, and its bounds over an [`Interval`]. Start at [`Op`].

mod arithmetic;
mod blend;
mod cell;
mod interval;
mod op;
mod search;
mod spline;
mod table;
mod transcendental;

pub use arithmetic::{BinaryOp, UnaryOp};
pub use blend::Blend;
pub(crate) use blend::{Tap, weighted_mean};
pub use cell::Cell;
pub use interval::Interval;
pub use op::{Axis, Cache, Op};
pub use search::Search;
pub use spline::{Descent, Knot, KnotFault, Spline};
pub use table::Table;
pub use transcendental::Transcendental;

/// The width in blocks of Minecraft's biome cells. `flat_cache` has one value for each.
pub const QUART: i32 = 4;
