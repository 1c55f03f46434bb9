//! Lowering: adds a syntax tree to a graph, resolving its names and checking the types of arguments.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::builtins::{Argument, ArgumentError, BUILTINS, Builtin, Call, Definition, ParameterType};
use super::error::{FormulaError, Span};
use super::inline::count_copies;
use super::operator::Operator;
use super::scope::{Scope, by_name_or_id};
use super::tree::{ExprKind, Formula};
use crate::density::{Axis, BinaryOp, Descent, Graph, Knot, KnotFault, NodeId, Op, Spline};
use crate::noise::Noise;
use crate::suggest;

/// The syntax tree of each built-in function that is defined by a formula, by the formula's text.
static DEFINITIONS: LazyLock<HashMap<&str, Formula>> = LazyLock::new(|| {
    let mut trees = HashMap::new();
    for builtin in Builtin::all().chain(Operator::ALL.map(Operator::function)) {
        if let Definition::Formula(text) = builtin.definition {
            trees.insert(text, Formula::parse(text).expect("the table's formulas parse"));
        }
    }
    trees
});

/// What a call names, once the recipe's own functions have been inlined.
pub(super) enum Callee<'a> {
    Noise(&'a Arc<Noise>),
    Builtin(&'static Builtin),
}

/// The state of lowering one formula.
struct Lowering<'a> {
    graph: &'a mut Graph,
    scope: &'a Scope,
    formula: &'a Formula,
    /// For each expression so far, its node. Lists and strings have none.
    nodes: Vec<Option<NodeId>>,
}

impl Formula {
    /// The syntax tree for the text of a [`Definition::Formula`].
    pub(crate) fn of_definition(text: &str) -> &'static Self {
        &DEFINITIONS[text]
    }

    /// Adds the formula to `graph`, and returns the node that has its value.
    pub(crate) fn lower(&self, graph: &mut Graph, scope: &Scope) -> Result<NodeId, FormulaError> {
        let inlined = self.inlined(scope)?;
        count_copies(graph, self, &inlined)?;
        inlined.lower_inlined(graph, scope)
    }

    fn lower_inlined(&self, graph: &mut Graph, scope: &Scope) -> Result<NodeId, FormulaError> {
        let mut lowering = Lowering { graph, scope, formula: self, nodes: Vec::new() };
        let noises = self.noise_fields(scope);
        for (index, expr) in self.exprs.iter().enumerate() {
            let node = match &expr.kind {
                ExprKind::List(_) | ExprKind::Text(_) => None,
                ExprKind::Name(_) if noises.contains(&index) => None,
                ExprKind::Number(value) => Some(lowering.graph.constant(*value)),
                ExprKind::Name(name) => Some(scope.value(name, &expr.span)?),
                ExprKind::Negate(value) => {
                    let zero = lowering.graph.constant(0.0);
                    let value = lowering.node(*value)?;
                    Some(lowering.graph.binary(BinaryOp::Sub, zero, value))
                }
                ExprKind::Binary(operator, a, b) => Some(lowering.call_builtin(operator.function(), &[*a, *b])?),
                ExprKind::Call { name, name_span, arguments } => {
                    Some(match self.callee(scope, name, name_span, arguments)? {
                        Callee::Noise(noise) => lowering.apply(Op::Noise(Arc::clone(noise)), arguments)?,
                        Callee::Builtin(builtin) => lowering.call_builtin(builtin, arguments)?,
                    })
                }
                ExprKind::Builtin { builtin, arguments } => Some(lowering.call_builtin(builtin, arguments)?),
            };
            lowering.nodes.push(node);
        }
        lowering.node(self.exprs.len() - 1)
    }

    /// Looks up the name of a call, and checks the number of its arguments.
    pub(super) fn callee<'s>(
        &self,
        scope: &'s Scope,
        name: &str,
        span: &Span,
        arguments: &[usize],
    ) -> Result<Callee<'s>, FormulaError> {
        if let Some(noise) = scope.noises.get(name) {
            return match arguments.len() {
                2 | 3 => Ok(Callee::Noise(noise)),
                _ => Err(self.wrong_count(name, span, arguments, "2 arguments (x, z) or 3 (x, y, z)")),
            };
        }
        match Builtin::named(name) {
            Some(builtin) if builtin.takes(arguments.len()) => Ok(Callee::Builtin(builtin)),
            Some(builtin) => Err(self.wrong_count(name, span, arguments, &builtin.describe_arguments())),
            None if scope.values.contains_key(name) => {
                Err(FormulaError::new(span, format!("`{name}` takes no arguments; write it without brackets")))
            }
            None => {
                let own = scope.noises.keys().chain(scope.callables.keys()).map(String::as_str);
                let names = own.chain(BUILTINS.iter().map(|builtin| builtin.name));
                Err(FormulaError::new(span, suggest::unknown("noise or function", name, names)))
            }
        }
    }

    pub(super) fn wrong_count(&self, name: &str, span: &Span, arguments: &[usize], takes: &str) -> FormulaError {
        let hint = if self.splits_a_number(arguments) { "; a decimal is written with a point, as in 0.5" } else { "" };
        FormulaError::new(span, format!("`{name}` takes {takes}, but was given {}{hint}", arguments.len()))
    }

    /// Whether a comma between two of `arguments` has a number right against it on each side, as in `0,5`.
    fn splits_a_number(&self, arguments: &[usize]) -> bool {
        let numbers = self.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::Number(_))).map(|expr| &expr.span);
        let starts: BTreeSet<_> = arguments.iter().skip(1).map(|&argument| self.exprs[argument].span.start).collect();
        numbers.clone().zip(numbers.skip(1)).any(|(a, b)| a.end + 1 == b.start && starts.contains(&b.start))
    }
}

impl<'a> Lowering<'a> {
    /// `builtin` takes as many arguments as there are `exprs`.
    fn call_builtin(&mut self, builtin: &Builtin, exprs: &[usize]) -> Result<NodeId, FormulaError> {
        let mut arguments = Vec::with_capacity(exprs.len());
        for (parameter, &expr) in builtin.parameters_in_turn().zip(exprs) {
            arguments.push(self.argument(&parameter.kind, expr)?);
        }
        let mut call = Call { graph: self.graph, seeding: self.scope.seeding, arguments: &arguments };
        lower_call(&mut call, builtin).map_err(|error| self.error(exprs[error.index], error.message))
    }

    /// Checks `expr` against the type of its parameter.
    fn argument(&self, kind: &ParameterType, expr: usize) -> Result<Argument, FormulaError> {
        match kind {
            ParameterType::Value => self.node(expr).map(Argument::Value),
            ParameterType::FlatValue => {
                let node = self.node(expr)?;
                if self.graph.varies_y(node) {
                    return Err(self.error(expr, "this is read at other columns, so it must not depend on y"));
                }
                Ok(Argument::Value(node))
            }
            ParameterType::Constant(None) => self.constant(expr).map(Argument::Number),
            ParameterType::Constant(Some(range)) => self.constant_in(expr, range).map(Argument::Number),
            ParameterType::Whole(range) => {
                let value = self.constant_in(expr, range)?;
                if value.fract() != 0.0 {
                    return Err(self.error(expr, format!("expected a whole number, but found {value}")));
                }
                Ok(Argument::Number(value))
            }
            ParameterType::Noise => self.noise(expr).map(Argument::Noise),
            ParameterType::Word(choices) => {
                let text = self.text(expr)?;
                match choices.iter().find(|&&choice| choice == text) {
                    Some(choice) => Ok(Argument::Word(choice)),
                    None => Err(self.error(expr, format!("expected \"{}\"", choices.join("\" or \"")))),
                }
            }
            ParameterType::Values => self.nodes(self.list(expr)?).map(Argument::Values),
            ParameterType::Points => self.points(expr),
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
        let spline = Spline::new(knots).map_err(|fault| match fault {
            KnotFault::Empty => self.error(list, "a spline needs at least one point"),
            KnotFault::NotFinite(index) => {
                self.error(points[index], "a point's location and derivative must be finite, and within ±3.4e38")
            }
        })?;
        if self.scope.refuses_unsorted_splines
            && let Some(Descent { earlier, suspects }) = spline.first_descent()
        {
            let high = spline.knots()[earlier].location;
            let low = spline.knots()[earlier + 1].location;
            let span = self.span(points[*suspects.start()]).start..self.span(points[*suspects.end()]).end;
            let message = format!("points must be in ascending order of location, but {high} comes before {low}");
            return Err(FormulaError::new(&span, message));
        }
        Ok(Argument::Points(Arc::new(spline), values))
    }

    /// Applies `op` to the values of `exprs`.
    fn apply(&mut self, op: Op, exprs: &[usize]) -> Result<NodeId, FormulaError> {
        let inputs = self.nodes(exprs)?;
        Ok(self.graph.add(op, &inputs))
    }

    fn nodes(&self, exprs: &[usize]) -> Result<Vec<NodeId>, FormulaError> {
        exprs.iter().map(|&expr| self.node(expr)).collect()
    }

    fn node(&self, expr: usize) -> Result<NodeId, FormulaError> {
        self.nodes[expr].ok_or_else(|| match &self.formula.exprs[expr].kind {
            ExprKind::Text(text) => self.error(expr, format!("expected a value, but found the string \"{text}\"")),
            _ => self.error(expr, "expected a value, but found a list"),
        })
    }

    fn constant(&self, expr: usize) -> Result<f64, FormulaError> {
        let message = "this must be the same everywhere: use only numbers and parameters";
        self.graph.as_constant(self.node(expr)?).ok_or_else(|| self.error(expr, message))
    }

    fn constant_in(&self, expr: usize, range: &RangeInclusive<f64>) -> Result<f64, FormulaError> {
        let value = self.constant(expr)?;
        if range.contains(&value) {
            return Ok(value);
        }
        Err(self.error(expr, format!("expected {} to {}, but found {value}", range.start(), range.end())))
    }

    fn text(&self, expr: usize) -> Result<&'a str, FormulaError> {
        self.formula.exprs[expr].word().map(|(word, _)| word).ok_or_else(|| self.error(expr, "expected a name"))
    }

    fn noise(&self, expr: usize) -> Result<Arc<Noise>, FormulaError> {
        let name = self.text(expr)?;
        let noises = &self.scope.noises;
        by_name_or_id(name, |name| noises.get(name).cloned())
            .ok_or_else(|| self.error(expr, suggest::unknown("noise", name, noises.keys().map(String::as_str))))
    }

    fn list(&self, expr: usize) -> Result<&'a [usize], FormulaError> {
        match &self.formula.exprs[expr].kind {
            ExprKind::List(items) => Ok(items),
            _ => Err(self.error(expr, "expected a list in square brackets")),
        }
    }

    fn span(&self, expr: usize) -> &Span {
        &self.formula.exprs[expr].span
    }

    fn error(&self, expr: usize, message: impl Into<String>) -> FormulaError {
        FormulaError::new(self.span(expr), message)
    }
}

/// Adds the value of `builtin` to the graph of `call`.
fn lower_call(call: &mut Call, builtin: &Builtin) -> Result<NodeId, ArgumentError> {
    if let Some(lower) = builtin.in_single_precision.filter(|_| call.graph.is_single_precision()) {
        return lower(call);
    }
    match builtin.definition {
        Definition::Identity => Ok(call.value(0)),
        Definition::Unary(op) => Ok(call.add_node(Op::Unary(op))),
        Definition::Binary(op) => Ok(call.fold(op)),
        Definition::Transcendental(function) => Ok(call.add_node(Op::Transcendental(function))),
        Definition::Cache(cache) => Ok(call.add_node(Op::Cache(cache))),
        Definition::Custom(lower) => lower(call),
        Definition::Formula(text) => {
            let mut scope = Scope { seeding: call.seeding, ..Scope::default() };
            for (name, axis) in Axis::NAMED {
                scope.values.insert(name.into(), call.graph.coordinate(axis));
            }
            for (index, parameter) in builtin.parameters.iter().enumerate() {
                scope.values.insert(parameter.name.into(), call.value(index));
            }
            let lowered = Formula::of_definition(text).lower(call.graph, &scope);
            lowered.map_err(|error| ArgumentError { index: 0, message: error.message })
        }
    }
}
