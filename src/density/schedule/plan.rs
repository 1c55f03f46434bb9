//! Finds the markers that show the game's order of work, and cuts a density into the steps above them and their leaves.

use foldhash::{HashMap, HashSet};

use super::form::Form;
use crate::density::graph::ops::{Axis, Cache, Cell, Op, QUART};
use crate::density::graph::{Graph, NodeId};

/// Where a function is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Level {
    /// At the blocks of a cell.
    Block,
    /// At the corners of cells, within `interpolated`.
    Corner,
}

/// One node at one level. An operand is the index of an earlier step.
#[derive(Debug)]
pub(super) enum Step {
    Constant(f64),
    /// The leaf with this index among those of its level.
    Leaf(usize),
    /// A node that needs no more than its operands, and a memory of its own if it is a cache.
    Node(Form<usize>),
    /// The interpolator with this index, at a block.
    Interpolated(usize),
    /// The same at a corner.
    Nested {
        interpolator: usize,
        argument: usize,
    },
    /// The cell cache with this index, at a block.
    CellCache(usize),
    /// The same at a corner.
    LastCell(usize),
}

/// An `interpolated` node.
pub(super) struct Interpolator {
    pub node: NodeId,
    /// The step of its argument.
    pub argument: usize,
}

/// A density whose values depend on the game's order of work.
pub(crate) struct Plan {
    pub(super) cell: Cell,
    pub(super) steps: Vec<Step>,
    pub(super) root: usize,
    /// In the order in which the game evaluates them.
    pub(super) interpolators: Vec<Interpolator>,
    /// The step of the argument of each `cache_all_in_cell`, likewise.
    pub(super) cell_caches: Vec<usize>,
    /// By [`Level`].
    pub(super) leaves: [Vec<NodeId>; 2],
    /// Whether any corner reads what the last cell has left behind.
    pub(super) carries_over: bool,
    /// One of the markers that make it necessary.
    pub(crate) cause: NodeId,
}

impl Plan {
    /// How deep its steps may nest. They are interpreted by recursion.
    pub(crate) const MAX_DEPTH: usize = 256;
    /// The most steps that one block may take. As in the game, a step that is read twice is taken twice.
    pub(crate) const MAX_VISITS: usize = 1000;
    /// The most values of leaves that one thread may hold.
    const MAX_LEAF_VALUES: usize = 1 << 25;

    /// `None` if the order makes no difference to `density`, or the graph is not of a game in which it could.
    pub(crate) fn new(graph: &Graph, density: NodeId, cell: Cell) -> Option<Self> {
        if !graph.is_of_f64_game() {
            return None;
        }
        let order = in_game_order(graph, density);
        let with_op = |op: Op| Vec::from_iter(order.iter().copied().filter(|&id| graph.node(id).op == op));
        let interpolated = with_op(Op::Interpolated);
        let cell_caches = with_op(Op::Cache(Cache::Cell));
        let argument = |id: &NodeId| graph.node(*id).inputs[0];
        let roots = Vec::from_iter(
            (interpolated.iter().map(|id| (argument(id), Level::Corner)))
                .chain(cell_caches.iter().map(|id| (argument(id), Level::Block)))
                .chain([(density, Level::Block)]),
        );
        let survey = Survey::new(graph, &order, &roots, cell);
        let cause = survey.quirks.iter().map(|&(id, _)| id).min()?;

        let mut builder = Builder::default();
        let index_of = |nodes: &[NodeId]| HashMap::from_iter(nodes.iter().copied().zip(0..));
        let interpolator_of = index_of(&interpolated);
        let cell_cache_of = index_of(&cell_caches);
        // The argument of a marker comes before it, at either level.
        for (&id, level) in order.iter().flat_map(|id| [(id, Level::Corner), (id, Level::Block)]) {
            if !survey.asked.contains(&(id, level)) {
                continue;
            }
            let form = Form::of(graph, id);
            let inner = match form {
                Form::Interpolated(_) => Level::Corner,
                _ => level,
            };
            let reads_step = form.operands().0.iter().any(|&operand| builder.stateful.contains(&(operand, inner)));
            if !reads_step && !survey.quirks.contains(&(id, level)) {
                continue;
            }
            let step = match (form, level) {
                (Form::Interpolated(_), Level::Block) => Step::Interpolated(interpolator_of[&id]),
                (Form::Interpolated(argument), Level::Corner) => Step::Nested {
                    interpolator: interpolator_of[&id],
                    argument: builder.step_of(graph, argument, level),
                },
                (Form::Cell(_), Level::Block) => Step::CellCache(cell_cache_of[&id]),
                (Form::Cell(_), Level::Corner) => Step::LastCell(cell_cache_of[&id]),
                (form, _) => Step::Node(form.map(|operand| builder.step_of(graph, operand, level))),
            };
            builder.stateful.insert((id, level));
            builder.push(id, level, step);
        }

        let mut roots = roots.into_iter().map(|(id, level)| builder.step_of(graph, id, level));
        let interpolators =
            interpolated.iter().zip(&mut roots).map(|(&node, argument)| Interpolator { node, argument }).collect();
        let mut cell_caches: Vec<_> = roots.collect();
        let root = cell_caches.pop()?;
        let Builder { steps, leaves, .. } = builder;
        let carries_over = steps.iter().any(|step| matches!(step, Step::Nested { .. } | Step::LastCell(_)));
        Some(Self { cell, steps, root, interpolators, cell_caches, leaves, carries_over, cause })
    }

    /// Whether it is within the limits on depth, time and memory, in a world of this many layers.
    pub(crate) fn is_affordable(&self, layers: usize) -> bool {
        let mut depths = Vec::<usize>::with_capacity(self.steps.len());
        let mut visits = Vec::<usize>::with_capacity(self.steps.len());
        // However often a `cache_once` is asked, it takes its argument once.
        let mut cached = 0_usize;
        for step in &self.steps {
            let operands = match step {
                Step::Node(form) => form.operands().0,
                &Step::Nested { argument, .. } => vec![argument],
                _ => Vec::new(),
            };
            depths.push(1 + operands.iter().map(|&operand| depths[operand]).max().unwrap_or(0));
            let costs = Vec::from_iter(operands.iter().map(|&operand| visits[operand]));
            let dearest_branch = || costs[1..].iter().copied().max().unwrap_or(0);
            let within = match step {
                Step::Node(Form::Select { .. }) => costs[0] + dearest_branch(),
                Step::Node(Form::Single(Op::Spline(_), _)) => costs[0] + 2 * dearest_branch(),
                Step::Node(Form::Once(_)) => {
                    cached += costs[0];
                    0
                }
                _ => costs.iter().sum(),
            };
            // Capped, so that no sum overflows.
            visits.push((1 + within).min(Self::MAX_VISITS * 4096));
        }
        let blocks_in_cell = (self.cell.width.pow(2) * self.cell.height) as usize;
        let at_corners: usize = self.interpolators.iter().map(|interpolator| visits[interpolator.argument]).sum();
        let at_blocks: usize = self.cell_caches.iter().chain([&self.root]).map(|&step| visits[step]).sum();
        let leaves = self.leaves.iter().map(Vec::len).sum::<usize>() + self.interpolators.len();
        depths.iter().all(|&depth| depth <= Self::MAX_DEPTH)
            && at_blocks + cached + at_corners / blocks_in_cell <= Self::MAX_VISITS
            && leaves * 16 * self.cell.width.max(QUART as u32) as usize * layers <= Self::MAX_LEAF_VALUES
    }
}

/// `root` and its operands, short of those of a `flat_cache`: depth first, from the left, each after its own.
fn in_game_order(graph: &Graph, root: NodeId) -> Vec<NodeId> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; graph.len()];
    let mut stack = vec![(root, false)];
    while let Some((id, is_finished)) = stack.pop() {
        if is_finished {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id.0], true) {
            stack.push((id, true));
            if graph.node(id).op != Op::Cache(Cache::Flat) {
                stack.extend(graph.node(id).operands().iter().rev().map(|&operand| (operand, false)));
            }
        }
    }
    order
}

/// What follows from the ways in which each node is asked.
#[derive(Default)]
struct Survey {
    asked: HashSet<(NodeId, Level)>,
    /// The markers that do more than the ordinary evaluator makes of them.
    quirks: HashSet<(NodeId, Level)>,
}

impl Survey {
    /// Each of `roots` is asked for whole batches, in this order.
    fn new(graph: &Graph, order: &[NodeId], roots: &[(NodeId, Level)], cell: Cell) -> Self {
        // Unlike `Graph::varies_y`, these take account of `flat_cache`.
        let mut varies_y = vec![false; graph.len()];
        let mut varies_in_cell = vec![false; graph.len()];
        for &id in order {
            let node = graph.node(id);
            let any = |varies: &[bool]| node.operands().iter().any(|operand| varies[operand.0]);
            (varies_y[id.0], varies_in_cell[id.0]) = match node.op {
                Op::Coordinate(axis) => (axis == Axis::Y, true),
                Op::Cache(Cache::Flat) => (false, cell.width > QUART as u32),
                Op::Interpolated => (any(&varies_y), true),
                _ => (any(&varies_y), any(&varies_in_cell)),
            };
        }

        let mut survey = Self::default();
        let mut requests = HashSet::default();
        let mut stack = Vec::from_iter(roots.iter().rev().map(|&(id, level)| (id, level, true)));
        while let Some(request @ (id, level, is_whole)) = stack.pop() {
            if !requests.insert(request) {
                continue;
            }
            survey.asked.insert((id, level));
            let form = Form::of(graph, id);
            let (is_quirk, asks_operands) = match (&form, level) {
                // It has kept the results of the whole batch.
                (Form::Once(_), _) if !is_whole && requests.contains(&(id, level, true)) => (false, false),
                (Form::Once(_), Level::Block) => (!is_whole && varies_in_cell[id.0], true),
                (Form::Column(_), _) => (!is_whole && varies_y[id.0], true),
                (Form::Interpolated(_), Level::Block) => (graph.needs(id).is_any(), false),
                (Form::Interpolated(_), Level::Corner) => (!is_whole, false),
                (Form::Cell(_), _) => (level == Level::Corner, false),
                _ => (false, true),
            };
            if is_quirk {
                survey.quirks.insert((id, level));
            }
            if asks_operands {
                let (operands, asked_alike) = form.operands();
                let operands = operands.into_iter().enumerate().rev();
                stack.extend(operands.map(|(position, operand)| (operand, level, is_whole && position < asked_alike)));
            }
        }
        survey
    }
}

#[derive(Default)]
struct Builder {
    steps: Vec<Step>,
    leaves: [Vec<NodeId>; 2],
    indices: HashMap<(NodeId, Level), usize>,
    /// The nodes that are no leaves.
    stateful: HashSet<(NodeId, Level)>,
}

impl Builder {
    /// A node that has no step yet becomes a leaf.
    fn step_of(&mut self, graph: &Graph, id: NodeId, level: Level) -> usize {
        if let Some(&index) = self.indices.get(&(id, level)) {
            return index;
        }
        let leaves = &mut self.leaves[level as usize];
        let step = graph.as_constant(id).map(Step::Constant).unwrap_or_else(|| {
            leaves.push(id);
            Step::Leaf(leaves.len() - 1)
        });
        self.push(id, level, step)
    }

    fn push(&mut self, id: NodeId, level: Level, step: Step) -> usize {
        self.indices.insert((id, level), self.steps.len());
        self.steps.push(step);
        self.steps.len() - 1
    }
}
