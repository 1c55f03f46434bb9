//! The interpreter loop: runs a [`Program`] over a batch of columns, one instruction for all lanes at a time.
//!
//! The order of calls is [`Evaluator::load`], then for each batch [`Evaluator::set_columns`], then
//! for each range of heights [`Evaluator::bound`] and, if that leaves any doubt, [`Evaluator::run`].

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::arithmetic::{Sources, compute};
use super::blend::{self, Fields};
use super::bounds::{Action, Bounds};
use super::memo::NoiseMemo;
use super::registers::{MAX_ROWS, Registers, set_rows};
use super::trilinear::CornerCache;
use crate::density::compile::{Instruction, Opcode, Program, SharedNoise};
use crate::density::graph::ops::{Interval, Op, Search};
use crate::lanes::{LANES, Lanes, row};
use crate::noise::{Noise, Points};

/// Registers and bounds for one thread. It can be reused for any number of programs.
pub struct Evaluator {
    level: Level,
    pub(super) program: Arc<Program>,
    pub(super) registers: Registers,
    pub(super) bounds: Bounds,
    /// Runs the programs of searches, blends and interpolations.
    inner: Option<Box<Self>>,
    pub(super) corner_cache: CornerCache,
    /// The noise samples of the current columns that are shared with another program: see [`Program::share_noises`].
    pub(crate) shared_noises: Vec<Lanes<f32>>,
    /// While it has one, it looks there before it samples a noise that does not vary with height.
    pub(crate) memo: Option<NoiseMemo>,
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
            corner_cache: CornerCache::default(),
            shared_noises: Vec::new(),
            memo: None,
        }
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// Switches to `program`.
    pub(crate) fn load(&mut self, program: &Arc<Program>) {
        if Arc::ptr_eq(&self.program, program) {
            return;
        }
        self.program = Arc::clone(program);
        self.registers.f32.resize_with(program.f32_registers, Vec::new);
        self.registers.f64.resize_with(program.f64_registers, Vec::new);
        let constants = program.constants_in_registers.iter().map(|&index| &program.instructions[index]);
        for instruction in constants.clone().chain(&program.instructions[program.column_start..]) {
            let rows = instruction.class.outputs * if instruction.class.varies_y { MAX_ROWS } else { 1 };
            if instruction.class.is_f64 {
                set_rows(&mut self.registers.f64[instruction.register], rows);
            } else {
                set_rows(&mut self.registers.f32[instruction.register], rows);
            }
        }
        self.shared_noises.resize(program.shared_noises, Lanes::default());
        self.bounds.ranges.resize(program.instructions.len(), Interval::UNKNOWN);
        self.bounds.actions.resize(program.instructions.len(), Action::Skip);
        self.bounds.update(program, 0..program.column_start, [Interval::UNKNOWN; 3], &[]);
        for instruction in constants {
            let value = instruction.constant().unwrap_or_default();
            if instruction.class.is_f64 {
                self.registers.f64[instruction.register][0].fill(value);
            } else {
                self.registers.f32[instruction.register][0].fill(value as f32);
            }
        }
    }

    /// Computes everything that does not vary with height. The exact ranges found here are what
    /// makes [`Self::bound`] tight.
    pub(crate) fn set_columns(&mut self, x: &Lanes<f64>, z: &Lanes<f64>) {
        self.execute_all(self.program.row_start, Sources::Columns { x, z });
        let Self { level, program, registers, bounds, .. } = self;
        dispatch!(*level, _simd => {
            for &index in &program.live_columns {
                let Instruction { class, register, .. } = program.instructions[index];
                bounds.ranges[index] = if class.is_f64 {
                    Interval::around(&registers.f64[register][0])
                } else {
                    Interval::around(&registers.f32[register][0])
                };
            }
        });
    }

    /// Computes the first row of each output for some columns, at y = 0.
    pub(crate) fn run_flat(&mut self, x: &Lanes<f64>, z: &Lanes<f64>) {
        if !self.program.reads_y() {
            return self.execute_all(self.program.row_start, Sources::Columns { x, z });
        }
        self.set_columns(x, z);
        self.run_heights(&[0.0]);
    }

    /// [`Self::bound`] and [`Self::run`], for ascending `heights` and a program with no inputs.
    pub(crate) fn run_heights(&mut self, heights: &[f64]) {
        let _ = self.bound(Interval::new(heights[0], heights[heights.len() - 1]), &[]);
        self.run(heights, &[]);
    }

    /// Runs a program compiled for scattered points. [`Self::at_points`] gives its outputs.
    pub(crate) fn set_points(&mut self, at: &[Lanes<f64>; 3], inputs: &[Lanes<f32>]) {
        self.execute_all(self.program.instructions.len(), Sources::Points { at, inputs });
    }

    /// Bounds each output over the current columns, for heights within `y` and inputs within `inputs`.
    pub(crate) fn bound(&mut self, y: Interval, inputs: &[Interval]) -> impl Iterator<Item = Interval> {
        let rows = self.program.row_start..self.program.instructions.len();
        self.bounds.update(&self.program, rows, [Interval::UNKNOWN, y, Interval::UNKNOWN], inputs);
        self.program.outputs.iter().map(|&output| self.bounds.ranges[output])
    }

    /// Computes one row of each output for each of `heights`, skipping the branches that the last
    /// [`Self::bound`] ruled out. The heights and inputs must lie within what that call was given.
    pub(crate) fn run(&mut self, heights: &[f64], inputs: &[Vec<Lanes<f32>>]) {
        assert!((1..=MAX_ROWS).contains(&heights.len()), "{} rows in one run", heights.len());
        self.bounds.prune(&self.program);
        self.execute(self.program.row_start..self.program.instructions.len(), Sources::Rows { heights, inputs });
    }

    /// One row of one output of the last run.
    #[inline(always)]
    pub(crate) fn output(&self, output: usize, index: usize) -> &Lanes<f32> {
        row(&self.registers.f32[self.program.instructions[self.program.outputs[output]].register], index)
    }

    /// The same for a program whose outputs are not rounded.
    #[inline(always)]
    pub(crate) fn unrounded(&self, output: usize, index: usize) -> &Lanes<f64> {
        row(&self.registers.f64[self.program.instructions[self.program.outputs[output]].register], index)
    }

    /// One output of the last [`Self::set_points`].
    #[inline(always)]
    pub(crate) fn at_points(&self, output: usize) -> &Lanes<f64> {
        self.unrounded(output, 0)
    }

    /// [`Search::sample`] for every lane. The loaded program must be that of the search's density.
    fn search(&mut self, search: Search, [x, z, upper_bound]: [&Lanes<f64>; 3], output: &mut Lanes<f32>) {
        const FINISHED: f32 = f32::MIN;
        self.set_columns(x, z);
        *output = Lanes::splat(search.otherwise as f32);
        // The highest y that each lane has yet to try.
        let mut next = Lanes::from_fn(|lane| search.first_height(upper_bound[lane]) as f32);
        loop {
            let highest = next.iter().copied().fold(FINISHED, f32::max);
            let heights: Vec<_> = search.heights(highest.into()).take(MAX_ROWS / 2).collect();
            let Some(&lowest) = heights.last() else { return };
            let range = self.bound(Interval::new(lowest, heights[0]), &[]).next();
            if range.and_then(Interval::is_solid) != Some(false) {
                self.run(&heights, &[]);
                for (row, y) in heights.iter().map(|&y| y as f32).enumerate() {
                    let densities = self.output(0, row);
                    for lane in 0..LANES {
                        // Both are always stored, so that the loop has no branch and can be vectorised.
                        let found_before = output[lane];
                        let next_y = next[lane];
                        let is_found = (y <= next_y) & (densities[lane] > 0.0);
                        output[lane] = if is_found { y } else { found_before };
                        next[lane] = if is_found { FINISHED } else { next_y };
                    }
                }
            }
            let below = (lowest - f64::from(search.step)) as f32;
            for y in next.iter_mut() {
                *y = y.min(below);
            }
        }
    }

    /// Appends the fields of a blend at some columns. The loaded program must be that of the fields.
    fn append_fields(&mut self, x: &Lanes<f64>, z: &Lanes<f64>, fields: &mut Fields) {
        self.run_flat(x, z);
        for (field, values) in fields.iter_mut().enumerate() {
            values.extend_from_slice(&self.output(field, 0)[..]);
        }
    }

    /// Runs every instruction before `end`. The constants have been in their registers since [`Self::load`].
    fn execute_all(&mut self, end: usize, sources: Sources) {
        for (action, instruction) in self.bounds.actions[..end].iter_mut().zip(&self.program.instructions) {
            *action = if instruction.is_dead { Action::Skip } else { Action::Compute };
        }
        self.execute(self.program.column_start..end, sources);
    }

    fn execute(&mut self, section: Range<usize>, sources: Sources) {
        let Some(profiler) = self.program.profiler.clone() else { return self.execute_untimed(section, sources) };
        for index in section {
            if let Some(node) = self.program.instructions[index].node
                && self.bounds.actions[index] != Action::Skip
            {
                profiler.time(node, || self.execute_untimed(index..index + 1, sources));
            }
        }
    }

    fn execute_untimed(&mut self, section: Range<usize>, sources: Sources) {
        let Self { level, program, registers, bounds, inner, shared_noises, memo, .. } = self;
        let columns_digest = match sources {
            Sources::Columns { x, z } if memo.is_some() => Some(NoiseMemo::digest_of_columns(x, z)),
            _ => None,
        };
        dispatch!(*level, _simd => {
            for (instruction, &action) in program.instructions[section.clone()].iter().zip(&bounds.actions[section]) {
                match (action, &instruction.opcode) {
                    (Action::Skip, _) => {}
                    (Action::Compute, Opcode::Op(Op::Noise(noise))) if instruction.class.is_f64 => {
                        sample_exactly(noise, program, instruction, sources.rows(), registers);
                    }
                    (
                        Action::Compute,
                        Opcode::Op(Op::Noise(_) | Op::Stack(_) | Op::Spline(_) | Op::EndIslands(_))
                        | Opcode::Search(..)
                        | Opcode::Blend(..)
                        | Opcode::Trilinear(_)
                        | Opcode::Landform(..)
                        | Opcode::Output(_),
                    ) => {
                        let is_noise = matches!(instruction.opcode, Opcode::Op(Op::Noise(_) | Op::Stack(_)));
                        let key = columns_digest.filter(|_| is_noise).map(|columns| NoiseMemo::key(columns, instruction));
                        if let Some(SharedNoise::Load(slot)) = instruction.shared_noise {
                            registers.f32[instruction.register][0] = shared_noises[slot];
                        } else if let Some(samples) = memo.as_mut().zip(key).and_then(|(memo, key)| memo.load(key)) {
                            registers.f32[instruction.register][0] = *samples;
                        } else {
                            sample_field(*level, program, instruction, sources.rows(), registers, inner, memo);
                            if let Some((memo, key)) = memo.as_mut().zip(key) {
                                memo.store(key, &registers.f32[instruction.register][0]);
                            }
                        }
                        if let Some(SharedNoise::Store(slot)) = instruction.shared_noise {
                            shared_noises[slot] = registers.f32[instruction.register][0];
                        }
                    }
                    _ if instruction.class.is_f64 => compute::<f64>(program, instruction, action, sources, registers),
                    _ => compute::<f32>(program, instruction, action, sources, registers),
                }
            }
        });
    }
}

/// The coordinates that an instruction reads: x, y and z, or x and z.
fn points_of<'a>(program: &Program, instruction: &Instruction, registers: &'a Registers) -> Points<'a> {
    let operand = |position: usize| &program.instructions[instruction.operands[position]];
    let axis = |position| &registers.f64[operand(position).register][..];
    let last = instruction.operands.len() - 1;
    let y = (last == 2).then(|| axis(1));
    Points { x: axis(0), y, z: axis(last), is_y_uniform: y.is_none() || !operand(1).varies_xz }
}

/// Runs a noise whose result is `f64`.
#[inline(never)]
fn sample_exactly(noise: &Noise, program: &Program, instruction: &Instruction, rows: usize, registers: &mut Registers) {
    let mut result = mem::take(&mut registers.f64[instruction.register]);
    noise.fill_exactly(&points_of(program, instruction, registers), &mut result[..rows]);
    registers.f64[instruction.register] = result;
}

/// Runs a noise, a spline, a search, a blend, an interpolation or a landform, whose result is `f32` whatever reads it.
#[inline(never)]
fn sample_field(
    level: Level,
    program: &Program,
    instruction: &Instruction,
    rows: usize,
    registers: &mut Registers,
    inner: &mut Option<Box<Evaluator>>,
    memo: &mut Option<NoiseMemo>,
) {
    let mut result = mem::take(&mut registers.f32[instruction.register]);
    let operand = |position: usize| &program.instructions[instruction.operands[position]];
    let axis = |position| &registers.f64[operand(position).register][..];
    let points = || points_of(program, instruction, registers);
    match &instruction.opcode {
        Opcode::Op(Op::EndIslands(islands)) => {
            for (index, output) in result[..rows].iter_mut().enumerate() {
                islands.fill(row(axis(0), index), row(axis(1), index), output);
            }
        }
        Opcode::Search(search, density) => {
            let inner = inner.get_or_insert_with(|| Box::new(Evaluator::new(level)));
            for (index, output) in result[..rows].iter_mut().enumerate() {
                inner.load(density);
                inner.search(*search, [0, 1, 2].map(|position| row(axis(position), index)), output);
            }
        }
        Opcode::Blend(blend, fields) => {
            let inner = inner.get_or_insert_with(|| Box::new(Evaluator::new(level)));
            inner.load(fields);
            inner.memo = memo.take();
            for (index, output) in result[..rows].iter_mut().enumerate() {
                let at = [row(axis(0), index), row(axis(1), index)];
                blend::fill(blend, level, at, |x, z, fields| inner.append_fields(x, z, fields), output);
            }
            *memo = inner.memo.take();
        }
        Opcode::Trilinear(trilinear) => {
            let inner = inner.get_or_insert_with(|| Box::new(Evaluator::new(level)));
            let Points { x, y, z, is_y_uniform } = points();
            for (index, output) in result[..rows].iter_mut().enumerate() {
                *output =
                    inner.trilinear(trilinear, [row(x, index), row(z, index)], y.map(|y| row(y, index)), is_y_uniform);
            }
        }
        Opcode::Landform(landform, spacing) => {
            for (index, outputs) in result.chunks_mut(instruction.class.outputs).take(rows).enumerate() {
                let inputs: Vec<_> =
                    (0..instruction.operands.len()).map(|position| row(axis(position), index)).collect();
                landform.fill(level, *spacing, &inputs, outputs);
            }
        }
        Opcode::Output(output) => {
            let all = registers.f32[operand(0).register].chunks(operand(0).class.outputs);
            for (result, outputs) in result[..rows].iter_mut().zip(all) {
                *result = outputs[*output];
            }
        }
        Opcode::Op(Op::Noise(noise)) => noise.fill(level, instruction.octaves, &points(), &mut result[..rows]),
        Opcode::Op(Op::Stack(stack)) => stack.fill(level, instruction.octaves, &points(), &mut result[..rows]),
        Opcode::Op(Op::Spline(spline)) => dispatch!(level, _simd => {
            for (index, output) in result[..rows].iter_mut().enumerate() {
                let lanes = |position| row(&registers.f32[operand(position).register], index);
                spline.fill(lanes(0), |knot| lanes(knot + 1), output);
            }
        }),
        opcode => unreachable!("{opcode:?} is not a field"),
    }
    registers.f32[instruction.register] = result;
}
