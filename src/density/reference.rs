//! The slow, obvious `f64` evaluator. It answers questions about single points.

use super::graph::{Graph, NodeId};
use super::op::{Op, UnaryOp};
use crate::lanes::lerp;

/// The size, in blocks, of the cells that `interpolated` blends across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Along x and z.
    pub width: u32,
    /// Along y.
    pub height: u32,
}

impl Cell {
    /// What a width or a height may be.
    pub const SIZES: [u32; 5] = [1, 2, 4, 8, 16];
}

impl Default for Cell {
    fn default() -> Self {
        Self { width: 8, height: 4 }
    }
}

impl Graph {
    /// The value at one point, where `interpolated` passes its argument through.
    pub fn sample(&self, output: NodeId, position: [f64; 3]) -> f64 {
        self.evaluate(output, position, None)
    }

    /// The value that decides the block at `position`: `interpolated` blends the corners of its cell.
    pub fn sample_block(&self, output: NodeId, position: [f64; 3], cell: Cell) -> f64 {
        self.evaluate(output, position, Some(cell))
    }

    fn evaluate(&self, output: NodeId, position: [f64; 3], cell: Option<Cell>) -> f64 {
        let mut values = vec![0.0; self.len()];
        let mut inputs = Vec::new();
        for id in self.reachable(&[output], |op| cell.is_some() && *op == Op::Interpolated) {
            let node = self.node(id);
            inputs.clear();
            inputs.extend(node.operands().iter().map(|input| values[input.0]));
            values[id.0] = match (cell, &node.op) {
                (Some(cell), Op::Interpolated) => self.blend_corners(node.inputs[0], position, cell),
                (_, Op::TopSurface(search)) => {
                    search.sample(inputs[2], |y| self.sample(node.inputs[0], [inputs[0], y, inputs[1]]))
                }
                (_, Op::Blend(blend)) => blend.sample([inputs[0], inputs[1]], |[x, z]| {
                    std::array::from_fn(|field| UnaryOp::Finite.apply(self.sample(node.inputs[field], [x, 0.0, z])))
                }),
                (_, op) => op.apply(position, &inputs),
            };
        }
        values[output.0]
    }

    fn blend_corners(&self, argument: NodeId, position: [f64; 3], cell: Cell) -> f64 {
        let size = [cell.width, cell.height, cell.width].map(f64::from);
        let first = [0, 1, 2].map(|axis| (position[axis] / size[axis]).floor());
        let [a, b, c] = [0, 1, 2].map(|axis| position[axis] / size[axis] - first[axis]);
        let corner = |step: [f64; 3]| {
            UnaryOp::Limited.apply(self.sample(argument, [0, 1, 2].map(|axis| (first[axis] + step[axis]) * size[axis])))
        };
        let edge = |j, k| lerp(a, corner([0.0, j, k]), corner([1.0, j, k]));
        let face = |k| lerp(b, edge(0.0, k), edge(1.0, k));
        lerp(c, face(0.0), face(1.0))
    }
}
