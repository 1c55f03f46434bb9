//! An estimate of the work in a column of a world, made without doing any of it.

use super::cost::OpCost;
use super::{Blend, Cell, Graph, NodeId, Op};

/// The least that is counted for starting on a function, and for the rows that hold a value which varies with y.
const SET_UP: f64 = 128.0;

/// How often some functions are evaluated.
#[derive(Clone, Copy)]
pub struct Usage {
    /// For each column of the world.
    pub columns: f64,
    /// In each of those.
    pub heights: f64,
    /// Present if `interpolated` saves work.
    pub cell: Option<Cell>,
}

/// A count of operations, as if bounds never spared any. It stops once it is over its limit.
pub struct Work<'a> {
    graph: &'a Graph,
    left: f64,
}

impl<'a> Work<'a> {
    /// Nothing yet, out of `limit`.
    pub fn new(graph: &'a Graph, limit: u32) -> Self {
        Self { graph, left: limit.into() }
    }

    /// Counts `outputs` too. `None` if that is over the limit.
    pub fn add(&mut self, outputs: &[NodeId], usage: Usage) -> Option<()> {
        self.add_each(outputs, usage, 1.0)
    }

    /// In each column, the evaluator of single points starts afresh `starts` times.
    fn add_each(&mut self, outputs: &[NodeId], usage: Usage, starts: f64) -> Option<()> {
        let (graph, Usage { columns, heights, cell }) = (self.graph, usage);
        // Both evaluators start by looking through the whole graph.
        self.spend((SET_UP + graph.len() as f64 / 8.0) * (columns * starts).max(1.0))?;
        let mut at_corners = Vec::new();
        for id in graph.reachable(outputs, |op| cell.is_some() && *op == Op::Interpolated) {
            let (op, inputs) = (&graph.node(id).op, &graph.node(id).inputs);
            let within = |times: f64, heights| Usage { columns: columns * starts * times, heights, cell: None };
            // These two evaluate their first inputs at other places.
            match op {
                Op::Blend(blend) => self.add(&inputs[..Blend::FIELDS], within(blend.tap_count() as f64, 1.0))?,
                Op::TopSurface(search) => {
                    let tries = search.most_tries(graph.as_constant(inputs[3]));
                    self.add_each(&inputs[..1], within(1.0, tries), tries)?;
                }
                _ => {}
            }
            at_corners.extend(graph.as_interpolated(id));
            let once = OpCost::of(op, inputs.len()).operations * columns;
            self.spend(if graph.is_tall(id) { (once * heights).max(SET_UP) } else { once })?;
        }
        let Some(Cell { width, height }) = cell else { return Some(()) };
        let (columns, heights) = (columns / f64::from(width * width), heights / f64::from(height) + 1.0);
        self.add(&at_corners, Usage { columns, heights, cell: None })
    }

    fn spend(&mut self, operations: f64) -> Option<()> {
        self.left -= operations;
        (self.left >= 0.0).then_some(())
    }
}
