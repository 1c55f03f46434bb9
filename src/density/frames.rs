//! Gives the markers the meaning that they have inside a chunk, by rewriting the graph without them.
//!
//! `flat_cache(a)` is `a` at the corner of its 4×4 columns and at y = 0, so a node can be needed at
//! several positions. Each such *frame* gets a copy of it, unless the copies come out equal.

use super::graph::{Graph, NodeId};
use super::op::{Axis, BinaryOp, Cache, Op, UnaryOp};

/// Columns along the side of what `flat_cache` treats as one.
pub const QUART: i32 = 4;

/// Where a function is evaluated. Only [`Self::Block`] keeps `interpolated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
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

const FRAMES: [Frame; 6] =
    [Frame::Block, Frame::Point, Frame::Quart, Frame::Outside, Frame::FlatPoint, Frame::FlatQuart];

impl Frame {
    /// The frame of the input at `position` of `op`. `corners` is that of a cell's corners.
    fn of_input(self, op: &Op, position: usize, corners: Self) -> Self {
        match (op, self) {
            (_, Self::Outside) => self,
            (Op::Interpolated, Self::Block) => corners,
            (Op::Cache(Cache::Flat), Self::Block | Self::Point) => Self::FlatPoint,
            (Op::Cache(Cache::Flat), Self::Quart) => Self::FlatQuart,
            (Op::TopSurface(_), Self::Block | Self::Point | Self::FlatPoint) if position == 0 => Self::Point,
            (Op::TopSurface(_), _) if position == 0 => Self::Quart,
            (Op::Blend(_), _) if position < op.roaming_inputs() => Self::Point,
            _ => self,
        }
    }
}

impl Graph {
    /// A graph with no caches that computes each output in its frame, and the outputs' nodes in it.
    pub fn in_frames(&self, outputs: &[(NodeId, Frame)], cell_width: u32) -> (Self, Vec<NodeId>) {
        let corners = if cell_width >= QUART as u32 { Frame::Quart } else { Frame::Point };
        let mut needed = vec![[false; FRAMES.len()]; self.len()];
        outputs.iter().for_each(|&(id, frame)| needed[id.0][frame as usize] = true);
        let frames = |needed: [bool; FRAMES.len()]| FRAMES.into_iter().filter(move |&frame| needed[frame as usize]);
        for id in (0..self.len()).rev().map(NodeId) {
            let node = self.node(id);
            for frame in frames(needed[id.0]) {
                for (position, input) in node.inputs.iter().enumerate() {
                    needed[input.0][frame.of_input(&node.op, position, corners) as usize] = true;
                }
            }
        }

        let mut graph = Self::default();
        let mut copies = vec![[NodeId(usize::MAX); FRAMES.len()]; self.len()];
        for id in (0..self.len()).map(NodeId) {
            let node = self.node(id);
            for frame in frames(needed[id.0]) {
                let copy = |(position, input): (usize, &NodeId)| {
                    copies[input.0][frame.of_input(&node.op, position, corners) as usize]
                };
                let inputs: Vec<_> = node.inputs.iter().enumerate().map(copy).collect();
                copies[id.0][frame as usize] = match (&node.op, frame) {
                    (Op::Coordinate(Axis::Y), Frame::FlatPoint | Frame::FlatQuart) => graph.constant(0.0),
                    (&Op::Coordinate(axis), Frame::FlatPoint) => graph.quart_corner(axis),
                    (Op::Interpolated, Frame::Block) => graph.interpolated(inputs[0]),
                    (Op::Interpolated | Op::Cache(_), _) => inputs[0],
                    (op, _) => graph.add(op.clone(), &inputs),
                };
            }
        }
        graph.meter = self.meter.as_ref().map(|meter| meter.for_copies(&graph, &copies));
        (graph, outputs.iter().map(|&(id, frame)| copies[id.0][frame as usize]).collect())
    }

    fn quart_corner(&mut self, axis: Axis) -> NodeId {
        let (blocks, size) = (self.coordinate(axis), self.constant(QUART.into()));
        let quarts = self.binary(BinaryOp::Div, blocks, size);
        let whole = self.unary(UnaryOp::Floor, quarts);
        self.binary(BinaryOp::Mul, whole, size)
    }

    /// The markers whose value in the game depends on the order in which it visits a chunk, each
    /// with a description. Here they pass their argument through.
    pub fn order_dependent_markers(&self, density: NodeId, others: &[NodeId]) -> Vec<(NodeId, &'static str)> {
        let mut tall = vec![false; self.len()];
        for id in (0..self.len()).map(NodeId) {
            tall[id.0] = match &self.node(id).op {
                Op::Coordinate(axis) => *axis == Axis::Y,
                Op::Cache(Cache::Flat) => false,
                _ => self.node(id).operands().iter().any(|input| tall[input.0]),
            };
        }
        let is_flat = |op: &Op| *op == Op::Cache(Cache::Flat);
        let all = self.reachable(&[&[density], others].concat(), |_| false);
        let arguments: Vec<_> = all.iter().filter_map(|&id| self.as_interpolated(id)).collect();
        let at_corners = self.reachable(&arguments, is_flat);
        let at_blocks = self.reachable(&[density], |op| is_flat(op) || *op == Op::Interpolated);
        let describe = |id: NodeId| match self.node(id).op {
            Op::Interpolated | Op::Cache(Cache::Cell) if at_corners.binary_search(&id).is_ok() => {
                Some("`interpolated` or `cache_all_in_cell` inside `interpolated`")
            }
            Op::Cache(Cache::Column) if tall[id.0] => Some("a `cache_2d` whose argument depends on y"),
            Op::Cache(Cache::Once) if at_blocks.binary_search(&id).is_ok() => {
                Some("a `cache_once` outside `interpolated`")
            }
            _ => None,
        };
        all.iter().filter_map(|&id| Some((id, describe(id)?))).collect()
    }
}
