//! Reachability, and other read-only questions about the structure of a graph.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::dag::Graph;
use super::node::{Node, NodeId};
use super::ops::{BinaryOp, Op};
use crate::noise::Noise;

impl Graph {
    /// The noise that the node samples and its two or three arguments, if it samples one.
    pub(crate) fn as_noise(&self, id: NodeId) -> Option<(&Noise, &[NodeId])> {
        let node = self.node(id);
        match &node.op {
            Op::Noise(noise) => Some((noise, &node.inputs)),
            _ => None,
        }
    }

    /// Two nodes that are both positive just where `id` is. If it is a minimum, each is cheaper than the whole.
    pub(crate) fn conjuncts(&self, id: NodeId) -> [NodeId; 2] {
        match (&self.node(id).op, &*self.node(id).inputs) {
            (Op::Binary(BinaryOp::Min), &[a, b]) => [a, b],
            _ => [id; 2],
        }
    }

    /// `roots` and all that they read, with or without the arguments of `interpolated`.
    pub(crate) fn dependencies(&self, roots: &[NodeId], enters_interpolated: bool) -> Vec<NodeId> {
        self.closure(roots, |node| if enters_interpolated || node.op != Op::Interpolated { &node.inputs } else { &[] })
    }

    /// The transitive closure of `roots` under `successors`, inputs first.
    fn closure(&self, roots: &[NodeId], successors: impl Fn(&Node) -> &[NodeId]) -> Vec<NodeId> {
        let mut is_needed = vec![false; self.len()];
        for root in roots {
            is_needed[root.0] = true;
        }
        for index in (0..self.len()).rev() {
            if is_needed[index] {
                for input in successors(self.node(NodeId(index))) {
                    is_needed[input.0] = true;
                }
            }
        }
        (0..self.len()).filter(|&index| is_needed[index]).map(NodeId).collect()
    }

    /// The nodes that `outputs` need, inputs first. Subfunctions are not followed, nor are the inputs of a node that
    /// `is_leaf`.
    pub(crate) fn reachable(&self, outputs: &[NodeId], is_leaf: impl Fn(&Op) -> bool) -> Vec<NodeId> {
        self.closure(outputs, |node| if is_leaf(&node.op) { &[] } else { node.operands() })
    }

    /// `root` and all that it reads, except by way of a node that `is_boundary`.
    pub(crate) fn parts(&self, root: NodeId, is_boundary: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut waiting = BTreeSet::from([root]);
        let mut parts = Vec::new();
        // Inputs have smaller ids, so no node comes up twice.
        while let Some(id) = waiting.pop_last() {
            waiting.extend(self.node(id).inputs.iter().filter(|&&input| !is_boundary(input)));
            parts.push(id);
        }
        parts
    }

    /// For each of `roots`, the sum of the `weights` of itself and of all that it reads, each node counted once.
    ///
    /// A walk from each root would take quadratic time on a long chain. So one sweep down the graph serves 64 roots,
    /// with a bit for each.
    pub(crate) fn reachable_weights(&self, roots: &[NodeId], weights: &BTreeMap<NodeId, f64>) -> Vec<f64> {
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
                for input in &self.node(NodeId(index)).inputs {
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
