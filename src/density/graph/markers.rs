//! Resolves Minecraft's markers (`interpolated` and the caches) by rewriting a graph without its caches.
//!
//! `flat_cache(a)` is `a` at the corner of its 4×4 columns and at y = 0, so one node can be needed at several
//! positions. It gets a copy for each [`SampleContext`] that needs it, unless the copies come out equal.

use super::dag::Graph;
use super::node::NodeId;
use super::ops::{Axis, BinaryOp, Cache, Op, QUART, UnaryOp};

/// Where a function is evaluated. Only [`Self::Block`] keeps `interpolated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleContext {
    /// At a block of the chunk.
    Block,
    /// At any point of the chunk.
    Point,
    /// At a point of the chunk whose x and z are multiples of [`QUART`].
    Quart,
    /// Outside the chunk, where every marker passes its argument through.
    Outside,
    /// Within a `flat_cache` that was met at any point.
    FlatPoint,
    /// Within a `flat_cache` that was met at a multiple of [`QUART`].
    FlatQuart,
}

const CONTEXTS: [SampleContext; 6] = [
    SampleContext::Block,
    SampleContext::Point,
    SampleContext::Quart,
    SampleContext::Outside,
    SampleContext::FlatPoint,
    SampleContext::FlatQuart,
];

impl SampleContext {
    /// The context of the input at `position` of `op`. `corners` is that of a cell's corners.
    fn of_input(self, op: &Op, position: usize, corners: Self) -> Self {
        match (op, self) {
            (_, Self::Outside) => self,
            (Op::Interpolated, Self::Block) => corners,
            (Op::Cache(Cache::Flat), Self::Block | Self::Point) => Self::FlatPoint,
            (Op::Cache(Cache::Flat), Self::Quart) => Self::FlatQuart,
            (Op::TopSurface(_), Self::Block | Self::Point | Self::FlatPoint) if position == 0 => Self::Point,
            (Op::TopSurface(_), _) if position == 0 => Self::Quart,
            (Op::Blend(_) | Op::Trilinear(_), _) if position < op.subfunction_count() => Self::Point,
            _ => self,
        }
    }
}

impl Graph {
    /// A graph with no caches that computes each output in its context, and the outputs' nodes in it.
    pub(crate) fn resolve_markers(&self, outputs: &[(NodeId, SampleContext)], cell_width: u32) -> (Self, Vec<NodeId>) {
        let corners = if cell_width >= QUART as u32 { SampleContext::Quart } else { SampleContext::Point };
        let mut needed = vec![[false; CONTEXTS.len()]; self.len()];
        for &(id, context) in outputs {
            needed[id.0][context as usize] = true;
        }
        let contexts =
            |needed: [bool; CONTEXTS.len()]| CONTEXTS.into_iter().filter(move |&context| needed[context as usize]);
        for id in (0..self.len()).rev().map(NodeId) {
            let node = self.node(id);
            for context in contexts(needed[id.0]) {
                for (position, input) in node.inputs.iter().enumerate() {
                    needed[input.0][context.of_input(&node.op, position, corners) as usize] = true;
                }
            }
        }

        let mut graph = Self::default();
        graph.semantics = self.semantics;
        let mut copies = vec![[NodeId(usize::MAX); CONTEXTS.len()]; self.len()];
        for id in (0..self.len()).map(NodeId) {
            let node = self.node(id);
            for context in contexts(needed[id.0]) {
                let copy = |(position, input): (usize, &NodeId)| {
                    copies[input.0][context.of_input(&node.op, position, corners) as usize]
                };
                let inputs: Vec<_> = node.inputs.iter().enumerate().map(copy).collect();
                copies[id.0][context as usize] = match (&node.op, context) {
                    (Op::Coordinate(Axis::Y), SampleContext::FlatPoint | SampleContext::FlatQuart) => {
                        graph.constant(0.0)
                    }
                    (&Op::Coordinate(axis), SampleContext::FlatPoint) => graph.quart_corner(axis),
                    (Op::Interpolated, SampleContext::Block) => graph.interpolated(inputs[0]),
                    (Op::Interpolated | Op::Cache(_), _) => inputs[0],
                    (op, _) => graph.add(op.clone(), &inputs),
                };
                graph.require(copies[id.0][context as usize], self.needs(id));
            }
        }
        graph.profiler = self.profiler.as_ref().map(|profiler| profiler.for_copies(graph.len(), &copies));
        (graph, outputs.iter().map(|&(id, context)| copies[id.0][context as usize]).collect())
    }

    /// The coordinate along `axis`, rounded down to a multiple of [`QUART`].
    fn quart_corner(&mut self, axis: Axis) -> NodeId {
        let blocks = self.coordinate(axis);
        let size = self.constant(QUART.into());
        let quarts = self.binary(BinaryOp::Div, blocks, size);
        let whole = self.unary(UnaryOp::Floor, quarts);
        self.binary(BinaryOp::Mul, whole, size)
    }
}
