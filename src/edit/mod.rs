//! Editing a recipe's structure: its names, and its formulas as text and as nodes.
//!
//! An [`SymbolTable`] is a document as an editor sees it. Every edit is made to the text, a span at a
//! time, so comments and layout survive. A [`NodeGraph`] shows a function as nodes, and a [`Rewiring`]
//! turns a change to those back into text.

mod layout;
mod names;
mod node_graph;
mod numbers;
mod preview;
mod rewire;
mod sheet;
mod solo;
mod symbol_table;
mod templates;
#[cfg(test)]
mod tests;

pub use layout::{NODE_WIDTH, PREVIEW_HEIGHT, ROW_HEIGHT};
pub use names::Table;
pub use node_graph::{Address, Content, Fold, Input, MAX_NODES, Node, NodeGraph, Sort, Tree};
pub use numbers::{drag_step, rounded};
pub use preview::Preview;
pub use rewire::Rewiring;
pub use solo::{Solo, SoloWorld};
pub use symbol_table::{Function, SymbolTable};
pub use templates::Template;
