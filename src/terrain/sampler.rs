//! Evaluates functions at scattered blocks of a tile, for the few blocks that need values and not
//! only signs.

use std::sync::Arc;

use fearless_simd::Level;

use super::layout::{Layout, PATCH_NODES};
use super::mask::SPAN;
use super::tile::Tile;
use crate::density::{Cell, Evaluator, Graph, Interpolation, Interval, MAX_ROWS, NodeId, Program};
use crate::lanes::{LANES, Lanes, lerp};

/// A block of a tile or its rim.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub column: usize,
    pub layer: usize,
}

impl Spot {
    /// In the world, for a tile at full detail.
    #[inline]
    pub fn position(self, tile: &Tile) -> [i32; 3] {
        // The world ends within ±2³¹.
        let [x, z] = tile.key.origin().map(|blocks| blocks as i32 - 1);
        [x + (self.column / SPAN) as i32, tile.min_y + self.layer as i32, z + (self.column % SPAN) as i32]
    }
}

/// Some functions, compiled for a [`Sampler`].
pub(super) struct SamplerPlan {
    layout: Layout,
    step: usize,
    /// For each column along an axis: its strip, the node at or before it, and how far it is to the next.
    places: Vec<(usize, usize, f32)>,
    lattice: Arc<Program>,
    points: Arc<Program>,
}

impl SamplerPlan {
    /// `graph` must be free of caches.
    pub fn new(graph: &Graph, outputs: &[NodeId], cell: Cell) -> Self {
        let points = Program::compile(graph, outputs, Interpolation::Scattered, 1);
        let (layout, mut places) = (Layout::new(1, cell.width), Vec::new());
        for (index, strip) in layout.strips.iter().enumerate() {
            for run in &strip.runs {
                places.extend((0..run.columns.len()).map(|lane| (index, run.before[lane], run.fractions[lane])));
            }
        }
        let lattice = Arc::new(Program::compile(graph, points.inputs(), Interpolation::Corners, 1));
        Self { layout, step: cell.height as usize, places, lattice, points: Arc::new(points) }
    }
}

/// The rows of one tile's lattice that have been computed.
#[derive(Default)]
pub(super) struct Corners {
    inputs: usize,
    rows_in_patch: usize,
    /// For each row of each patch, where its inputs start in `values`.
    starts: Vec<Option<usize>>,
    values: Vec<Lanes<f32>>,
}

impl Corners {
    /// Keeps the `count` rows that `lattice` has just computed.
    pub fn keep(&mut self, patch: usize, first_row: usize, count: usize, lattice: &Evaluator) {
        for row in 0..count {
            self.starts[patch * self.rows_in_patch + first_row + row].get_or_insert_with(|| {
                self.values.extend((0..self.inputs).map(|input| *lattice.output(input, row)));
                self.values.len() - self.inputs
            });
        }
    }
}

pub(super) struct Sampler {
    lattice: Evaluator,
    points: Evaluator,
    /// Whoever has computed rows of the same lattice can save the sampler doing so.
    pub corners: Corners,
    blended: Vec<Lanes<f32>>,
}

impl Sampler {
    pub fn new(level: Level) -> Self {
        Self {
            lattice: Evaluator::new(level),
            points: Evaluator::new(level),
            corners: Corners::default(),
            blended: Vec::new(),
        }
    }

    /// Forgets the last tile.
    pub fn start(&mut self, plan: &SamplerPlan, layers: usize) {
        self.lattice.load(&plan.lattice);
        self.points.load(&plan.points);
        let corners = &mut self.corners;
        (corners.inputs, corners.rows_in_patch) = (plan.points.inputs().len(), layers / plan.step + 1);
        corners.starts.clear();
        corners.starts.resize(plan.layout.strips.len().pow(2) * corners.rows_in_patch, None);
        corners.values.clear();
        self.blended.resize(corners.inputs, Lanes::default());
    }

    /// The plan's first `N` outputs at up to [`LANES`] blocks of `tile`, and at least one.
    pub fn sample<const N: usize>(
        &mut self,
        plan: &SamplerPlan,
        tile: &Tile,
        spots: impl Iterator<Item = Spot>,
    ) -> [&Lanes<f64>; N] {
        let (mut at, mut count) = ([Lanes::default(); 3], 0);
        for (lane, spot) in spots.enumerate() {
            at.iter_mut().zip(spot.position(tile)).for_each(|(axis, blocks)| axis[lane] = blocks.into());
            if !self.blended.is_empty() {
                self.blend(plan, tile, spot, lane);
            }
            count = lane + 1;
        }
        for axis in &mut at {
            let last = axis[count - 1];
            axis[count..LANES].fill(last);
        }
        self.points.set_points(&at, &self.blended);
        std::array::from_fn(|output| self.points.at_points(output))
    }

    #[inline]
    fn blend(&mut self, plan: &SamplerPlan, tile: &Tile, spot: Spot, lane: usize) {
        let ((x_strip, x_node, x), (z_strip, z_node, z)) =
            (plan.places[spot.column / SPAN], plan.places[spot.column % SPAN]);
        // A cell's height is a power of two.
        let (row, y) = (spot.layer >> plan.step.ilog2(), (spot.layer & (plan.step - 1)) as f32 / plan.step as f32);
        let patch = x_strip * plan.layout.strips.len() + z_strip;
        let [below, above] = loop {
            match self.corners.starts[patch * self.corners.rows_in_patch + row..] {
                [Some(below), Some(above), ..] => break [below, above],
                _ => self.compute_rows(plan, tile, patch, row),
            }
        };
        let (node, next) = (x_node * PATCH_NODES + z_node, usize::from(!plan.layout.on_lattice));
        for (input, blended) in self.blended.iter_mut().enumerate() {
            let across = |start: usize| {
                let values = &self.corners.values[start + input];
                let along_z = |node: usize| lerp(z, values[node], values[node + next]);
                lerp(x, along_z(node), along_z(node + next * PATCH_NODES))
            };
            blended[lane] = lerp(y, across(below), across(above));
        }
    }

    /// Computes the slab of the lattice that holds `row` and the one above it.
    #[cold]
    fn compute_rows(&mut self, plan: &SamplerPlan, tile: &Tile, patch: usize, row: usize) {
        let (strips, first) = (&plan.layout.strips, row - row % (MAX_ROWS - 1));
        let [x, z] = strips[patch / strips.len()]
            .lattice(&strips[patch % strips.len()], tile.key.origin().map(|blocks| blocks as f64));
        let rows = first..self.corners.rows_in_patch.min(first + MAX_ROWS);
        let heights: Vec<_> = rows.map(|row| f64::from(tile.min_y) + (row * plan.step) as f64).collect();
        self.lattice.set_columns(&x, &z);
        let _ = self.lattice.bound(Interval::new(heights[0], heights[heights.len() - 1]), &[]);
        self.lattice.run(&heights, &[]);
        self.corners.keep(patch, first, heights.len(), &self.lattice);
    }
}
