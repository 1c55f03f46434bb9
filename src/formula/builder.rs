//! Builds a formula's syntax tree directly, with no text.

use super::builtins::Builtin;
use super::error::Span;
use super::operator::Operator;
use super::tree::{Expr, ExprKind, Formula};

/// Each method adds one expression and returns its index, which a later expression takes as an operand.
#[derive(Default)]
pub(crate) struct FormulaBuilder {
    exprs: Vec<Expr>,
    /// The span of the expressions that are added next. It means whatever the caller likes.
    pub span: Span,
}

impl FormulaBuilder {
    pub fn push(&mut self, kind: ExprKind) -> usize {
        self.exprs.push(Expr { kind, span: self.span.clone() });
        self.exprs.len() - 1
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

    pub fn binary(&mut self, op: Operator, a: usize, b: usize) -> usize {
        self.push(ExprKind::Binary(op, a, b))
    }

    pub fn call(&mut self, builtin: &'static Builtin, arguments: &[usize]) -> usize {
        assert!(builtin.takes(arguments.len()), "the arguments of `{}`", builtin.name);
        self.push(ExprKind::Builtin { builtin, arguments: arguments.into() })
    }

    /// Adds `template`, whose calls must be of built-in functions. `argument` gives the expression that takes the place
    /// of a name, if one does.
    pub fn expand(&mut self, template: &Formula, argument: impl Fn(&str) -> Option<usize>) -> usize {
        let mut indices = Vec::new();
        for expr in template.exprs() {
            indices.push(match expr.kind.renumbered(&indices) {
                ExprKind::Name(name) if let Some(index) = argument(&name) => index,
                ExprKind::Call { name, arguments, .. } if let Some(builtin) = Builtin::named(&name) => {
                    self.call(builtin, &arguments)
                }
                kind => self.push(kind),
            });
        }
        indices[indices.len() - 1]
    }

    /// The formula whose root is `root`, which must be the expression that was added last.
    pub fn finish(self, root: usize) -> Formula {
        assert_eq!(root + 1, self.exprs.len(), "the root of a formula is its last expression");
        Formula { exprs: self.exprs.into() }
    }
}

impl Formula {
    /// The formula that is just this number.
    pub(crate) fn of_number(value: f64) -> Self {
        let mut builder = FormulaBuilder::default();
        let root = builder.number(value);
        builder.finish(root)
    }

    /// A builder that holds this formula, and the index of its root, for building a larger one round it.
    #[cfg(any(feature = "app", test))]
    pub(crate) fn to_builder(&self) -> (FormulaBuilder, usize) {
        (FormulaBuilder { exprs: self.exprs.to_vec(), span: 0..0 }, self.exprs.len() - 1)
    }
}
