//! Mineshafts and strongholds: random trees of passages on a grid, well below the ground.

use glam::{I64Vec2, Vec3Swizzles};

use crate::noise::CellRng;
use crate::recipe::Feature;
use crate::terrain::features::placement::{BrushOp, turned};
use crate::terrain::features::planner::Planner;

/// From one junction to the next.
const PASSAGE_BLOCKS: i64 = 16;
/// How many junctions there may be from the middle outwards.
const JUNCTIONS_EACH_WAY: i64 = 4;
pub(crate) const RADIUS: i64 = PASSAGE_BLOCKS * JUNCTIONS_EACH_WAY + 8;
/// The least ground above a passage's floor.
const COVER: i64 = 14;

#[derive(Clone, Copy)]
struct Passage {
    from: I64Vec2,
    /// Its direction, in quarter turns from +z.
    quarters: i64,
}

/// A tree of passages, all at one height.
struct PassageTree {
    floor: i64,
    passages: Vec<Passage>,
    /// The first is the middle.
    junctions: Vec<I64Vec2>,
}

impl PassageTree {
    fn new(planner: &mut Planner, feature: &Feature, middle: I64Vec2, size: usize, rng: &mut CellRng) -> Option<Self> {
        if !planner.allows(feature, middle) {
            return None;
        }
        let mut junctions = vec![middle];
        let mut passages = Vec::new();
        while passages.len() < size {
            // Mostly from the newest junctions, which gives long runs.
            let back = rng.below(junctions.len() as i64).min(rng.below(junctions.len() as i64)) as usize;
            let from = junctions[junctions.len() - 1 - back];
            let quarters = rng.below(4);
            let to = from + turned(I64Vec2::Y * PASSAGE_BLOCKS, quarters);
            if !junctions.contains(&to) && (to - middle).abs().max_element() <= PASSAGE_BLOCKS * JUNCTIONS_EACH_WAY {
                junctions.push(to);
                passages.push(Passage { from, quarters });
            }
        }
        let lowest = planner.lava_level() + 2;
        let highest = planner.lowest_ground(junctions.iter().copied()) - COVER;
        if highest < lowest {
            return None;
        }
        Some(Self { floor: lowest + rng.below((highest - lowest).min(36)), passages, junctions })
    }
}

pub(crate) fn mineshafts(planner: &mut Planner, feature: &Feature, middle: I64Vec2, mut rng: CellRng) -> Option<()> {
    let PassageTree { floor, passages, junctions } = PassageTree::new(planner, feature, middle, 26, &mut rng)?;
    let [planks, log] = planner.blocks(["planks", "oak_log"])?;
    for &Passage { from, quarters } in &passages {
        let mut gallery = planner.placements.builder(from.extend(floor).xzy(), quarters);
        gallery.paint([-1, -1, 0], [1, -1, PASSAGE_BLOCKS], BrushOp::FillOpen(planks));
        gallery.paint([-1, 0, -1], [1, 2, PASSAGE_BLOCKS + 1], BrushOp::Dig);
        for z in (3..PASSAGE_BLOCKS).step_by(5) {
            gallery.paint_mirrored([1, 0, z], [1, 1, z], BrushOp::Fill(log));
            gallery.paint([-1, 2, z], [1, 2, z], BrushOp::Fill(planks));
        }
    }
    let [eye, target] = [0, 1].map(|index| junctions[index].extend(floor + 1).xzy().as_dvec3() + 0.5);
    planner.add_view(eye, target);
    Some(())
}

pub(crate) fn strongholds(planner: &mut Planner, feature: &Feature, middle: I64Vec2, mut rng: CellRng) -> Option<()> {
    let PassageTree { floor, passages, junctions } = PassageTree::new(planner, feature, middle, 12, &mut rng)?;
    let [bricks, moss, obsidian, gold, chest] =
        planner.blocks(["stone_bricks", "mossy_cobblestone", "obsidian", "gold_block", "chest"])?;
    let half_widths: Vec<_> = (0..junctions.len()).map(|index| if index == 0 { 6 } else { 2 + rng.below(4) }).collect();
    // All the masonry comes first, so that no wall closes a passage.
    for (wall, op) in [(1, BrushOp::Fill(bricks)), (0, BrushOp::Dig)] {
        for &Passage { from, quarters } in &passages {
            let mut passage = planner.placements.builder(from.extend(floor).xzy(), quarters);
            passage.paint([-1 - wall, -wall, 0], [1 + wall, 2 + wall, PASSAGE_BLOCKS], op);
        }
        for (junction, half) in junctions.iter().zip(&half_widths) {
            let mut hall = planner.placements.builder(junction.extend(floor).xzy(), 0);
            hall.paint_centred([half + wall; 2], [-wall, half + 1 + wall], op);
        }
    }
    for (junction, &half) in junctions.iter().zip(&half_widths) {
        let mut hall = planner.placements.builder(junction.extend(floor).xzy(), 0);
        if half > 3 {
            for z in [2 - half, half - 2] {
                hall.paint_mirrored([half - 2, 0, z], [half - 2, half + 1, z], BrushOp::Fill(moss));
            }
        }
        hall.paint([half, 0, half], [half, 0, half], BrushOp::Fill(chest));
    }
    let mut hall = planner.placements.builder(middle.extend(floor).xzy(), 0);
    hall.paint_centred([3, 1], [0, 0], BrushOp::Fill(gold));
    hall.paint_centred([2, 0], [1, 5], BrushOp::Fill(obsidian));
    hall.paint_centred([1, 0], [1, 4], BrushOp::ClearDetail);
    let [eye, target] = [[2, 3, -6], [0, 2, 0]].map(|place| hall.to_world(place).as_dvec3() + 0.5);
    planner.add_view(eye, target);
    Some(())
}
