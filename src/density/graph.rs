//! The density graph. Equal nodes are stored once, and constants are folded as nodes are added.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::blend::Blend;
use super::cost::OpCost;
use super::meter::Meter;
use super::op::{Axis, BinaryOp, Cache, Op, UnaryOp};
use super::search::Search;

/// A node of a [`Graph`]. Its inputs always have smaller ids, so every pass is a loop, and no
/// graph is too deep for the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub op: Op,
    pub inputs: Box<[NodeId]>,
}

impl Node {
    /// The inputs that are evaluated where the node is: all but those of a search or a blend that roam.
    pub fn operands(&self) -> &[NodeId] {
        &self.inputs[self.op.roaming_inputs()..]
    }
}

/// Functions of a block's position. Any node can serve as an output.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    digests: Vec<u64>,
    /// For each node, how deep the searches and blends within it nest.
    nesting: Vec<u8>,
    /// For each node, whether it reads y.
    tall: Vec<bool>,
    /// Each node by its digest or, if another has that too, by the next free number.
    ids: HashMap<u64, NodeId>,
    pub(super) meter: Option<Meter>,
}

impl Graph {
    /// The node that applies `op` to `inputs`, which must be as many as `op` takes.
    pub fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        if !inputs.is_empty()
            && let Some(values) = inputs.iter().map(|&input| self.as_constant(input)).collect::<Option<Vec<_>>>()
        {
            return self.constant(op.apply([0.0; 3], &values));
        }
        if let (Op::IfBelow, &[value, limit, below, otherwise]) = (&op, inputs)
            && let Some((value, limit)) = self.as_constant(value).zip(self.as_constant(limit))
        {
            return if value < limit { below } else { otherwise };
        }
        let mut hasher = DefaultHasher::new();
        op.hash(&mut hasher);
        for input in inputs {
            self.digests[input.0].hash(&mut hasher);
        }
        let digest = hasher.finish();
        let mut key = digest;
        while let Some(&id) = self.ids.get(&key) {
            if self.node(id).op == op && *self.node(id).inputs == *inputs {
                return id;
            }
            key = key.wrapping_add(1);
        }

        let node = Node { op, inputs: inputs.into() };
        let nesting =
            |(position, input): (usize, &NodeId)| self.nesting[input.0] + u8::from(position < node.op.roaming_inputs());
        self.nesting.push(inputs.iter().enumerate().map(nesting).max().unwrap_or(0));
        self.tall.push(node.op == Op::Coordinate(Axis::Y) || node.operands().iter().any(|input| self.tall[input.0]));
        self.digests.push(digest);
        let id = NodeId(self.nodes.len());
        self.nodes.push(node);
        self.ids.insert(key, id);
        id
    }

    /// A number.
    pub fn constant(&mut self, value: f64) -> NodeId {
        self.add(Op::Constant(value.to_bits()), &[])
    }

    /// The block's position along `axis`.
    pub fn coordinate(&mut self, axis: Axis) -> NodeId {
        self.add(Op::Coordinate(axis), &[])
    }

    /// A function of one node.
    pub fn unary(&mut self, op: UnaryOp, a: NodeId) -> NodeId {
        self.add(Op::Unary(op), &[a])
    }

    /// A function of two nodes.
    pub fn binary(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        self.add(Op::Binary(op), &[a, b])
    }

    /// `value`, sampled at the corners of cells and blended between them.
    pub fn interpolated(&mut self, value: NodeId) -> NodeId {
        self.add(Op::Interpolated, &[value])
    }

    /// The highest y up to `upper_bound` at which `density` is solid, unless searches would nest too deep.
    pub fn top_surface(&mut self, search: Search, density: NodeId, upper_bound: NodeId) -> Option<NodeId> {
        let inputs = [density, self.coordinate(Axis::X), self.coordinate(Axis::Z), upper_bound];
        (self.nesting[density.0] < Search::MAX_NESTING).then(|| self.add(Op::TopSurface(search), &inputs))
    }

    /// `blend` of a value, its weight and its rank, none of which may read y, unless blends would nest too deep.
    pub fn blend(&mut self, blend: Blend, fields: [NodeId; Blend::FIELDS]) -> Option<NodeId> {
        if self.as_constant(fields[0]).is_some() {
            return Some(fields[0]);
        }
        let inputs = [&fields[..], &[self.coordinate(Axis::X), self.coordinate(Axis::Z)]].concat();
        let fits = fields.iter().all(|field| self.nesting[field.0] < Search::MAX_NESTING);
        fits.then(|| self.add(Op::Blend(Arc::new(blend)), &inputs))
    }

    /// Whether the node reads y.
    pub(crate) fn is_tall(&self, id: NodeId) -> bool {
        self.tall[id.0]
    }

    /// For compiling only: the same nodes, where each blend that is not worth its cost at `stride` is just its value.
    pub(super) fn at_stride(&self, outputs: &[NodeId], stride: u32) -> Cow<'_, Self> {
        let mut graph = Cow::Borrowed(self);
        for id in self.reachable(outputs, |_| false) {
            let Node { op, inputs } = self.node(id);
            if matches!(op, Op::Blend(blend) if blend.collapses(stride, || self.cost(&inputs[..Blend::FIELDS]))) {
                graph.to_mut().nodes[id.0] = Node { op: Op::Cache(Cache::Once), inputs: [inputs[0]].into() };
            }
        }
        match graph {
            // The values that are now needed may hold blends of their own.
            Cow::Owned(graph) => Cow::Owned(graph.at_stride(outputs, stride).into_owned()),
            unchanged => unchanged,
        }
    }

    /// The sum of [`OpCost::blend_weight`] over a sample of `outputs`.
    fn cost(&self, outputs: &[NodeId]) -> usize {
        let cost = |id: NodeId| OpCost::of(&self.node(id).op, self.node(id).inputs.len()).blend_weight;
        self.reachable(outputs, |_| false).into_iter().map(cost).fold(0, usize::saturating_add)
    }

    /// The node's value, if it is the same everywhere.
    pub fn as_constant(&self, id: NodeId) -> Option<f64> {
        match self.node(id).op {
            Op::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The argument, if the node is `interpolated(argument)`.
    pub fn as_interpolated(&self, id: NodeId) -> Option<NodeId> {
        let node = self.node(id);
        (node.op == Op::Interpolated).then(|| node.inputs[0])
    }

    /// A hash of all that the node computes, comparable between graphs within one run.
    pub fn digest(&self, id: NodeId) -> u64 {
        self.digests[id.0]
    }

    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes that `outputs` need, inputs first. The inputs of a node that `is_leaf` are
    /// not followed, nor are those that roam.
    pub(super) fn reachable(&self, outputs: &[NodeId], is_leaf: impl Fn(&Op) -> bool) -> Vec<NodeId> {
        let mut needed = vec![false; self.nodes.len()];
        outputs.iter().for_each(|output| needed[output.0] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if needed[index] && !is_leaf(&node.op) {
                node.operands().iter().for_each(|input| needed[input.0] = true);
            }
        }
        (0..needed.len()).filter(|&index| needed[index]).map(NodeId).collect()
    }

    /// `root` and all that it reads, except by way of a node that `is_apart`.
    pub fn parts(&self, root: NodeId, is_apart: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let (mut waiting, mut parts) = (BTreeSet::from([root]), Vec::new());
        // Inputs have smaller ids, so no node comes up twice.
        while let Some(id) = waiting.pop_last() {
            waiting.extend(self.node(id).inputs.iter().filter(|&&input| !is_apart(input)));
            parts.push(id);
        }
        parts
    }

    /// For each of `roots`, the sum of the `weights` of itself and of all that it reads, each node counted once.
    ///
    /// A walk from each root would take quadratic time on a long chain. So one sweep down the graph serves 64 roots,
    /// with a bit for each.
    pub fn reachable_weights(&self, roots: &[NodeId], weights: &BTreeMap<NodeId, f64>) -> Vec<f64> {
        let mut weight_of = vec![0.0; self.len()];
        for (id, &weight) in weights {
            weight_of[id.0] = weight;
        }
        let mut totals = Vec::with_capacity(roots.len());
        let mut readers = vec![0_u64; self.len()];
        for batch in roots.chunks(u64::BITS as usize) {
            for (bit, root) in batch.iter().enumerate() {
                readers[root.0] |= 1 << bit;
            }
            let end = batch.iter().map(|root| root.0 + 1).max().unwrap_or(0);
            // Most nodes share their set of roots with many others.
            let mut weight_by_readers: HashMap<u64, f64> = HashMap::default();
            for index in (0..end).rev() {
                let roots_here = std::mem::take(&mut readers[index]);
                if roots_here == 0 {
                    continue;
                }
                *weight_by_readers.entry(roots_here).or_default() += weight_of[index];
                for input in &self.nodes[index].inputs {
                    readers[input.0] |= roots_here;
                }
            }
            for bit in 0..batch.len() {
                let read = weight_by_readers.iter().filter(|&(roots, _)| roots >> bit & 1 == 1);
                totals.push(read.map(|(_, weight)| weight).sum());
            }
        }
        totals
    }
}
