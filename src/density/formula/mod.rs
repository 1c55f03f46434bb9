//! Formulas: [`Formula::parse`] reads the text, and [`Formula::lower`] adds it to a graph.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/") signed}
//! signed  = {"+" | "-"} atom
//! atom    = number | name ["(" items ")"] | string | "[" items "]" | "(" sum ")"
//! items   = [sum {"," sum} [","]]
//! ```
//!
//! A name is a word or any text in backticks. `#` starts a comment.

mod builtins;
mod lower;
mod parser;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

pub use lower::Scope;
pub use parser::MAX_NESTING;

use super::op::BinaryOp;

/// A range of bytes in a formula's text.
pub type Span = Range<usize>;

/// What is wrong with a formula, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct FormulaError {
    /// The text at fault.
    pub span: Span,
    /// The cause.
    pub message: String,
}

impl FormulaError {
    fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}

/// A parsed formula. Each part remembers its place in the text.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Parts refer to earlier parts by index. The last is the whole formula.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    kind: Kind,
    span: Span,
}

#[derive(Clone, Debug)]
enum Kind {
    Number(f64),
    Name(String),
    Text(String),
    List(Vec<usize>),
    Negate(usize),
    Binary(BinaryOp, usize, usize),
    Call { name: String, name_span: Span, arguments: Vec<usize> },
}

impl Formula {
    /// The names that it reads as values, each with its place.
    pub fn references(&self) -> impl Iterator<Item = (&str, &Span)> {
        self.parts.iter().filter_map(|part| match &part.kind {
            Kind::Name(name) => Some((name.as_str(), &part.span)),
            _ => None,
        })
    }
}
