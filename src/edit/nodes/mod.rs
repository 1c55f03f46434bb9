//! The node editor's model: a function's formula as a graph of nodes, their layout, and edits to their wires.

mod graph;
mod layout;
mod rewire;

pub use graph::{Address, Content, Fold, Input, MAX_NODES, Node, NodeGraph, NodeKind, Tree};
pub use layout::{NODE_WIDTH, PREVIEW_HEIGHT, ROW_HEIGHT};
pub use rewire::Rewiring;
