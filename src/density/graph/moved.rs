//! A function at a moved position, as the types of mods read it up to Minecraft 26.2.

use super::dag::Graph;
use super::node::NodeId;
use super::ops::{Axis, BinaryOp, Cache, Op, QUART, UnaryOp};
use super::rewrite::Copies;

/// The side of a chunk, in blocks.
const CHUNK: f64 = 16.0;

impl Graph {
    /// Like [`Self::at`], but the markers within `function` act as they do when the game asks for a single point:
    /// `interpolated` passes its argument through, and `flat_cache` holds only the 5×5 quarts of the chunk.
    pub(crate) fn probed_at(&mut self, function: NodeId, position: [NodeId; 3]) -> Option<NodeId> {
        let parts = self.parts_to_copy(function)?;
        let cached_position = self.cached_position(position);
        let copy = |graph: &mut Self, position: [NodeId; 3], cached: Option<&Copies>| {
            graph.substitute(&parts, |graph, id, copies| {
                let node = graph.node(id);
                match node.op {
                    Op::Coordinate(axis) => Some(position[axis as usize]),
                    Op::Cache(Cache::Flat) => Some(cached.unwrap_or(copies)[&node.inputs[0]]),
                    Op::Interpolated | Op::Cache(_) => Some(copies[&node.inputs[0]]),
                    _ => None,
                }
            })
        };
        let has_flat_cache = parts.iter().any(|&id| self.node(id).op == Op::Cache(Cache::Flat));
        let cached = has_flat_cache.then(|| copy(self, cached_position, None));
        Some(copy(self, position, cached.as_ref())[&function])
    }

    /// Where a `flat_cache` reads its argument when it is asked for `position`, in the chunk of the block.
    fn cached_position(&mut self, [x, y, z]: [NodeId; 3]) -> [NodeId; 3] {
        let zero = self.constant(0.0);
        let end = self.constant(CHUNK + f64::from(QUART));
        let offsets = [(Axis::X, x), (Axis::Z, z)].map(|(axis, moved)| {
            let own = self.coordinate(axis);
            let chunk_start = self.rounded_down(own, CHUNK);
            self.binary(BinaryOp::Sub, moved, chunk_start)
        });
        let [corner_x, corner_z] = [x, z].map(|blocks| self.rounded_down(blocks, QUART.into()));
        [(corner_x, x), (zero, y), (corner_z, z)].map(|(inside, outside)| {
            offsets.into_iter().fold(inside, |inside, offset| {
                let before_end = self.add(Op::IfBelow, &[offset, end, inside, outside]);
                self.add(Op::IfBelow, &[offset, zero, outside, before_end])
            })
        })
    }

    /// `value`, rounded down to a multiple of `size`.
    pub(crate) fn rounded_down(&mut self, value: NodeId, size: f64) -> NodeId {
        let size = self.constant(size);
        let share = self.binary(BinaryOp::Div, value, size);
        let whole = self.unary(UnaryOp::Floor, share);
        self.binary(BinaryOp::Mul, whole, size)
    }
}
