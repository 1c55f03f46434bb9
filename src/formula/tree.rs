//! The abstract syntax tree, stored flat in post-order so that no walk over it needs recursion.

use std::sync::Arc;

use super::builtins::Builtin;
use super::error::Span;
use super::operator::Operator;

/// A parsed formula. Each expression remembers its place in the text.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Expressions refer to earlier expressions by index. The last is the whole formula.
    pub(super) exprs: Arc<[Expr]>,
}

/// One node of the tree.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// What an [`Expr`] is. Each `usize` is the index of an earlier expression.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Number(f64),
    Name(String),
    Text(String),
    List(Vec<usize>),
    Negate(usize),
    Binary(Operator, usize, usize),
    /// A call in a formula's text: of the recipe's noise or function if one has this name, and otherwise of a built-in function.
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
    /// The same expression, where each child's index is looked up in `new_indices`.
    pub fn renumbered(&self, new_indices: &[usize]) -> Self {
        let mut kind = self.clone();
        let children = match &mut kind {
            Self::Number(_) | Self::Name(_) | Self::Text(_) => Vec::new(),
            Self::Negate(a) => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::List(items) | Self::Call { arguments: items, .. } | Self::Builtin { arguments: items, .. } => {
                items.iter_mut().collect()
            }
        };
        for child in children {
            *child = new_indices[*child];
        }
        kind
    }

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
    /// Every expression, each after its children.
    pub(crate) fn exprs(&self) -> &[Expr] {
        &self.exprs
    }

    /// Changes the number that is written at `span`.
    pub(crate) fn set_number(&mut self, span: &Span, value: f64) {
        for expr in Arc::make_mut(&mut self.exprs) {
            if expr.span == *span && matches!(expr.kind, ExprKind::Number(_)) {
                expr.kind = ExprKind::Number(value);
            }
        }
    }
}

impl Expr {
    /// The name or the string that this expression is, with its place.
    pub(super) fn word(&self) -> Option<(&str, &Span)> {
        if let ExprKind::Name(word) | ExprKind::Text(word) = &self.kind { Some((word, &self.span)) } else { None }
    }
}
