//! Works through chunks in the game's order, and computes the leaves of a plan in bulk along the way.
//!
//! A chunk is done in *slabs* of cells, from west to east. Each slab first gets the *plane* of corners on its far side,
//! column by column, and then its cells, from north to south and from the top down.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;

use super::interpreter::{Batch, Corners, Interpreter, Position, blend};
use super::plan::{Level, Plan, Step};
use crate::density::compile::{Interpolation, Program};
use crate::density::eval::{Evaluator, MAX_ROWS};
use crate::density::graph::ops::{Interval, QUART, UnaryOp};
use crate::density::graph::{Graph, SampleContext};
use crate::lanes::{LANES, Lanes};

/// Blocks along the side of a chunk.
const CHUNK: usize = 16;
/// Blocks along the side of a *group* of chunks, whose corners share the lanes of the evaluator.
const GROUP: usize = 2 * CHUNK;

/// A plan with its leaves compiled. All threads share it.
pub(crate) struct Schedule {
    plan: Plan,
    corner_leaves: Arc<Program>,
    block_leaves: Arc<Program>,
    /// For each input of `block_leaves`, the index of its interpolator.
    inputs: Vec<usize>,
}

impl Schedule {
    /// `graph` is the one that `plan` was made for.
    pub fn new(graph: &Graph, plan: Plan) -> Self {
        let [at_blocks, at_corners] = [Level::Block, Level::Corner].map(|level| &plan.leaves[level as usize]);
        let corners = if plan.cell.width >= QUART as u32 { SampleContext::Quart } else { SampleContext::Point };
        let outputs = Vec::from_iter(
            (at_corners.iter().map(|&leaf| (leaf, corners)))
                .chain(at_blocks.iter().map(|&leaf| (leaf, SampleContext::Block)))
                .chain(plan.interpolators.iter().map(|interpolator| (interpolator.node, SampleContext::Block))),
        );
        let (graph, copies) = graph.resolve_markers(&outputs, plan.cell.width);
        let (at_corners, rest) = copies.split_at(at_corners.len());
        let (at_blocks, interpolated) = rest.split_at(at_blocks.len());
        let block_leaves = Program::compile(&graph, at_blocks, Interpolation::UnroundedBlocks, 1);
        let interpolator_of = |&input| {
            // Without their caches several may look alike. A leaf reads the one whose argument is a leaf too.
            let alike =
                (0..interpolated.len()).filter(|&index| graph.as_interpolated(interpolated[index]) == Some(input));
            let is_stateful = |&index: &usize| !matches!(plan.steps[plan.interpolators[index].argument], Step::Leaf(_));
            alike.min_by_key(is_stateful).expect("every `interpolated` has an interpolator")
        };
        Self {
            inputs: block_leaves.inputs().iter().map(interpolator_of).collect(),
            corner_leaves: Arc::new(Program::compile(&graph, at_corners, Interpolation::UnroundedCorners, 1)),
            block_leaves: Arc::new(block_leaves),
            plan,
        }
    }
}

/// Some columns, with all the layers of their world.
pub(crate) struct Region {
    pub x: Range<i64>,
    pub z: Range<i64>,
    pub min_y: i32,
    pub layers: usize,
}

/// The buffers that one thread needs to follow schedules.
pub(crate) struct Simulator {
    interpreter: Interpreter,
    corner_evaluator: Evaluator,
    block_evaluator: Evaluator,
    /// For the group at hand: by leaf, then x, then z, then height.
    corner_leaves: Vec<f64>,
    /// For the slab at hand: by leaf, then layer, then x, then z.
    block_leaves: Vec<f64>,
    /// The slab's west and east planes: by interpolator, then z, then height.
    planes: [Vec<f64>; 2],
    /// For each input of the block leaves, its rows within one cell's height.
    inputs: Vec<Vec<Lanes<f32>>>,
}

/// One call of [`Simulator::run`].
struct Job<'a> {
    schedule: &'a Schedule,
    region: &'a Region,
    /// Of a cell, in blocks.
    width: usize,
    height: usize,
    /// Corners in a column.
    rows: usize,
    /// Corners along the side of a group.
    group_side: usize,
    column_positions: Vec<Position>,
    cell_positions: Vec<Position>,
}

impl<'a> Job<'a> {
    fn new(schedule: &'a Schedule, region: &'a Region) -> Self {
        let width = schedule.plan.cell.width as usize;
        let height = schedule.plan.cell.height as usize;
        let rows = region.layers / height + 1;
        let column_positions = (0..rows).map(|offset| Position { column: [0; 2], shares: [0.0; 3], offset }).collect();
        let mut cell_positions = Vec::new();
        for y in (0..height).rev() {
            for (x, z) in (0..width).flat_map(|x| (0..width).map(move |z| (x, z))) {
                cell_positions.push(Position {
                    column: [x as i64, z as i64],
                    shares: [x as f64 / width as f64, y as f64 / height as f64, z as f64 / width as f64],
                    offset: (y * width + x) * CHUNK + z,
                });
            }
        }
        Self { schedule, region, width, height, rows, group_side: GROUP / width + 1, column_positions, cell_positions }
    }

    fn y(&self, layer: usize) -> f64 {
        f64::from(self.region.min_y) + layer as f64
    }

    /// The length of one interpolator's part of a plane.
    fn plane_length(&self) -> usize {
        (CHUNK / self.width + 1) * self.rows
    }

    /// The corners of the cell that is the `z`th of its slab and the `row`th from the bottom.
    #[inline(always)]
    fn corners(&self, planes: &[Vec<f64>; 2], interpolator: usize, z: usize, row: usize) -> Corners {
        let first = interpolator * self.plane_length() + z * self.rows + row;
        planes.each_ref().map(|plane| [0, 1].map(|j| [0, 1].map(|k| plane[first + k * self.rows + j])))
    }
}

impl Simulator {
    pub fn new(simd: fearless_simd::Level) -> Self {
        Self {
            interpreter: Interpreter::default(),
            corner_evaluator: Evaluator::new(simd),
            block_evaluator: Evaluator::new(simd),
            corner_leaves: Vec::new(),
            block_leaves: Vec::new(),
            planes: Default::default(),
            inputs: Vec::new(),
        }
    }

    /// Sets `densities` to the density of each block of `region`: by x, then z, then layer. They are finite, and have
    /// the signs that they have in `f64`.
    pub fn run(&mut self, schedule: &Schedule, region: &Region, densities: &mut Vec<f32>) {
        let job = Job::new(schedule, region);
        let length = |blocks: &Range<i64>| (blocks.end - blocks.start) as usize;
        densities.resize(length(&region.x) * length(&region.z) * region.layers, 0.0);
        self.corner_evaluator.load(&schedule.corner_leaves);
        self.block_evaluator.load(&schedule.block_leaves);
        self.inputs.resize_with(schedule.inputs.len(), || vec![Lanes::default(); MAX_ROWS]);
        for plane in &mut self.planes {
            plane.resize(schedule.plan.interpolators.len() * job.plane_length(), 0.0);
        }
        let groups = |blocks: &Range<i64>| (blocks.start & -(CHUNK as i64)..blocks.end).step_by(GROUP);
        for group in groups(&region.x).flat_map(|x| groups(&region.z).map(move |z| [x, z])) {
            self.compute_corner_leaves(&job, group);
            for offset in [[0, 0], [0, CHUNK], [CHUNK, 0], [CHUNK, CHUNK]] {
                let origin = [0, 1].map(|axis| group[axis] + offset[axis] as i64);
                if origin[0] < region.x.end && origin[1] < region.z.end {
                    self.run_chunk(&job, origin, offset.map(|blocks| blocks / job.width), densities);
                }
            }
        }
    }

    fn compute_corner_leaves(&mut self, job: &Job, group: [i64; 2]) {
        let leaves = job.schedule.plan.leaves[Level::Corner as usize].len();
        let columns = job.group_side.pow(2);
        self.corner_leaves.resize(leaves * columns * job.rows, 0.0);
        let heights = Vec::from_iter((0..job.rows).map(|row| job.y(row * job.height)));
        for batch in Vec::from_iter(0..columns).chunks(LANES) {
            let along = |axis: usize, corners: usize| (group[axis] + (corners * job.width) as i64) as f64;
            let x = Lanes::from_batch(batch, |column| along(0, column / job.group_side));
            let z = Lanes::from_batch(batch, |column| along(1, column % job.group_side));
            self.corner_evaluator.set_columns(&x, &z);
            for (first, heights) in (0..).step_by(MAX_ROWS).zip(heights.chunks(MAX_ROWS)) {
                self.corner_evaluator.run_heights(heights);
                for (leaf, row) in (0..leaves).flat_map(|leaf| (0..heights.len()).map(move |row| (leaf, row))) {
                    for (column, &value) in batch.iter().zip(self.corner_evaluator.unrounded(leaf, row).iter()) {
                        self.corner_leaves[(leaf * columns + column) * job.rows + first + row] = value;
                    }
                }
            }
        }
    }

    /// `first_corner` is the place of the chunk's lowest corner among those of its group.
    fn run_chunk(&mut self, job: &Job, origin: [i64; 2], first_corner: [usize; 2], densities: &mut [f32]) {
        let plan = &job.schedule.plan;
        let cells = CHUNK / job.width;
        let start_of = |axis: usize, cell: usize| origin[axis] + (cell * job.width) as i64;
        let is_wanted = |axis: usize, cell: usize| {
            let blocks = [&job.region.x, &job.region.z][axis];
            start_of(axis, cell) < blocks.end && start_of(axis, cell + 1) > blocks.start
        };
        self.interpreter.start_chunk(plan);
        self.run_plane(job, origin, first_corner);
        for slab in (0..cells).take_while(|&slab| start_of(0, slab) < job.region.x.end) {
            self.planes.swap(0, 1);
            self.run_plane(job, [start_of(0, slab + 1), origin[1]], [first_corner[0] + slab + 1, first_corner[1]]);
            // Of the cells outside the region, only the last of each slab can affect those within it.
            let is_needed = |z: usize| (is_wanted(0, slab) && is_wanted(1, z)) || (plan.carries_over && z == cells - 1);
            if (0..cells).any(is_needed) {
                self.compute_block_leaves(job, [start_of(0, slab), origin[1]]);
            }
            for z in (0..cells).filter(|&z| is_needed(z)) {
                self.run_cells(job, [start_of(0, slab), start_of(1, z)], z, densities);
            }
        }
    }

    /// Fills the east plane, which starts at `origin`.
    fn run_plane(&mut self, job: &Job, origin: [i64; 2], [x, first_z]: [usize; 2]) {
        for z in 0..=CHUNK / job.width {
            let batch = Batch {
                origin: [origin[0], origin[1] + (z * job.width) as i64],
                positions: &job.column_positions,
                leaves: self.corner_leaves.get((x * job.group_side + first_z + z) * job.rows..).unwrap_or_default(),
                leaf_stride: job.group_side.pow(2) * job.rows,
                corners: None,
            };
            self.interpreter.run_column(&job.schedule.plan, &batch, |interpolator, values| {
                self.planes[1][interpolator * job.plane_length() + z * job.rows..][..job.rows].copy_from_slice(values);
            });
        }
    }

    fn compute_block_leaves(&mut self, job: &Job, origin: [i64; 2]) {
        let leaves = job.schedule.plan.leaves[Level::Block as usize].len();
        let columns = job.width * CHUNK;
        self.block_leaves.resize(leaves * job.region.layers * columns, 0.0);
        if leaves == 0 {
            return;
        }
        let input_ranges = vec![Interval::UNKNOWN; self.inputs.len()];
        for batch in Vec::from_iter(0..columns).chunks(LANES) {
            let x = Lanes::from_batch(batch, |column| (origin[0] + (column / CHUNK) as i64) as f64);
            let z = Lanes::from_batch(batch, |column| (origin[1] + (column % CHUNK) as i64) as f64);
            self.block_evaluator.set_columns(&x, &z);
            for cell_row in 0..job.rows - 1 {
                self.interpolate_inputs(job, batch[0] / CHUNK..(batch[0] + batch.len()) / CHUNK, cell_row);
                let first = cell_row * job.height;
                let heights: [_; MAX_ROWS] = std::array::from_fn(|row| job.y(first + row));
                let _ = self.block_evaluator.bound(Interval::new(heights[0], heights[job.height - 1]), &input_ranges);
                self.block_evaluator.run(&heights[..job.height], &self.inputs);
                for (leaf, row) in (0..leaves).flat_map(|leaf| (0..job.height).map(move |row| (leaf, row))) {
                    let start = (leaf * job.region.layers + first + row) * columns + batch[0];
                    let values = &self.block_evaluator.unrounded(leaf, row)[..batch.len()];
                    self.block_leaves[start..][..batch.len()].copy_from_slice(values);
                }
            }
        }
    }

    /// Sets the inputs for the layers of one row of cells, and for the slab's lines of columns at these offsets in x.
    fn interpolate_inputs(&mut self, job: &Job, lines: Range<usize>, cell_row: usize) {
        let Self { planes, inputs, .. } = self;
        dispatch!(self.block_evaluator.level(), _simd => {
            let z_shares: [f64; CHUNK] = std::array::from_fn(|z| (z % job.width) as f64 / job.width as f64);
            for (rows, &interpolator) in inputs.iter_mut().zip(&job.schedule.inputs) {
                let corners: [Corners; CHUNK] =
                    std::array::from_fn(|z| job.corners(planes, interpolator, z / job.width, cell_row));
                for (line, x) in lines.clone().enumerate() {
                    let x_share = x as f64 / job.width as f64;
                    for (y, lanes) in rows[..job.height].iter_mut().enumerate() {
                        let y_share = y as f64 / job.height as f64;
                        for (z, lane) in lanes[line * CHUNK..][..CHUNK].iter_mut().enumerate() {
                            *lane = blend(&corners[z], [x_share, y_share, z_shares[z]]) as f32;
                        }
                    }
                }
            }
        });
    }

    /// Runs the `z`th column of cells in the slab, which starts at `origin`.
    fn run_cells(&mut self, job: &Job, origin: [i64; 2], z: usize, densities: &mut [f32]) {
        let plan = &job.schedule.plan;
        let region = job.region;
        let columns = job.width * CHUNK;
        // For each column of a cell, where its densities go.
        let starts = Vec::from_iter(job.cell_positions[..job.width * job.width].iter().map(|position| {
            let [x, z] = [0, 1].map(|axis| origin[axis] + position.column[axis]);
            let column = (x - region.x.start) * (region.z.end - region.z.start) + z - region.z.start;
            (region.x.contains(&x) && region.z.contains(&z)).then(|| column as usize * region.layers)
        }));
        let mut corners = Vec::new();
        for row in (0..job.rows - 1).rev() {
            corners.clear();
            corners.extend((0..plan.interpolators.len()).map(|index| job.corners(&self.planes, index, z, row)));
            let batch = Batch {
                origin,
                positions: &job.cell_positions,
                leaves: self.block_leaves.get(row * job.height * columns + z * job.width..).unwrap_or_default(),
                leaf_stride: region.layers * columns,
                corners: Some(&corners),
            };
            self.interpreter.run_cell(plan, &batch, |values| {
                for (layer, values) in (row * job.height..).zip(values.chunks(starts.len()).rev()) {
                    for (start, &value) in starts.iter().zip(values) {
                        if let Some(start) = start {
                            densities[start + layer] = narrowed(value);
                        }
                    }
                }
            });
        }
    }
}

/// As a finite `f32` that is above zero just if `density` is.
#[inline(always)]
fn narrowed(density: f64) -> f32 {
    let rounded = UnaryOp::Finite.apply(density) as f32;
    if density > 0.0 { rounded.max(f32::MIN_POSITIVE) } else { rounded }
}
