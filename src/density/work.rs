//! An estimate of the work in a column of a world, made without doing any of it.

use super::{Blend, Cell, Graph, NodeId, Op};

/// What an octave of Perlin noise counts, where an addition counts 1.
const OCTAVE: f64 = 16.0;
/// What `end_islands` counts. Columns close together take less, since they share the search for islands, and those of
/// the farthest tiles take more.
const END_ISLANDS: f64 = 2048.0;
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
            let operations = match op {
                Op::Noise(noise) => noise.work() * OCTAVE,
                Op::Stack(stack) => stack.octaves_resolved(0.0) as f64 * OCTAVE,
                Op::EndIslands(_) => END_ISLANDS,
                Op::Spline(_) => inputs.len() as f64,
                Op::Blend(blend) => {
                    self.add(&inputs[..Blend::FIELDS], within(blend.tap_count() as f64, 1.0))?;
                    blend.tap_count() as f64
                }
                Op::TopSurface(search) => {
                    let tries = search.most_tries(graph.as_constant(inputs[3]));
                    self.add_each(&inputs[..1], within(1.0, tries), tries)?;
                    1.0
                }
                _ => 1.0,
            };
            at_corners.extend(graph.as_interpolated(id));
            let once = operations * columns;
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
