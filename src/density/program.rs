//! Compiles a graph into a flat list of instructions over registers.
//!
//! The compiler decides three things for each node: whether it varies with height (if not, it is
//! computed once for a column), whether it needs `f64`, and which register holds it.

use std::collections::HashMap;
use std::sync::Arc;

use super::blend::Blend;
use super::graph::{Graph, NodeId};
use super::meter::Meter;
use super::op::{Axis, BinaryOp, Op, UnaryOp};
use super::precision::wide_nodes;
use super::search::Search;
use super::shared_noise::SharedNoise;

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
    /// Like `Supplied`, for points that each have a height of their own: see [`Evaluator::set_points`](super::Evaluator::set_points).
    Scattered,
}

/// Where an instruction's result is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    /// `f64`, not `f32`.
    pub wide: bool,
    /// Has a row for each height, not one for the whole column.
    pub tall: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Op(Op),
    /// Changes the precision.
    Convert,
    /// The caller's input of this index.
    Input(usize),
    /// A search, with the program of its density.
    Search(Search, Arc<Program>),
    /// A blend, with the program of its fields.
    Blend(Arc<Blend>, Arc<Program>),
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub step: Step,
    /// Indices of earlier instructions.
    pub operands: Box<[usize]>,
    pub class: Class,
    /// Among the registers of its precision. A constant has one only if it is in [`Program::constants_in_registers`].
    pub register: usize,
    /// Whether the result differs from one column to the next.
    pub across: bool,
    /// For a noise: how many octaves the stride can show.
    pub octaves: usize,
    /// For a noise: no value of those octaves is larger.
    pub limit: f64,
    /// The node that it was emitted for.
    pub node: Option<NodeId>,
    /// That node's [`Graph::digest`].
    pub digest: u64,
    pub loan: Option<SharedNoise>,
}

impl Instruction {
    #[inline(always)]
    pub fn constant(&self) -> Option<f64> {
        if let Step::Op(Op::Constant(bits)) = self.step { Some(f64::from_bits(bits)) } else { None }
    }
}

/// Instructions that compute several outputs together, sharing what they have in common.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The constants, then those for whole columns, then the tall ones.
    pub(super) instructions: Vec<Instruction>,
    pub(super) first_column: usize,
    pub(super) first_tall: usize,
    /// The instruction that gives each output: in `f64` for scattered points, otherwise in `f32`.
    pub(super) outputs: Vec<usize>,
    /// The column instructions that tall ones or the caller read.
    pub(super) lasting: Vec<usize>,
    /// The constants that have a register.
    pub(super) constants_in_registers: Vec<usize>,
    /// How many `f32` and `f64` registers it uses.
    pub(super) registers: [usize; 2],
    /// How many noises it lends or borrows.
    pub(super) shared_noises: usize,
    pub(super) meter: Option<Meter>,
    inputs: Vec<NodeId>,
}

impl Program {
    /// Compiles `outputs` for columns that are `stride` blocks apart. Above a stride of 1, octaves
    /// and blends too fine to show are left out. Outputs are finite: see [`UnaryOp::Finite`].
    /// Caches pass their argument through.
    pub fn compile(graph: &Graph, outputs: &[NodeId], interpolation: Interpolation, stride: u32) -> Self {
        let graph = &*graph.at_stride(outputs, stride);
        let scattered = interpolation == Interpolation::Scattered;
        let supplied = |op: &Op| (scattered || interpolation == Interpolation::Supplied) && *op == Op::Interpolated;
        let order = graph.reachable(outputs, supplied);
        let wide = wide_nodes(graph, &order, if scattered { outputs } else { &[] }, supplied);
        let rates = horizontal_rates(graph, &order);

        let mut emitter = Emitter { scattered, ..Emitter::default() };
        let mut inputs = Vec::new();
        let mut emitted = vec![usize::MAX; graph.len()];
        for &id in &order {
            let node = graph.node(id);
            (emitter.node, emitter.digest) = (Some(id), graph.digest(id));
            let operands = node.operands().iter().map(|input| emitted[input.0]);
            let rate = node.inputs.iter().map(|input| rates[input.0]).fold(0.0, f64::max);
            let spacing = if stride > 1 { rate * f64::from(stride) } else { 0.0 };
            emitted[id.0] = match &node.op {
                op if supplied(op) => {
                    inputs.push(node.inputs[0]);
                    emitter.push(Step::Input(inputs.len() - 1), [].into(), false)
                }
                Op::Interpolated | Op::Cache(_) => emitted[node.inputs[0].0],
                Op::TopSurface(search) => {
                    let density = Self::compile(graph, &node.inputs[..1], Interpolation::PassThrough, stride);
                    let operands = operands.map(|operand| emitter.converted(operand, true)).collect();
                    emitter.push(Step::Search(*search, Arc::new(density)), operands, false)
                }
                Op::Blend(blend) => {
                    let fields =
                        Self::compile(graph, &node.inputs[..Blend::FIELDS], Interpolation::PassThrough, stride);
                    let operands = operands.map(|operand| emitter.converted(operand, true)).collect();
                    emitter.push(Step::Blend(Arc::clone(blend), Arc::new(fields)), operands, false)
                }
                Op::EndIslands(_) => emitter.op(&node.op, operands, true, false),
                Op::IfBelow if wide[node.inputs[0].0] && !wide[id.0] => {
                    // Narrowing keeps the sign of the difference, where it might not keep the order.
                    let mut operands: Vec<_> = operands.collect();
                    operands[0] = emitter.op(&Op::Binary(BinaryOp::Sub), [operands[0], operands[1]], true, true);
                    operands[1] = emitter.op(&Op::Constant(0), [], false, false);
                    emitter.op(&node.op, operands, false, false)
                }
                Op::Noise(noise) => emitter.noise(&node.op, operands, noise.octaves_resolved(spacing)),
                Op::Stack(stack) => emitter.noise(&node.op, operands, stack.octaves_resolved(spacing)),
                Op::Spline(_) => emitter.op(&node.op, operands, false, false),
                op => emitter.op(op, operands, wide[id.0], wide[id.0]),
            };
        }
        let finite = if interpolation == Interpolation::Corners { UnaryOp::Limited } else { UnaryOp::Finite };
        let mut finished = HashMap::new();
        let finish = |id: &NodeId| {
            *finished.entry(*id).or_insert_with(|| match graph.as_constant(*id) {
                Some(value) => emitter.op(&Op::Constant(finite.apply(value).to_bits()), [], scattered, scattered),
                None => emitter.op(&Op::Unary(finite), [emitted[id.0]], scattered, scattered),
            })
        };
        let outputs = outputs.iter().map(finish).collect();
        let mut program = Self { instructions: emitter.instructions, outputs, inputs, ..Self::default() };
        program.meter.clone_from(&graph.meter);
        program.sort_into_parts();
        program.assign_registers();
        program
    }

    /// The arguments of the `interpolated` nodes, in the order in which the caller supplies them.
    pub fn inputs(&self) -> &[NodeId] {
        &self.inputs
    }

    fn sort_into_parts(&mut self) {
        let part = |instruction: &Instruction| (instruction.constant().is_none(), instruction.class.tall);
        let mut old_indices: Vec<_> = (0..self.instructions.len()).collect();
        old_indices.sort_by_key(|&old| part(&self.instructions[old]));
        let mut new_indices = vec![0; old_indices.len()];
        for (new, old) in old_indices.into_iter().enumerate() {
            new_indices[old] = new;
        }
        // This is stable too, and unlike `sort_by_key` it needs no second copy of the instructions.
        self.instructions.sort_by_cached_key(part);
        let operands = self.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
        for index in operands.chain(&mut self.outputs) {
            *index = new_indices[*index];
        }
        self.first_column = self.instructions.partition_point(|instruction| instruction.constant().is_some());
        self.first_tall = self.instructions.partition_point(|instruction| !instruction.class.tall);
    }

    /// Reuses a register once its last reader has run, which keeps the working set in cache.
    fn assign_registers(&mut self) {
        const NEVER: usize = usize::MAX;
        let mut last_read = vec![0; self.instructions.len()];
        for (index, instruction) in self.instructions.iter().enumerate() {
            for &operand in &instruction.operands {
                // Tall instructions run many times over the same columns.
                let lasts = instruction.class.tall && operand < self.first_tall;
                last_read[operand] = if lasts { NEVER } else { index };
            }
        }
        self.outputs.iter().for_each(|&output| last_read[output] = NEVER);
        last_read[..self.first_column].fill(NEVER);
        self.lasting = (self.first_column..self.first_tall).filter(|&index| last_read[index] == NEVER).collect();

        self.constants_in_registers = self.constants_read_by_lane();

        let mut free: HashMap<Class, Vec<usize>> = HashMap::new();
        for index in self.constants_in_registers.iter().copied().chain(self.first_column..self.instructions.len()) {
            let class = self.instructions[index].class;
            self.instructions[index].register = free.entry(class).or_default().pop().unwrap_or_else(|| {
                self.registers[usize::from(class.wide)] += 1;
                self.registers[usize::from(class.wide)] - 1
            });
            for &operand in &self.instructions[index].operands {
                if last_read[operand] == index {
                    last_read[operand] = NEVER;
                    let Instruction { class, register, .. } = self.instructions[operand];
                    free.entry(class).or_default().push(register);
                }
            }
        }
    }

    /// The constants that need a register. Most do not: a binary operation takes one as an immediate operand.
    fn constants_read_by_lane(&self) -> Vec<usize> {
        let mut read = self.outputs.clone();
        for instruction in &self.instructions[self.first_column..] {
            match (&instruction.step, &*instruction.operands) {
                (Step::Op(Op::Binary(_)), &[a, b]) if b < self.first_column => read.push(a),
                (Step::Op(Op::Binary(_)), _) => {}
                (_, operands) => read.extend(operands),
            }
        }
        read.retain(|&index| index < self.first_column);
        read.sort_unstable();
        read.dedup();
        read
    }
}

#[derive(Default)]
struct Emitter {
    /// Whether y differs from lane to lane, so that nothing is tall.
    scattered: bool,
    node: Option<NodeId>,
    digest: u64,
    instructions: Vec<Instruction>,
    conversions: HashMap<usize, usize>,
}

impl Emitter {
    fn op(&mut self, op: &Op, operands: impl IntoIterator<Item = usize>, reads_wide: bool, wide: bool) -> usize {
        let operands = operands.into_iter().map(|operand| self.converted(operand, reads_wide)).collect();
        self.push(Step::Op(op.clone()), operands, wide)
    }

    fn noise(&mut self, op: &Op, coordinates: impl IntoIterator<Item = usize>, octaves: usize) -> usize {
        let index = self.op(op, coordinates, true, false);
        self.instructions[index].octaves = octaves;
        if let Op::Noise(noise) = op {
            self.instructions[index].limit = noise.limit(octaves);
        }
        index
    }

    fn converted(&mut self, operand: usize, wide: bool) -> usize {
        if self.instructions[operand].class.wide == wide {
            return operand;
        }
        if let Some(&conversion) = self.conversions.get(&operand) {
            return conversion;
        }
        let conversion = match self.instructions[operand].step.clone() {
            // Widening a narrowed constant would not give it back.
            constant @ Step::Op(Op::Constant(_)) => self.push(constant, [].into(), wide),
            _ => self.push(Step::Convert, [operand].into(), wide),
        };
        self.conversions.insert(operand, conversion);
        conversion
    }

    fn push(&mut self, step: Step, operands: Box<[usize]>, wide: bool) -> usize {
        let any = |test: fn(&Instruction) -> bool| operands.iter().any(|&operand| test(&self.instructions[operand]));
        let (tall, across) = match step {
            Step::Input(_) | Step::Op(Op::Coordinate(_)) if self.scattered => (false, true),
            Step::Input(_) => (true, true),
            Step::Op(Op::Coordinate(axis)) => (axis == Axis::Y, axis != Axis::Y),
            _ => (any(|operand| operand.class.tall), any(|operand| operand.across)),
        };
        let class = Class { wide, tall };
        self.instructions.push(Instruction {
            step,
            operands,
            class,
            register: 0,
            across,
            octaves: 0,
            limit: 0.0,
            node: self.node,
            digest: self.digest,
            loan: None,
        });
        self.instructions.len() - 1
    }
}

/// How fast each node changes for each block travelled, where that is plain to see; otherwise 0,
/// which keeps every octave of a noise that it feeds.
fn horizontal_rates(graph: &Graph, order: &[NodeId]) -> Vec<f64> {
    let mut slopes = vec![[0.0; 2]; graph.len()];
    for &id in order {
        let node = graph.node(id);
        let factor = |input| graph.as_constant(input).unwrap_or(0.0);
        slopes[id.0] = [Axis::X, Axis::Z].map(|along| {
            let slope = |input: NodeId| slopes[input.0][usize::from(along == Axis::Z)];
            match (&node.op, &*node.inputs) {
                (Op::Coordinate(axis), _) if *axis == along => 1.0,
                (Op::Binary(BinaryOp::Add), &[a, b]) => slope(a) + slope(b),
                (Op::Binary(BinaryOp::Sub), &[a, b]) => slope(a) - slope(b),
                (Op::Binary(BinaryOp::Mul), &[a, b]) => slope(a) * factor(b) + slope(b) * factor(a),
                (Op::Binary(BinaryOp::Div), &[a, b]) if factor(b) != 0.0 => slope(a) / factor(b),
                _ => 0.0,
            }
        });
    }
    slopes.into_iter().map(|[x, z]: [f64; 2]| x.hypot(z)).collect()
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
            Program::compile(&graph, &[node], Interpolation::PassThrough, 1).registers
        };
        assert_eq!(registers(900), registers(20));
    }
}
