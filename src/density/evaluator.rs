//! Runs a [`Program`] over a batch of columns.
//!
//! The order of calls is [`Evaluator::load`], then for each batch [`Evaluator::set_columns`], then
//! for each range of heights [`Evaluator::bound`] and, if that leaves any doubt, [`Evaluator::run`].

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::bounds::{Action, Bounds};
use super::interval::Interval;
use super::op::{Axis, BinaryOp, Op, UnaryOp};
use super::program::{Instruction, Program, Step};
use crate::lanes::{Lanes, Real, row};
use crate::noise::Points;

/// The most heights in one run: both ends of 16 spans.
pub const MAX_ROWS: usize = 17;

/// Registers and bounds for one thread. It can be reused for any number of programs.
pub struct Evaluator {
    level: Level,
    program: Arc<Program>,
    registers: Registers,
    bounds: Bounds,
    /// Runs the programs of searches and blends.
    inner: Option<Box<Self>>,
}

#[derive(Default)]
struct Registers {
    narrow: Vec<Vec<Lanes<f32>>>,
    wide: Vec<Vec<Lanes<f64>>>,
}

/// A precision, with the registers that hold it.
trait Stored: Real {
    type Other: Stored;
    fn bank(registers: &Registers) -> &[Vec<Lanes<Self>>];
    fn bank_mut(registers: &mut Registers) -> &mut [Vec<Lanes<Self>>];
}

macro_rules! stored {
    ($float:ty, $other:ty, $bank:ident) => {
        impl Stored for $float {
            type Other = $other;
            #[inline(always)]
            fn bank(registers: &Registers) -> &[Vec<Lanes<Self>>] {
                &registers.$bank
            }
            #[inline(always)]
            fn bank_mut(registers: &mut Registers) -> &mut [Vec<Lanes<Self>>] {
                &mut registers.$bank
            }
        }
    };
}
stored!(f32, f64, narrow);
stored!(f64, f32, wide);

/// What the instructions with no operands read.
#[derive(Clone, Copy)]
enum Pass<'a> {
    Columns { x: &'a Lanes<f64>, z: &'a Lanes<f64> },
    Points { at: &'a [Lanes<f64>; 3], inputs: &'a [Lanes<f32>] },
    Rows { heights: &'a [f64], inputs: &'a [Vec<Lanes<f32>>] },
}

impl Pass<'_> {
    fn rows(self) -> usize {
        match self {
            Self::Columns { .. } | Self::Points { .. } => 1,
            Self::Rows { heights, .. } => heights.len(),
        }
    }
}

impl Evaluator {
    /// An evaluator that uses the instruction set `level`. All of them give the same results.
    pub fn new(level: Level) -> Self {
        Self { level, program: Arc::default(), registers: Registers::default(), bounds: Bounds::default(), inner: None }
    }

    /// Switches to `program`.
    pub fn load(&mut self, program: &Arc<Program>) {
        if Arc::ptr_eq(&self.program, program) {
            return;
        }
        self.program = Arc::clone(program);
        self.registers.narrow.resize_with(program.registers[0], Vec::new);
        self.registers.wide.resize_with(program.registers[1], Vec::new);
        for instruction in &program.instructions {
            let rows = if instruction.class.tall { MAX_ROWS } else { 1 };
            match instruction.class.wide {
                true => self.registers.wide[instruction.register].resize(rows, Lanes::default()),
                false => self.registers.narrow[instruction.register].resize(rows, Lanes::default()),
            }
        }
        self.bounds.ranges.resize(program.instructions.len(), Interval::UNKNOWN);
        self.bounds.actions.resize(program.instructions.len(), Action::Skip);
    }

    /// Computes everything that does not vary with height. The exact ranges found here are what
    /// makes [`Self::bound`] tight.
    pub fn set_columns(&mut self, x: &Lanes<f64>, z: &Lanes<f64>) {
        self.bounds.actions[..self.program.first_tall].fill(Action::Compute);
        self.execute(0..self.program.first_tall, Pass::Columns { x, z });
        let Self { level, program, registers, bounds, .. } = self;
        dispatch!(*level, _simd => {
            for &index in &program.lasting {
                let Instruction { class, register, ref step, .. } = program.instructions[index];
                match (step, class.wide) {
                    (Step::Op(Op::Constant(_)), _) => bounds.update(program, index..index + 1, NOWHERE, &[]),
                    (_, true) => bounds.ranges[index] = Interval::around(&registers.wide[register][0]),
                    (_, false) => bounds.ranges[index] = Interval::around(&registers.narrow[register][0]),
                }
            }
        });
    }

    /// Runs a program compiled for scattered points. [`Self::at_points`] gives its outputs.
    pub fn set_points(&mut self, at: &[Lanes<f64>; 3], inputs: &[Lanes<f32>]) {
        self.bounds.actions.fill(Action::Compute);
        self.execute(0..self.program.instructions.len(), Pass::Points { at, inputs });
    }

    /// Prepares [`Self::bound`], but not [`Self::run`], for any columns within `x` and `z`.
    pub fn assume_columns(&mut self, x: Interval, z: Interval) {
        self.bounds.update(&self.program, 0..self.program.first_tall, [x, Interval::UNKNOWN, z], &[]);
    }

    /// Bounds each output over the current columns, for heights within `y` and inputs within `inputs`.
    pub fn bound(&mut self, y: Interval, inputs: &[Interval]) -> impl Iterator<Item = Interval> {
        let tall = self.program.first_tall..self.program.instructions.len();
        self.bounds.update(&self.program, tall, [Interval::UNKNOWN, y, Interval::UNKNOWN], inputs);
        self.program.outputs.iter().map(|&output| self.bounds.ranges[output])
    }

    /// Computes one row of each output for each of `heights`, skipping the branches that the last
    /// [`Self::bound`] ruled out. The heights and inputs must lie within what that call was given.
    pub fn run(&mut self, heights: &[f64], inputs: &[Vec<Lanes<f32>>]) {
        assert!((1..=MAX_ROWS).contains(&heights.len()), "{} rows in one run", heights.len());
        self.bounds.prune(&self.program);
        self.execute(self.program.first_tall..self.program.instructions.len(), Pass::Rows { heights, inputs });
    }

    /// One row of one output of the last run.
    #[inline(always)]
    pub fn output(&self, output: usize, index: usize) -> &Lanes<f32> {
        row(&self.registers.narrow[self.program.instructions[self.program.outputs[output]].register], index)
    }

    /// One output of the last [`Self::set_points`].
    #[inline(always)]
    pub fn at_points(&self, output: usize) -> &Lanes<f64> {
        &self.registers.wide[self.program.instructions[self.program.outputs[output]].register][0]
    }

    fn execute(&mut self, part: Range<usize>, pass: Pass) {
        let Some(meter) = self.program.meter.clone() else { return self.execute_untimed(part, pass) };
        for index in part {
            let node = self.program.instructions[index].node.filter(|_| self.bounds.actions[index] != Action::Skip);
            node.into_iter().for_each(|node| meter.time(node, || self.execute_untimed(index..index + 1, pass)));
        }
    }

    fn execute_untimed(&mut self, part: Range<usize>, pass: Pass) {
        let Self { level, program, registers, bounds, inner } = self;
        for index in part {
            let (instruction, action) = (&program.instructions[index], bounds.actions[index]);
            match (action, &instruction.step) {
                (Action::Skip, _) => {}
                (
                    Action::Compute,
                    Step::Op(Op::Noise(_) | Op::Stack(_) | Op::Spline(_) | Op::EndIslands(_))
                    | Step::Search(..)
                    | Step::Blend(..),
                ) => {
                    sample_field(*level, program, instruction, pass.rows(), registers, inner);
                }
                _ if instruction.class.wide => compute::<f64>(*level, program, instruction, action, pass, registers),
                _ => compute::<f32>(*level, program, instruction, action, pass, registers),
            }
        }
    }
}

const NOWHERE: [Interval; 3] = [Interval::UNKNOWN; 3];

/// Runs a noise, a spline, a search or a blend, whose result is `f32` whatever reads it.
fn sample_field(
    level: Level,
    program: &Program,
    instruction: &Instruction,
    rows: usize,
    registers: &mut Registers,
    inner: &mut Option<Box<Evaluator>>,
) {
    let mut result = mem::take(&mut registers.narrow[instruction.register]);
    let operand = |position: usize| &program.instructions[instruction.operands[position]];
    let axis = |position| &registers.wide[operand(position).register][..];
    let points = || {
        let last = instruction.operands.len() - 1;
        let y = (last == 2).then(|| axis(1));
        Points { x: axis(0), y, z: axis(last), level_rows: y.is_none() || !operand(1).across }
    };
    match &instruction.step {
        Step::Op(Op::EndIslands(islands)) => {
            for (index, output) in result[..rows].iter_mut().enumerate() {
                islands.fill(row(axis(0), index), row(axis(1), index), output);
            }
        }
        Step::Search(search, density) => {
            let inner = inner.get_or_insert_with(|| Box::new(Evaluator::new(level)));
            for (index, output) in result[..rows].iter_mut().enumerate() {
                search.fill(inner, density, [0, 1, 2].map(|position| row(axis(position), index)), output);
            }
        }
        Step::Blend(blend, fields) => {
            let inner = inner.get_or_insert_with(|| Box::new(Evaluator::new(level)));
            inner.load(fields);
            blend.fill(level, inner, [&axis(0)[0], &axis(1)[0]], &mut result[0]);
        }
        Step::Op(Op::Noise(noise)) => noise.fill(level, instruction.octaves, &points(), &mut result[..rows]),
        Step::Op(Op::Stack(stack)) => stack.fill(level, instruction.octaves, &points(), &mut result[..rows]),
        Step::Op(Op::Spline(spline)) => dispatch!(level, _simd => {
            for (index, output) in result[..rows].iter_mut().enumerate() {
                let lanes = |position| row(&registers.narrow[operand(position).register], index);
                spline.fill(lanes(0), |knot| lanes(knot + 1), output);
            }
        }),
        step => unreachable!("{step:?} is not a field"),
    }
    registers.narrow[instruction.register] = result;
}

/// Runs any other instruction.
fn compute<T: Stored>(
    level: Level,
    program: &Program,
    instruction: &Instruction,
    action: Action,
    pass: Pass,
    registers: &mut Registers,
) {
    let mut result = mem::take(&mut T::bank_mut(registers)[instruction.register]);
    let register = |index: usize| program.instructions[index].register;
    dispatch!(level, _simd => {
        for (index, output) in result[..pass.rows()].iter_mut().enumerate() {
            let lanes = |of: usize| row(&T::bank(registers)[register(of)], index);
            let operand = |position: usize| lanes(instruction.operands[position]);
            match (action, &instruction.step, pass) {
                (Action::Fill(value), ..) => *output = Lanes::splat(T::of(value)),
                (Action::Copy(source), ..) => *output = *lanes(source),
                (_, Step::Op(Op::Constant(bits)), _) => *output = Lanes::splat(T::of(f64::from_bits(*bits))),
                (_, Step::Op(Op::Coordinate(Axis::X)), Pass::Columns { x, .. }) => convert(x, output),
                (_, Step::Op(Op::Coordinate(Axis::Z)), Pass::Columns { z, .. }) => convert(z, output),
                (_, Step::Op(Op::Coordinate(Axis::Y)), Pass::Rows { heights, .. }) => {
                    *output = Lanes::splat(T::of(heights[index]));
                }
                (_, Step::Input(input), Pass::Rows { inputs, .. }) => convert(&inputs[*input][index], output),
                (_, Step::Op(Op::Coordinate(axis)), Pass::Points { at, .. }) => convert(&at[*axis as usize], output),
                (_, Step::Input(input), Pass::Points { inputs, .. }) => convert(&inputs[*input], output),
                (_, Step::Convert, _) => {
                    convert(row(&T::Other::bank(registers)[register(instruction.operands[0])], index), output);
                }
                (_, Step::Op(Op::Unary(op)), _) => unary(*op, operand(0), output),
                (_, Step::Op(Op::Binary(op)), _) => binary(*op, operand(0), operand(1), output),
                (_, Step::Op(Op::IfBelow), _) => if_below([operand(0), operand(1), operand(2), operand(3)], output),
                (_, Step::Op(Op::Table(table)), _) => table.fill(operand(0), output),
                (_, step, _) => unreachable!("{step:?} does not belong to this pass"),
            }
        }
    });
    T::bank_mut(registers)[instruction.register] = result;
}

#[inline(always)]
fn convert<From: Real, To: Real>(source: &Lanes<From>, output: &mut Lanes<To>) {
    output.assign(|lane| To::of(source[lane].into()));
}

#[inline(always)]
fn if_below<T: Real>([value, limit, below, otherwise]: [&Lanes<T>; 4], output: &mut Lanes<T>) {
    output.assign(|lane| {
        let (below, otherwise) = (below[lane], otherwise[lane]);
        if value[lane] < limit[lane] { below } else { otherwise }
    });
}

/// Gives each operation a loop of its own, with the choice made outside it.
macro_rules! loop_for_each {
    ($op:expr, $kind:ident: [$($name:ident),*], $output:expr, $($operand:expr),*) => {
        loop_for_each!(@arms $op, $kind, [$($name),*], $output, lane, ($($operand[lane]),*))
    };
    (@arms $op:expr, $kind:ident, [$($name:ident),*], $output:expr, $lane:ident, $arguments:tt) => {
        match $op {
            $($kind::$name => $output.assign(|$lane| $kind::$name.apply $arguments),)*
        }
    };
}

#[inline(always)]
fn unary<T: Real>(op: UnaryOp, a: &Lanes<T>, output: &mut Lanes<T>) {
    loop_for_each!(op, UnaryOp: [Abs, Square, Cube, Sqrt, Floor, HalfNegative, QuarterNegative, Squeeze, Finite, Limited], output, a);
}

#[inline(always)]
fn binary<T: Real>(op: BinaryOp, a: &Lanes<T>, b: &Lanes<T>, output: &mut Lanes<T>) {
    loop_for_each!(op, BinaryOp: [Add, Sub, Mul, Div, Min, Max], output, a, b);
}
