//! The nodes of a tier: one in each cell of a hexagonal grid, on low ground.

use fearless_simd::Level;
use glam::{DVec2, I64Vec2};

use super::{PATCH_NODES, Rivers, square};
use crate::density::Evaluator;
use crate::lanes::Lanes;
use crate::noise::CellRng;

/// For each tier, a node takes the lowest of this many places. A wide cell needs more to find its valley.
const CANDIDATES: [usize; 3] = [8, 4, 2];
/// How far a node may be from the middle of its cell, in cells. More would let edges cross.
const JITTER: f64 = 0.32;
/// A node within this many cells of an earlier tier's river is on that river. So no edge crosses one.
const ON_RIVER: f64 = 0.6;
/// The longest edge from a node to an earlier tier's river, in cells.
pub(super) const LONGEST_EDGE: f64 = 2.2;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub position: DVec2,
    pub ground: f32,
    /// The level of the sea, or of an earlier tier's lake if that covers the node.
    pub standing_water: f32,
    /// The nearest point of an earlier tier's rivers, within [`LONGEST_EDGE`].
    pub confluence: Option<Confluence>,
    pub is_on_river: bool,
    /// From 0 to 1.
    pub random: f32,
}

/// A point of a river.
#[derive(Clone, Copy)]
pub(super) struct Confluence {
    pub position: DVec2,
    pub level: f32,
    pub flow: f32,
}

impl Node {
    pub fn is_under_water(&self) -> bool {
        self.ground < self.standing_water - 1.0
    }
}

/// The steps to a cell's six neighbours. Odd rows lie half a cell farther east.
pub(super) fn neighbours(cell: I64Vec2) -> [I64Vec2; 6] {
    let shift = cell.y & 1;
    [[-1, 0], [1, 0], [shift - 1, -1], [shift, -1], [shift - 1, 1], [shift, 1]].map(I64Vec2::from)
}

impl Rivers {
    /// The nodes of a patch, in the order of [`square`].
    pub(super) fn make_nodes(&self, tier: usize, patch: I64Vec2) -> Vec<Node> {
        let spacing = self.tiers[tier].spacing;
        let mut nodes = Vec::new();
        let mut places = Vec::new();
        for cell in square(patch * PATCH_NODES, PATCH_NODES) {
            let mut rng = CellRng::at(self.tiers[tier].seed, cell.into());
            let middle = cell.as_dvec2() + DVec2::new(0.25 + 0.5 * (cell.y & 1) as f64, 0.5);
            for _ in 0..CANDIDATES[tier] / 2 {
                let offset = DVec2::new(rng.between(-JITTER, JITTER), rng.between(-JITTER, JITTER));
                places.extend([middle + offset, middle - offset].map(|cells| cells * spacing));
            }
            nodes.push(Node { ground: f32::MAX, random: rng.uniform() as f32, ..Node::default() });
        }
        let mut evaluator = Evaluator::new(Level::new());
        for (index, ground) in self.ground(&mut evaluator, tier, &places).into_iter().enumerate() {
            let node = &mut nodes[index / CANDIDATES[tier]];
            if ground < node.ground {
                node.position = places[index];
                node.ground = ground;
            }
        }

        let at = [0, 1].map(|axis| Lanes::from_batch(&nodes, |node| node.position[axis]));
        let nearest = self.nearest(evaluator.level(), tier, &at, (LONGEST_EDGE * spacing) as f32);
        for (lane, node) in nodes.iter_mut().enumerate() {
            let (confluence, lake_level) = nearest.at(lane, node.position);
            node.standing_water = self.settings.sea_level.max(lake_level);
            node.confluence = confluence;
            node.is_on_river =
                confluence.is_some_and(|river| river.position.distance(node.position) < ON_RIVER * spacing);
        }
        nodes
    }
}
