//! Finds the values and the noises that a formula refers to, before it is lowered.

use std::collections::BTreeSet;

use super::builtins::Builtin;
use super::error::Span;
use super::scope::Scope;
use super::tree::{Expr, ExprKind, Formula};

impl Formula {
    /// Every name that it has outside calls, whether of a value or of a noise.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.exprs.iter().filter_map(|expr| if let ExprKind::Name(name) = &expr.kind { Some(&**name) } else { None })
    }

    /// The names that the formula reads as values, and the functions with arguments that it calls, each with its place.
    pub(crate) fn references(&self, scope: &Scope) -> Vec<(&str, &Span)> {
        let noises = self.noise_fields(scope);
        let references = self.exprs.iter().enumerate().filter_map(|(index, expr)| match &expr.kind {
            ExprKind::Name(_) if !noises.contains(&index) => expr.word(),
            ExprKind::Call { name, name_span, .. } if scope.callables.contains_key(name) => Some((&**name, name_span)),
            _ => None,
        });
        references.collect()
    }

    /// The noises that the formula gives to built-in functions or calls by an id, each with its place.
    pub(crate) fn noises(&self, scope: &Scope) -> Vec<(&str, &Span)> {
        let called = self.exprs.iter().filter_map(|expr| match &expr.kind {
            ExprKind::Call { name, name_span, .. } if name.contains(':') => Some((name.as_str(), name_span)),
            _ => None,
        });
        self.noise_fields(scope).into_iter().filter_map(|index| self.exprs[index].word()).chain(called).collect()
    }

    /// The expressions that stand where a built-in function takes a noise. A name there is not a value's.
    pub(super) fn noise_fields(&self, scope: &Scope) -> BTreeSet<usize> {
        let noise_field = |expr: &Expr| {
            let (builtin, arguments) = expr.builtin_call(scope)?;
            arguments.get(builtin.noise_parameter()?).copied()
        };
        self.exprs.iter().filter_map(noise_field).collect()
    }

    /// A measure of the time and memory that lowering takes: its numbers, names, operators, lists and calls.
    pub(crate) fn terms(&self) -> usize {
        let no_noises = Scope::default();
        let terms = |expr: &Expr| expr.builtin_call(&no_noises).map_or(1, |(builtin, _)| builtin.terms);
        self.exprs.iter().map(terms).sum()
    }
}

impl Expr {
    /// The built-in function that this calls, with the arguments. `None` if a name in `scope` hides the function.
    fn builtin_call(&self, scope: &Scope) -> Option<(&'static Builtin, &[usize])> {
        match &self.kind {
            ExprKind::Builtin { builtin, arguments } => Some((builtin, arguments)),
            ExprKind::Call { name, arguments, .. }
                if !scope.noises.contains_key(name) && !scope.callables.contains_key(name) =>
            {
                Some((Builtin::named(name)?, arguments))
            }
            _ => None,
        }
    }
}
