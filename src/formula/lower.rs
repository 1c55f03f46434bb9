//! Lowering: adds a syntax tree to a graph, resolving its names and checking the types of arguments.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::builtins::{Argument, Call};
use super::{BUILTINS, Builtin, Expr, ExprKind, Formula, FormulaError, ParameterType, Span, quoted};
use crate::density::{BinaryOp, Graph, Knot, KnotFault, NodeId, Op, Spline};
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

/// A formula on its way into a graph.
struct Lowering<'a> {
    graph: &'a mut Graph,
    scope: &'a Scope,
    formula: &'a Formula,
    /// For each part so far, its node. Lists and strings have none.
    nodes: Vec<Option<NodeId>>,
}

impl Formula {
    /// A measure of the time and memory that [`Self::lower`] takes: its numbers, names, operators, lists and calls.
    pub(crate) fn terms(&self) -> usize {
        let no_noises = Scope::default();
        let terms = |part: &Expr| part.builtin_call(&no_noises).map_or(1, |(builtin, _)| builtin.terms);
        self.parts.iter().map(terms).sum()
    }

    /// Adds the formula to `graph`, and returns the node that has its value.
    pub fn lower(&self, graph: &mut Graph, scope: &Scope) -> Result<NodeId, FormulaError> {
        let mut lowering = Lowering { graph, scope, formula: self, nodes: Vec::new() };
        let noises = self.noise_fields(scope);
        for (index, part) in self.parts.iter().enumerate() {
            let node = match &part.kind {
                ExprKind::List(_) | ExprKind::Text(_) => None,
                ExprKind::Name(_) if noises.contains(&index) => None,
                ExprKind::Number(value) => Some(lowering.graph.constant(*value)),
                ExprKind::Name(name) => Some(scope.value(name, &part.span)?),
                ExprKind::Negate(value) => {
                    let zero = lowering.graph.constant(0.0);
                    let value = lowering.node(*value)?;
                    Some(lowering.graph.binary(BinaryOp::Sub, zero, value))
                }
                ExprKind::Binary(op, a, b) => Some(lowering.apply(Op::Binary(*op), &[*a, *b])?),
                ExprKind::Call { name, name_span, arguments } => Some(lowering.call(name, name_span, arguments)?),
                ExprKind::Builtin { builtin, arguments } => Some(lowering.call_builtin(builtin, arguments)?),
            };
            lowering.nodes.push(node);
        }
        lowering.node(self.parts.len() - 1)
    }

    /// Whether a comma between two of `arguments` has a number right against it on each side.
    fn splits_a_number(&self, arguments: &[usize]) -> bool {
        let numbers = self.parts.iter().filter(|part| matches!(part.kind, ExprKind::Number(_))).map(|part| &part.span);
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
            Some(builtin) if builtin.parameters.len() == arguments.len() => self.call_builtin(builtin, arguments),
            Some(builtin) => {
                wrong_count(format!("{} ({})", builtin.parameters.len(), builtin.parameter_names().join(", ")))
            }
            None if scope.values.contains_key(name) => {
                Err(FormulaError::new(span, format!("`{name}` takes no arguments; write it without brackets")))
            }
            None => {
                let names = scope.noises.keys().map(String::as_str).chain(BUILTINS.iter().map(|builtin| builtin.name));
                Err(FormulaError::new(span, suggest::unknown("noise or function", name, names)))
            }
        }
    }

    /// There is one of `parts` for each parameter.
    fn call_builtin(&mut self, builtin: &Builtin, parts: &[usize]) -> Result<NodeId, FormulaError> {
        let mut arguments = Vec::with_capacity(parts.len());
        for (parameter, &part) in builtin.parameters.iter().zip(parts) {
            arguments.push(self.argument(&parameter.kind, part)?);
        }
        let mut call = Call { graph: self.graph, seeding: self.scope.seeding, arguments: &arguments };
        call.lower(builtin).map_err(|error| self.error(parts[error.index], error.message))
    }

    /// Checks `part` against the type of its parameter.
    fn argument(&self, kind: &ParameterType, part: usize) -> Result<Argument, FormulaError> {
        match kind {
            ParameterType::Value => self.node(part).map(Argument::Value),
            ParameterType::FlatValue => {
                let node = self.node(part)?;
                if self.graph.is_tall(node) {
                    return Err(self.error(part, "this is read at other columns, so it must not depend on y"));
                }
                Ok(Argument::Value(node))
            }
            ParameterType::Constant(None) => self.constant(part).map(Argument::Number),
            ParameterType::Constant(Some(range)) => self.constant_in(part, range).map(Argument::Number),
            ParameterType::Whole(range) => {
                let value = self.constant_in(part, range)?;
                if value.fract() != 0.0 {
                    return Err(self.error(part, format!("expected a whole number, but found {value}")));
                }
                Ok(Argument::Number(value))
            }
            ParameterType::Noise => self.noise(part).map(Argument::Noise),
            ParameterType::Word(choices) => {
                let text = self.text(part)?;
                match choices.iter().find(|&&choice| choice == text) {
                    Some(choice) => Ok(Argument::Word(choice)),
                    None => Err(self.error(part, format!("expected \"{}\"", choices.join("\" or \"")))),
                }
            }
            ParameterType::Values => self.nodes(self.list(part)?).map(Argument::Values),
            ParameterType::Points => self.points(part),
        }
    }

    fn points(&self, list: usize) -> Result<Argument, FormulaError> {
        let points = self.list(list)?;
        let mut knots = Vec::new();
        let mut values = Vec::new();
        for &point in points {
            let &[location, value, derivative] = self.list(point)? else {
                return Err(self.error(point, "a point is [location, value, derivative]"));
            };
            // The game's splines work in `f32`.
            let location = self.constant(location)? as f32;
            let derivative = self.constant(derivative)? as f32;
            knots.push(Knot { location, derivative });
            values.push(self.node(value)?);
        }
        match Spline::new(knots.clone()) {
            Ok(spline) => Ok(Argument::Points(Arc::new(spline), values)),
            Err(KnotFault::Empty) => Err(self.error(list, "a spline needs at least one point")),
            Err(KnotFault::NotFinite(index)) => {
                Err(self.error(points[index], "a point's location and derivative must be finite, and within ±3.4e38"))
            }
            Err(KnotFault::Descending { earlier, suspects }) => {
                let high = knots[earlier].location;
                let low = knots[earlier + 1].location;
                let span = self.span(points[*suspects.start()]).start..self.span(points[*suspects.end()]).end;
                let message = format!("points must be in ascending order of location, but {high} comes before {low}");
                Err(FormulaError::new(&span, message))
            }
        }
    }

    /// Applies `op` to the values of `parts`.
    fn apply(&mut self, op: Op, parts: &[usize]) -> Result<NodeId, FormulaError> {
        let inputs = self.nodes(parts)?;
        Ok(self.graph.add(op, &inputs))
    }

    fn nodes(&self, parts: &[usize]) -> Result<Vec<NodeId>, FormulaError> {
        parts.iter().map(|&part| self.node(part)).collect()
    }

    fn node(&self, part: usize) -> Result<NodeId, FormulaError> {
        self.nodes[part].ok_or_else(|| match &self.formula.parts[part].kind {
            ExprKind::Text(text) => self.error(part, format!("expected a value, but found the string \"{text}\"")),
            _ => self.error(part, "expected a value, but found a list"),
        })
    }

    fn constant(&self, part: usize) -> Result<f64, FormulaError> {
        let message = "this must be the same everywhere: use only numbers and parameters";
        self.graph.as_constant(self.node(part)?).ok_or_else(|| self.error(part, message))
    }

    fn constant_in(&self, part: usize, range: &RangeInclusive<f64>) -> Result<f64, FormulaError> {
        let value = self.constant(part)?;
        let wrong = || self.error(part, format!("expected {} to {}, but found {value}", range.start(), range.end()));
        range.contains(&value).then_some(value).ok_or_else(wrong)
    }

    fn text(&self, part: usize) -> Result<&'a str, FormulaError> {
        self.formula.parts[part].word().map(|(word, _)| word).ok_or_else(|| self.error(part, "expected a name"))
    }

    fn noise(&self, part: usize) -> Result<Arc<Noise>, FormulaError> {
        let (name, noises) = (self.text(part)?, &self.scope.noises);
        by_name_or_id(name, |name| noises.get(name).cloned())
            .ok_or_else(|| self.error(part, suggest::unknown("noise", name, noises.keys().map(String::as_str))))
    }

    fn list(&self, part: usize) -> Result<&'a [usize], FormulaError> {
        match &self.formula.parts[part].kind {
            ExprKind::List(items) => Ok(items),
            _ => Err(self.error(part, "expected a list in square brackets")),
        }
    }

    fn span(&self, part: usize) -> &Span {
        &self.formula.parts[part].span
    }

    fn error(&self, part: usize, message: impl Into<String>) -> FormulaError {
        FormulaError::new(self.span(part), message)
    }
}
