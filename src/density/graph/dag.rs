//! A hash-consed expression graph: equal nodes are stored once, and constants are folded as nodes are added.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::node::{Node, NodeId};
use super::nominal::Ranges;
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
    /// The nodes by digest. A collision takes the next free key, as in linear probing.
    ids: HashMap<u64, NodeId>,
    /// How many terms have been copied so far: see [`Self::count_copies`].
    copies: usize,
    pub(super) semantics: Semantics,
    /// For each node, with [`Semantics::GameF64`] until its markers are resolved.
    pub(super) ranges: Option<Vec<Ranges>>,
    /// For each node up to the last that has any.
    needs: Vec<Needs>,
    pub(crate) profiler: Option<Profiler>,
}

/// Whose arithmetic a graph follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Semantics {
    /// As exact as the terrain needs.
    #[default]
    Plain,
    /// Minecraft's up to 26.2: `f64`, with noises that overflow, nominal ranges, and caches that show its order of work.
    GameF64,
    /// Minecraft's from 26.3: `f32`, with none of those. See `single.rs`.
    GameF32,
}

/// Why a node must be computed in `f64`, beyond the compiler's usual reasons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    /// Its values are too large or too small for `f32`. That affects the arithmetic before and after it.
    pub range: bool,
    /// All its digits count, even if it is a noise.
    pub digits: bool,
}

impl Needs {
    pub const RANGE: Self = Self { range: true, digits: false };
    pub const DIGITS: Self = Self { range: false, digits: true };

    pub fn is_any(self) -> bool {
        self.range || self.digits
    }
}

impl Graph {
    /// The most terms that calls may copy in one world. Each level of calls can multiply them.
    pub(crate) const MAX_COPIES: usize = 1_000_000;
    /// How many cell sizes, searches and blends may lie within a [`Op::Trilinear`], counting itself.
    pub(crate) const MAX_INTERPOLATION_NESTING: u8 = 4;

    /// An empty graph.
    pub(crate) fn new(semantics: Semantics) -> Self {
        Self { semantics, ranges: (semantics == Semantics::GameF64).then(Vec::new), ..Self::default() }
    }

    pub(crate) fn is_single_precision(&self) -> bool {
        self.semantics == Semantics::GameF32
    }

    pub(crate) fn is_of_f64_game(&self) -> bool {
        self.semantics == Semantics::GameF64
    }

    /// The value of `op` for these inputs, in `f64`.
    pub(super) fn apply(&self, op: &Op, position: [f64; 3], inputs: &[f64]) -> f64 {
        if self.is_of_f64_game() { op.apply_in_game(position, inputs) } else { op.apply(position, inputs) }
    }

    /// The node that applies `op` to `inputs`, which must be as many as `op` takes.
    pub(crate) fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        if !inputs.is_empty()
            && op.subfunction_count() == 0
            && let Some(values) = inputs.iter().map(|&input| self.as_constant(input)).collect::<Option<Vec<_>>>()
        {
            let is_rounded = self.is_single_precision();
            let value =
                if is_rounded { op.apply_rounded([0.0; 3], &values) } else { self.apply(&op, [0.0; 3], &values) };
            return self.constant(value);
        }
        if let (Op::IfBelow, &[value, limit, below, otherwise]) = (&op, inputs)
            && let Some((value, limit)) = self.as_constant(value).zip(self.as_constant(limit))
        {
            let is_below = if self.is_single_precision() { (value as f32) < limit as f32 } else { value < limit };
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
        if let Some(ranges) = &mut self.ranges {
            ranges.push(Ranges::of(&node, ranges));
        }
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

    /// See [`Self::find_needs_of_precision`].
    pub(crate) fn needs(&self, id: NodeId) -> Needs {
        self.needs.get(id.0).copied().unwrap_or_default()
    }

    /// Adds to the needs of a node.
    pub(crate) fn require(&mut self, id: NodeId, needs: Needs) {
        if needs.is_any() {
            self.needs.resize(self.needs.len().max(id.0 + 1), Needs::default());
            self.needs[id.0].range |= needs.range;
            self.needs[id.0].digits |= needs.digits;
        }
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
        (op, self.is_single_precision()).hash(&mut hasher);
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
