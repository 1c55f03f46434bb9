//! Runs a [`Program`] over a batch of columns.
//!
//! The order of calls is [`Evaluator::load`], then for each batch [`Evaluator::set_columns`], then
//! for each range of heights [`Evaluator::bound`] and, if that leaves any doubt, [`Evaluator::run`].

use std::mem;
use std::ops::Range;
use std::slice;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::bounds::{Action, Bounds};
use super::interval::Interval;
use super::op::{Axis, BinaryOp, Op, UnaryOp};
use super::program::{Instruction, Program, Step};
use super::shared_noise::SharedNoise;
use crate::lanes::{LANES, Lanes, Real, row};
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
    /// The noises of the current columns that its program lends or borrows: see [`Program::share_noises`].
    pub shared_noises: Vec<Lanes<f32>>,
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
        Self {
            level,
            program: Arc::default(),
            registers: Registers::default(),
            bounds: Bounds::default(),
            inner: None,
            shared_noises: Vec::new(),
        }
    }

    /// Switches to `program`.
    pub fn load(&mut self, program: &Arc<Program>) {
        if Arc::ptr_eq(&self.program, program) {
            return;
        }
        self.program = Arc::clone(program);
        self.registers.narrow.resize_with(program.registers[0], Vec::new);
        self.registers.wide.resize_with(program.registers[1], Vec::new);
        let constants = program.constants_in_registers.iter().map(|&index| &program.instructions[index]);
        for instruction in constants.clone().chain(&program.instructions[program.first_column..]) {
            let rows = if instruction.class.tall { MAX_ROWS } else { 1 };
            match instruction.class.wide {
                true => set_rows(&mut self.registers.wide[instruction.register], rows),
                false => set_rows(&mut self.registers.narrow[instruction.register], rows),
            }
        }
        self.shared_noises.resize(program.shared_noises, Lanes::default());
        self.bounds.ranges.resize(program.instructions.len(), Interval::UNKNOWN);
        self.bounds.actions.resize(program.instructions.len(), Action::Skip);
        self.bounds.update(program, 0..program.first_column, [Interval::UNKNOWN; 3], &[]);
        for instruction in constants {
            let value = instruction.constant().unwrap_or_default();
            match instruction.class.wide {
                true => self.registers.wide[instruction.register][0].fill(value),
                false => self.registers.narrow[instruction.register][0].fill(value as f32),
            }
        }
    }

    /// Computes everything that does not vary with height. The exact ranges found here are what
    /// makes [`Self::bound`] tight.
    pub fn set_columns(&mut self, x: &Lanes<f64>, z: &Lanes<f64>) {
        self.execute_all(self.program.first_tall, Pass::Columns { x, z });
        let Self { level, program, registers, bounds, .. } = self;
        dispatch!(*level, _simd => {
            for &index in &program.lasting {
                let Instruction { class, register, .. } = program.instructions[index];
                bounds.ranges[index] = match class.wide {
                    true => Interval::around(&registers.wide[register][0]),
                    false => Interval::around(&registers.narrow[register][0]),
                };
            }
        });
    }

    /// Computes the first row of each output for some columns, at y = 0.
    pub fn run_flat(&mut self, x: &Lanes<f64>, z: &Lanes<f64>) {
        if self.program.first_tall == self.program.instructions.len() {
            return self.execute_all(self.program.first_tall, Pass::Columns { x, z });
        }
        self.set_columns(x, z);
        let _ = self.bound(Interval::new(0.0, 0.0), &[]);
        self.run(&[0.0], &[]);
    }

    /// Runs a program compiled for scattered points. [`Self::at_points`] gives its outputs.
    pub fn set_points(&mut self, at: &[Lanes<f64>; 3], inputs: &[Lanes<f32>]) {
        self.execute_all(self.program.instructions.len(), Pass::Points { at, inputs });
    }

    /// Prepares [`Self::bound`], but not [`Self::run`], for any columns within `x` and `z`.
    pub fn assume_columns(&mut self, x: Interval, z: Interval) {
        let columns = self.program.first_column..self.program.first_tall;
        self.bounds.update(&self.program, columns, [x, Interval::UNKNOWN, z], &[]);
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

    /// Runs every instruction before `end`. The constants have been in their registers since [`Self::load`].
    fn execute_all(&mut self, end: usize, pass: Pass) {
        self.bounds.actions[self.program.first_column..end].fill(Action::Compute);
        self.execute(self.program.first_column..end, pass);
    }

    fn execute(&mut self, part: Range<usize>, pass: Pass) {
        let Some(meter) = self.program.meter.clone() else { return self.execute_untimed(part, pass) };
        for index in part {
            let node = self.program.instructions[index].node.filter(|_| self.bounds.actions[index] != Action::Skip);
            node.into_iter().for_each(|node| meter.time(node, || self.execute_untimed(index..index + 1, pass)));
        }
    }

    fn execute_untimed(&mut self, part: Range<usize>, pass: Pass) {
        let Self { level, program, registers, bounds, inner, shared_noises } = self;
        dispatch!(*level, _simd => {
            for (instruction, &action) in program.instructions[part.clone()].iter().zip(&bounds.actions[part]) {
                match (action, &instruction.step) {
                    (Action::Skip, _) => {}
                    (
                        Action::Compute,
                        Step::Op(Op::Noise(_) | Op::Stack(_) | Op::Spline(_) | Op::EndIslands(_))
                        | Step::Search(..)
                        | Step::Blend(..),
                    ) => {
                        match instruction.loan {
                            Some(SharedNoise::Borrows(loan)) => registers.narrow[instruction.register][0] = shared_noises[loan],
                            _ => sample_field(*level, program, instruction, pass.rows(), registers, inner),
                        }
                        if let Some(SharedNoise::Lends(loan)) = instruction.loan {
                            shared_noises[loan] = registers.narrow[instruction.register][0];
                        }
                    }
                    _ if instruction.class.wide => compute::<f64>(program, instruction, action, pass, registers),
                    _ => compute::<f32>(program, instruction, action, pass, registers),
                }
            }
        });
    }
}

/// Resizes a register. Left to itself, a `Vec` would make room for at least four rows.
fn set_rows<T: Real>(register: &mut Vec<Lanes<T>>, rows: usize) {
    register.reserve_exact(rows.saturating_sub(register.len()));
    register.resize(rows, Lanes::splat(T::of(0.0)));
}

/// Runs a noise, a spline, a search or a blend, whose result is `f32` whatever reads it.
#[inline(never)]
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

/// Runs any other instruction.
#[inline(always)]
fn compute<T: Stored>(
    program: &Program,
    instruction: &Instruction,
    action: Action,
    pass: Pass,
    registers: &mut Registers,
) {
    let mut result = mem::take(&mut T::bank_mut(registers)[instruction.register]);
    let outputs = &mut result[..pass.rows()];
    let source = |position: usize| &program.instructions[instruction.operands[position]];
    let operand = |position: usize| &T::bank(registers)[source(position).register][..];
    match (action, &instruction.step, pass) {
        (Action::Fill(value), ..) => each_lane!(outputs, || T::of(value)),
        (Action::Copy(source), ..) => match program.instructions[source].constant() {
            Some(value) => each_lane!(outputs, || T::of(value)),
            None => convert(&T::bank(registers)[program.instructions[source].register], outputs),
        },
        (_, Step::Op(Op::Binary(op)), _) => {
            // A constant is quicker to keep in the CPU than to read for each lane.
            match (source(0).constant().map(T::of), source(1).constant().map(T::of)) {
                (_, Some(b)) => with_op!(*op, BinaryOp, op => each_lane!(outputs, |a = operand(0)| op.apply(a, b))),
                (Some(a), _) => with_op!(*op, BinaryOp, op => each_lane!(outputs, |b = operand(1)| op.apply(a, b))),
                _ => {
                    with_op!(*op, BinaryOp, op => each_lane!(outputs, |a = operand(0), b = operand(1)| op.apply(a, b)))
                }
            }
        }
        (_, Step::Op(Op::Unary(op)), _) => {
            with_op!(*op, UnaryOp, op => each_lane!(outputs, |a = operand(0)| op.apply(a)))
        }
        (_, Step::Op(Op::IfBelow), _) => {
            each_lane!(outputs, |value = operand(0), limit = operand(1), below = operand(2), otherwise = operand(3)| {
                if value < limit { below } else { otherwise }
            });
        }
        (_, Step::Op(Op::Table(table)), _) => {
            each_lane!(outputs, |index = operand(0)| T::of(table.entry(index.into())))
        }
        (_, Step::Convert, _) => convert(&T::Other::bank(registers)[source(0).register], outputs),
        (_, Step::Op(Op::Coordinate(axis)), Pass::Columns { x, z }) => {
            convert(slice::from_ref(if *axis == Axis::X { x } else { z }), outputs);
        }
        (_, Step::Op(Op::Coordinate(_)), Pass::Rows { heights, .. }) => {
            for (output, &y) in outputs.iter_mut().zip(heights) {
                *output = Lanes::splat(T::of(y));
            }
        }
        (_, Step::Op(Op::Coordinate(axis)), Pass::Points { at, .. }) => convert(&at[*axis as usize..], outputs),
        (_, Step::Input(input), Pass::Rows { inputs, .. }) => convert(&inputs[*input], outputs),
        (_, Step::Input(input), Pass::Points { inputs, .. }) => convert(&inputs[*input..], outputs),
        (_, step, _) => unreachable!("{step:?} does not belong to this pass"),
    }
    T::bank_mut(registers)[instruction.register] = result;
}

#[inline(always)]
fn convert<From: Real, To: Real>(source: &[Lanes<From>], outputs: &mut [Lanes<To>]) {
    each_lane!(outputs, |value = source| To::of(value.into()));
}
