//! Gather evaluation: functions at scattered blocks of a tile, for the few blocks that need values and not only signs.

use std::sync::Arc;

use fearless_simd::Level;

use super::cache::LatticeCache;
use super::interpolate::{CellPosition, along_y};
use super::layout::{Layout, PATCH_NODES};
use crate::density::{Cell, Evaluator, Graph, Interpolation, MAX_ROWS, NodeId, Program, SampleContext};
use crate::lanes::{LANES, Lanes};
use crate::terrain::voxel::{SPAN, Tile, TileBlock};

/// Where a column lies in the lattice, along one axis.
#[derive(Clone, Copy)]
struct AxisPosition {
    strip: usize,
    /// The node of the strip that is at or before it.
    node: usize,
    /// How far it is from there to the next node.
    fraction: f32,
}

/// Some functions, compiled for a [`BlockSampler`].
pub(crate) struct BlockPrograms {
    layout: Layout,
    step: usize,
    /// For each column along an axis.
    places: Vec<AxisPosition>,
    lattice: Arc<Program>,
    points: Arc<Program>,
}

impl BlockPrograms {
    pub fn new(graph: &Graph, outputs: &[NodeId], cell: Cell) -> Self {
        let at_blocks: Vec<_> = outputs.iter().map(|&node| (node, SampleContext::Block)).collect();
        let (mut graph, outputs) = graph.resolve_markers(&at_blocks, cell.width);
        let (outputs, cell) = graph.on_one_lattice(&outputs, cell);
        let points = Program::compile(&graph, &outputs, Interpolation::Scattered, 1);
        let layout = Layout::new(1, cell.width);
        let mut places = Vec::new();
        for (index, strip) in layout.strips.iter().enumerate() {
            for run in &strip.runs {
                places.extend((0..run.columns.len()).map(|lane| AxisPosition {
                    strip: index,
                    node: run.before[lane],
                    fraction: run.fractions[lane],
                }));
            }
        }
        let lattice = Arc::new(Program::compile(&graph, points.inputs(), Interpolation::Corners, 1));
        Self { layout, step: cell.height as usize, places, lattice, points: Arc::new(points) }
    }
}

pub(crate) struct BlockSampler {
    lattice: Evaluator,
    points: Evaluator,
    cache: LatticeCache,
    interpolated: Vec<Lanes<f32>>,
    /// The last output, if it was looked up among the cache's blocks.
    looked_up: Lanes<f64>,
}

impl BlockSampler {
    pub fn new(simd: Level) -> Self {
        Self {
            lattice: Evaluator::new(simd),
            points: Evaluator::new(simd),
            cache: LatticeCache::default(),
            interpolated: Vec::new(),
            looked_up: Lanes::default(),
        }
    }

    /// Forgets the last tile.
    pub fn start(&mut self, programs: &BlockPrograms, layers: usize) {
        self.lattice.load(&programs.lattice);
        self.points.load(&programs.points);
        let inputs = programs.points.inputs().len();
        self.cache.reset(&programs.layout, inputs, layers / programs.step + 1);
        self.interpolated.resize(inputs, Lanes::default());
    }

    /// After [`Self::start`], takes over the rows or the blocks that were computed for the same functions over the same tile.
    pub fn reuse(&mut self, rows: &mut LatticeCache) {
        if !rows.blocks.is_empty() {
            std::mem::swap(&mut self.cache.blocks, &mut rows.blocks);
        } else if rows.has_shape_of(&self.cache) {
            std::mem::swap(&mut self.cache, rows);
        }
    }

    /// Computes the outputs at up to [`LANES`] blocks of `tile`, and at least one.
    pub fn sample(&mut self, programs: &BlockPrograms, tile: &Tile, blocks: impl Iterator<Item = TileBlock>) {
        if !self.cache.blocks.is_empty() {
            for (value, block) in self.looked_up.iter_mut().zip(blocks) {
                *value = self.cache.blocks[block.column * tile.height + block.layer].into();
            }
            return;
        }
        let mut at = [Lanes::default(); 3];
        let mut count = 0;
        for (lane, block) in blocks.enumerate() {
            for (axis, coordinate) in at.iter_mut().zip(block.position(tile)) {
                axis[lane] = coordinate.into();
            }
            if !self.interpolated.is_empty() {
                self.interpolate(programs, tile, block, lane);
            }
            count = lane + 1;
        }
        for axis in &mut at {
            let last = axis[count - 1];
            axis[count..LANES].fill(last);
        }
        self.points.set_points(&at, &self.interpolated);
    }

    /// One of the outputs, with a lane for each of the blocks that were sampled last.
    #[inline]
    pub fn output(&self, index: usize) -> &Lanes<f64> {
        if self.cache.blocks.is_empty() { self.points.at_points(index) } else { &self.looked_up }
    }

    #[inline]
    fn interpolate(&mut self, programs: &BlockPrograms, tile: &Tile, block: TileBlock, lane: usize) {
        let x = programs.places[block.column / SPAN];
        let z = programs.places[block.column % SPAN];
        // A cell's height is a power of two.
        let row = block.layer >> programs.step.ilog2();
        let layer_in_cell = block.layer & (programs.step - 1);
        let patch = x.strip * programs.layout.strips.len() + z.strip;
        let (below, above) = loop {
            match (self.cache.row(patch, row), self.cache.row(patch, row + 1)) {
                (Some(below), Some(above)) => break (below, above),
                _ => self.compute_rows(programs, tile, patch, row),
            }
        };
        let next = usize::from(!programs.layout.on_lattice);
        let west = x.node * PATCH_NODES + z.node;
        let east = west + next * PATCH_NODES;
        let cell = CellPosition { corners: [[west, west + next], [east, east + next]], x: x.fraction, z: z.fraction };
        for ((interpolated, below), above) in self.interpolated.iter_mut().zip(below).zip(above) {
            interpolated[lane] = along_y(layer_in_cell, programs.step, cell.bilinear(below), cell.bilinear(above));
        }
    }

    /// Computes the slab of the lattice that holds `row` and the one above it.
    #[cold]
    fn compute_rows(&mut self, programs: &BlockPrograms, tile: &Tile, patch: usize, row: usize) {
        let strips = &programs.layout.strips;
        let first = row - row % (MAX_ROWS - 1);
        let [x, z] = strips[patch / strips.len()]
            .lattice(&strips[patch % strips.len()], tile.key.origin().map(|blocks| blocks as f64));
        let rows = first..self.cache.rows_in_patch().min(first + MAX_ROWS);
        let heights: Vec<_> = rows.map(|row| f64::from(tile.min_y) + (row * programs.step) as f64).collect();
        self.lattice.set_columns(&x, &z);
        self.lattice.run_heights(&heights);
        self.cache.keep(patch, first, heights.len(), &self.lattice);
    }
}
