//! Adds a parsed formula to a graph, resolving its names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builtins::BUILTINS;
use super::{Formula, FormulaError, Kind, Span};
use crate::density::{BinaryOp, Graph, NodeId, Op};
use crate::noise::Noise;
use crate::suggest;

/// The names that a formula may use.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Coordinates, parameters and other functions.
    pub values: BTreeMap<String, NodeId>,
    /// A noise hides a built-in function of the same name, so new built-ins break no recipe.
    pub noises: BTreeMap<String, Arc<Noise>>,
}

/// A formula on its way into a graph. Built-in functions read their arguments through it.
pub(super) struct Lowering<'a> {
    pub graph: &'a mut Graph,
    formula: &'a Formula,
    /// For each part so far, its node. Lists and strings have none.
    nodes: Vec<Option<NodeId>>,
}

impl Formula {
    /// Adds the formula to `graph`, and returns the node that has its value.
    pub fn lower(&self, graph: &mut Graph, scope: &Scope) -> Result<NodeId, FormulaError> {
        let mut lowering = Lowering { graph, formula: self, nodes: Vec::new() };
        for part in &self.parts {
            let node = match &part.kind {
                Kind::List(_) | Kind::Text(_) => None,
                Kind::Number(value) => Some(lowering.graph.constant(*value)),
                Kind::Name(name) => Some(scope.value(name, &part.span)?),
                Kind::Negate(value) => {
                    let (zero, value) = (lowering.graph.constant(0.0), lowering.node(*value)?);
                    Some(lowering.graph.binary(BinaryOp::Sub, zero, value))
                }
                Kind::Binary(op, a, b) => Some(lowering.apply(Op::Binary(*op), &[*a, *b])?),
                Kind::Call { name, name_span, arguments } => Some(lowering.call(scope, name, name_span, arguments)?),
            };
            lowering.nodes.push(node);
        }
        lowering.node(self.parts.len() - 1)
    }
}

impl Scope {
    fn value(&self, name: &str, span: &Span) -> Result<NodeId, FormulaError> {
        self.values.get(name).copied().ok_or_else(|| {
            let message = match self.noises.contains_key(name) {
                true => format!("`{name}` is a noise; sample it as {name}(x, y, z) or {name}(x, z)"),
                false => suggest::unknown("name", name, self.values.keys().map(String::as_str)),
            };
            FormulaError::new(span, message)
        })
    }
}

impl<'a> Lowering<'a> {
    fn call(&mut self, scope: &Scope, name: &str, span: &Span, arguments: &[usize]) -> Result<NodeId, FormulaError> {
        let wrong_count = |takes: String| {
            Err(FormulaError::new(span, format!("`{name}` takes {takes}, but was given {}", arguments.len())))
        };
        if let Some(noise) = scope.noises.get(name) {
            return match arguments.len() {
                2 | 3 => self.apply(Op::Noise(Arc::clone(noise)), arguments),
                _ => wrong_count("2 arguments (x, z) or 3 (x, y, z)".into()),
            };
        }
        match BUILTINS.iter().find(|builtin| builtin.name == name) {
            Some(builtin) if builtin.fields.len() == arguments.len() => (builtin.lower)(self, arguments),
            Some(builtin) => wrong_count(format!("{} ({})", builtin.fields.len(), builtin.fields.join(", "))),
            None if scope.values.contains_key(name) => {
                Err(FormulaError::new(span, format!("`{name}` takes no arguments; write it without brackets")))
            }
            None => {
                let names = scope.noises.keys().map(String::as_str).chain(BUILTINS.iter().map(|builtin| builtin.name));
                Err(FormulaError::new(span, suggest::unknown("noise or function", name, names)))
            }
        }
    }

    /// Applies `op` to the values of `parts`.
    pub fn apply(&mut self, op: Op, parts: &[usize]) -> Result<NodeId, FormulaError> {
        let inputs = parts.iter().map(|&part| self.node(part)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.graph.add(op, &inputs))
    }

    pub fn node(&self, part: usize) -> Result<NodeId, FormulaError> {
        self.nodes[part].ok_or_else(|| match &self.formula.parts[part].kind {
            Kind::Text(text) => self.error(part, format!("expected a value, but found the string \"{text}\"")),
            _ => self.error(part, "expected a value, but found a list"),
        })
    }

    pub fn constant(&self, part: usize) -> Result<f64, FormulaError> {
        let message = "this must be the same everywhere: use only numbers and parameters";
        self.graph.as_constant(self.node(part)?).ok_or_else(|| self.error(part, message))
    }

    pub fn list(&self, part: usize) -> Result<&'a [usize], FormulaError> {
        match &self.formula.parts[part].kind {
            Kind::List(items) => Ok(items),
            _ => Err(self.error(part, "expected a list in square brackets")),
        }
    }

    pub fn error(&self, part: usize, message: impl Into<String>) -> FormulaError {
        FormulaError::new(&self.formula.parts[part].span, message)
    }
}
