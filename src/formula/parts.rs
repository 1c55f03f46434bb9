//! Takes a formula apart: the children of an expression, and one expression as a formula of its own.

use std::collections::BTreeMap;

use super::builder::FormulaBuilder;
use super::tree::{ExprKind, Formula};

impl ExprKind {
    /// Its operands, arguments or items.
    pub fn children(&self) -> Vec<usize> {
        match self {
            Self::Number(_) | Self::Name(_) | Self::Text(_) => Vec::new(),
            Self::Negate(a) => vec![*a],
            Self::Binary(_, a, b) => vec![*a, *b],
            Self::List(items) | Self::Call { arguments: items, .. } | Self::Builtin { arguments: items, .. } => {
                items.clone()
            }
        }
    }

    /// The name of the function that it calls, or that its operator stands for.
    pub fn callee(&self) -> Option<&str> {
        if let Self::Binary(op, ..) = self { Some(op.function().name) } else { Some(self.as_call()?.0) }
    }
}

impl Formula {
    /// Which child to take at each step, from the root to the expression at `target`.
    pub(crate) fn path_to(&self, mut target: usize) -> Vec<usize> {
        let mut path = Vec::new();
        for (index, expr) in self.exprs.iter().enumerate() {
            if let Some(position) = expr.kind.children().iter().position(|&child| child == target) {
                path.push(position);
                target = index;
            }
        }
        path.reverse();
        path
    }

    /// The expression at `root`, with its spans. `name_for` is asked about each expression, from the outside in, and
    /// may give a name to stand in its place.
    pub(crate) fn part(&self, root: usize, mut name_for: impl FnMut(usize) -> Option<String>) -> Self {
        let mut kinds = BTreeMap::new();
        let mut waiting = vec![root];
        while let Some(index) = waiting.pop() {
            kinds.entry(index).or_insert_with(|| {
                let kind = name_for(index).map_or_else(|| self.exprs[index].kind.clone(), ExprKind::Name);
                waiting.extend(kind.children().into_iter().rev());
                kind
            });
        }
        let mut builder = FormulaBuilder::default();
        let mut new_indices = vec![0; root + 1];
        for (index, kind) in kinds {
            builder.span = self.exprs[index].span.clone();
            new_indices[index] = builder.push(kind.renumbered(&new_indices));
        }
        builder.finish(new_indices[root])
    }
}
