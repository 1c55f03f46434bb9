//! Appends instructions to a program, with a conversion wherever an operand has the wrong precision.

use std::collections::HashMap;

use super::precision::Precision;
use super::program::{Instruction, Opcode, RegisterClass};
use crate::density::graph::NodeId;
use crate::density::graph::ops::{Axis, Op};

/// The instructions so far. Each method that emits one returns its index.
#[derive(Default)]
pub(super) struct Emitter {
    pub instructions: Vec<Instruction>,
    /// Whether y differs from lane to lane. If so, there is only one row, and y is treated like x and z.
    is_scattered: bool,
    node: Option<NodeId>,
    digest: u64,
    /// For each instruction that has been converted, the one that has its value in the other precision.
    conversions: HashMap<usize, usize>,
}

impl Emitter {
    pub fn new(is_scattered: bool) -> Self {
        Self { is_scattered, ..Self::default() }
    }

    /// The next instructions belong to this node.
    pub fn start_node(&mut self, node: NodeId, digest: u64) {
        self.node = Some(node);
        self.digest = digest;
    }

    /// An instruction that `reads` its operands in one precision, and `writes` its result in another.
    pub fn emit(
        &mut self,
        opcode: Opcode,
        operands: impl IntoIterator<Item = usize>,
        reads: Precision,
        writes: Precision,
    ) -> usize {
        let operands = operands.into_iter().map(|operand| self.converted(operand, reads)).collect();
        self.push(opcode, operands, writes)
    }

    pub fn op(
        &mut self,
        op: &Op,
        operands: impl IntoIterator<Item = usize>,
        reads: Precision,
        writes: Precision,
    ) -> usize {
        self.emit(Opcode::Op(op.clone()), operands, reads, writes)
    }

    /// A noise or an octave stack, of which only this many octaves are sampled.
    pub fn noise(&mut self, op: &Op, coordinates: impl IntoIterator<Item = usize>, octaves: usize) -> usize {
        let index = self.op(op, coordinates, Precision::F64, Precision::F32);
        self.instructions[index].octaves = octaves;
        if let Op::Noise(noise) = op {
            self.instructions[index].limit = noise.limit(octaves);
        }
        index
    }

    /// A noise in `f64`, with every octave. No value of it is larger than `limit`.
    pub fn exact_noise(&mut self, op: &Op, coordinates: impl IntoIterator<Item = usize>, limit: f64) -> usize {
        let index = self.op(op, coordinates, Precision::F64, Precision::F64);
        self.instructions[index].limit = limit;
        index
    }

    /// The instruction that has the value of `operand` in this precision.
    pub fn converted(&mut self, operand: usize, precision: Precision) -> usize {
        if self.instructions[operand].class.is_f64 == (precision == Precision::F64) {
            return operand;
        }
        if let Some(&conversion) = self.conversions.get(&operand) {
            return conversion;
        }
        let conversion = match self.instructions[operand].opcode.clone() {
            // A constant is emitted again, since converting it from `f32` would not restore its digits.
            constant @ Opcode::Op(Op::Constant(_)) => self.push(constant, [].into(), precision),
            _ => self.push(Opcode::Convert, [operand].into(), precision),
        };
        self.conversions.insert(operand, conversion);
        conversion
    }

    fn push(&mut self, opcode: Opcode, operands: Box<[usize]>, precision: Precision) -> usize {
        let any = |test: fn(&Instruction) -> bool| operands.iter().any(|&operand| test(&self.instructions[operand]));
        let varies_y = match opcode {
            Opcode::Input(_) | Opcode::Op(Op::Coordinate(Axis::Y)) => !self.is_scattered,
            _ => any(|operand| operand.class.varies_y),
        };
        let varies_xz = match opcode {
            Opcode::Input(_) => true,
            Opcode::Op(Op::Coordinate(axis)) => self.is_scattered || axis != Axis::Y,
            _ => any(|operand| operand.varies_xz),
        };
        let outputs = if let Opcode::Landform(landform, _) = &opcode { landform.output_count() } else { 1 };
        self.instructions.push(Instruction {
            opcode,
            operands,
            class: RegisterClass { is_f64: precision == Precision::F64, varies_y, outputs },
            register: 0,
            varies_xz,
            is_broadcast: false,
            octaves: 0,
            limit: 0.0,
            node: self.node,
            digest: self.digest,
            shared_noise: None,
            is_dead: false,
        });
        self.instructions.len() - 1
    }
}
