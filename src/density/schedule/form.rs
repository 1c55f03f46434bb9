//! Recognises the game's types in the nodes that they were lowered to, since each asks its operands in its own way.

use crate::density::graph::ops::{BinaryOp, Cache, Op};
use crate::density::graph::{Graph, NodeId};

/// How a node gets its value. `Operand` is a node, or a step of a plan.
#[derive(Debug)]
pub(super) enum Form<Operand> {
    /// It asks nothing in a way that shows.
    Opaque,
    /// It asks all its operands as it is asked itself.
    Eager(Op, Vec<Operand>),
    /// It asks its operands singly. A spline asks only for the values that it needs.
    Single(Op, Vec<Operand>),
    /// It asks the first operand as it is asked itself, and the second singly where the first leaves it in doubt.
    Lazy(Shortcut, Operand, Operand),
    /// It asks the input as it is asked itself, and singly the branch of the first threshold that this is below.
    Select { input: Operand, thresholds: Vec<f64>, branches: Vec<Operand> },
    /// `cache_once`.
    Once(Operand),
    /// `cache_2d`.
    Column(Operand),
    /// `interpolated`.
    Interpolated(Operand),
    /// `cache_all_in_cell`.
    Cell(Operand),
}

/// An operation whose first operand may settle it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shortcut {
    Mul,
    /// With the low end of the second operand's nominal range.
    Min(f64),
    /// With the high end.
    Max(f64),
}

impl Shortcut {
    #[inline]
    pub fn apply(self, a: f64, b: impl FnOnce() -> f64) -> f64 {
        match self {
            Self::Mul if a != 0.0 => a * b(),
            Self::Mul => 0.0,
            Self::Min(low) if a < low => a,
            Self::Max(high) if a > high => a,
            Self::Min(_) => BinaryOp::Min.apply(a, b()),
            Self::Max(_) => BinaryOp::Max.apply(a, b()),
        }
    }
}

impl Form<NodeId> {
    pub fn of(graph: &Graph, id: NodeId) -> Self {
        let node = graph.node(graph.without_skip(id));
        let is_constant = |id: NodeId| graph.as_constant(id).is_some();
        match (&node.op, &*node.inputs) {
            (Op::Cache(Cache::Flat), _) | (_, []) => Self::Opaque,
            (op, _) if op.subfunction_count() > 0 => Self::Opaque,
            (Op::Cache(Cache::Once), &[argument]) => Self::Once(argument),
            (Op::Cache(Cache::Column), &[argument]) => Self::Column(argument),
            (Op::Cache(Cache::Cell), &[argument]) => Self::Cell(argument),
            (Op::Interpolated, &[argument]) => Self::Interpolated(argument),
            (Op::Binary(BinaryOp::Mul), &[a, b]) if !is_constant(a) && !is_constant(b) => {
                Self::Lazy(Shortcut::Mul, a, b)
            }
            (Op::Binary(BinaryOp::Min), &[a, b]) => Self::Lazy(Shortcut::Min(graph.nominal_range(b).low), a, b),
            (Op::Binary(BinaryOp::Max), &[a, b]) => Self::Lazy(Shortcut::Max(graph.nominal_range(b).high), a, b),
            (Op::IfBelow, &[input, limit, ..]) if is_constant(limit) => Self::select(graph, id, input),
            (op @ (Op::Unary(_) | Op::Binary(_) | Op::Cache(_)), operands) => Self::Eager(op.clone(), operands.into()),
            (op, operands) => Self::Single(op.clone(), operands.into()),
        }
    }

    /// `range_choice` and `interval_select` are chains of comparisons of one input.
    fn select(graph: &Graph, first: NodeId, input: NodeId) -> Self {
        let link = |id: NodeId| match (&graph.node(id).op, &*graph.node(id).inputs) {
            (Op::IfBelow, &[value, limit, below, otherwise]) if value == input && graph.without_skip(id) == id => {
                Some((graph.as_constant(limit)?, below, otherwise))
            }
            _ => None,
        };
        let range_choice = |id: NodeId| {
            let (low, outside, next) = link(id)?;
            let (high, inside, above) = link(next)?;
            (above == outside).then(|| (vec![low, high], vec![outside, inside, outside]))
        };
        if let Some((thresholds, branches)) = range_choice(first) {
            return Self::Select { input, thresholds, branches };
        }
        let mut thresholds = Vec::new();
        let mut branches = Vec::new();
        let mut rest = first;
        while let Some((threshold, below, otherwise)) = link(rest).filter(|_| range_choice(rest).is_none()) {
            thresholds.push(threshold);
            branches.push(below);
            rest = otherwise;
        }
        branches.push(rest);
        Self::Select { input, thresholds, branches }
    }
}

impl<Operand: Copy> Form<Operand> {
    /// Its operands in the order in which it asks them, and how many of the first it asks as it is asked itself.
    pub fn operands(&self) -> (Vec<Operand>, usize) {
        match self {
            Self::Opaque => (Vec::new(), 0),
            Self::Eager(_, operands) => (operands.clone(), operands.len()),
            Self::Single(_, operands) => (operands.clone(), 0),
            &Self::Lazy(_, a, b) => (vec![a, b], 1),
            Self::Select { input, branches, .. } => ([&[*input], &branches[..]].concat(), 1),
            &(Self::Once(argument) | Self::Column(argument) | Self::Interpolated(argument) | Self::Cell(argument)) => {
                (vec![argument], 1)
            }
        }
    }

    pub fn map<Other>(self, mut convert: impl FnMut(Operand) -> Other) -> Form<Other> {
        match self {
            Self::Opaque => Form::Opaque,
            Self::Eager(op, operands) => Form::Eager(op, operands.into_iter().map(convert).collect()),
            Self::Single(op, operands) => Form::Single(op, operands.into_iter().map(convert).collect()),
            Self::Lazy(shortcut, a, b) => Form::Lazy(shortcut, convert(a), convert(b)),
            Self::Select { input, thresholds, branches } => Form::Select {
                input: convert(input),
                thresholds,
                branches: branches.into_iter().map(convert).collect(),
            },
            Self::Once(argument) => Form::Once(convert(argument)),
            Self::Column(argument) => Form::Column(convert(argument)),
            Self::Interpolated(argument) => Form::Interpolated(convert(argument)),
            Self::Cell(argument) => Form::Cell(convert(argument)),
        }
    }
}
