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

mod builder;
pub(crate) mod builtins;
mod curve;
mod lower;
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

pub(crate) use builder::FormulaBuilder;
pub use builtins::{BUILTINS, Builtin, Parameter, ParameterType};
pub use curve::{Curve, CurvePoint};
pub use lower::{Scope, by_name_or_id};
pub use parser::MAX_NESTING;
pub use print::{number, quoted};
pub use words::{Role, Word, spliced, words};
pub use written::{Written, WrittenExpr};

use crate::density::BinaryOp;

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
    parts: Arc<[Expr]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Number(f64),
    Name(String),
    Text(String),
    List(Vec<usize>),
    Negate(usize),
    /// One of `+ - * /`.
    Binary(BinaryOp, usize, usize),
    /// A call in a formula's text: of a noise if one has this name, and otherwise of a built-in function.
    Call {
        name: String,
        name_span: Span,
        arguments: Vec<usize>,
    },
    /// A call in a formula that was built directly. No noise can hide it.
    Builtin {
        builtin: &'static Builtin,
        arguments: Vec<usize>,
    },
}

impl ExprKind {
    /// The name and the arguments, if it is a call of either kind.
    pub fn as_call(&self) -> Option<(&str, &[usize])> {
        match self {
            Self::Call { name, arguments, .. } => Some((name, arguments)),
            Self::Builtin { builtin, arguments } => Some((builtin.name, arguments)),
            _ => None,
        }
    }
}

impl Formula {
    /// Its parts, each after those within it.
    pub(crate) fn parts(&self) -> &[Expr] {
        &self.parts
    }

    /// Changes the number that is written at `span`.
    pub(crate) fn set_number(&mut self, span: &Span, value: f64) {
        for part in Arc::make_mut(&mut self.parts) {
            if part.span == *span && matches!(part.kind, ExprKind::Number(_)) {
                part.kind = ExprKind::Number(value);
            }
        }
    }

    /// The names that it reads as values, each with its place.
    pub fn references(&self, scope: &Scope) -> Vec<(&str, &Span)> {
        let noises = self.noise_fields(scope);
        let values = self.parts.iter().enumerate().filter(|(index, _)| !noises.contains(index));
        values.filter(|(_, part)| matches!(part.kind, ExprKind::Name(_))).filter_map(|(_, part)| part.word()).collect()
    }

    /// The noises that it gives to built-in functions or calls by an id, each with its place.
    pub fn noises(&self, scope: &Scope) -> Vec<(&str, &Span)> {
        let called = self.parts.iter().filter_map(|part| match &part.kind {
            ExprKind::Call { name, name_span, .. } if name.contains(':') => Some((name.as_str(), name_span)),
            _ => None,
        });
        self.noise_fields(scope).into_iter().filter_map(|index| self.parts[index].word()).chain(called).collect()
    }

    /// The parts that stand where a built-in function takes a noise. A name there is not a value's.
    fn noise_fields(&self, scope: &Scope) -> BTreeSet<usize> {
        let noise_field = |part: &Expr| {
            let (builtin, arguments) = part.builtin_call(scope)?;
            arguments.get(builtin.noise_parameter()?).copied()
        };
        self.parts.iter().filter_map(noise_field).collect()
    }
}

impl Expr {
    /// The built-in function that it calls, with the arguments, unless a noise of `scope` hides that.
    fn builtin_call(&self, scope: &Scope) -> Option<(&'static Builtin, &[usize])> {
        match &self.kind {
            ExprKind::Builtin { builtin, arguments } => Some((builtin, arguments)),
            ExprKind::Call { name, arguments, .. } if !scope.noises.contains_key(name) => {
                Some((Builtin::named(name)?, arguments))
            }
            _ => None,
        }
    }

    /// The name or the string that it is, with its place.
    fn word(&self) -> Option<(&str, &Span)> {
        if let ExprKind::Name(word) | ExprKind::Text(word) = &self.kind { Some((word, &self.span)) } else { None }
    }
}
