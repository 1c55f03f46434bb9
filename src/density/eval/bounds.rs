//! Interval evaluation of a program, and pruning: which instructions a region can skip.

use std::ops::Range;

use crate::density::compile::{Instruction, Opcode, Program, Trilinear};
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
        let last = instruction.operands.len().saturating_sub(1);
        let op = match &instruction.opcode {
            Opcode::Input(index) => return inputs[*index],
            Opcode::Convert => return operand(0).rounded::<T>(),
            Opcode::Search(search, _) => return search.bound().rounded::<T>(),
            Opcode::Blend(..) | Opcode::Landform(..) | Opcode::Output(_) => return Interval::UNKNOWN,
            Opcode::Trilinear(trilinear) => {
                let y = if last == 2 { operand(1) } else { Interval::UNKNOWN };
                return bound_corners(trilinear, [operand(0), y, operand(last)]);
            }
            Opcode::Op(op) => op,
        };
        match op {
            Op::Constant(bits) => Interval::spanning([f64::from_bits(*bits)]).rounded::<T>(),
            Op::Coordinate(axis) => region[*axis as usize].rounded::<T>(),
            Op::Unary(op) => operand(0).unary::<T>(*op),
            Op::Binary(op) => operand(0).binary::<T>(*op, operand(1)),
            Op::Transcendental(function) => function.bound(operand(0), operand(last)).rounded::<T>(),
            Op::IfBelow => match operand(0).is_below(operand(1)) {
                Some(below) => operand(if below { 2 } else { 3 }),
                None => operand(2).union(operand(3)),
            },
            Op::Spline(spline) => spline.bound(operand(0), |knot| operand(knot + 1)),
            Op::Noise(_) => Interval::new(-instruction.limit, instruction.limit).rounded::<T>(),
            Op::Stack(stack) => {
                let y = if last == 2 { operand(1).ends() } else { Some((0.0, 0.0)) };
                let limit = stack.limit(instruction.octaves, [operand(0).ends(), y, operand(last).ends()]);
                Interval::new(-limit, limit).rounded::<T>()
            }
            Op::Table(table) => table.bound(operand(0)).rounded::<T>(),
            Op::EndIslands(_) => Interval::UNKNOWN,
            Op::Interpolated
            | Op::Cache(_)
            | Op::TopSurface(_)
            | Op::Blend(_)
            | Op::Trilinear(_)
            | Op::Landform(..) => {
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

/// Bounds an interpolation by its function's bounds over all the cells that `region` touches.
#[inline(never)]
fn bound_corners(Trilinear { cell, corners, .. }: &Trilinear, region: [Interval; 3]) -> Interval {
    let sizes = [cell.width, cell.height, cell.width].map(f64::from);
    let cells = std::array::from_fn(|axis| {
        let corner = |blocks: f64| (blocks / sizes[axis]).floor() * sizes[axis];
        region[axis]
            .ends()
            .map_or(Interval::UNKNOWN, |(low, high)| Interval::new(corner(low), corner(high) + sizes[axis]))
    });
    let count = corners.instructions.len();
    let mut bounds = Bounds { ranges: vec![Interval::UNKNOWN; count], actions: Vec::new() };
    bounds.update(corners, 0..count, cells, &[]);
    let is_placed = region[0].ends().and(region[2].ends()).is_some();
    if is_placed { bounds.ranges[corners.outputs[0]].padded().rounded::<f32>() } else { Interval::UNKNOWN }
}
