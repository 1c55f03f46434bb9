//! The element-wise instructions, as loops over lanes. All of them are inlined into the evaluator's `dispatch!`.

use std::convert::identity;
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

/// Sets the first `WIDTH` lanes of some rows from the same lanes of the named operands. An operand before a `;` is a
/// function that gives one value for a whole row.
macro_rules! each_lane {
    ($outputs:expr, || $value:expr) => {
        for output in $outputs.iter_mut() {
            output[..WIDTH].fill($value);
        }
    };
    ($outputs:expr, |$scalar:ident = $of_row:ident; $name:ident = $rows:ident($position:literal)| $value:expr) => {{
        let rows = $rows($position);
        for (index, output) in $outputs.iter_mut().enumerate() {
            let $scalar = $of_row(index);
            let lanes = row(rows, index);
            for lane in 0..WIDTH {
                let $name = lanes[lane];
                output[lane] = $value;
            }
        }
    }};
    ($outputs:expr, |$($name:ident = $rows:ident $(($position:literal))?),+| $value:expr) => {{
        $(let $name = $rows $(($position))?;)+
        for (index, output) in $outputs.iter_mut().enumerate() {
            $(let $name = row($name, index);)+
            for lane in 0..WIDTH {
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
    if instruction.is_scalar() {
        compute_lanes::<T, 1>(program, instruction, action, sources, registers, outputs);
        if instruction.is_broadcast {
            for output in outputs {
                *output = Lanes::splat(output[0]);
            }
        }
    } else {
        compute_lanes::<T, LANES>(program, instruction, action, sources, registers, outputs);
    }
    T::bank_mut(registers)[instruction.register] = result;
}

/// Computes the first `WIDTH` lanes of each of `outputs`.
#[inline(always)]
fn compute_lanes<T: Stored, const WIDTH: usize>(
    program: &Program,
    instruction: &Instruction,
    action: Action,
    sources: Sources,
    registers: &Registers,
    outputs: &mut [Lanes<T>],
) {
    // A closure can have an attribute only as an argument.
    let source = identity(
        #[inline(always)]
        |position: usize| &program.instructions[instruction.operands[position]],
    );
    let operand = identity(
        #[inline(always)]
        |position: usize| &T::bank(registers)[source(position).register][..],
    );
    match (action, &instruction.opcode, sources) {
        (Action::Fill(value), ..) => each_lane!(outputs, || T::of(value)),
        (Action::Copy(source), ..) => match program.instructions[source].constant() {
            Some(value) => each_lane!(outputs, || T::of(value)),
            None => convert::<_, _, WIDTH>(&T::bank(registers)[program.instructions[source].register], outputs),
        },
        (_, Opcode::Op(Op::Binary(op)), _) => {
            // A constant or a scalar is quicker to keep in the CPU than to read for each lane.
            let (shared, constant) = match (source(0).constant(), source(1).constant()) {
                (_, Some(b)) => (Some(1), Some(T::of(b))),
                (Some(a), _) => (Some(0), Some(T::of(a))),
                _ if source(1).is_scalar() => (Some(1), None),
                _ => (source(0).is_scalar().then_some(0), None),
            };
            let scalars = if let (Some(position), None) = (shared, constant) { operand(position) } else { &[] };
            let of_row = |index: usize| constant.unwrap_or_else(|| scalars[index][0]);
            match shared {
                Some(1) => {
                    with_op!(*op, BinaryOp, op => each_lane!(outputs, |b = of_row; a = operand(0)| op.apply(a, b)))
                }
                Some(_) => {
                    with_op!(*op, BinaryOp, op => each_lane!(outputs, |a = of_row; b = operand(1)| op.apply(a, b)))
                }
                _ => {
                    with_op!(*op, BinaryOp, op => each_lane!(outputs, |a = operand(0), b = operand(1)| op.apply(a, b)))
                }
            }
        }
        (_, Opcode::Op(Op::Unary(op)), _) => {
            with_op!(*op, UnaryOp, op => each_lane!(outputs, |a = operand(0)| op.apply(a)))
        }
        (_, Opcode::Op(Op::Transcendental(function)), _) => {
            let last = instruction.operands.len() - 1;
            let second = operand(last);
            each_lane!(outputs, |a = operand(0), b = second| T::of(function.apply(a.into(), b.into())));
        }
        (_, Opcode::Op(Op::IfBelow), _) => {
            each_lane!(outputs, |value = operand(0), limit = operand(1), below = operand(2), otherwise = operand(3)| {
                if value < limit { below } else { otherwise }
            });
        }
        (_, Opcode::Op(Op::Table(table)), _) => {
            each_lane!(outputs, |index = operand(0)| T::of(table.entry(index.into())))
        }
        (_, Opcode::Convert, _) => convert::<_, _, WIDTH>(&T::Other::bank(registers)[source(0).register], outputs),
        (_, Opcode::Op(Op::Coordinate(axis)), Sources::Columns { x, z }) => {
            convert::<_, _, WIDTH>(slice::from_ref(if *axis == Axis::X { x } else { z }), outputs);
        }
        (_, Opcode::Op(Op::Coordinate(_)), Sources::Rows { heights, .. }) => {
            for (output, &y) in outputs.iter_mut().zip(heights) {
                output[..WIDTH].fill(T::of(y));
            }
        }
        (_, Opcode::Op(Op::Coordinate(axis)), Sources::Points { at, .. }) => {
            convert::<_, _, WIDTH>(&at[*axis as usize..], outputs)
        }
        (_, Opcode::Input(input), Sources::Rows { inputs, .. }) => convert::<_, _, WIDTH>(&inputs[*input], outputs),
        (_, Opcode::Input(input), Sources::Points { inputs, .. }) => convert::<_, _, WIDTH>(&inputs[*input..], outputs),
        (_, opcode, _) => unreachable!("{opcode:?} does not belong to this section"),
    }
}

#[inline(always)]
fn convert<From: Real, To: Real, const WIDTH: usize>(source: &[Lanes<From>], outputs: &mut [Lanes<To>]) {
    each_lane!(outputs, |value = source| To::of(value.into()));
}
