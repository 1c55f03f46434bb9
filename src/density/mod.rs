//! Density functions: the [`Graph`] that describes a world, and two ways to evaluate it.
//!
//! [`formula`](crate::formula) turns text into nodes. [`Graph::sample`] is the slow, obvious evaluator. The fast
//! one is a [`Program`] run by an [`Evaluator`], which is tested against it.

mod blend;
mod bounds;
mod cost;
mod evaluator;
mod frames;
mod graph;
mod interval;
mod meter;
mod op;
mod precision;
mod program;
mod query;
mod reference;
mod search;
mod shared_noise;
mod spline;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod work;

pub use blend::Blend;
pub use evaluator::{Evaluator, MAX_ROWS};
pub use frames::{Frame, QUART};
pub use graph::{Graph, NodeId};
pub use interval::Interval;
pub use meter::Meter;
pub use op::{Axis, BinaryOp, Cache, Op, UnaryOp};
pub use program::{Interpolation, Program};
pub use reference::Cell;
pub use search::Search;
pub use spline::{Knot, KnotFault, Spline};
pub use table::Table;
pub(crate) use work::{Usage, Work};
