//! A formula as text: parsing, printing, highlighting, and edits that leave the rest of the text as it was typed.

mod curve;
mod parser;
mod print;
mod tokens;
mod words;
mod written;

pub use curve::Curve;
pub use parser::MAX_NESTING;
pub use print::{number, quoted};
pub use words::{Role, Word, spliced, words};
pub use written::{Written, WrittenExpr};
