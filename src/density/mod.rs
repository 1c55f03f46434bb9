//! Density functions: the expression graph that describes a world, its compiler, and its SIMD evaluator.
//!
//! | Folder | Holds |
//! |---|---|
//! | `graph` | The [`Graph`], its operations, and [`Graph::sample`], the slow reference evaluator |
//! | `compile` | Turns a graph into a `Program`: a flat list of instructions over registers |
//! | `eval` | The [`Evaluator`], which runs a program on a batch of columns and prunes it with interval arithmetic |
//! | `schedule` | Follows Minecraft's order of work, for the densities whose values depend on it |
//! | `landforms` | The kernels of the erosion filter and of the river network |
//!
//! The module `formula` builds graphs from text. The tests hold the fast evaluator to the reference.

mod compile;
mod eval;
mod graph;
mod landforms;
mod schedule;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use compile::{Interpolation, Program};
pub use eval::Evaluator;
pub(crate) use eval::{MAX_ROWS, NoiseMemo, SavedColumns};
pub use graph::ops::Axis;
pub(crate) use graph::ops::{
    BinaryOp, Blend, Cache, Descent, Interval, Knot, KnotFault, Op, Search, Spline, Table, Transcendental, UnaryOp,
};
pub use graph::{Cell, Graph, NodeId};
pub(crate) use graph::{Limits, QUART, SampleContext, SampleCounts, Semantics, WorkBudget};
pub(crate) use landforms::{ChannelOutput, DRY, Erosion, Landform, RiverSettings, Rivers};
pub(crate) use schedule::{Plan, Region, Schedule, Simulator};
