//! A recipe's own functions with arguments. A call is inlined: it is replaced by a copy of the function's syntax tree.

use std::collections::BTreeMap;

use super::error::{FormulaError, Span};
use super::scope::Scope;
use super::tree::{Expr, ExprKind, Formula};
use crate::density::Graph;

/// The key of a function with arguments, such as `cone(cx, cz, r)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub name: String,
    pub parameters: Vec<String>,
}

/// A function with arguments.
#[derive(Clone, Debug)]
pub(crate) struct Callable {
    pub parameters: Vec<String>,
    /// As it was written.
    pub formula: Formula,
    /// With its own calls inlined.
    body: Formula,
    /// For the expressions of `body` that name a parameter, which one that is.
    parameter_at: BTreeMap<usize, usize>,
}

impl Signature {
    /// `None` if `key` is an ordinary name.
    pub fn parse(key: &str) -> Option<Self> {
        key.trim_end().strip_suffix(')')?;
        let formula = Formula::parse(key).ok()?;
        let (name, arguments) = formula.exprs.last()?.kind.as_call()?;
        let parameter = |&index: &usize| match &formula.exprs[index].kind {
            ExprKind::Name(name) => Some(name.clone()),
            _ => None,
        };
        Some(Self { name: name.into(), parameters: arguments.iter().map(parameter).collect::<Option<_>>()? })
    }

    /// A parameter that it lists twice.
    pub fn repeated_parameter(&self) -> Option<&str> {
        let mut seen = std::collections::HashSet::new();
        self.parameters.iter().map(String::as_str).find(|&name| !seen.insert(name))
    }
}

impl Callable {
    /// What calls get until the function is built, and for good if it is faulty.
    pub fn placeholder(parameters: Vec<String>, value: f64) -> Self {
        let formula = Formula::of_number(value);
        Self { parameters, body: formula.clone(), formula, parameter_at: BTreeMap::new() }
    }

    /// Checks the names in `formula`. Any other fault depends on the arguments, and is found at a call.
    pub fn new(
        parameters: &[String],
        formula: &Formula,
        graph: &mut Graph,
        scope: &Scope,
    ) -> Result<Self, FormulaError> {
        let (body, new_indices) = formula.inline_calls(scope)?;
        count_copies(graph, formula, &body)?;
        let noise_fields = formula.noise_fields(scope);
        let mut parameter_at = BTreeMap::new();
        for (index, expr) in formula.exprs.iter().enumerate() {
            match &expr.kind {
                ExprKind::Name(name) if let Some(position) = parameters.iter().position(|known| known == name) => {
                    parameter_at.insert(new_indices[index], position);
                }
                ExprKind::Name(name) if !noise_fields.contains(&index) => drop(scope.value(name, &expr.span)?),
                ExprKind::Call { name, name_span, arguments } if !scope.callables.contains_key(name) => {
                    formula.callee(scope, name, name_span, arguments)?;
                }
                _ => {}
            }
        }
        Ok(Self { parameters: parameters.into(), formula: formula.clone(), body, parameter_at })
    }

    /// Appends a copy of the body, all of it at the call's `span`. Returns the index of its root.
    fn append_to(&self, exprs: &mut Vec<Expr>, arguments: &[usize], span: &Span) -> usize {
        let mut new_indices = Vec::with_capacity(self.body.exprs.len());
        for (index, expr) in self.body.exprs.iter().enumerate() {
            new_indices.push(match self.parameter_at.get(&index) {
                Some(&position) => arguments[position],
                None => {
                    let mut kind = expr.kind.renumbered(&new_indices);
                    if let ExprKind::Call { name_span, .. } = &mut kind {
                        name_span.clone_from(span);
                    }
                    exprs.push(Expr { kind, span: span.clone() });
                    exprs.len() - 1
                }
            });
        }
        new_indices[new_indices.len() - 1]
    }
}

impl Formula {
    /// The same formula, with no calls of the recipe's own functions. An argument is shared by all its uses.
    pub(crate) fn inlined(&self, scope: &Scope) -> Result<Self, FormulaError> {
        if scope.callables.is_empty() { Ok(self.clone()) } else { Ok(self.inline_calls(scope)?.0) }
    }

    /// Also gives the new index of each expression.
    fn inline_calls(&self, scope: &Scope) -> Result<(Self, Vec<usize>), FormulaError> {
        let mut exprs = Vec::new();
        let mut new_indices = Vec::with_capacity(self.exprs.len());
        for Expr { kind, span } in self.exprs.iter() {
            let root = match kind {
                ExprKind::Call { name, name_span, arguments } if let Some(callable) = scope.callables.get(name) => {
                    if arguments.len() != callable.parameters.len() {
                        let takes = format!("{} ({})", callable.parameters.len(), callable.parameters.join(", "));
                        return Err(self.wrong_count(name, name_span, arguments, &takes));
                    }
                    if exprs.len() + callable.body.exprs.len() > Graph::MAX_COPIES {
                        return Err(FormulaError::new(span, too_many_copies()));
                    }
                    let arguments: Vec<_> = arguments.iter().map(|&index| new_indices[index]).collect();
                    callable.append_to(&mut exprs, &arguments, span)
                }
                _ => {
                    exprs.push(Expr { kind: kind.renumbered(&new_indices), span: span.clone() });
                    exprs.len() - 1
                }
            };
            new_indices.push(root);
        }
        // A function may return one of its arguments, and the root must come last.
        let root = new_indices[new_indices.len() - 1];
        if root + 1 != exprs.len() {
            let kind = ExprKind::Builtin { builtin: &super::builtins::table::CONSTANT, arguments: vec![root] };
            exprs.push(Expr { kind, span: exprs[root].span.clone() });
        }
        Ok((Self { exprs: exprs.into() }, new_indices))
    }
}

/// Counts what inlining has added to `written`.
pub(super) fn count_copies(graph: &mut Graph, written: &Formula, inlined: &Formula) -> Result<(), FormulaError> {
    if inlined.exprs.len() <= written.exprs.len() {
        return Ok(());
    }
    let whole = &written.exprs[written.exprs.len() - 1].span;
    let added = inlined.terms().saturating_sub(written.terms());
    graph.count_copies(added).ok_or_else(|| FormulaError::new(whole, too_many_copies()))
}

pub(super) fn too_many_copies() -> String {
    format!("calls copy the functions that they use, and a world may copy at most {} terms", Graph::MAX_COPIES)
}
