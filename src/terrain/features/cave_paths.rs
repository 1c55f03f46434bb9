//! Worm carvers: the paths of random walks through the rock, and a cache of them.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec3, I64Vec2, Vec3Swizzles};

use super::placement::{Footprint, PlacementList};
use crate::noise::{CellRng, Seed};
use crate::recipe::{FeatureKind, Recipe};

const STEP_BLOCKS: f64 = 2.0;
pub(super) const MOST_STEPS: i64 = 56;
/// The largest radius of any segment: that of a room at the greatest width.
const WIDEST: i64 = 28;
/// No cave reaches farther than this from the chunk where it starts.
pub(crate) const REACH: i64 = MOST_STEPS * STEP_BLOCKS as i64 + WIDEST;
/// [`CarverCache`] starts afresh past this many segments, which take 6 MB.
const MOST_SEGMENTS_KEPT: usize = 1 << 16;

/// A random walk through the rock.
#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub at: DVec3,
    pub heading: DVec3,
    /// How the heading changes at each step.
    turn: DVec3,
    /// How much of its climb or fall it keeps at each step.
    pub steepness: f64,
    /// How much the radius grows towards the middle of the way.
    bulge: f64,
    pub step: i64,
    pub steps: i64,
    rng: CellRng,
}

impl Walker {
    pub fn new(at: DVec3, bulge: f64, mut rng: CellRng) -> Self {
        let heading = DVec3::new(rng.between(-1.0, 1.0), rng.between(-0.2, 0.2), rng.between(-1.0, 1.0));
        let steepness = if rng.chance(0.25) { 0.96 } else { 0.75 };
        let steps = MOST_STEPS - rng.below(14);
        Self { at, heading, turn: DVec3::ZERO, steepness, bulge, step: 0, steps, rng }
    }

    /// Whether the rest of the walk can touch the area of `placements`.
    pub fn may_reach(&self, placements: &PlacementList) -> bool {
        placements.overlaps_square(self.at.xz().as_i64vec2(), (self.steps - self.step) * STEP_BLOCKS as i64 + WIDEST)
    }

    /// Takes a step along a cave whose radii are scaled by `width`.
    #[inline]
    fn next_segment(&mut self, width: f64) -> Option<CaveSegment> {
        let radius = (self.advance(0.17)? * width).max(1.4);
        let radii = DVec3::new(radius, 0.9 * radius, radius);
        Some(CaveSegment { at: self.at, radii, heading: self.heading, rng: Some(self.rng) })
    }

    /// Takes a step, and gives the radius there, unless the way has ended.
    #[inline]
    pub fn advance(&mut self, winding: f64) -> Option<f64> {
        if self.step >= self.steps {
            return None;
        }
        self.turn = 0.75 * self.turn + winding * DVec3::from([(); 3].map(|()| self.rng.between(-1.0, 1.0)));
        self.heading = (self.heading.with_y(self.heading.y * self.steepness) + self.turn).normalize_or(DVec3::X);
        self.at += STEP_BLOCKS * self.heading;
        self.step += 1;
        let progress = self.step as f64 / self.steps as f64;
        Some(1.6 + self.bulge * 4.0 * progress * (1.0 - progress))
    }
}

/// A random point of a chunk, at this y.
pub(super) fn start(chunk: I64Vec2, y: f64, rng: &mut CellRng) -> DVec3 {
    DVec3::new(chunk.x as f64 + rng.between(0.0, 16.0), y, chunk.y as f64 + rng.between(0.0, 16.0))
}

/// All that decides the caves of a world.
#[derive(Clone, Copy, PartialEq)]
struct CaveSettings {
    seed: Seed,
    amounts: [f64; 3],
    min_y: i32,
}

/// The caves that start in one chunk.
pub(super) struct CaveSystem {
    pub segments: Vec<CaveSegment>,
    /// The bounds of the caves and of their dungeons.
    pub footprint: Footprint,
}

/// One thread's cache of cave systems. About thirty tiles need each system.
#[derive(Default)]
pub(crate) struct CarverCache {
    settings: Option<CaveSettings>,
    by_chunk: HashMap<I64Vec2, Arc<CaveSystem>>,
    segments: usize,
}

impl CarverCache {
    /// The caves that start in the chunk with this corner, if any do. `rng` is that chunk's.
    pub(super) fn get(
        &mut self,
        recipe: &Recipe,
        seed: Seed,
        chunk: I64Vec2,
        rng: CellRng,
    ) -> Option<&Arc<CaveSystem>> {
        let settings =
            CaveSettings { seed, amounts: recipe.features.get(FeatureKind::Caves).values(), min_y: recipe.min_y };
        let [per_chunk, ..] = settings.amounts;
        // Draw from a copy of the generator, since `walk_caves` must draw the same count again.
        let mut preview = rng;
        if preview.count(per_chunk) == 0 {
            return None;
        }
        if self.settings != Some(settings) || self.segments > MOST_SEGMENTS_KEPT {
            *self = Self { settings: Some(settings), ..Self::default() };
        }
        Some(self.by_chunk.entry(chunk).or_insert_with(|| {
            let segments = walk_caves(settings, chunk, rng);
            self.segments += segments.len();
            let footprint =
                segments.iter().map(CaveSegment::footprint).fold(Footprint::around(chunk, 0), Footprint::union);
            Arc::new(CaveSystem { segments, footprint })
        }))
    }
}

/// Walks the cave clusters of one chunk.
fn walk_caves(settings: CaveSettings, chunk: I64Vec2, mut rng: CellRng) -> Vec<CaveSegment> {
    let [per_chunk, width, highest] = settings.amounts;
    let mut segments = Vec::new();
    for _ in 0..rng.count(per_chunk) {
        segments.reserve(4 * MOST_STEPS as usize);
        let mut rng = rng.fork();
        let floor = f64::from(settings.min_y) + 6.0;
        let y = floor + (highest - floor).max(0.0) * rng.uniform() * rng.between(0.15, 1.0);
        let at = start(chunk, y, &mut rng);
        let has_room = rng.chance(0.35);
        let radius = if has_room { rng.between(4.0, 7.0) } else { 2.5 } * width;
        segments.push(CaveSegment {
            at,
            radii: DVec3::new(radius, 0.6 * radius, radius),
            heading: DVec3::X,
            rng: None,
        });
        for _ in 0..1 + i64::from(has_room) + rng.below(2) {
            walk_tunnel(at, width, &mut rng, &mut segments);
        }
    }
    segments.shrink_to_fit();
    segments
}

/// Adds the segments of one tunnel. A wide tunnel forks once, at a right angle.
fn walk_tunnel(start: DVec3, width: f64, rng: &mut CellRng, segments: &mut Vec<CaveSegment>) {
    let bulge = rng.between(0.3, 2.9);
    let fork_at = 14 + rng.below(16);
    let mut trunk = Walker::new(start, bulge, rng.fork());
    let branch_rng = if bulge > 1.2 { Some(rng.fork()) } else { None };
    let mut branch = None;
    while let Some(segment) = trunk.next_segment(width) {
        segments.push(segment);
        if trunk.step == fork_at
            && let Some(rng) = branch_rng
        {
            let heading = trunk.heading.xz().perp().extend(0.0).xzy();
            branch = Some(Walker { heading, rng, bulge: 0.5 * bulge, ..trunk });
        }
    }
    if let Some(mut branch) = branch {
        while let Some(segment) = branch.next_segment(width) {
            segments.push(segment);
        }
    }
}

/// One ellipsoid of a cave.
pub(super) struct CaveSegment {
    pub at: DVec3,
    pub radii: DVec3,
    pub heading: DVec3,
    /// `None` where a cluster starts.
    pub rng: Option<CellRng>,
}

impl CaveSegment {
    /// The bounds of its ellipsoid, with room for the largest dungeon beside it.
    fn footprint(&self) -> Footprint {
        Footprint::around(self.at.xz().as_i64vec2(), 2 * self.radii.x as i64 + 12)
    }
}
