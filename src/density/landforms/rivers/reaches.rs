//! The course of each edge: midpoint displacement towards low ground, cut into straight reaches. And its lake.

use std::ops::Range;

use fearless_simd::Level;
use glam::{DVec2, I64Vec2, Vec2};

use super::drainage::{Edge, Lake};
use super::{PATCH_NODES, Rivers, TIER_SCALES, square_kilometres};
use crate::density::Evaluator;
use crate::lanes::{greatest, least, lerp};
use crate::noise::{CellRng, Seed};

/// How far a midpoint may move sideways, as a share of the length that it halves.
const DISPLACEMENT: f64 = 0.2;
/// Half the width of the narrowest channel, in blocks. Any less would break up into pools.
const LEAST_HALF_WIDTH: f32 = 1.5;
/// The farthest that a valley or a lake's rim reaches from its river, in cells of its tier.
pub(super) const WIDEST_VALLEY: f32 = 1.1;
/// On a reach that is steeper than this, the water drops in falls of about [`FALL_BLOCKS`].
const FALL_SLOPE: f32 = 0.3;
const FALL_BLOCKS: f32 = 3.0;
/// The radii that a lake may have, in cells. It takes the largest at which the ground all round holds it.
const LAKE_RADII: [f64; 4] = [0.14, 0.26, 0.42, 0.65];
/// No lake is wider than it would be on a grid of this scale, since its rim would pass valleys between the probes.
const LARGEST_LAKE_SCALE: f64 = 6.0;
/// The directions in which that ground is sampled, with their opposites.
const LAKE_PROBES: [[f64; 2]; 6] = [[1.0, 0.0], [0.87, 0.5], [0.5, 0.87], [0.0, 1.0], [-0.5, 0.87], [-0.87, 0.5]];

/// How many reaches an edge has, in the tier of this scale.
pub(super) fn per_edge(scale: f64) -> u32 {
    4 * scale.sqrt() as u32
}

/// A straight piece of river. Positions count from the origin of its patch.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub start: Vec2,
    /// To its lower end.
    pub step: Vec2,
    pub level: f32,
    /// How much lower the water is at its end.
    pub drop: f32,
    /// In how many falls it drops, or 0 if it drops evenly.
    pub falls: f32,
    /// In km² drained.
    pub flow: f32,
    pub half_width: f32,
    /// How far the valley's floor reaches from the middle of the channel, and its sides from there.
    pub floor_width: f32,
    pub side_width: f32,
    /// How far the floor lies beneath the water of a lake, or 0.
    pub lake_depth: f32,
}

/// A lake fills the ground that is lower than its level, within a circle. The ground is raised to hold it at that rim.
#[derive(Clone, Copy)]
pub(super) struct LakeDisc {
    pub centre: Vec2,
    pub radius: f32,
    pub level: f32,
    pub flow: f32,
}

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

/// The rivers that start in a patch of nodes.
pub(super) struct Patch {
    pub origin: DVec2,
    /// For each edge: what its valley covers, and which of `reaches` are its own.
    pub edges: Vec<(Bounds, Range<usize>)>,
    pub reaches: Vec<Reach>,
    pub lakes: Vec<LakeDisc>,
}

/// A point of a course, with the height of the ground there.
#[derive(Clone, Copy)]
struct Vertex {
    position: DVec2,
    ground: f32,
}

impl Rivers {
    pub(super) fn make_patch(&self, tier: usize, patch: I64Vec2) -> Patch {
        let origin = (patch * PATCH_NODES).as_dvec2() * self.tiers[tier].spacing;
        let edges = self.edges(tier, patch);
        let mut evaluator = Evaluator::new(Level::new());
        let courses = self.courses(&mut evaluator, tier, &edges);
        let lake_radii = self.lake_radii(&mut evaluator, tier, &edges);
        let mut patch = Patch { origin, edges: Vec::new(), reaches: Vec::new(), lakes: Vec::new() };
        for ((edge, course), lake_radius) in edges.iter().zip(courses).zip(lake_radii) {
            self.add_edge(&mut patch, tier, edge, &course, lake_radius);
        }
        patch
    }

    /// Halves every edge several times. Each new vertex takes the lower of two places, one to each side.
    fn courses(&self, evaluator: &mut Evaluator, tier: usize, edges: &[Edge]) -> Vec<Vec<Vertex>> {
        let ends = |edge: &Edge| edge.ends.map(|position| Vertex { position, ground: f32::MAX }).to_vec();
        let mut courses: Vec<_> = edges.iter().map(ends).collect();
        let mut rngs: Vec<_> =
            edges.iter().map(|edge| CellRng::at(Seed(edge.random.to_bits().into()), [0; 2])).collect();
        for _ in 0..per_edge(TIER_SCALES[tier]).ilog2() {
            let mut places = Vec::new();
            for (course, rng) in courses.iter().zip(&mut rngs) {
                for pair in course.windows(2) {
                    let [a, b] = [pair[0].position, pair[1].position];
                    let sideways = DISPLACEMENT * (b - a).perp();
                    places.extend([rng.uniform(), -rng.uniform()].map(|share| a.midpoint(b) + share * sideways));
                }
            }
            let grounds = self.ground(evaluator, tier, &places);
            let mut midpoints = (0..places.len()).step_by(2).map(|first| {
                let lower = first + usize::from(grounds[first + 1] < grounds[first]);
                Vertex { position: places[lower], ground: grounds[lower] }
            });
            for course in &mut courses {
                let rest = course[1..].iter().zip(&mut midpoints).flat_map(|(&next, midpoint)| [midpoint, next]);
                *course = std::iter::once(course[0]).chain(rest).collect();
            }
        }
        courses
    }

    /// For each edge, the radius of its lake in blocks, if it has one.
    fn lake_radii(&self, evaluator: &mut Evaluator, tier: usize, edges: &[Edge]) -> Vec<Option<f64>> {
        let radii = LAKE_RADII.map(|cells| cells * TIER_SCALES[tier].min(LARGEST_LAKE_SCALE) * self.settings.spacing);
        let mut probes = Vec::new();
        for edge in edges.iter().filter(|edge| edge.lake.is_some()) {
            for offset in radii.iter().flat_map(|&radius| LAKE_PROBES.map(|direction| radius * DVec2::from(direction)))
            {
                probes.extend([edge.ends[0] + offset, edge.ends[0] - offset]);
            }
        }
        let grounds = self.ground(evaluator, tier, &probes);
        let mut rings = grounds.chunks(2 * LAKE_PROBES.len());
        let radius = |edge: &Edge| {
            let lake = edge.lake?;
            let holds = |ring: &[f32]| ring.iter().all(|&ground| ground >= edge.levels[0]);
            let held = radii.iter().zip(&mut rings).filter(|(_, ring)| holds(ring)).map(|(&radius, _)| radius).last();
            held.or((lake == Lake::Closed).then_some(radii[1]))
        };
        edges.iter().map(radius).collect()
    }

    fn add_edge(&self, patch: &mut Patch, tier: usize, edge: &Edge, course: &[Vertex], lake_radius: Option<f64>) {
        let first = patch.reaches.len();
        let local = |position: DVec2| (position - patch.origin).as_vec2();
        let radius = lake_radius.unwrap_or(0.0);
        let is_within = |vertex: &Vertex, share: f64| vertex.position.distance(edge.ends[0]) < share * radius;
        // A course that meets the sea between its nodes ends there, unless the rest of its river is as low as the sea.
        let sea_level = self.settings.sea_level;
        let mouth = course
            .iter()
            .position(|vertex| vertex.ground < sea_level - 1.0)
            .filter(|_| edge.lake.is_none() && edge.levels[1] >= sea_level + 0.5);
        let end_level = if mouth.is_some() { sea_level } else { edge.levels[1] };
        let course = &course[..mouth.map_or(course.len(), |index| index + 1)];
        let mut level = edge.levels[0];
        for (index, pair) in course.windows(2).enumerate() {
            let is_lake_bed = is_within(&pair[0], 0.4);
            if edge.lake == Some(Lake::Closed) && !is_lake_bed {
                break;
            }
            let share = (index + 1) as f32 / (course.len() - 1) as f32;
            let even = lerp(share, edge.levels[0], end_level);
            let is_level = is_within(&pair[1], 1.0) && index + 2 < course.len();
            let next_level = if is_level { level } else { level.min(even).min(pair[1].ground - 1.0).max(end_level) };
            let mut step = local(pair[1].position) - local(pair[0].position);
            if edge.lake == Some(Lake::Closed) {
                step = step.clamp_length_max(0.4 * radius as f32);
            }
            let flow = lerp(share, edge.flows[0], edge.flows[1]).min(edge.flows[1]);
            let mut reach = self.reach(tier, local(pair[0].position), step, [level, next_level], flow);
            if is_lake_bed {
                reach.lake_depth = (2.5 + 0.012 * radius as f32).min(9.0);
                reach.floor_width = reach.floor_width.max(0.1 * radius as f32);
                reach.side_width = reach.side_width.max(0.6 * radius as f32);
            }
            patch.reaches.push(reach);
            level = next_level;
        }
        let bounds = patch.reaches[first..]
            .iter()
            .map(|reach| reach.line_bounds().grown(reach.valley_width()))
            .reduce(Bounds::union);
        patch.edges.extend(bounds.map(|bounds| (bounds, first..patch.reaches.len())));
        if let Some(radius) = lake_radius {
            let centre = local(edge.ends[0]);
            patch.lakes.push(LakeDisc { centre, radius: radius as f32, level: edge.levels[0], flow: edge.flows[0] });
        }
    }

    fn reach(&self, tier: usize, start: Vec2, step: Vec2, [level, end_level]: [f32; 2], flow: f32) -> Reach {
        let settings = &self.settings;
        let widest = WIDEST_VALLEY * self.tiers[tier].spacing as f32;
        let drop = level - end_level;
        let half_width = (settings.width * (1.0 + 2.2 * flow.sqrt())).min(widest / 8.0).max(LEAST_HALF_WIDTH);
        let floor_width = 2.0 * half_width + 2.0;
        let cells = flow / square_kilometres(settings.spacing);
        let side_width = settings.valleys * 0.45 * settings.spacing as f32 * cells.sqrt().sqrt();
        Reach {
            start,
            step,
            level,
            drop,
            falls: if drop > FALL_SLOPE * step.length() { (drop / FALL_BLOCKS).round() } else { 0.0 },
            flow,
            half_width,
            floor_width,
            side_width: side_width.min(widest - floor_width).max(1.0),
            lake_depth: 0.0,
        }
    }
}

impl Reach {
    #[inline(always)]
    pub fn line_bounds(&self) -> Bounds {
        let end = self.start + self.step;
        Bounds { low: self.start.min(end), high: self.start.max(end) }
    }

    /// How far its valley reaches from its middle.
    #[inline(always)]
    pub fn valley_width(&self) -> f32 {
        self.floor_width + self.side_width
    }

    /// The level of its water, `share` of the way along it.
    #[inline(always)]
    pub fn level_at(&self, share: f32) -> f32 {
        let stepped = (share * self.falls + 0.5).floor() * (1.0 / self.falls.max(1.0));
        self.level - self.drop * if self.falls > 0.0 { stepped } else { share }
    }

    /// How far along it the nearest point to (x, z) is, from 0 to 1, and the way from there to (x, z).
    #[inline(always)]
    pub fn project(&self, x: f32, z: f32) -> (f32, Vec2) {
        let offset = Vec2::new(x, z) - self.start;
        let share = offset.dot(self.step) * (1.0 / (self.step.length_squared() + 1e-6));
        let share = least(greatest(share, 0.0), 1.0);
        (share, offset - share * self.step)
    }
}

impl LakeDisc {
    /// How far the rim's slopes reach to either side of it.
    #[inline(always)]
    pub fn rim_width(&self) -> f32 {
        0.6 * self.radius + 5.0
    }

    /// How far within its rim (x, z) is. It is below 0 outside.
    #[inline(always)]
    pub fn inset(&self, x: f32, z: f32) -> f32 {
        self.radius - (Vec2::new(x, z) - self.centre).length()
    }

    /// What it and its rim cover.
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds { low: self.centre, high: self.centre }.grown(self.radius + self.rim_width())
    }
}

impl Bounds {
    #[inline(always)]
    pub fn grown(self, blocks: f32) -> Self {
        Self { low: self.low - blocks, high: self.high + blocks }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.y <= self.high.y)
    }
}
