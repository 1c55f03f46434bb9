//! Instruction selection: one sweep over the nodes that the outputs need, inputs first.

use std::collections::HashMap;
use std::sync::Arc;

use super::detail::{emit_jitter, horizontal_rates, without_fine_blends};
use super::emitter::Emitter;
use super::precision::{Precision, choose_precisions};
use super::program::{Instruction, Opcode, Program, Trilinear};
use super::registers;
use crate::density::graph::ops::{BinaryOp, Op, UnaryOp};
use crate::density::graph::{Graph, NodeId};
use crate::density::landforms::Landform;

/// What a program does on meeting `interpolated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Computes the argument on the spot.
    PassThrough,
    /// Reads a value that the caller has blended: see [`Program::inputs`].
    Supplied,
    /// Like `PassThrough`, for a program whose outputs are blended for another. They keep NaN,
    /// which empties every cell that it touches.
    Corners,
    /// Like `Supplied`, for points that each have a height of their own: see `Evaluator::set_points`.
    Scattered,
    /// Like `Corners`, for such points.
    ScatteredCorners,
    /// Like `Supplied`, with outputs that are `f64` and may be anything: see `Evaluator::unrounded`.
    UnroundedBlocks,
    /// Like `PassThrough`, with such outputs.
    UnroundedCorners,
}

impl Interpolation {
    fn is_scattered(self) -> bool {
        matches!(self, Self::Scattered | Self::ScatteredCorners)
    }

    fn is_unrounded(self) -> bool {
        matches!(self, Self::UnroundedBlocks | Self::UnroundedCorners)
    }

    /// Whether the caller gives the value of a node with this operation.
    fn supplies(self, op: &Op) -> bool {
        matches!(self, Self::Supplied | Self::Scattered | Self::UnroundedBlocks) && *op == Op::Interpolated
    }
}

impl Program {
    /// Compiles `outputs` for columns that are `stride` blocks apart. Above a stride of 1, octaves
    /// and blends too fine to show are left out. Outputs are finite: see [`UnaryOp::Finite`].
    /// Caches pass their argument through.
    pub fn compile(graph: &Graph, outputs: &[NodeId], interpolation: Interpolation, stride: u32) -> Self {
        let graph = &*without_fine_blends(graph, outputs, stride);
        let is_scattered = interpolation.is_scattered();
        let is_supplied = |op: &Op| interpolation.supplies(op);
        let order = graph.reachable(outputs, is_supplied);
        let exact_outputs = if is_scattered || interpolation.is_unrounded() { outputs } else { &[] };
        let mut compiler = Compiler {
            graph,
            interpolation,
            stride,
            precisions: choose_precisions(graph, &order, exact_outputs, is_supplied),
            rates: horizontal_rates(graph, &order),
            emitter: Emitter::new(is_scattered),
            results: vec![usize::MAX; graph.len()],
            inputs: Vec::new(),
            landforms: HashMap::new(),
        };
        for &id in &order {
            compiler.results[id.0] = compiler.emit_node(id);
        }
        let mut finished = HashMap::new();
        let outputs =
            outputs.iter().map(|&id| *finished.entry(id).or_insert_with(|| compiler.emit_output(id))).collect();

        let mut program = Self {
            instructions: compiler.emitter.instructions,
            outputs,
            inputs: compiler.inputs,
            profiler: graph.profiler.clone(),
            ..Self::default()
        };
        program.sort_into_sections();
        registers::allocate(&mut program);
        program
    }

    /// Puts the constants first and the row instructions last, and renumbers the operands.
    fn sort_into_sections(&mut self) {
        let section = |instruction: &Instruction| (instruction.constant().is_none(), instruction.class.varies_y);
        let mut old_indices: Vec<_> = (0..self.instructions.len()).collect();
        old_indices.sort_by_key(|&old| section(&self.instructions[old]));
        let mut new_indices = vec![0; old_indices.len()];
        for (new, old) in old_indices.into_iter().enumerate() {
            new_indices[old] = new;
        }
        // This is stable too, and unlike `sort_by_key` it needs no second copy of the instructions.
        self.instructions.sort_by_cached_key(section);
        let operands = self.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
        for index in operands.chain(&mut self.outputs) {
            *index = new_indices[*index];
        }
        self.column_start = self.instructions.partition_point(|instruction| instruction.constant().is_some());
        self.row_start = self.instructions.partition_point(|instruction| !instruction.class.varies_y);
    }
}

struct Compiler<'a> {
    graph: &'a Graph,
    interpolation: Interpolation,
    stride: u32,
    /// For each node.
    precisions: Vec<Precision>,
    /// For each node: see [`horizontal_rates`].
    rates: Vec<f64>,
    emitter: Emitter,
    /// For each node so far, the instruction that gives its value.
    results: Vec<usize>,
    /// The arguments of the supplied nodes so far.
    inputs: Vec<NodeId>,
    /// The instruction of the first output of each landform so far, by its inputs.
    landforms: HashMap<(&'a Landform, &'a [NodeId]), usize>,
}

impl Compiler<'_> {
    /// Emits the instructions of one node, and returns the one that gives its value.
    fn emit_node(&mut self, id: NodeId) -> usize {
        use Precision::{F32, F64};

        let node = self.graph.node(id);
        let emitter = &mut self.emitter;
        emitter.start_node(id, self.graph.digest(id));
        let precision = self.precisions[id.0];
        let operands = node.operands().iter().map(|input| self.results[input.0]);
        let rate = node.operands().iter().map(|input| self.rates[input.0]).fold(0.0, f64::max);
        let spacing = if self.stride > 1 { rate * f64::from(self.stride) } else { 0.0 };
        let subprogram =
            || Arc::new(Program::compile(self.graph, node.subfunctions(), Interpolation::PassThrough, self.stride));
        match &node.op {
            op if self.interpolation.supplies(op) => {
                self.inputs.push(node.inputs[0]);
                emitter.emit(Opcode::Input(self.inputs.len() - 1), [], F32, F32)
            }
            Op::Interpolated | Op::Cache(_) => self.results[node.inputs[0].0],
            Op::TopSurface(search) => emitter.emit(Opcode::Search(*search, subprogram()), operands, F64, F32),
            Op::Blend(blend) => emitter.emit(Opcode::Blend(Arc::clone(blend), subprogram()), operands, F64, F32),
            &Op::Trilinear(cell) => {
                let operands: Vec<_> = operands.collect();
                let is_warped = operands.len() == 3 && emitter.instructions[operands[1]].varies_xz;
                let corners = if is_warped { Interpolation::ScatteredCorners } else { Interpolation::Corners };
                let trilinear = Trilinear {
                    cell,
                    is_far: spacing >= cell.width.into(),
                    corners: Arc::new(Program::compile(self.graph, node.subfunctions(), corners, self.stride)),
                    key: (self.graph.digest(node.inputs[0]), cell, self.stride),
                };
                emitter.emit(Opcode::Trilinear(Arc::new(trilinear)), operands, F64, F32)
            }
            Op::Landform(landform, output) => {
                let rate = self.rates[node.inputs[0].0].max(self.rates[node.inputs[1].0]);
                let spacing = if self.stride > 1 { rate * f64::from(self.stride) } else { 0.0 };
                // Every output is emitted, since another program may want to share one that this does not read.
                let first = self.landforms.entry((landform, &node.inputs)).or_insert_with(|| {
                    let all = emitter.emit(Opcode::Landform(landform.clone(), spacing), operands, F64, F32);
                    for output in 0..landform.output_count() {
                        emitter.start_node(
                            id,
                            self.graph.digest_of(&Op::Landform(landform.clone(), output), &node.inputs),
                        );
                        emitter.emit(Opcode::Output(output), [all], F32, F32);
                    }
                    all + 1
                });
                *first + output
            }
            Op::EndIslands(_) => emitter.op(&node.op, operands, F64, F32),
            Op::IfBelow if self.precisions[node.inputs[0].0] == F64 && precision == F32 => {
                // Rounding to `f32` could make the two sides equal, but it keeps the sign of their difference.
                let mut operands: Vec<_> = operands.collect();
                operands[0] = emitter.op(&Op::Binary(BinaryOp::Sub), [operands[0], operands[1]], F64, F64);
                operands[1] = emitter.op(&Op::Constant(0), [], F32, F32);
                emitter.op(&node.op, operands, F32, F32)
            }
            Op::Noise(noise) if self.graph.needs(id).digits => {
                let limit = if self.graph.needs(id).range { f64::INFINITY } else { noise.limit(usize::MAX) };
                emitter.exact_noise(&node.op, operands, limit)
            }
            Op::Noise(noise) => {
                let mut coordinates: Vec<_> = operands.collect();
                if self.stride > 1 {
                    for (coordinate, input) in coordinates.iter_mut().zip(&node.inputs) {
                        let spacing = self.rates[input.0] * f64::from(self.stride);
                        *coordinate = emit_jitter(emitter, *coordinate, spacing, noise.wavelength());
                    }
                }
                emitter.noise(&node.op, coordinates, noise.octaves_resolved(spacing))
            }
            Op::Stack(stack) => emitter.noise(&node.op, operands, stack.octaves_resolved(spacing)),
            Op::Spline(_) => emitter.op(&node.op, operands, F32, F32),
            op => emitter.op(op, operands, precision, precision),
        }
    }

    /// Emits the clamp that keeps an output finite.
    fn emit_output(&mut self, id: NodeId) -> usize {
        if self.interpolation.is_unrounded() {
            return self.emitter.converted(self.results[id.0], Precision::F64);
        }
        let clamp = if matches!(self.interpolation, Interpolation::Corners | Interpolation::ScatteredCorners) {
            UnaryOp::Limited
        } else {
            UnaryOp::Finite
        };
        let precision = if self.interpolation.is_scattered() { Precision::F64 } else { Precision::F32 };
        match self.graph.as_constant(id) {
            Some(value) => self.emitter.op(&Op::Constant(clamp.apply(value).to_bits()), [], precision, precision),
            None => {
                let mut value = self.results[id.0];
                if self.graph.needs(id).range && precision == Precision::F32 {
                    value = self.emit_kept_positive(value);
                }
                self.emitter.op(&Op::Unary(clamp), [value], precision, precision)
            }
        }
    }

    /// Raises the positive values that `f32` would round to zero, and so turn to air.
    fn emit_kept_positive(&mut self, value: usize) -> usize {
        let mut apply =
            |op: Op, operands: &[usize]| self.emitter.op(&op, operands.iter().copied(), Precision::F64, Precision::F64);
        let [zero, least] = [0.0, 1e-35_f64].map(|number| apply(Op::Constant(number.to_bits()), &[]));
        let raised = apply(Op::Binary(BinaryOp::Max), &[value, least]);
        apply(Op::IfBelow, &[zero, value, raised, value])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::density::tests::lowered;

    #[test]
    fn a_long_sum_needs_no_more_registers_than_a_short_one() {
        let registers = |terms: usize| {
            let terms: Vec<_> = (0..terms).map(|term| format!("y * {term} + min({term}.5, y)")).collect();
            let (graph, node) = lowered(&terms.join(" + ")).unwrap();
            let program = Program::compile(&graph, &[node], Interpolation::PassThrough, 1);
            (program.f32_registers, program.f64_registers)
        };
        assert_eq!(registers(900), registers(20));
    }
}
