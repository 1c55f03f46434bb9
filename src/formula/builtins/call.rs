//! The type-checked arguments of a call of a built-in function, and the graph that the call is lowered into.

use std::sync::Arc;

use crate::density::{Axis, BinaryOp, Graph, NodeId, Op, Spline};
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
    /// One for each parameter, or as many as the function's arity allows.
    pub arguments: &'a [Argument],
}

impl<'a> Call<'a> {
    /// Adds one node, with every argument as an input.
    pub fn add_node(&mut self, op: Op) -> NodeId {
        let inputs: Vec<_> = (0..self.arguments.len()).map(|index| self.value(index)).collect();
        self.graph.add(op, &inputs)
    }

    /// Joins all the arguments with `op`, from the left.
    pub fn fold(&mut self, op: BinaryOp) -> NodeId {
        (1..self.arguments.len())
            .fold(self.value(0), |so_far, index| self.graph.operator(op, so_far, self.value(index)))
    }

    pub fn value(&self, index: usize) -> NodeId {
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

    pub(super) fn axis(&self, index: usize) -> Axis {
        Axis::from_letter(self.word(index)).unwrap_or_else(|| self.mismatch(index))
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
