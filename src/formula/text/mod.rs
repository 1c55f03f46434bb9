//! A formula as text: parsing, printing, highlighting, and edits that leave the rest of the text as it was typed.

#[cfg(feature = "app")]
mod curve;
mod parser;
mod print;
mod tokens;
mod words;
#[cfg(feature = "app")]
mod written;

#[cfg(feature = "app")]
pub use curve::{Curve, CurveInput, PointNumbers, PointTransform};
pub use parser::MAX_NESTING;
#[cfg(feature = "app")]
pub use print::number;
pub use print::quoted;
#[cfg(feature = "app")]
pub use words::Word;
pub use words::{Role, spliced, words};
#[cfg(feature = "app")]
pub use written::{Written, WrittenExpr};
