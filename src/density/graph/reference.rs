//! The slow, obvious evaluator. It answers questions about single points, in `f64` unless the graph is in single precision.

use super::dag::Graph;
use super::node::NodeId;
use super::ops::{Cell, Op, UnaryOp};

impl Graph {
    /// The value at one point, where `interpolated` passes its argument through.
    pub fn sample(&self, output: NodeId, position: [f64; 3]) -> f64 {
        self.evaluate(output, position, None)
    }

    /// The value that decides the block at `position`: `interpolated` blends the corners of its cell.
    pub fn sample_block(&self, output: NodeId, position: [f64; 3], cell: Cell) -> f64 {
        self.evaluate(output, position, Some(cell))
    }

    /// [`Self::sample`], as if the node `replaced` had this value. Within a subfunction it has its own.
    #[cfg(feature = "app")]
    pub(crate) fn sample_with(&self, output: NodeId, position: [f64; 3], replaced: NodeId, value: f64) -> f64 {
        let mut values = vec![0.0; self.len()];
        for id in self.reachable(&[output], |_| false) {
            let inputs: Vec<_> = self.node(id).operands().iter().map(|input| values[input.0]).collect();
            values[id.0] = if id == replaced { value } else { self.value(id, position, None, &inputs) };
        }
        values[output.0]
    }

    fn evaluate(&self, output: NodeId, position: [f64; 3], cell: Option<Cell>) -> f64 {
        let value = self.sampler([output], cell)(position)[0];
        if self.rounds(output) { (value as f32).into() } else { value }
    }

    /// Gives `outputs` at any position. What they need is worked out once, and what they share once for each position.
    fn sampler<const N: usize>(&self, outputs: [NodeId; N], cell: Option<Cell>) -> impl FnMut([f64; 3]) -> [f64; N] {
        let order = self.reachable(&outputs, |op| cell.is_some() && *op == Op::Interpolated);
        let mut values = vec![0.0; self.len()];
        let mut inputs = Vec::new();
        move |position| {
            for &id in &order {
                inputs.clear();
                inputs.extend(self.node(id).operands().iter().map(|input| values[input.0]));
                values[id.0] = self.value(id, position, cell, &inputs);
            }
            outputs.map(|output| values[output.0])
        }
    }

    /// One node, given the values of its operands.
    fn value(&self, id: NodeId, position: [f64; 3], cell: Option<Cell>, inputs: &[f64]) -> f64 {
        let node = self.node(id);
        match (cell, &node.op) {
            (Some(cell), Op::Interpolated) => cell.interpolate(position, |corner| {
                let value = self.sample(node.inputs[0], corner);
                if self.is_of_f64_game() { value } else { UnaryOp::Limited.apply(value) }
            }),
            (_, Op::Trilinear(own_cell)) => {
                let mut function = self.sampler([node.inputs[0]], None);
                let y = if let [_, y, _] = inputs { *y } else { 0.0 };
                let at = [inputs[0], y, inputs[inputs.len() - 1]];
                let corner = |corner| UnaryOp::Limited.apply(function(corner)[0]);
                match (self.is_single_precision(), cell) {
                    (true, Some(_)) => own_cell.interpolate_in_bulk(at, corner).into(),
                    (true, None) => own_cell.interpolate::<f32>(at, corner).into(),
                    (false, _) => own_cell.interpolate(at, corner),
                }
            }
            (_, Op::TopSurface(search)) => {
                let mut density = self.sampler([node.inputs[0]], None);
                search.sample(inputs[2], |y| density([inputs[0], y, inputs[1]])[0])
            }
            (_, Op::Blend(blend)) => {
                let mut fields = self.sampler(std::array::from_fn(|field| node.inputs[field]), None);
                blend.sample([inputs[0], inputs[1]], |[x, z]| {
                    fields([x, 0.0, z]).map(|field| UnaryOp::Finite.apply(field))
                })
            }
            (_, op) if self.rounds(id) => op.apply_rounded(position, inputs),
            (_, op) => self.apply(op, position, inputs),
        }
    }
}
