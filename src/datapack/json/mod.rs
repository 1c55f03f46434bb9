//! JSON as packs write it, with comments: a lenient parser, and typed access whose faults name their place.
//!
//! Start at [`File::root`], which gives a [`Node`]. A [`JsonEdit`] changes a file's text in place.

mod edit;
mod file;
mod layout;
mod node;
mod parser;

pub(super) use edit::{JsonEdit, TYPE_KEY};
pub(super) use file::PackResult;
pub(crate) use file::{File, PackFault};
pub(super) use layout::{margin_at, reindented};
pub(super) use node::Node;
pub use parser::MAX_DEPTH;
pub(super) use parser::Value;
