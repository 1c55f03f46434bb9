//! Caves, their dungeons, and ravines: all are left behind by a point that wanders through the rock.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec3, I64Vec2, Vec3Swizzles};

use super::planner::Planner;
use super::sketch::{Footprint, Paint, Sketch, Stroke};
use crate::noise::{Dice, Seed};
use crate::recipe::{Feature, FeatureKind};

const STEP_BLOCKS: f64 = 2.0;
const MOST_STEPS: i64 = 56;
/// Nothing reaches farther than this from the point that leaves it: a room at the greatest width.
const WIDEST: i64 = 28;
/// Nor farther than this from the chunk where it starts.
pub(super) const REACH: i64 = MOST_STEPS * STEP_BLOCKS as i64 + WIDEST;
/// The chance that one try puts a dungeon on a tunnel.
const DUNGEON_CHANCE: f64 = 0.006;
/// [`Walks`] starts afresh past this many stops, which take 6 MB.
const MOST_STOPS_KEPT: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Walker {
    at: DVec3,
    heading: DVec3,
    /// How the heading changes at each step.
    turn: DVec3,
    /// How much of its climb or fall it keeps at each step.
    steepness: f64,
    /// How much the radius grows towards the middle of the way.
    girth: f64,
    step: i64,
    steps: i64,
    dice: Dice,
}

impl Walker {
    fn new(at: DVec3, girth: f64, mut dice: Dice) -> Self {
        let heading = DVec3::new(dice.between(-1.0, 1.0), dice.between(-0.2, 0.2), dice.between(-1.0, 1.0));
        let (steepness, steps) = (if dice.chance(0.25) { 0.96 } else { 0.75 }, MOST_STEPS - dice.below(14));
        Self { at, heading, turn: DVec3::ZERO, steepness, girth, step: 0, steps, dice }
    }

    /// Whether the rest of the way is of any interest.
    fn may_reach(&self, sketch: &Sketch) -> bool {
        sketch.wants(self.at.xz().as_i64vec2(), (self.steps - self.step) * STEP_BLOCKS as i64 + WIDEST)
    }

    /// Takes a step, and gives the radius there, unless the way has ended.
    #[inline]
    fn advance(&mut self, winding: f64) -> Option<f64> {
        (self.step < self.steps).then_some(())?;
        self.turn = 0.75 * self.turn + winding * DVec3::from([(); 3].map(|()| self.dice.between(-1.0, 1.0)));
        self.heading = (self.heading.with_y(self.heading.y * self.steepness) + self.turn).normalize_or(DVec3::X);
        (self.at, self.step) = (self.at + STEP_BLOCKS * self.heading, self.step + 1);
        let gone = self.step as f64 / self.steps as f64;
        Some(1.6 + self.girth * 4.0 * gone * (1.0 - gone))
    }
}

fn start(chunk: I64Vec2, y: f64, dice: &mut Dice) -> DVec3 {
    DVec3::new(chunk.x as f64 + dice.between(0.0, 16.0), y, chunk.y as f64 + dice.between(0.0, 16.0))
}

/// All that decides the caves of a world.
#[derive(Clone, Copy, PartialEq)]
struct CaveSettings {
    seed: Seed,
    amounts: [f64; 3],
    min_y: i32,
}

/// The caves that start in one chunk.
struct Walk {
    stops: Vec<Stop>,
    /// Holds all that they dig, and their dungeons.
    footprint: Footprint,
}

/// The caves that one thread has walked lately. Some thirty tiles ask for each.
#[derive(Default)]
pub(super) struct Walks {
    settings: Option<CaveSettings>,
    by_chunk: HashMap<I64Vec2, Arc<Walk>>,
    stops: usize,
}

/// The caves of a chunk, if it has any that come near the sketch.
fn nearby_caves(planner: &mut Planner, chunk: I64Vec2, dice: Dice) -> Option<Arc<Walk>> {
    let (recipe, seed, walks) =
        (planner.world.recipe(), planner.plan.seeds[FeatureKind::Caves as usize], &mut *planner.walks);
    let settings =
        CaveSettings { seed, amounts: recipe.features.get(FeatureKind::Caves).values(), min_y: recipe.min_y };
    ({ dice }.count(settings.amounts[0]) > 0).then_some(())?;
    if walks.settings != Some(settings) || walks.stops > MOST_STOPS_KEPT {
        *walks = Walks { settings: Some(settings), ..Walks::default() };
    }
    let walk = walks.by_chunk.entry(chunk).or_insert_with(|| {
        let stops = walk_caves(settings, chunk, dice);
        walks.stops += stops.len();
        Arc::new(Walk {
            footprint: stops.iter().map(Stop::footprint).fold(Footprint::around(chunk, 0), Footprint::union),
            stops,
        })
    });
    planner.sketch.area.overlaps(walk.footprint).then(|| Arc::clone(walk))
}

/// Walks the cave clusters of one chunk.
fn walk_caves(settings: CaveSettings, chunk: I64Vec2, mut dice: Dice) -> Vec<Stop> {
    let ([per_chunk, width, highest], mut stops) = (settings.amounts, Vec::new());
    for _ in 0..dice.count(per_chunk) {
        stops.reserve(4 * MOST_STEPS as usize);
        let (mut dice, floor) = (dice.fork(), f64::from(settings.min_y) + 6.0);
        let y = floor + (highest - floor).max(0.0) * dice.share() * dice.between(0.15, 1.0);
        let at = start(chunk, y, &mut dice);
        let has_room = dice.chance(0.35);
        let radius = if has_room { dice.between(4.0, 7.0) } else { 2.5 } * width;
        stops.push(Stop { at, radii: DVec3::new(radius, 0.6 * radius, radius), heading: DVec3::X, dice: None });
        for _ in 0..1 + i64::from(has_room) + dice.below(2) {
            let (girth, fork_at) = (dice.between(0.3, 2.9), 14 + dice.below(16));
            let mut trunk = Walker::new(at, girth, dice.fork());
            let mut branch = (girth > 1.2).then(|| dice.fork());
            let mut walkers = Vec::new();
            loop {
                while let Some(radius) = trunk.advance(0.17) {
                    let radius = (radius * width).max(1.4);
                    let Walker { at, heading, dice, .. } = trunk;
                    stops.push(Stop { at, radii: DVec3::new(radius, 0.9 * radius, radius), heading, dice: Some(dice) });
                    if let Some(dice) = branch.take_if(|_| trunk.step == fork_at) {
                        let heading = heading.xz().perp().extend(0.0).xzy();
                        walkers.push(Walker { heading, dice, girth: 0.5 * girth, ..trunk });
                    }
                }
                let Some(next) = walkers.pop() else { break };
                trunk = next;
            }
        }
    }
    stops.shrink_to_fit();
    stops
}

/// One place on a cave's way.
struct Stop {
    at: DVec3,
    radii: DVec3,
    heading: DVec3,
    /// `None` where a cluster starts.
    dice: Option<Dice>,
}

impl Stop {
    /// Holds its blob, and a dungeon of any size beside it.
    fn footprint(&self) -> Footprint {
        Footprint::around(self.at.xz().as_i64vec2(), 2 * self.radii.x as i64 + 12)
    }
}

pub(super) fn caves(planner: &mut Planner, feature: &Feature, chunk: I64Vec2, dice: Dice) -> Option<()> {
    let walk = nearby_caves(planner, chunk, dice).filter(|_| planner.allows(feature, chunk))?;
    for &Stop { at, radii, heading, dice } in &walk.stops {
        if planner.sketch.wants(at.xz().as_i64vec2(), radii.x as i64 + 2) {
            planner.sketch.add(Stroke::blob(at, radii, Paint::Tunnel));
        }
        if dice.is_none() {
            planner.offer_visit(at, at + heading);
        }
    }
    Some(())
}

/// Follows the same tunnels as [`caves`], whether or not those are dug.
pub(super) fn dungeons(planner: &mut Planner, feature: &Feature, chunk: I64Vec2, dice: Dice) -> Option<()> {
    let [tries] = feature.values();
    for stop in &nearby_caves(planner, chunk, dice)?.stops {
        if let Some(mut dice) = stop.dice.map(|mut dice| dice.fork())
            && dice.chance(tries * DUNGEON_CHANCE / MOST_STEPS as f64)
        {
            dungeon(planner, feature, stop, dice);
        }
    }
    Some(())
}

fn dungeon(planner: &mut Planner, feature: &Feature, stop: &Stop, mut dice: Dice) -> Option<()> {
    let (half, passage) = (2 + dice.below(2), stop.radii.x as i64 + 2);
    // The room lies to one side of the tunnel.
    let quarters = i64::from(stop.heading.x.abs() < stop.heading.z.abs()) + 2 * dice.below(2);
    let door = stop.at.floor().as_i64vec3() - glam::I64Vec3::Y;
    let centre = planner.sketch.builder(door, quarters).place([0, 0, passage + half]);
    (planner.sketch.wants(centre.xz(), passage + half + 1) && centre.y > planner.lava_level()).then_some(())?;
    let roof = planner.lowest_ground(Footprint::around(centre.xz(), half + 1).corners());
    (roof > centre.y + 8 && planner.allows(feature, centre.xz())).then_some(())?;

    let [cobble, moss, spawner, chest] = planner.blocks(["cobblestone", "mossy_cobblestone", "spawner", "chest"])?;
    let mut room = planner.sketch.builder(centre, quarters);
    room.slab([half + 1; 2], [-1, 4], Paint::Line(cobble));
    room.slab([half + 1; 2], [-1, -1], Paint::Fill(cobble));
    for _ in 0..14 {
        let [x, z] = [(); 2].map(|()| dice.below(2 * half + 3) - half - 1);
        room.paint([x, -1, z], [x, dice.below(3) - 1, z], Paint::Line(moss));
    }
    room.slab([half; 2], [0, 3], Paint::Dig);
    room.paint([0, 0, -passage - half], [0, 1, -half], Paint::Dig);
    room.slab([0; 2], [0, 0], Paint::Fill(spawner));
    room.pair([half, 0, half], [half, 0, half], Paint::Fill(chest));
    let [eye, target] = [[0, 2, -half], [0, 1, half]].map(|place| room.place(place).as_dvec3() + 0.5);
    planner.offer_visit(eye, target);
    Some(())
}

pub(super) fn ravines(planner: &mut Planner, feature: &Feature, chunk: I64Vec2, mut dice: Dice) -> Option<()> {
    let [per_chunk, lowest, highest] = feature.values();
    (dice.chance(per_chunk) && planner.allows(feature, chunk)).then_some(())?;
    let at = start(chunk, dice.between(lowest, highest), &mut dice);
    let mut walker = Walker { steepness: 0.3, ..Walker::new(at, dice.between(2.0, 4.5), dice.fork()) };
    while walker.may_reach(&planner.sketch)
        && let Some(radius) = walker.advance(0.035)
    {
        // Ragged walls, from a width that changes at each step.
        let width = radius * dice.between(0.8, 1.0);
        planner.sketch.add(Stroke::blob(walker.at, DVec3::new(width, 3.0 * radius, width), Paint::Dig));
        if walker.step == walker.steps / 2 {
            planner.offer_visit(walker.at, walker.at + walker.heading);
        }
    }
    Some(())
}
