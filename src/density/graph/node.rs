//! One node of a graph: an operation, and the ids of its inputs.

use super::ops::Op;

/// The index of a node in its graph. A node's inputs always have smaller ids, so every traversal is a loop, and no
/// graph is too deep for the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub inputs: Box<[NodeId]>,
}

impl Node {
    /// The inputs that a search or a blend evaluates at other positions than its own.
    pub fn subfunctions(&self) -> &[NodeId] {
        &self.inputs[..self.op.subfunction_count()]
    }

    /// The other inputs, which are evaluated where the node is.
    pub fn operands(&self) -> &[NodeId] {
        &self.inputs[self.op.subfunction_count()..]
    }
}
