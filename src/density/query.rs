//! Read-only questions about the structure of a graph.

use super::graph::{Graph, NodeId};
use super::op::Op;
use crate::noise::Noise;

impl Graph {
    /// Whether the node has y among its inputs, however far back.
    pub(crate) fn reads_y(&self, id: NodeId) -> bool {
        self.is_tall(id)
    }

    /// The noise that the node samples and its two or three arguments, if it samples one.
    pub(crate) fn as_noise(&self, id: NodeId) -> Option<(&Noise, &[NodeId])> {
        let node = self.node(id);
        match &node.op {
            Op::Noise(noise) => Some((noise, &node.inputs)),
            _ => None,
        }
    }

    /// `roots` and all that they read, with or without the arguments of `interpolated`.
    pub(crate) fn dependencies(&self, roots: &[NodeId], enters_interpolated: bool) -> Vec<NodeId> {
        let mut is_needed = vec![false; self.len()];
        for root in roots {
            is_needed[root.0] = true;
        }
        for index in (0..self.len()).rev() {
            let node = self.node(NodeId(index));
            if is_needed[index] && (enters_interpolated || node.op != Op::Interpolated) {
                for input in &node.inputs {
                    is_needed[input.0] = true;
                }
            }
        }
        (0..self.len()).filter(|&index| is_needed[index]).map(NodeId).collect()
    }
}
