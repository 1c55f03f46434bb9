//! Editing a recipe's structure: its names, and its formulas as text and as nodes.
//!
//! An [`Outline`] is a document as an editor sees it. Every edit is made to the text, a span at a
//! time, so comments and layout survive. A [`Board`] shows a function as nodes, and a [`Rewiring`]
//! turns a change to those back into text.

mod board;
mod layout;
mod names;
mod numbers;
mod outline;
mod preview;
mod rewire;
mod sheet;
mod solo;
mod templates;
#[cfg(test)]
mod tests;

pub use board::{Address, Board, Content, Fold, Input, MAX_NODES, Node, Sort, Tree};
pub use layout::{NODE_WIDTH, PREVIEW_HEIGHT, ROW_HEIGHT};
pub use names::Table;
pub use numbers::{drag_step, rounded};
pub use outline::{Function, Outline};
pub use preview::Preview;
pub use rewire::Rewiring;
pub use solo::{Solo, SoloWorld};
pub use templates::Template;
