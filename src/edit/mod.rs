//! Editing a recipe's structure: its names, and its formulas as text and as nodes.
//!
//! A [`SymbolTable`] is a document as an editor sees it. Every edit is made to the text, a span at a
//! time, so comments and layout survive. A [`NodeGraph`] shows a function as nodes, and a [`Rewiring`]
//! turns a change to those back into text.

mod entries;
mod function_text;
mod height_scale;
mod names;
mod nodes;
mod numbers;
mod preview;
mod rivers;
mod solo;
mod symbol_table;
mod templates;
#[cfg(test)]
mod tests;

pub use entries::EntryEdit;
pub use height_scale::HeightScale;
pub use nodes::{
    Address, Content, Fold, Input, MAX_NODES, NODE_WIDTH, Node, NodeGraph, NodeKind, PREVIEW_HEIGHT, ROW_HEIGHT,
    Rewiring, Tree,
};
pub use numbers::{drag_step, rounded};
pub use preview::Preview;
pub use solo::Solo;
pub use symbol_table::{Function, RESERVED, SymbolTable, Table, with_pack_functions};
pub use templates::Template;
