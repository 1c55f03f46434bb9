//! A hash-consed expression graph: equal nodes are stored once, and constants are folded as nodes are added.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::node::{Node, NodeId};
use super::ops::{Axis, BinaryOp, Blend, Cell, Op, Search, UnaryOp};
use super::profiler::Profiler;
use super::single::Traits;

/// Functions of a block's position. Any node can serve as an output.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// For each node, a hash of all that it computes.
    digests: Vec<u64>,
    /// For each node, how deep the searches and blends within it nest.
    nesting: Vec<u8>,
    /// For each node, whether it reads y.
    varies_y: Vec<bool>,
    /// For each node.
    pub(super) traits: Vec<Traits>,
    /// Whether its arithmetic is `f32`, as in Minecraft from 26.3: see [`super::single`].
    pub(super) is_single_precision: bool,
    /// The nodes by digest. A collision takes the next free key, as in linear probing.
    ids: HashMap<u64, NodeId>,
    /// How many terms have been copied so far: see [`Self::count_copies`].
    copies: usize,
    pub(crate) profiler: Option<Profiler>,
}

impl Graph {
    /// The most terms that calls may copy in one world. Each level of calls can multiply them.
    pub(crate) const MAX_COPIES: usize = 1_000_000;
    /// How many cell sizes, searches and blends may lie within a [`Op::Trilinear`], counting itself.
    pub(crate) const MAX_INTERPOLATION_NESTING: u8 = 4;

    /// An empty graph, whose arithmetic is either `f32` or as exact as the terrain needs.
    pub(crate) fn with_precision(is_single_precision: bool) -> Self {
        Self { is_single_precision, ..Self::default() }
    }

    pub(crate) fn is_single_precision(&self) -> bool {
        self.is_single_precision
    }

    /// The node that applies `op` to `inputs`, which must be as many as `op` takes.
    pub(crate) fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        if !inputs.is_empty()
            && op.subfunction_count() == 0
            && let Some(values) = inputs.iter().map(|&input| self.as_constant(input)).collect::<Option<Vec<_>>>()
        {
            let apply = if self.is_single_precision { Op::apply_rounded } else { Op::apply };
            return self.constant(apply(&op, [0.0; 3], &values));
        }
        if let (Op::IfBelow, &[value, limit, below, otherwise]) = (&op, inputs)
            && let Some((value, limit)) = self.as_constant(value).zip(self.as_constant(limit))
        {
            let is_below = if self.is_single_precision { (value as f32) < limit as f32 } else { value < limit };
            return if is_below { below } else { otherwise };
        }
        let digest = self.digest_of(&op, inputs);
        let mut key = digest;
        while let Some(&id) = self.ids.get(&key) {
            if self.node(id).op == op && *self.node(id).inputs == *inputs {
                return id;
            }
            key = key.wrapping_add(1);
        }

        let node = Node { op, inputs: inputs.into() };
        let in_subfunctions = node.subfunctions().iter().map(|input| self.nesting[input.0] + 1);
        let in_operands = node.operands().iter().map(|input| self.nesting[input.0]);
        let nesting = in_subfunctions.chain(in_operands).max().unwrap_or(0);
        let varies_y = node.op == Op::Coordinate(Axis::Y) || node.operands().iter().any(|&input| self.varies_y(input));
        self.traits.push(self.traits_of(&node));
        self.nesting.push(nesting);
        self.varies_y.push(varies_y);
        self.digests.push(digest);
        let id = NodeId(self.nodes.len());
        self.nodes.push(node);
        self.ids.insert(key, id);
        id
    }

    /// A number.
    pub(crate) fn constant(&mut self, value: f64) -> NodeId {
        self.add(Op::Constant(value.to_bits()), &[])
    }

    /// The block's position along `axis`.
    pub(crate) fn coordinate(&mut self, axis: Axis) -> NodeId {
        self.add(Op::Coordinate(axis), &[])
    }

    /// A function of one node.
    pub(crate) fn unary(&mut self, op: UnaryOp, a: NodeId) -> NodeId {
        self.add(Op::Unary(op), &[a])
    }

    /// A function of two nodes.
    pub(crate) fn binary(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        self.add(Op::Binary(op), &[a, b])
    }

    /// `value`, sampled at the corners of cells and blended between them.
    pub(crate) fn interpolated(&mut self, value: NodeId) -> NodeId {
        self.add(Op::Interpolated, &[value])
    }

    /// `value`, blended across cells of its own size, unless those would nest too deep.
    pub(crate) fn trilinear(&mut self, value: NodeId, cell: Cell) -> Option<NodeId> {
        if self.as_constant(value).is_some() {
            return Some(value);
        }
        if self.nesting[value.0] >= Self::MAX_INTERPOLATION_NESTING {
            return None;
        }
        let inputs = self.at_own_position(value);
        Some(self.add(Op::Trilinear(cell), &inputs))
    }

    /// The inputs of an [`Op::Trilinear`] that reads `value` where the block is.
    pub(super) fn at_own_position(&mut self, value: NodeId) -> Vec<NodeId> {
        let [x, y, z] = [Axis::X, Axis::Y, Axis::Z].map(|axis| self.coordinate(axis));
        if self.varies_y(value) { vec![value, x, y, z] } else { vec![value, x, z] }
    }

    /// Counts `terms` that a call copies. `None` once there have been more than [`Self::MAX_COPIES`].
    pub(crate) fn count_copies(&mut self, terms: usize) -> Option<()> {
        self.copies += terms;
        (self.copies <= Self::MAX_COPIES).then_some(())
    }

    /// The highest y up to `upper_bound` at which `density` is solid, unless searches would nest too deep.
    pub(crate) fn top_surface(&mut self, search: Search, density: NodeId, upper_bound: NodeId) -> Option<NodeId> {
        let inputs = [density, self.coordinate(Axis::X), self.coordinate(Axis::Z), upper_bound];
        if self.nesting[density.0] >= Search::MAX_NESTING {
            return None;
        }
        Some(self.add(Op::TopSurface(search), &inputs))
    }

    /// `blend` of a value, its weight and its rank, none of which may read y, unless blends would nest too deep.
    pub(crate) fn blend(&mut self, blend: Blend, fields: [NodeId; Blend::FIELDS]) -> Option<NodeId> {
        if self.as_constant(fields[0]).is_some() {
            return Some(fields[0]);
        }
        let inputs = [&fields[..], &[self.coordinate(Axis::X), self.coordinate(Axis::Z)]].concat();
        if fields.iter().any(|field| self.nesting[field.0] >= Search::MAX_NESTING) {
            return None;
        }
        Some(self.add(Op::Blend(Arc::new(blend)), &inputs))
    }

    /// Whether the node has y among its operands, however far back.
    pub(crate) fn varies_y(&self, id: NodeId) -> bool {
        self.varies_y[id.0]
    }

    /// Replaces a node and keeps its digest. That breaks hash-consing, so the graph is then fit only for compiling.
    pub(crate) fn overwrite(&mut self, id: NodeId, node: Node) {
        self.nodes[id.0] = node;
    }

    /// From now on, programs compiled from this graph report their times to the profiler that is returned.
    pub(crate) fn attach_profiler(&mut self) -> Profiler {
        let profiler = Profiler::new(self.len());
        self.profiler = Some(profiler.clone());
        profiler
    }

    /// The node's value, if it is the same everywhere.
    pub(crate) fn as_constant(&self, id: NodeId) -> Option<f64> {
        match self.node(id).op {
            Op::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The argument, if the node is `interpolated(argument)`.
    pub(crate) fn as_interpolated(&self, id: NodeId) -> Option<NodeId> {
        let node = self.node(id);
        (node.op == Op::Interpolated).then(|| node.inputs[0])
    }

    /// A hash of all that the node computes, comparable between graphs within one run.
    pub fn digest(&self, id: NodeId) -> u64 {
        self.digests[id.0]
    }

    /// The [`Self::digest`] of a node, whether or not the graph has it.
    pub(crate) fn digest_of(&self, op: &Op, inputs: &[NodeId]) -> u64 {
        let mut hasher = DefaultHasher::new();
        (op, self.is_single_precision).hash(&mut hasher);
        for input in inputs {
            self.digests[input.0].hash(&mut hasher);
        }
        hasher.finish()
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }
}
