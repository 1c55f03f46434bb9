//! Caves and ravines, dug along random walks, and the dungeons beside the caves.

use std::sync::Arc;

use glam::{DVec3, I64Vec2, Vec3Swizzles};

use crate::noise::CellRng;
use crate::recipe::{Feature, FeatureKind};
use crate::terrain::features::cave_paths::{CaveSegment, CaveSystem, MOST_STEPS, Walker, start};
use crate::terrain::features::placement::{Brush, BrushOp, Footprint};
use crate::terrain::features::planner::Planner;

/// The chance that one try puts a dungeon on a tunnel.
const DUNGEON_CHANCE: f64 = 0.006;

/// The caves of a chunk, if it has any that come near the planner's area.
fn nearby_caves(planner: &mut Planner, chunk: I64Vec2, rng: CellRng) -> Option<Arc<CaveSystem>> {
    let seed = planner.seeds.of(FeatureKind::Caves);
    let caves = planner.carver_cache.get(planner.world.recipe(), seed, chunk, rng)?;
    planner.placements.area.overlaps(caves.footprint).then(|| Arc::clone(caves))
}

pub(crate) fn caves(planner: &mut Planner, feature: &Feature, chunk: I64Vec2, rng: CellRng) -> Option<()> {
    let caves = nearby_caves(planner, chunk, rng)?;
    if !planner.allows(feature, chunk) {
        return None;
    }
    for &CaveSegment { at, radii, heading, rng } in &caves.segments {
        if planner.placements.overlaps_square(at.xz().as_i64vec2(), radii.x as i64 + 2) {
            planner.placements.add(Brush::ellipsoid(at, radii, BrushOp::Tunnel));
        }
        if rng.is_none() {
            planner.add_view(at, at + heading);
        }
    }
    Some(())
}

/// Follows the same tunnels as [`caves`], whether or not those are dug.
pub(crate) fn dungeons(planner: &mut Planner, feature: &Feature, chunk: I64Vec2, rng: CellRng) -> Option<()> {
    let [tries] = feature.values();
    for segment in &nearby_caves(planner, chunk, rng)?.segments {
        if let Some(mut rng) = segment.rng.map(|mut rng| rng.fork())
            && rng.chance(tries * DUNGEON_CHANCE / MOST_STEPS as f64)
        {
            dungeon(planner, feature, segment, rng);
        }
    }
    Some(())
}

fn dungeon(planner: &mut Planner, feature: &Feature, segment: &CaveSegment, mut rng: CellRng) -> Option<()> {
    let half = 2 + rng.below(2);
    let passage = segment.radii.x as i64 + 2;
    // The room lies to one side of the tunnel.
    let quarters = i64::from(segment.heading.x.abs() < segment.heading.z.abs()) + 2 * rng.below(2);
    let door = segment.at.floor().as_i64vec3() - glam::I64Vec3::Y;
    let centre = planner.placements.builder(door, quarters).to_world([0, 0, passage + half]);
    if !planner.placements.overlaps_square(centre.xz(), passage + half + 1) || centre.y <= planner.lava_level() {
        return None;
    }
    let roof = planner.lowest_ground(Footprint::around(centre.xz(), half + 1).corners());
    if roof <= centre.y + 8 || !planner.allows(feature, centre.xz()) {
        return None;
    }

    let [cobble, moss, spawner, chest] = planner.blocks(["cobblestone", "mossy_cobblestone", "spawner", "chest"])?;
    let mut room = planner.placements.builder(centre, quarters);
    room.paint_centred([half + 1; 2], [-1, 4], BrushOp::ReplaceSolid(cobble));
    room.paint_centred([half + 1; 2], [-1, -1], BrushOp::Fill(cobble));
    for _ in 0..14 {
        let [x, z] = [(); 2].map(|()| rng.below(2 * half + 3) - half - 1);
        room.paint([x, -1, z], [x, rng.below(3) - 1, z], BrushOp::ReplaceSolid(moss));
    }
    room.paint_centred([half; 2], [0, 3], BrushOp::Dig);
    room.paint([0, 0, -passage - half], [0, 1, -half], BrushOp::Dig);
    room.paint_centred([0; 2], [0, 0], BrushOp::Fill(spawner));
    room.paint_mirrored([half, 0, half], [half, 0, half], BrushOp::Fill(chest));
    let [eye, target] = [[0, 2, -half], [0, 1, half]].map(|place| room.to_world(place).as_dvec3() + 0.5);
    planner.add_view(eye, target);
    Some(())
}

pub(crate) fn ravines(planner: &mut Planner, feature: &Feature, chunk: I64Vec2, mut rng: CellRng) -> Option<()> {
    let [per_chunk, lowest, highest] = feature.values();
    if !rng.chance(per_chunk) || !planner.allows(feature, chunk) {
        return None;
    }
    let at = start(chunk, rng.between(lowest, highest), &mut rng);
    let mut walker = Walker::new(at, rng.between(2.0, 4.5), rng.fork());
    walker.steepness = 0.3;
    while walker.may_reach(&planner.placements)
        && let Some(radius) = walker.advance(0.035)
    {
        // Ragged walls, from a width that changes at each step.
        let width = radius * rng.between(0.8, 1.0);
        planner.placements.add(Brush::ellipsoid(walker.at, DVec3::new(width, 3.0 * radius, width), BrushOp::Dig));
        if walker.step == walker.steps / 2 {
            planner.add_view(walker.at, walker.at + walker.heading);
        }
    }
    Some(())
}
