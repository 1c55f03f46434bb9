//! A call of a built-in function whose arguments have passed the type check, on its way into a graph.

use std::sync::Arc;

use super::{Builtin, Definition};
use crate::density::{Graph, NodeId, Op, Spline};
use crate::formula::Scope;
use crate::noise::{Noise, Seeding};

/// An argument in the form that its [`ParameterType`](super::ParameterType) asks for.
#[derive(Debug)]
pub(crate) enum Argument {
    Value(NodeId),
    Number(f64),
    Noise(Arc<Noise>),
    Word(&'static str),
    Values(Vec<NodeId>),
    /// The knots, and the value at each.
    Points(Arc<Spline>, Vec<NodeId>),
}

/// A fault that the type of an argument does not show.
pub(crate) struct ArgumentError {
    /// Which argument is at fault.
    pub index: usize,
    pub message: String,
}

/// The accessors panic if the table gives the parameter at `index` another type.
pub(crate) struct Call<'a> {
    pub graph: &'a mut Graph,
    pub seeding: Seeding,
    /// One for each parameter.
    pub arguments: &'a [Argument],
}

impl<'a> Call<'a> {
    /// Adds the value of `builtin` to the graph.
    pub fn lower(&mut self, builtin: &Builtin) -> Result<NodeId, ArgumentError> {
        match builtin.definition {
            Definition::Identity => Ok(self.value(0)),
            Definition::Unary(op) => Ok(self.add_node(Op::Unary(op))),
            Definition::Binary(op) => Ok(self.add_node(Op::Binary(op))),
            Definition::Cache(cache) => Ok(self.add_node(Op::Cache(cache))),
            Definition::Custom(lower) => lower(self),
            Definition::Formula(formula) => {
                let mut scope = Scope { seeding: self.seeding, ..Scope::default() };
                for (index, parameter) in builtin.parameters.iter().enumerate() {
                    scope.values.insert(parameter.name.into(), self.value(index));
                }
                formula.lower(self.graph, &scope).map_err(|error| ArgumentError { index: 0, message: error.message })
            }
        }
    }

    /// Calls another built-in function, whose parameters are all plain values.
    pub(super) fn apply(&mut self, builtin: &Builtin, values: &[NodeId]) -> Result<NodeId, ArgumentError> {
        let arguments: Vec<_> = values.iter().copied().map(Argument::Value).collect();
        Call { graph: self.graph, seeding: self.seeding, arguments: &arguments }.lower(builtin)
    }

    /// Adds one node, with every argument as an input.
    pub(super) fn add_node(&mut self, op: Op) -> NodeId {
        let inputs: Vec<_> = (0..self.arguments.len()).map(|index| self.value(index)).collect();
        self.graph.add(op, &inputs)
    }

    pub(super) fn value(&self, index: usize) -> NodeId {
        match self.arguments[index] {
            Argument::Value(node) => node,
            _ => self.mismatch(index),
        }
    }

    /// `N` plain values in a row, starting at `first`.
    pub(super) fn values_from<const N: usize>(&self, first: usize) -> [NodeId; N] {
        std::array::from_fn(|offset| self.value(first + offset))
    }

    pub(super) fn number(&self, index: usize) -> f64 {
        match self.arguments[index] {
            Argument::Number(number) => number,
            _ => self.mismatch(index),
        }
    }

    pub(super) fn noise(&self, index: usize) -> Op {
        match &self.arguments[index] {
            Argument::Noise(noise) => Op::Noise(Arc::clone(noise)),
            _ => self.mismatch(index),
        }
    }

    pub(super) fn word(&self, index: usize) -> &'static str {
        match self.arguments[index] {
            Argument::Word(word) => word,
            _ => self.mismatch(index),
        }
    }

    pub(super) fn list(&self, index: usize) -> &'a [NodeId] {
        match &self.arguments[index] {
            Argument::Values(nodes) => nodes,
            _ => self.mismatch(index),
        }
    }

    pub(super) fn points(&self, index: usize) -> (&'a Arc<Spline>, &'a [NodeId]) {
        match &self.arguments[index] {
            Argument::Points(spline, values) => (spline, values),
            _ => self.mismatch(index),
        }
    }

    fn mismatch(&self, index: usize) -> ! {
        panic!("a built-in function reads argument {index} as another type than {:?}", self.arguments[index])
    }
}
