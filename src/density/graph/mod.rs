//! The expression graph of a density function, and what can be learnt from it without compiling it.

mod budget;
mod cost;
mod dag;
mod markers;
mod moved;
mod node;
mod nominal;
pub(super) mod ops;
mod profiler;
mod query;
mod reference;
mod rewrite;
mod single;

pub(crate) use budget::{SampleCounts, WorkBudget};
pub(super) use cost::OpCost;
pub use dag::Graph;
pub(super) use dag::Needs;
pub(crate) use dag::Semantics;
pub use markers::SampleContext;
pub(super) use node::Node;
pub use node::NodeId;
pub(crate) use nominal::Limits;
pub use ops::{Cell, QUART};
pub(super) use profiler::Profiler;
