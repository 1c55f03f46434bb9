//! Routes the water of a tier: least-cost paths to the outlets, then flow accumulation and water levels.
//!
//! A path costs at least 1 for each step, and none may cost more than a limit. So a node's receiver depends only on the
//! nodes within that many steps, and its flow only on those within twice as many. A *block* of nodes is routed together
//! with such a margin, which gives exactly what routing the whole plane would.

use glam::{DVec2, I64Vec2};

use super::nodes::{Node, neighbours};
use super::{PATCH_NODES, Rivers, square, square_kilometres};

/// Patches along the side of a block.
const BLOCK_PATCHES: i64 = 3;
/// The margin of a block in patches, for each tier. The first has the farthest to go.
const MARGIN_PATCHES: [i64; 3] = [3, 2, 2];
/// The least cost of a step. Costs are whole numbers, so that sums do not depend on their order.
const STEP: usize = 16;
/// What a step costs more, in steps, if it goes to the highest neighbour and not to the lowest.
const HIGH_GROUND_COST: f32 = 1.6;
/// A climb at this slope costs a step more. A river that takes it cuts through the rise.
const COSTLY_SLOPE: f32 = 0.012;
/// A hollow becomes a closed lake unless its way out costs less than the limit less this many steps.
const CLOSED_BASIN_STEPS: [usize; 3] = [6, 3, 3];
/// The most that a lake rises above the floor of its hollow, in blocks.
const DEEPEST_HOLLOW: f32 = 12.0;
/// Every river cuts down this many blocks, however low it is.
const LEAST_CUT: f32 = 1.5;

/// A river from a node to its receiver.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [DVec2; 2],
    /// Of the water at each end.
    pub levels: [f32; 2],
    /// In km² drained.
    pub flows: [f32; 2],
    pub lake: Option<Lake>,
    pub random: f32,
}

/// A lake at the start of an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lake {
    /// The river flows through it.
    Open,
    /// The river ends in it.
    Closed,
}

/// The edge that starts at each node of a block, in the order of [`square`].
pub(super) struct Drainage(Vec<Option<Edge>>);

/// The nodes of a block and of its margin, in the order of [`square`].
struct Window {
    first: I64Vec2,
    side: i64,
    nodes: Vec<Node>,
}

/// What has been found for one node of a window.
#[derive(Clone, Copy)]
struct Route {
    /// Of the cheapest way to an outlet.
    cost: usize,
    /// Which of its neighbours it drains to. An outlet has none.
    direction: Option<usize>,
    /// The lowest and the highest ground of its neighbours.
    around: [f32; 2],
    /// The level and the flow of the water that its path ends in.
    mouth_level: f32,
    mouth_flow: f32,
    /// How many nodes drain through it.
    catchment: u32,
    /// The flow of the streams that arrive at it.
    inflow: f32,
    level: f32,
}

impl Rivers {
    /// The edges that start in a patch.
    pub(super) fn edges(&self, tier: usize, patch: I64Vec2) -> Vec<Edge> {
        // The origin lies in the middle of a block.
        let block = (patch + BLOCK_PATCHES / 2).div_euclid(I64Vec2::splat(BLOCK_PATCHES));
        let first_patch = block * BLOCK_PATCHES - BLOCK_PATCHES / 2;
        let slot = self.tiers[tier].drainage.slot(block);
        let Drainage(edges) = slot.get_or_init(|| self.drain(tier, first_patch));
        let index = |cell: I64Vec2| (cell.x * BLOCK_PATCHES * PATCH_NODES + cell.y) as usize;
        square((patch - first_patch) * PATCH_NODES, PATCH_NODES).filter_map(|cell| edges[index(cell)]).collect()
    }

    fn drain(&self, tier: usize, first_patch: I64Vec2) -> Drainage {
        let margin = MARGIN_PATCHES[tier];
        let window = self.window(tier, first_patch - margin, BLOCK_PATCHES + 2 * margin);
        let (mut routes, order) = self.find_paths(tier, &window);
        self.find_mouths(&window, &mut routes, &order);
        let area = square_kilometres(self.tiers[tier].spacing);
        for &index in order.iter().rev() {
            self.accumulate(&window, &mut routes, index, area);
        }
        let cells = square(first_patch * PATCH_NODES, BLOCK_PATCHES * PATCH_NODES);
        Drainage(cells.map(|cell| self.edge(&window, &routes, window.index(cell), area)).collect())
    }

    fn window(&self, tier: usize, first_patch: I64Vec2, patches: i64) -> Window {
        let side = patches * PATCH_NODES;
        let mut window =
            Window { first: first_patch * PATCH_NODES, side, nodes: vec![Node::default(); (side * side) as usize] };
        for patch in square(first_patch, patches) {
            let slot = self.tiers[tier].nodes.slot(patch);
            let nodes = slot.get_or_init(|| self.make_nodes(tier, patch));
            for (row, nodes) in (0..).zip(nodes.chunks(PATCH_NODES as usize)) {
                let start = window.index(patch * PATCH_NODES + I64Vec2::new(row, 0));
                window.nodes[start..][..nodes.len()].copy_from_slice(nodes);
            }
        }
        window
    }

    /// Dijkstra's algorithm with a bucket queue. Also returns the nodes that drain anywhere, each after its receiver.
    fn find_paths(&self, tier: usize, window: &Window) -> (Vec<Route>, Vec<usize>) {
        let most_steps = (MARGIN_PATCHES[tier] * PATCH_NODES) as usize / 2 - 1;
        let mut buckets = vec![Vec::new(); most_steps * STEP + 1];
        let mut routes = vec![Route::UNREACHED; window.nodes.len()];
        for (index, node) in window.nodes.iter().enumerate() {
            let Some(neighbours) = window.neighbours(index) else { continue };
            let grounds = neighbours.map(|neighbour| window.nodes[neighbour].ground);
            let route = &mut routes[index];
            route.around = [grounds.into_iter().fold(f32::MAX, f32::min), grounds.into_iter().fold(f32::MIN, f32::max)];
            if node.is_outlet() {
                route.cost = 0;
            } else if route.is_hollow(node) {
                route.cost = (most_steps - CLOSED_BASIN_STEPS[tier]) * STEP;
            } else {
                continue;
            }
            buckets[route.cost].push(index);
        }

        let costly_climb = 3.0 + COSTLY_SLOPE * self.tiers[tier].spacing as f32;
        let mut order = Vec::new();
        for cost in 0..buckets.len() {
            for receiver in std::mem::take(&mut buckets[cost]) {
                let Some(donors) = window.neighbours(receiver).filter(|_| routes[receiver].cost == cost) else {
                    continue;
                };
                order.push(receiver);
                for (direction, donor) in donors.into_iter().enumerate() {
                    if routes[donor].cost < cost + STEP {
                        continue;
                    }
                    let steps = routes[donor].step_cost(&window.nodes[donor], &window.nodes[receiver], costly_climb);
                    let total = cost + (steps * STEP as f32) as usize;
                    let route = &mut routes[donor];
                    let direction = Some(Window::OPPOSITE[direction]);
                    // Ties go by direction, which is the same in every window.
                    if total < buckets.len() && (total, direction) < (route.cost, route.direction) {
                        buckets[total].extend((total < route.cost).then_some(donor));
                        route.cost = total;
                        route.direction = direction;
                    }
                }
            }
        }
        (routes, order)
    }

    /// Gives each node the mouth of its path, and the level that its water would have by itself.
    fn find_mouths(&self, window: &Window, routes: &mut [Route], order: &[usize]) {
        for &index in order {
            let node = &window.nodes[index];
            let route = routes[index];
            let surface =
                if route.is_hollow(node) { route.around[0].min(node.ground + DEEPEST_HOLLOW) } else { node.ground };
            let (mouth_level, mouth_flow) = match window.receiver(index, &route) {
                Some(receiver) if window.nodes[receiver].is_outlet() => window.mouth(index, receiver).1,
                Some(receiver) => (routes[receiver].mouth_level, routes[receiver].mouth_flow),
                None => ((surface - 2.0 * LEAST_CUT).max(node.standing_water), f32::MAX),
            };
            let level = (surface - LEAST_CUT - self.settings.depth * (surface - mouth_level)).max(mouth_level);
            routes[index] = Route { mouth_level, mouth_flow, level, catchment: 1, ..route };
        }
    }

    /// Hands a node's water on to its receiver. A river never climbs, so it cuts through any rise.
    fn accumulate(&self, window: &Window, routes: &mut [Route], index: usize, area: f32) {
        let route = routes[index];
        let Some(receiver) = window.receiver(index, &route) else { return };
        let receiver = &mut routes[receiver];
        receiver.catchment += route.catchment;
        if route.drained(area) >= self.least_flow {
            receiver.inflow = receiver.inflow.max(route.drained(area));
            receiver.level = receiver.level.min(route.level);
        }
    }

    fn edge(&self, window: &Window, routes: &[Route], index: usize, area: f32) -> Option<Edge> {
        let node = &window.nodes[index];
        let route = &routes[index];
        if node.is_outlet() || route.drained(area) < self.least_flow {
            return None;
        }
        let (end, end_level, lake) = match window.receiver(index, route) {
            Some(receiver) => {
                let has_lake = route.is_hollow(node) && f64::from(node.random) < self.settings.lakes;
                let (end, level) = match &window.nodes[receiver] {
                    outlet if outlet.is_outlet() => (window.mouth(index, receiver).0, route.mouth_level),
                    next => (next.position, routes[receiver].level),
                };
                (end, level, has_lake.then_some(Lake::Open))
            }
            None if route.inflow > 0.0 => {
                let grounds = window.neighbours(index)?.map(|neighbour| &window.nodes[neighbour]);
                let lowest = grounds.into_iter().min_by(|a, b| a.ground.total_cmp(&b.ground))?;
                (lowest.position, route.level, Some(Lake::Closed))
            }
            None => return None,
        };
        // A source starts small, and a lake has one flow all over.
        let flow = route.drained(area);
        let first_flow = if lake.is_some() { flow } else { route.inflow.max(flow / 4.0) };
        Some(Edge {
            ends: [node.position, end],
            levels: [route.level, end_level],
            flows: [first_flow, flow].map(|flow| flow.min(route.mouth_flow)),
            lake,
            random: node.random,
        })
    }
}

impl Node {
    fn is_outlet(&self) -> bool {
        self.is_on_river || self.is_under_water()
    }
}

impl Route {
    const UNREACHED: Self = Self {
        cost: usize::MAX,
        direction: None,
        around: [0.0; 2],
        mouth_level: 0.0,
        mouth_flow: 0.0,
        catchment: 0,
        inflow: 0.0,
        level: 0.0,
    };

    fn is_hollow(&self, node: &Node) -> bool {
        node.ground + 0.25 < self.around[0]
    }

    /// In km².
    fn drained(&self, area: f32) -> f32 {
        self.catchment as f32 * area
    }

    /// The cost of going from this route's `node` to `next`, in steps. It is at least 1.
    fn step_cost(&self, node: &Node, next: &Node, costly_climb: f32) -> f32 {
        let [lowest, highest] = self.around;
        let river = node.confluence.filter(|_| next.is_on_river).map_or(f32::MIN, |river| river.level);
        let climb = (next.ground.max(river) - node.ground).max(0.0);
        let rank = ((next.ground - lowest) / (highest - lowest + 1.0)).clamp(0.0, 1.0);
        1.0 + HIGH_GROUND_COST * rank + climb / costly_climb + 0.3 * next.random
    }
}

impl Window {
    /// For each of [`neighbours`], the one that leads back.
    const OPPOSITE: [usize; 6] = [1, 0, 5, 4, 3, 2];

    fn index(&self, cell: I64Vec2) -> usize {
        ((cell.x - self.first.x) * self.side + cell.y - self.first.y) as usize
    }

    /// `None` at the window's border.
    fn neighbours(&self, index: usize) -> Option<[usize; 6]> {
        let side = self.side as u32;
        let [x, z] = [index as u32 / side, index as u32 % side];
        let cell = self.first + I64Vec2::new(x.into(), z.into());
        let is_inside = x > 0 && z > 0 && x < side - 1 && z < side - 1;
        is_inside.then(|| neighbours(cell).map(|step| self.index(cell + step)))
    }

    fn receiver(&self, index: usize, route: &Route) -> Option<usize> {
        Some(self.neighbours(index)?[route.direction?])
    }

    /// Where the river from `index` to the outlet `receiver` ends, and the level and the flow there.
    fn mouth(&self, index: usize, receiver: usize) -> (DVec2, (f32, f32)) {
        let outlet = &self.nodes[receiver];
        match self.nodes[index].confluence.or(outlet.confluence).filter(|_| outlet.is_on_river) {
            Some(river) => (river.position, (river.level, river.flow)),
            None => (outlet.position, (outlet.standing_water, outlet.confluence.map_or(f32::MAX, |river| river.flow))),
        }
    }
}
