//! A static count of the operations in one column of a world, so that a costly recipe is refused before it runs.

use super::cost::OpCost;
use super::dag::Graph;
use super::node::{Node, NodeId};
use super::ops::{Blend, Cell, Op};

/// The least that is counted for starting on a function, and for the rows that hold a value which varies with y.
const SET_UP: f64 = 128.0;

/// How often some functions are evaluated.
#[derive(Clone, Copy)]
pub struct SampleCounts {
    /// The columns that are sampled, for each column of the world.
    pub columns: f64,
    /// The heights that are sampled in each of those columns.
    pub heights: f64,
    /// The size of the cells, if the arguments of `interpolated` are sampled only at their corners.
    pub cell: Option<Cell>,
}

/// A number of operations that is spent as functions are counted. It assumes that bounds never skip any.
pub struct WorkBudget<'a> {
    graph: &'a Graph,
    left: f64,
}

impl<'a> WorkBudget<'a> {
    /// A budget of `limit` operations.
    pub fn new(graph: &'a Graph, limit: u32) -> Self {
        Self { graph, left: limit.into() }
    }

    /// Charges the budget with `outputs`. `None` if it runs out.
    pub fn add(&mut self, outputs: &[NodeId], counts: SampleCounts) -> Option<()> {
        self.add_with_restarts(outputs, counts, 1.0)
    }

    /// In each column, the evaluator of single points starts afresh `starts` times.
    fn add_with_restarts(&mut self, outputs: &[NodeId], counts: SampleCounts, starts: f64) -> Option<()> {
        let graph = self.graph;
        let SampleCounts { columns, heights, cell } = counts;
        // Both evaluators start by looking through the whole graph.
        self.spend((SET_UP + graph.len() as f64 / 8.0) * (columns * starts).max(1.0))?;
        let mut at_corners = Vec::new();
        for id in graph.reachable(outputs, |op| cell.is_some() && *op == Op::Interpolated) {
            let Node { op, inputs } = graph.node(id);
            let within = |times: f64, heights| SampleCounts { columns: columns * starts * times, heights, cell: None };
            // Blends and searches evaluate their subfunctions many times.
            match op {
                Op::Blend(blend) => self.add(&inputs[..Blend::FIELDS], within(blend.tap_count() as f64, 1.0))?,
                Op::TopSurface(search) => {
                    let tries = search.most_tries(graph.as_constant(inputs[3]));
                    self.add_with_restarts(&inputs[..1], within(1.0, tries), tries)?;
                }
                Op::Trilinear(cell) => {
                    // A cell that is finer than the samples takes all its corners for each of them.
                    let corners = (4.0 / (columns * f64::from(cell.width).powi(2))).min(4.0);
                    self.add(&inputs[..1], within(corners, 2.0 * heights))?;
                }
                _ => {}
            }
            at_corners.extend(graph.as_interpolated(id));
            let once = OpCost::of(op, inputs.len()).operations * columns;
            self.spend(if graph.varies_y(id) { (once * heights).max(SET_UP) } else { once })?;
        }
        let Some(Cell { width, height }) = cell else { return Some(()) };
        let columns = columns / f64::from(width * width);
        let heights = heights / f64::from(height) + 1.0;
        self.add(&at_corners, SampleCounts { columns, heights, cell: None })
    }

    fn spend(&mut self, operations: f64) -> Option<()> {
        self.left -= operations;
        (self.left >= 0.0).then_some(())
    }
}
