//! Interval evaluation of a program, and pruning: which instructions a region can skip.

use std::ops::Range;

use crate::density::compile::{Instruction, Opcode, Program};
use crate::density::graph::ops::{BinaryOp, Interval, Op};
use crate::lanes::Real;

/// What an instruction has to do in the region that was last bounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// Nothing reads its result.
    Skip,
    Compute,
    /// Its result is this everywhere.
    Fill(f64),
    /// Its result is that of this instruction.
    Copy(usize),
}

/// The range of each instruction of a program.
#[derive(Default)]
pub(super) struct Bounds {
    pub ranges: Vec<Interval>,
    pub actions: Vec<Action>,
}

impl Bounds {
    /// Bounds the instructions of `part` over a box, from the ranges held for the earlier ones.
    pub fn update(&mut self, program: &Program, part: Range<usize>, region: [Interval; 3], inputs: &[Interval]) {
        for index in part {
            let instruction = &program.instructions[index];
            self.ranges[index] = if instruction.class.is_f64 {
                self.bound::<f64>(instruction, region, inputs)
            } else {
                self.bound::<f32>(instruction, region, inputs)
            };
        }
    }

    #[inline(always)]
    fn bound<T: Real>(&self, instruction: &Instruction, region: [Interval; 3], inputs: &[Interval]) -> Interval {
        let operand = |position: usize| self.ranges[instruction.operands[position]];
        let op = match &instruction.opcode {
            Opcode::Input(index) => return inputs[*index],
            Opcode::Convert => return operand(0).rounded::<T>(),
            Opcode::Search(search, _) => return search.bound().rounded::<T>(),
            Opcode::Blend(..) => return Interval::UNKNOWN,
            Opcode::Op(op) => op,
        };
        match op {
            Op::Constant(bits) => Interval::spanning([f64::from_bits(*bits)]).rounded::<T>(),
            Op::Coordinate(axis) => region[*axis as usize].rounded::<T>(),
            Op::Unary(op) => operand(0).unary::<T>(*op),
            Op::Binary(op) => operand(0).binary::<T>(*op, operand(1)),
            Op::IfBelow => match operand(0).is_below(operand(1)) {
                Some(below) => operand(if below { 2 } else { 3 }),
                None => operand(2).union(operand(3)),
            },
            Op::Spline(spline) => spline.bound(operand(0), |knot| operand(knot + 1)),
            Op::Noise(_) => Interval::new(-instruction.limit, instruction.limit).rounded::<T>(),
            Op::Stack(stack) => {
                let last = instruction.operands.len() - 1;
                let y = if last == 2 { operand(1).ends() } else { Some((0.0, 0.0)) };
                let limit = stack.limit(instruction.octaves, [operand(0).ends(), y, operand(last).ends()]);
                Interval::new(-limit, limit).rounded::<T>()
            }
            Op::Table(table) => table.bound(operand(0)).rounded::<T>(),
            Op::EndIslands(_) => Interval::UNKNOWN,
            Op::Interpolated | Op::Cache(_) | Op::TopSurface(_) | Op::Blend(_) => {
                unreachable!("the compiler resolves {op:?}")
            }
        }
    }

    /// Chooses each row instruction's action, working back from the outputs.
    pub fn prune(&mut self, program: &Program) {
        self.actions[program.row_start..].fill(Action::Skip);
        for &output in &program.outputs {
            self.actions[output] = Action::Compute;
        }
        for index in (program.row_start..program.instructions.len()).rev() {
            if self.actions[index] == Action::Skip {
                continue;
            }
            let instruction = &program.instructions[index];
            self.actions[index] = if let Some(value) = self.ranges[index].single() {
                Action::Fill(value)
            } else if let Some(position) = self.deciding_operand(instruction) {
                self.actions[instruction.operands[position]] = Action::Compute;
                Action::Copy(instruction.operands[position])
            } else {
                for &operand in &instruction.operands {
                    self.actions[operand] = Action::Compute;
                }
                Action::Compute
            };
        }
    }

    /// The operand that a choice picks throughout the region, if it is always the same one.
    fn deciding_operand(&self, instruction: &Instruction) -> Option<usize> {
        let (if_below, otherwise) = match instruction.opcode {
            Opcode::Op(Op::Binary(BinaryOp::Min)) => (0, 1),
            Opcode::Op(Op::Binary(BinaryOp::Max)) => (1, 0),
            Opcode::Op(Op::IfBelow) => (2, 3),
            _ => return None,
        };
        let below = self.ranges[instruction.operands[0]].is_below(self.ranges[instruction.operands[1]])?;
        Some(if below { if_below } else { otherwise })
    }
}
