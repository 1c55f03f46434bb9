//! The element-wise instructions, as loops over lanes. All of them are inlined into the evaluator's `dispatch!`.

use std::{mem, slice};

use super::bounds::Action;
use super::registers::{Registers, Stored};
use crate::density::compile::{Instruction, Opcode, Program};
use crate::density::graph::ops::{Axis, BinaryOp, Op, UnaryOp};
use crate::lanes::{LANES, Lanes, Real, row};

/// The coordinates and inputs of one run: what the instructions with no operands read.
#[derive(Clone, Copy)]
pub(super) enum Sources<'a> {
    Columns { x: &'a Lanes<f64>, z: &'a Lanes<f64> },
    Points { at: &'a [Lanes<f64>; 3], inputs: &'a [Lanes<f32>] },
    Rows { heights: &'a [f64], inputs: &'a [Vec<Lanes<f32>>] },
}

impl Sources<'_> {
    pub fn rows(self) -> usize {
        match self {
            Self::Columns { .. } | Self::Points { .. } => 1,
            Self::Rows { heights, .. } => heights.len(),
        }
    }
}

/// Sets each lane of some rows from the same lane of the named operands.
macro_rules! each_lane {
    ($outputs:expr, || $value:expr) => {
        for output in $outputs.iter_mut() {
            *output = Lanes::splat($value);
        }
    };
    ($outputs:expr, |$($name:ident = $rows:ident $(($position:literal))?),+| $value:expr) => {{
        $(let $name = $rows $(($position))?;)+
        for (index, output) in $outputs.iter_mut().enumerate() {
            $(let $name = row($name, index);)+
            for lane in 0..LANES {
                $(let $name = $name[lane];)+
                output[lane] = $value;
            }
        }
    }};
}

/// Repeats some code for each operation, so that each gets a loop of its own with the choice made outside it.
macro_rules! with_op {
    ($op:expr, UnaryOp, $($code:tt)*) => {
        with_op!($op, UnaryOp: [Abs, Square, Cube, Sqrt, Floor, HalfNegative, QuarterNegative, Squeeze, Finite, Limited], $($code)*)
    };
    ($op:expr, BinaryOp, $($code:tt)*) => {
        with_op!($op, BinaryOp: [Add, Sub, Mul, Div, Min, Max], $($code)*)
    };
    ($op:expr, $kind:ident: [$($variant:ident),*], $name:ident => $code:expr) => {
        match $op {
            $($kind::$variant => {
                let $name = $kind::$variant;
                $code
            })*
        }
    };
}

/// Runs an element-wise instruction, or the copy or fill that pruning has put in place of any instruction.
#[inline(always)]
pub(super) fn compute<T: Stored>(
    program: &Program,
    instruction: &Instruction,
    action: Action,
    sources: Sources,
    registers: &mut Registers,
) {
    let mut result = mem::take(&mut T::bank_mut(registers)[instruction.register]);
    let outputs = &mut result[..sources.rows()];
    let source = |position: usize| &program.instructions[instruction.operands[position]];
    let operand = |position: usize| &T::bank(registers)[source(position).register][..];
    match (action, &instruction.opcode, sources) {
        (Action::Fill(value), ..) => each_lane!(outputs, || T::of(value)),
        (Action::Copy(source), ..) => match program.instructions[source].constant() {
            Some(value) => each_lane!(outputs, || T::of(value)),
            None => convert(&T::bank(registers)[program.instructions[source].register], outputs),
        },
        (_, Opcode::Op(Op::Binary(op)), _) => {
            // A constant is quicker to keep in the CPU than to read for each lane.
            match (source(0).constant().map(T::of), source(1).constant().map(T::of)) {
                (_, Some(b)) => with_op!(*op, BinaryOp, op => each_lane!(outputs, |a = operand(0)| op.apply(a, b))),
                (Some(a), _) => with_op!(*op, BinaryOp, op => each_lane!(outputs, |b = operand(1)| op.apply(a, b))),
                _ => {
                    with_op!(*op, BinaryOp, op => each_lane!(outputs, |a = operand(0), b = operand(1)| op.apply(a, b)))
                }
            }
        }
        (_, Opcode::Op(Op::Unary(op)), _) => {
            with_op!(*op, UnaryOp, op => each_lane!(outputs, |a = operand(0)| op.apply(a)))
        }
        (_, Opcode::Op(Op::IfBelow), _) => {
            each_lane!(outputs, |value = operand(0), limit = operand(1), below = operand(2), otherwise = operand(3)| {
                if value < limit { below } else { otherwise }
            });
        }
        (_, Opcode::Op(Op::Table(table)), _) => {
            each_lane!(outputs, |index = operand(0)| T::of(table.entry(index.into())))
        }
        (_, Opcode::Convert, _) => convert(&T::Other::bank(registers)[source(0).register], outputs),
        (_, Opcode::Op(Op::Coordinate(axis)), Sources::Columns { x, z }) => {
            convert(slice::from_ref(if *axis == Axis::X { x } else { z }), outputs);
        }
        (_, Opcode::Op(Op::Coordinate(_)), Sources::Rows { heights, .. }) => {
            for (output, &y) in outputs.iter_mut().zip(heights) {
                *output = Lanes::splat(T::of(y));
            }
        }
        (_, Opcode::Op(Op::Coordinate(axis)), Sources::Points { at, .. }) => convert(&at[*axis as usize..], outputs),
        (_, Opcode::Input(input), Sources::Rows { inputs, .. }) => convert(&inputs[*input], outputs),
        (_, Opcode::Input(input), Sources::Points { inputs, .. }) => convert(&inputs[*input..], outputs),
        (_, opcode, _) => unreachable!("{opcode:?} does not belong to this section"),
    }
    T::bank_mut(registers)[instruction.register] = result;
}

#[inline(always)]
fn convert<From: Real, To: Real>(source: &[Lanes<From>], outputs: &mut [Lanes<To>]) {
    each_lane!(outputs, |value = source| To::of(value.into()));
}
