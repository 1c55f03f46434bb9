//! Adds a parsed formula to a graph, resolving its names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{BUILTINS, Builtin, Formula, FormulaError, Kind, Part, Span, quoted};
use crate::density::{BinaryOp, Graph, NodeId, Op};
use crate::noise::{Noise, Seeding};
use crate::suggest;

/// The names that a formula may use.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Coordinates, parameters and other functions.
    pub values: BTreeMap<String, NodeId>,
    /// A noise hides a built-in function of the same name, so new built-ins break no recipe.
    pub noises: BTreeMap<String, Arc<Noise>>,
    /// For the built-in functions that have noises of their own.
    pub seeding: Seeding,
}

/// What `find` gives for `name`, or else for the id that it is short for.
pub fn by_name_or_id<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    find(name).or_else(|| find(&format!("minecraft:{name}")))
}

/// A formula on its way into a graph. Built-in functions read their arguments through it.
pub(super) struct Lowering<'a> {
    pub graph: &'a mut Graph,
    pub scope: &'a Scope,
    formula: &'a Formula,
    /// For each part so far, its node. Lists and strings have none.
    nodes: Vec<Option<NodeId>>,
}

/// The built-in functions that draw noises or weights of their own.
const COSTLY_CALLS: [&str; 5] = ["old_blended_noise", "end_islands", "octave_stack", "flat_octave_stack", "smoothed"];
const TERMS_OF_COSTLY_CALL: usize = 200;

impl Formula {
    /// A measure of the time and memory that [`Self::lower`] takes: its numbers, names, operators, lists and calls.
    pub(crate) fn terms(&self) -> usize {
        let terms = |part: &Part| match &part.kind {
            Kind::Call { name, .. } if COSTLY_CALLS.contains(&name.as_str()) => TERMS_OF_COSTLY_CALL,
            _ => 1,
        };
        self.parts.iter().map(terms).sum()
    }

    /// Adds the formula to `graph`, and returns the node that has its value.
    pub fn lower(&self, graph: &mut Graph, scope: &Scope) -> Result<NodeId, FormulaError> {
        let mut lowering = Lowering { graph, scope, formula: self, nodes: Vec::new() };
        let noises = self.noise_fields(scope);
        for (index, part) in self.parts.iter().enumerate() {
            let node = match &part.kind {
                Kind::List(_) | Kind::Text(_) => None,
                Kind::Name(_) if noises.contains(&index) => None,
                Kind::Number(value) => Some(lowering.graph.constant(*value)),
                Kind::Name(name) => Some(scope.value(name, &part.span)?),
                Kind::Negate(value) => {
                    let (zero, value) = (lowering.graph.constant(0.0), lowering.node(*value)?);
                    Some(lowering.graph.binary(BinaryOp::Sub, zero, value))
                }
                Kind::Binary(op, a, b) => Some(lowering.apply(Op::Binary(*op), &[*a, *b])?),
                Kind::Call { name, name_span, arguments } => Some(lowering.call(name, name_span, arguments)?),
            };
            lowering.nodes.push(node);
        }
        lowering.node(self.parts.len() - 1)
    }

    /// Whether a comma between two of `arguments` has a number right against it on each side.
    fn splits_a_number(&self, arguments: &[usize]) -> bool {
        let numbers = self.parts.iter().filter(|part| matches!(part.kind, Kind::Number(_))).map(|part| &part.span);
        let starts: BTreeSet<_> = arguments.iter().skip(1).map(|&argument| self.parts[argument].span.start).collect();
        numbers.clone().zip(numbers.skip(1)).any(|(a, b)| a.end + 1 == b.start && starts.contains(&b.start))
    }
}

impl Scope {
    fn value(&self, name: &str, span: &Span) -> Result<NodeId, FormulaError> {
        by_name_or_id(name, |name| self.values.get(name).copied()).ok_or_else(|| {
            let message = match self.noises.contains_key(name) {
                true => format!("`{name}` is a noise; sample it as {0}(x, y, z) or {0}(x, z)", quoted(name)),
                false => suggest::unknown("name", name, self.values.keys().map(String::as_str)),
            };
            FormulaError::new(span, message)
        })
    }
}

impl<'a> Lowering<'a> {
    fn call(&mut self, name: &str, span: &Span, arguments: &[usize]) -> Result<NodeId, FormulaError> {
        let scope = self.scope;
        let formula = self.formula;
        let wrong_count = |takes: String| {
            let hint =
                if formula.splits_a_number(arguments) { "; a decimal is written with a point, as in 0.5" } else { "" };
            Err(FormulaError::new(span, format!("`{name}` takes {takes}, but was given {}{hint}", arguments.len())))
        };
        if let Some(noise) = scope.noises.get(name) {
            return match arguments.len() {
                2 | 3 => self.apply(Op::Noise(Arc::clone(noise)), arguments),
                _ => wrong_count("2 arguments (x, z) or 3 (x, y, z)".into()),
            };
        }
        match Builtin::named(name) {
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
        let inputs = self.nodes(parts)?;
        Ok(self.graph.add(op, &inputs))
    }

    pub fn nodes(&self, parts: &[usize]) -> Result<Vec<NodeId>, FormulaError> {
        parts.iter().map(|&part| self.node(part)).collect()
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

    pub fn constant_in(&self, part: usize, range: RangeInclusive<f64>) -> Result<f64, FormulaError> {
        let value = self.constant(part)?;
        let wrong = || self.error(part, format!("expected {} to {}, but found {value}", range.start(), range.end()));
        range.contains(&value).then_some(value).ok_or_else(wrong)
    }

    pub fn text(&self, part: usize) -> Result<&'a str, FormulaError> {
        self.formula.parts[part].word().map(|(word, _)| word).ok_or_else(|| self.error(part, "expected a name"))
    }

    pub fn noise(&self, part: usize) -> Result<Arc<Noise>, FormulaError> {
        let (name, noises) = (self.text(part)?, &self.scope.noises);
        by_name_or_id(name, |name| noises.get(name).cloned())
            .ok_or_else(|| self.error(part, suggest::unknown("noise", name, noises.keys().map(String::as_str))))
    }

    pub fn list(&self, part: usize) -> Result<&'a [usize], FormulaError> {
        match &self.formula.parts[part].kind {
            Kind::List(items) => Ok(items),
            _ => Err(self.error(part, "expected a list in square brackets")),
        }
    }

    pub fn span(&self, part: usize) -> &Span {
        &self.formula.parts[part].span
    }

    pub fn error(&self, part: usize, message: impl Into<String>) -> FormulaError {
        FormulaError::new(self.span(part), message)
    }
}
