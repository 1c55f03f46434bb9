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
mod curve;
mod game;
mod lower;
mod nearby;
mod parser;
mod print;
#[cfg(test)]
mod tests;
mod tokens;
mod words;
mod written;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

pub use builtins::{BUILTINS, Builtin};
pub use curve::{Curve, CurvePoint};
pub use game::FARTHEST_HEIGHT;
pub(crate) use game::Rarity;
pub use lower::{Scope, by_name_or_id};
pub use parser::MAX_NESTING;
pub use print::{number, quoted};
pub use words::{Role, Word, spliced, words};
pub use written::{Term, Written};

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
    parts: Arc<[Part]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number(f64),
    Name(String),
    Text(String),
    List(Vec<usize>),
    Negate(usize),
    /// One of `+ - * /`.
    Binary(BinaryOp, usize, usize),
    Call {
        name: String,
        name_span: Span,
        arguments: Vec<usize>,
    },
}

impl Formula {
    /// A formula that was not read from text. The first part is the whole, and parts refer to later
    /// ones, in calls and lists only. The spans mean whatever the caller likes.
    pub(crate) fn from_outline(mut parts: Vec<Part>) -> Self {
        let last = parts.len() - 1;
        parts.reverse();
        for part in &mut parts {
            if let Kind::List(items) | Kind::Call { arguments: items, .. } = &mut part.kind {
                items.iter_mut().for_each(|item| *item = last - *item);
            }
        }
        Self { parts: parts.into() }
    }

    /// Its parts, each after those within it.
    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Changes the number that is written at `span`.
    pub(crate) fn set_number(&mut self, span: &Span, value: f64) {
        let numbers = Arc::make_mut(&mut self.parts).iter_mut().filter(|part| matches!(part.kind, Kind::Number(_)));
        numbers.filter(|part| part.span == *span).for_each(|part| part.kind = Kind::Number(value));
    }

    /// The names that it reads as values, each with its place.
    pub fn references(&self, scope: &Scope) -> Vec<(&str, &Span)> {
        let noises = self.noise_fields(scope);
        let values = self.parts.iter().enumerate().filter(|(index, _)| !noises.contains(index));
        values.filter(|(_, part)| matches!(part.kind, Kind::Name(_))).filter_map(|(_, part)| part.word()).collect()
    }

    /// The noises that it gives to built-in functions or calls by an id, each with its place.
    pub fn noises(&self, scope: &Scope) -> Vec<(&str, &Span)> {
        let called = self.parts.iter().filter_map(|part| match &part.kind {
            Kind::Call { name, name_span, .. } if name.contains(':') => Some((name.as_str(), name_span)),
            _ => None,
        });
        self.noise_fields(scope).into_iter().filter_map(|index| self.parts[index].word()).chain(called).collect()
    }

    /// The parts that stand where a built-in function takes a noise. A name there is not a value's.
    fn noise_fields(&self, scope: &Scope) -> BTreeSet<usize> {
        let noise_field = |part: &Part| {
            let Kind::Call { name, arguments, .. } = &part.kind else { return None };
            let builtin = Builtin::named(name).filter(|_| !scope.noises.contains_key(name))?;
            arguments.get(builtin.noise_field()?).copied()
        };
        self.parts.iter().filter_map(noise_field).collect()
    }
}

impl Part {
    /// The name or the string that it is, with its place.
    fn word(&self) -> Option<(&str, &Span)> {
        if let Kind::Name(word) | Kind::Text(word) = &self.kind { Some((word, &self.span)) } else { None }
    }
}
