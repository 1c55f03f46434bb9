//! Interprets the steps of a plan for one batch of positions, with the game's caches.

use super::form::Form;
use super::plan::{Plan, Step};
use crate::density::graph::ops::Op;
use crate::lanes::lerp;

/// An interpolator's values at the corners of a cell, by x, y and z.
pub(super) type Corners = [[[f64; 2]; 2]; 2];

/// One position of a batch, relative to the batch's first column.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// In blocks, along x and z.
    pub column: [i64; 2],
    /// How far across its cell it is, along x, y and z.
    pub shares: [f64; 3],
    /// Where its values are, from a batch's first of each leaf.
    pub offset: usize,
}

/// One column of corners, or the blocks of one cell.
pub(super) struct Batch<'a> {
    /// The x and z of its first column.
    pub origin: [i64; 2],
    /// In the order in which the game visits them.
    pub positions: &'a [Position],
    /// The values of the leaves of its level, starting with its own of the first.
    pub leaves: &'a [f64],
    /// From one leaf's values to the next's.
    pub leaf_stride: usize,
    /// For a cell, those of each interpolator. `None` for a column of corners.
    pub corners: Option<&'a [Corners]>,
}

/// What one step remembers, if it is a cache.
#[derive(Clone, Default)]
struct Memory {
    /// Its last single answer.
    answer: f64,
    /// For `cache_once`, the tick of that answer.
    tick: u64,
    /// For `cache_2d`, the x and z of that answer.
    column: Option<[i64; 2]>,
    /// For `cache_once`, its results for a whole batch.
    results: Vec<f64>,
    /// The number of that batch.
    batch: u64,
}

/// The caches of one chunk.
#[derive(Default)]
pub(super) struct Interpreter {
    /// For each step.
    memories: Vec<Memory>,
    /// Counts the batches.
    batch: u64,
    /// Advances with each batch and each move to a corner, but not within a cell.
    tick: u64,
    /// For each interpolator, its value at the last block so far.
    last_block: Vec<f64>,
    /// For each cell cache, its values in the last cell so far.
    cell_caches: Vec<Vec<f64>>,
    /// For each cell cache, its value at the lowest corner of that cell.
    last_cell: Vec<f64>,
    spare_buffers: Vec<Vec<f64>>,
    /// The operands of the steps that are under way.
    stack: Vec<f64>,
}

impl Interpreter {
    pub fn start_chunk(&mut self, plan: &Plan) {
        self.memories.resize_with(plan.steps.len(), Memory::default);
        for memory in &mut self.memories {
            memory.column = None;
        }
        self.last_block = vec![0.0; plan.interpolators.len()];
        self.last_cell = vec![0.0; plan.cell_caches.len()];
        self.cell_caches.resize_with(plan.cell_caches.len(), Vec::new);
    }

    /// Evaluates one column of corners. `store` gets the index and the values of each interpolator.
    pub fn run_column(&mut self, plan: &Plan, batch: &Batch, mut store: impl FnMut(usize, &[f64])) {
        self.start_batch();
        for (index, interpolator) in plan.interpolators.iter().enumerate() {
            let values = self.whole(plan, batch, interpolator.argument);
            store(index, &values);
            self.spare_buffers.push(values);
        }
    }

    /// Evaluates one cell. `store` gets the density at each position.
    pub fn run_cell(&mut self, plan: &Plan, batch: &Batch, store: impl FnOnce(&[f64])) {
        self.start_batch();
        let lowest = batch.positions.len() - (plan.cell.width * plan.cell.width) as usize;
        for (index, &argument) in plan.cell_caches.iter().enumerate() {
            let values = self.whole(plan, batch, argument);
            self.last_cell[index] = values[lowest];
            self.spare_buffers.push(std::mem::replace(&mut self.cell_caches[index], values));
        }
        let densities = self.whole(plan, batch, plan.root);
        store(&densities);
        self.spare_buffers.push(densities);

        // When the game goes on to decide the blocks, it blends along y first.
        let [x, y, z] = batch.positions[batch.positions.len() - 1].shares;
        for (value, corners) in self.last_block.iter_mut().zip(batch.corners.unwrap_or_default()) {
            let edge = |i: usize, k: usize| lerp(y, corners[i][0][k], corners[i][1][k]);
            let face = |k| lerp(x, edge(0, k), edge(1, k));
            *value = lerp(z, face(0), face(1));
        }
    }

    fn start_batch(&mut self) {
        self.batch += 1;
        self.tick += 1;
    }

    /// Asks a step for the whole batch.
    fn whole(&mut self, plan: &Plan, batch: &Batch, step: usize) -> Vec<f64> {
        match &plan.steps[step] {
            &(Step::Nested { argument, .. } | Step::Node(Form::Column(argument))) => self.whole(plan, batch, argument),
            &Step::Node(Form::Once(argument)) => {
                if self.memories[step].batch != self.batch {
                    let results = self.whole(plan, batch, argument);
                    self.spare_buffers.push(std::mem::replace(&mut self.memories[step].results, results));
                    self.memories[step].batch = self.batch;
                }
                let mut values = self.buffer();
                values.extend_from_slice(&self.memories[step].results);
                values
            }
            Step::Node(Form::Eager(op, operands)) => {
                let mut values = self.whole(plan, batch, operands[0]);
                match op {
                    Op::Unary(op) => values.iter_mut().for_each(|value| *value = op.apply(*value)),
                    Op::Binary(op) => {
                        let second = self.whole(plan, batch, operands[1]);
                        for (value, &b) in values.iter_mut().zip(&second) {
                            *value = op.apply(*value, b);
                        }
                        self.spare_buffers.push(second);
                    }
                    _ => {}
                }
                values
            }
            &Step::Node(Form::Lazy(shortcut, a, b)) => {
                let mut values = self.whole(plan, batch, a);
                for (index, value) in values.iter_mut().enumerate() {
                    *value = shortcut.apply(*value, || self.move_and_ask(plan, batch, b, index));
                }
                values
            }
            Step::Node(Form::Select { input, thresholds, branches }) => {
                let mut values = self.whole(plan, batch, *input);
                for (index, value) in values.iter_mut().enumerate() {
                    *value = self.move_and_ask(plan, batch, branches[branch_of(*value, thresholds)], index);
                }
                values
            }
            _ => {
                let mut values = self.buffer();
                values.extend((0..batch.positions.len()).map(|index| self.move_and_ask(plan, batch, step, index)));
                values
            }
        }
    }

    fn buffer(&mut self) -> Vec<f64> {
        let mut buffer = self.spare_buffers.pop().unwrap_or_default();
        buffer.clear();
        buffer
    }

    /// Asks a step singly, on behalf of one that was asked for the whole batch.
    #[inline(always)]
    fn move_and_ask(&mut self, plan: &Plan, batch: &Batch, step: usize, index: usize) -> f64 {
        self.tick += u64::from(batch.corners.is_none());
        self.single(plan, batch, step, index)
    }

    /// Asks a step for the position with this index.
    #[inline(always)]
    fn single(&mut self, plan: &Plan, batch: &Batch, step: usize, index: usize) -> f64 {
        match &plan.steps[step] {
            &Step::Constant(value) => value,
            &Step::Leaf(leaf) => batch.leaves[leaf * batch.leaf_stride + batch.positions[index].offset],
            &Step::Interpolated(interpolator) => {
                blend(&batch.corners.unwrap_or_default()[interpolator], batch.positions[index].shares)
            }
            &Step::Nested { interpolator, .. } => self.last_block[interpolator],
            &Step::CellCache(cache) => self.cell_caches[cache][index],
            &Step::LastCell(cache) => self.last_cell[cache],
            Step::Node(form) => self.single_node(plan, batch, step, form, index),
        }
    }

    fn single_node(&mut self, plan: &Plan, batch: &Batch, step: usize, form: &Form<usize>, index: usize) -> f64 {
        match form {
            &Form::Once(argument) => {
                let memory = &self.memories[step];
                if memory.batch == self.batch {
                    return memory.results[index];
                }
                if memory.tick != self.tick {
                    self.memories[step].answer = self.single(plan, batch, argument, index);
                    self.memories[step].tick = self.tick;
                }
                self.memories[step].answer
            }
            &Form::Column(argument) => {
                let column = Some([0, 1].map(|axis| batch.origin[axis] + batch.positions[index].column[axis]));
                if self.memories[step].column != column {
                    self.memories[step].answer = self.single(plan, batch, argument, index);
                    self.memories[step].column = column;
                }
                self.memories[step].answer
            }
            &Form::Lazy(shortcut, a, b) => {
                let a = self.single(plan, batch, a, index);
                shortcut.apply(a, || self.single(plan, batch, b, index))
            }
            Form::Select { input, thresholds, branches } => {
                let input = self.single(plan, batch, *input, index);
                self.single(plan, batch, branches[branch_of(input, thresholds)], index)
            }
            Form::Single(Op::Spline(spline), operands) => {
                let coordinate = self.single(plan, batch, operands[0], index);
                spline
                    .sample(coordinate as f32, |knot| self.single(plan, batch, operands[knot + 1], index) as f32)
                    .into()
            }
            Form::Eager(op, operands) | Form::Single(op, operands) => {
                let start = self.stack.len();
                for &operand in operands {
                    let value = self.single(plan, batch, operand, index);
                    self.stack.push(value);
                }
                // Only a coordinate reads the position, and that is a leaf.
                let value = op.apply_in_game([0.0; 3], &self.stack[start..]);
                self.stack.truncate(start);
                value
            }
            Form::Opaque | Form::Interpolated(_) | Form::Cell(_) => unreachable!("{form:?} has a step of its own"),
        }
    }
}

fn branch_of(input: f64, thresholds: &[f64]) -> usize {
    thresholds.iter().position(|&threshold| input < threshold).unwrap_or(thresholds.len())
}

/// Interpolates as the game does for the blocks of a cell: along x, then y, then z.
#[inline(always)]
pub(super) fn blend(corners: &Corners, [x, y, z]: [f64; 3]) -> f64 {
    let edge = |j: usize, k: usize| lerp(x, corners[0][j][k], corners[1][j][k]);
    let face = |k| lerp(y, edge(0, k), edge(1, k));
    lerp(z, face(0), face(1))
}
