//! Samples one function on a rectilinear grid, with trilinear interpolation where the function asks for it.

use std::sync::Arc;

use crate::density::{Cell, Evaluator, Interpolation, Interval, MAX_ROWS, NodeId, Program, SampleContext};
use crate::lanes::{LANES, Lanes, lerp};
use crate::recipe::Recipe;

/// Columns are batched in bands this deep. That makes a batch about square, and its bounds tight.
const BAND_DEPTH: usize = 11;

/// What `interpolated` and the caches do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Markers {
    /// What they do when blocks are decided, as in [`Graph::sample_block`](crate::density::Graph::sample_block).
    #[default]
    Applied,
    /// Nothing, as in [`Graph::sample`](crate::density::Graph::sample).
    Ignored,
}

/// Coordinates along x, y and z, at least one each. Its values are in the order of y, then z, then x.
pub type Grid = [Vec<f64>; 3];

/// A function, compiled for grids.
#[derive(Clone, Debug)]
pub struct GridFunction {
    program: Arc<Program>,
    /// Computes the program's inputs at the corners of cells, if it has any.
    lattice: Option<Lattice>,
}

#[derive(Clone, Debug)]
struct Lattice {
    program: Arc<Program>,
    cell: Cell,
}

impl GridFunction {
    /// Compiles a node of the recipe's graph.
    pub fn new(recipe: &Recipe, function: NodeId, markers: Markers) -> Self {
        let context = match markers {
            Markers::Applied => SampleContext::Block,
            Markers::Ignored => SampleContext::Outside,
        };
        let (graph, outputs) = recipe.graph.resolve_markers(&[(function, context)], recipe.cell.width);
        let compile = |outputs: &[_], interpolation| Arc::new(Program::compile(&graph, outputs, interpolation, 1));
        let program = compile(&outputs, Interpolation::Supplied);
        let lattice = (!program.inputs().is_empty())
            .then(|| Lattice { program: compile(program.inputs(), Interpolation::Corners), cell: recipe.cell });
        Self { program, lattice }
    }

    /// The size of the cells that it blends across, along x, y and z, if it blends at all.
    pub(super) fn cell_size(&self) -> Option<[f64; 3]> {
        self.lattice.as_ref().map(|Lattice { cell, .. }| [cell.width, cell.height, cell.width].map(f64::from))
    }

    /// The function's values. Test them with [`is_finite`](super::is_finite), since the evaluator clamps infinities.
    pub fn sample(&self, evaluator: &mut Evaluator, grid: &Grid) -> Vec<f32> {
        let mut inputs = Vec::new();
        if let Some(lattice) = &self.lattice
            && let Some(size) = self.cell_size()
        {
            let [x, y, z] = [0, 1, 2].map(|axis| AxisWeights::new(&grid[axis], size[axis]));
            let corners = [&x, &y, &z].map(|weights| weights.nodes.clone());
            // In the order in which tiles are blended, so that the rounding is the same.
            for values in evaluate(evaluator, &lattice.program, self.program.inputs().len(), &corners, &[]) {
                let along_z = z.apply(&values, x.nodes.len());
                let along_x = x.apply(&along_z, 1);
                inputs.push(y.apply(&along_x, grid[0].len() * grid[2].len()));
            }
        }
        evaluate(evaluator, &self.program, 1, grid, &inputs).remove(0)
    }

    /// [`Self::sample`], with infinities in place of the values that the evaluator has clamped.
    pub(crate) fn sample_unclamped(&self, evaluator: &mut Evaluator, grid: &Grid) -> Vec<f32> {
        let unclamped = |value: f32| if super::is_finite(value) { value } else { value * f32::INFINITY };
        self.sample(evaluator, grid).into_iter().map(unclamped).collect()
    }
}

/// The first `outputs` outputs of `program` over `grid`, given its inputs over the same.
fn evaluate(
    evaluator: &mut Evaluator,
    program: &Arc<Program>,
    outputs: usize,
    [xs, ys, zs]: &Grid,
    inputs: &[Vec<f32>],
) -> Vec<Vec<f32>> {
    let columns = serpentine_columns(xs.len(), zs.len());
    let mut values = vec![vec![0.0; columns.len() * ys.len()]; outputs];
    let mut rows = vec![vec![Lanes::default(); MAX_ROWS]; inputs.len()];
    let mut ranges = Vec::new();
    evaluator.load(program);
    for batch in columns.chunks(LANES) {
        // Spare lanes repeat the last column.
        let batch = Lanes::from_fn(|lane| batch[lane.min(batch.len() - 1)]);
        let indices = Lanes::from_fn(|lane| batch[lane][1] * xs.len() + batch[lane][0]);
        evaluator.set_columns(&Lanes::from_fn(|lane| xs[batch[lane][0]]), &Lanes::from_fn(|lane| zs[batch[lane][1]]));
        for (slab, heights) in ys.chunks(MAX_ROWS).enumerate() {
            let start = |row: usize| (slab * MAX_ROWS + row) * columns.len();
            ranges.clear();
            for (input, rows) in inputs.iter().zip(&mut rows) {
                let rows = &mut rows[..heights.len()];
                for (row, lanes) in rows.iter_mut().enumerate() {
                    lanes.assign(|lane| input[start(row) + indices[lane]]);
                }
                ranges.extend(rows.iter().map(Interval::around).reduce(Interval::union));
            }
            let low = heights.iter().copied().fold(f64::MAX, f64::min);
            let high = heights.iter().copied().fold(f64::MIN, f64::max);
            // Bounding prunes the branches that these heights cannot take. The bound itself is not needed.
            let _ = evaluator.bound(Interval::new(low, high), &ranges);
            evaluator.run(heights, &rows);
            for (output, values) in values.iter_mut().enumerate() {
                for row in 0..heights.len() {
                    let lanes = evaluator.output(output, row);
                    let values = &mut values[start(row)..];
                    for (&index, &value) in indices.iter().zip(lanes.iter()) {
                        values[index] = value;
                    }
                }
            }
        }
    }
    values
}

/// The x and z indices of every column, in bands along x that alternate in direction. So a batch that runs from one band
/// into the next still covers a compact area.
fn serpentine_columns(width: usize, depth: usize) -> Vec<[usize; 2]> {
    let mut columns = Vec::with_capacity(width * depth);
    for band in (0..depth).step_by(BAND_DEPTH) {
        let runs_forwards = band.is_multiple_of(2 * BAND_DEPTH);
        for step in 0..width {
            let x = if runs_forwards { step } else { width - 1 - step };
            columns.extend((band..depth.min(band + BAND_DEPTH)).map(|z| [x, z]));
        }
    }
    columns
}

/// The weights that interpolate from the corners of cells to some coordinates, along one axis.
struct AxisWeights {
    /// The corners that are needed, in ascending order.
    nodes: Vec<f64>,
    /// For each coordinate: the node at or before it, and how far it is to the next.
    steps: Vec<(usize, f32)>,
}

impl AxisWeights {
    fn new(coordinates: &[f64], cell_size: f64) -> Self {
        let around = |at: &f64| [(at / cell_size).floor(), (at / cell_size).ceil()].map(|cells| cells * cell_size);
        let mut nodes: Vec<_> = coordinates.iter().flat_map(around).collect();
        nodes.sort_by(f64::total_cmp);
        nodes.dedup();
        let step = |&at: &f64| {
            let before = nodes.partition_point(|&node| node <= at) - 1;
            (before, ((at - nodes[before]) / cell_size) as f32)
        };
        Self { steps: coordinates.iter().map(step).collect(), nodes }
    }

    /// Blends `values`, in which those of neighbouring nodes are `stride` apart.
    fn apply(&self, values: &[f32], stride: usize) -> Vec<f32> {
        let mut blended = Vec::with_capacity(values.len() / self.nodes.len() * self.steps.len());
        for line in values.chunks_exact(stride * self.nodes.len()) {
            for &(before, fraction) in &self.steps {
                let [a, b] =
                    [before, before + usize::from(fraction > 0.0)].map(|node| &line[node * stride..][..stride]);
                blended.extend(a.iter().zip(b).map(|(&a, &b)| lerp(fraction, a, b)));
            }
        }
        blended
    }
}
