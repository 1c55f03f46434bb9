//! The density graph. Equal nodes are stored once, and constants are folded as nodes are added.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::meter::Meter;
use super::op::{Axis, BinaryOp, Op, UnaryOp};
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
    /// The inputs that are evaluated where the node is: all but the density of a search.
    pub fn operands(&self) -> &[NodeId] {
        &self.inputs[usize::from(matches!(self.op, Op::TopSurface(_)))..]
    }
}

/// Functions of a block's position. Any node can serve as an output.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    digests: Vec<u64>,
    /// For each node, how deep the searches within it nest.
    searches: Vec<u8>,
    ids: HashMap<Node, NodeId>,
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
        let node = Node { op, inputs: inputs.into() };
        *self.ids.entry(node).or_insert_with_key(|node| {
            let mut hasher = DefaultHasher::new();
            node.op.hash(&mut hasher);
            inputs.iter().for_each(|input| self.digests[input.0].hash(&mut hasher));
            self.digests.push(hasher.finish());
            let searches = inputs.iter().map(|input| self.searches[input.0]).max().unwrap_or(0);
            let own = if let Op::TopSurface(_) = node.op { self.searches[inputs[0].0] + 1 } else { 0 };
            self.searches.push(searches.max(own));
            self.nodes.push(node.clone());
            NodeId(self.nodes.len() - 1)
        })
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
        (self.searches[density.0] < Search::MAX_NESTING).then(|| self.add(Op::TopSurface(search), &inputs))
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
    /// not followed, nor is the density of a search.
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
}
