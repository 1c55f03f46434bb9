//! Builds a formula's syntax tree directly, with no text.

use super::{Builtin, Expr, ExprKind, Formula, Span};
use crate::density::BinaryOp;

/// Each method adds one part and returns its index, which a later part takes as an operand.
#[derive(Default)]
pub(crate) struct FormulaBuilder {
    parts: Vec<Expr>,
    /// The span of the parts that are added next. It means whatever the caller likes.
    pub span: Span,
}

impl FormulaBuilder {
    pub fn push(&mut self, kind: ExprKind) -> usize {
        self.parts.push(Expr { kind, span: self.span.clone() });
        self.parts.len() - 1
    }

    /// −0 becomes 0: a formula's text cannot hold it, and nothing depends on the sign of a zero.
    pub fn number(&mut self, value: f64) -> usize {
        self.push(ExprKind::Number(value + 0.0))
    }

    pub fn name(&mut self, name: &str) -> usize {
        self.push(ExprKind::Name(name.into()))
    }

    pub fn list(&mut self, items: &[usize]) -> usize {
        self.push(ExprKind::List(items.into()))
    }

    /// `op` is one of `+ - * /`.
    pub fn binary(&mut self, op: BinaryOp, a: usize, b: usize) -> usize {
        self.push(ExprKind::Binary(op, a, b))
    }

    pub fn call(&mut self, builtin: &'static Builtin, arguments: &[usize]) -> usize {
        assert_eq!(arguments.len(), builtin.parameters.len(), "the arguments of `{}`", builtin.name);
        self.push(ExprKind::Builtin { builtin, arguments: arguments.into() })
    }

    /// The formula whose whole is `root`, which must be the part that was added last.
    pub fn finish(self, root: usize) -> Formula {
        assert_eq!(root + 1, self.parts.len(), "the whole of a formula is its last part");
        Formula { parts: self.parts.into() }
    }
}

impl Formula {
    /// The formula that is just this number.
    pub(crate) fn of_number(value: f64) -> Self {
        let mut builder = FormulaBuilder::default();
        let root = builder.number(value);
        builder.finish(root)
    }

    /// A builder that holds this formula, and the index of its whole, for building a larger one round it.
    pub(crate) fn to_builder(&self) -> (FormulaBuilder, usize) {
        (FormulaBuilder { parts: self.parts.to_vec(), span: 0..0 }, self.parts.len() - 1)
    }
}
