//! A fault in a formula, with its place in the text.

use std::ops::Range;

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
    pub(super) fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}
