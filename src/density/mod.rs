//! Density functions: the [`Graph`] that describes a world, and two ways to evaluate it.
//!
//! [`formula`] turns text into nodes. [`Graph::sample`] is the slow, obvious evaluator. The fast
//! one is a [`Program`] run by an [`Evaluator`], which is tested against it.

mod bounds;
mod evaluator;
pub mod formula;
mod graph;
mod interval;
mod op;
mod program;
mod reference;
mod spline;
#[cfg(test)]
pub(crate) mod tests;

pub use evaluator::{Evaluator, MAX_ROWS};
pub use graph::{Graph, NodeId};
pub use interval::Interval;
pub use op::{Axis, BinaryOp, Op, UnaryOp};
pub use program::{Interpolation, Program};
pub use reference::Cell;
pub use spline::{Knot, Spline};
