//! Samples one function at every combination of some x, y and z.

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
    lattice: Option<(Arc<Program>, Cell)>,
}

impl GridFunction {
    /// Compiles a node of the recipe's graph.
    pub fn new(recipe: &Recipe, function: NodeId, markers: Markers) -> Self {
        let (graph, outputs) = match markers {
            Markers::Applied => recipe.graph.resolve_markers(&[(function, SampleContext::Block)], recipe.cell.width),
            Markers::Ignored => recipe.graph.resolve_markers(&[(function, SampleContext::Outside)], recipe.cell.width),
        };
        let compile = |outputs: &[_], interpolation| Arc::new(Program::compile(&graph, outputs, interpolation, 1));
        let program = compile(&outputs, Interpolation::Supplied);
        let lattice =
            (!program.inputs().is_empty()).then(|| (compile(program.inputs(), Interpolation::Corners), recipe.cell));
        Self { program, lattice }
    }

    /// The size of the cells that it blends across, along x, y and z, if it blends at all.
    pub(super) fn cell_size(&self) -> Option<[f64; 3]> {
        self.lattice.as_ref().map(|(_, cell)| [cell.width, cell.height, cell.width].map(f64::from))
    }

    /// Its values. See [`is_finite`](super::is_finite) for those that are no numbers.
    pub fn sample(&self, evaluator: &mut Evaluator, grid: &Grid) -> Vec<f32> {
        let mut inputs = Vec::new();
        if let Some(((lattice, _), size)) = self.lattice.as_ref().zip(self.cell_size()) {
            let [x, y, z] = [0, 1, 2].map(|axis| Blend::new(&grid[axis], size[axis]));
            let corners = [&x, &y, &z].map(|blend| blend.nodes.clone());
            // In the order in which tiles are blended, so that the rounding is the same.
            let blend = |values: Vec<f32>| {
                y.apply(&x.apply(&z.apply(&values, x.nodes.len()), 1), grid[0].len() * grid[2].len())
            };
            inputs.extend(sweep(evaluator, lattice, self.program.inputs().len(), &corners, &[]).into_iter().map(blend));
        }
        sweep(evaluator, &self.program, 1, grid, &inputs).remove(0)
    }
}

/// The first `outputs` outputs of `program` over `grid`, given its inputs over the same.
fn sweep(
    evaluator: &mut Evaluator,
    program: &Arc<Program>,
    outputs: usize,
    [xs, ys, zs]: &Grid,
    inputs: &[Vec<f32>],
) -> Vec<Vec<f32>> {
    let mut columns = Vec::with_capacity(xs.len() * zs.len());
    for band in (0..zs.len()).step_by(BAND_DEPTH) {
        // To and fro, so that a batch that runs into the next band stays in one place.
        let across = (0..xs.len()).map(|x| if band.is_multiple_of(2 * BAND_DEPTH) { x } else { xs.len() - 1 - x });
        across.for_each(|x| columns.extend((band..zs.len().min(band + BAND_DEPTH)).map(|z| [x, z])));
    }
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
                let gathered = rows[..heights.len()].iter_mut().enumerate().map(|(row, lanes)| {
                    lanes.assign(|lane| input[start(row) + indices[lane]]);
                    Interval::around(lanes)
                });
                ranges.extend(gathered.reduce(Interval::union));
            }
            let (low, high) = heights.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (low.min(y), high.max(y)));
            let _ = evaluator.bound(Interval::new(low, high), &ranges);
            evaluator.run(heights, &rows);
            for (output, values) in values.iter_mut().enumerate() {
                for row in 0..heights.len() {
                    let (lanes, values) = (evaluator.output(output, row), &mut values[start(row)..]);
                    indices.iter().zip(lanes.iter()).for_each(|(&index, &value)| values[index] = value);
                }
            }
        }
    }
    values
}

/// How to get from the corners of cells to some coordinates, along one axis.
struct Blend {
    /// The corners that are needed, in ascending order.
    nodes: Vec<f64>,
    /// For each coordinate: the node at or before it, and how far it is to the next.
    steps: Vec<(usize, f32)>,
}

impl Blend {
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
