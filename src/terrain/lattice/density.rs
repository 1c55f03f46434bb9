//! A density split in two programs: one for the lattice, and one for each block that reads the interpolated results.

use std::sync::Arc;

use fearless_simd::Level;

use super::layout::Layout;
use crate::density::{Cell, Evaluator, Graph, Interpolation, Interval, MAX_ROWS, NodeId, Program, SampleContext};
use crate::lanes::Lanes;

/// A density, compiled for one level of detail.
pub(crate) struct DensityPrograms {
    pub(super) layout: Layout,
    /// Blocks between one lattice column and the next, at full detail.
    pub(super) cell_width: u32,
    /// Layers between one lattice sample and the next.
    pub step: usize,
    /// Computes what is interpolated, on the lattice.
    pub lattice: Arc<Program>,
    /// Computes the density from that, for each block. `None` if it is the density already.
    pub blocks: Option<Arc<Program>>,
}

impl DensityPrograms {
    /// The split and the height of a cell do not depend on `stride`. Interpolating more than full detail does would move
    /// thresholds, and lose layers that are thinner than a cell.
    pub fn new(graph: &Graph, density: NodeId, cell: Cell, stride: u32) -> Self {
        let (mut graph, outputs) = graph.resolve_markers(&[(density, SampleContext::Block)], cell.width);
        let (outputs, mut cell) = graph.on_one_lattice(&outputs, cell);
        let density = outputs[0];
        let compile = |outputs: &[_], interpolation| Arc::new(Program::compile(&graph, outputs, interpolation, stride));
        let (lattice, blocks) = if let Some(argument) = graph.as_interpolated(density) {
            (compile(&[argument], Interpolation::PassThrough), None)
        } else {
            let blocks = compile(&[density], Interpolation::Supplied);
            if blocks.inputs().is_empty() && stride > 1 {
                // Nothing is interpolated. With a node at every block, the fields can reuse the 2D noise samples.
                cell = Cell { width: 1, height: 1 };
                (blocks, None)
            } else {
                if blocks.inputs().is_empty() {
                    // Nothing reads the lattice, so the cell only sets the size of a batch.
                    cell = Cell { width: 16, height: 16 };
                }
                (compile(blocks.inputs(), Interpolation::Corners), Some(blocks))
            }
        };
        Self {
            layout: Layout::new(stride, cell.width),
            cell_width: cell.width,
            step: cell.height as usize,
            lattice,
            blocks,
        }
    }

    /// How many values are interpolated.
    pub fn inputs(&self) -> usize {
        self.blocks.as_ref().map_or(1, |blocks| blocks.inputs().len())
    }

    /// Where the lattice has a node in every column, lets `program` reuse its 2D noise samples.
    pub fn share_noises(&mut self, program: &mut Program) {
        if self.layout.on_lattice {
            program.share_noises(Arc::make_mut(&mut self.lattice));
        }
    }
}

/// The evaluators and buffers that run some [`DensityPrograms`].
pub(super) struct DensityEvaluator {
    pub lattice: Evaluator,
    pub blocks: Evaluator,
    /// For each interpolated value, its rows within one span.
    pub interpolated: Vec<Vec<Lanes<f32>>>,
    /// For each interpolated value, its range in the region at hand.
    pub ranges: Vec<Interval>,
}

impl DensityEvaluator {
    pub fn new(simd: Level) -> Self {
        Self {
            lattice: Evaluator::new(simd),
            blocks: Evaluator::new(simd),
            interpolated: Vec::new(),
            ranges: Vec::new(),
        }
    }

    pub fn load(&mut self, programs: &DensityPrograms) {
        self.lattice.load(&programs.lattice);
        if let Some(blocks) = &programs.blocks {
            self.blocks.load(blocks);
        }
        self.interpolated.resize_with(programs.inputs(), || vec![Lanes::default(); MAX_ROWS]);
    }

    /// Sets `ranges` to bounds on the lattice's outputs, over its current columns and the heights `y`.
    pub fn bound_lattice(&mut self, y: Interval) {
        self.ranges.clear();
        self.ranges.extend(self.lattice.bound(y, &[]));
    }

    /// Whether the blocks at the heights `y` are all solid or all open, if `ranges` is enough to tell.
    #[inline]
    pub fn is_solid(&mut self, programs: &DensityPrograms, y: Interval) -> Option<bool> {
        let density = match programs.blocks {
            Some(_) => self.blocks.bound(y, &self.ranges).next(),
            None => self.ranges.first().copied(),
        };
        density.and_then(Interval::is_solid)
    }
}
