//! Temples on land, and monuments under the sea, built from boxes.

use glam::{I64Vec2, Vec3Swizzles};

use crate::datapack::aquifer::Fluid;
use crate::noise::CellRng;
use crate::recipe::{BlockId, Feature, FeatureKind};
use crate::terrain::features::placement::{BrushOp, Builder, Footprint};
use crate::terrain::features::planner::Planner;

pub(crate) const TEMPLE_RADIUS: i64 = 16;
pub(crate) const MONUMENT_RADIUS: i64 = 22;
const MONUMENT_HEIGHT: i64 = 15;

pub(crate) fn temples(planner: &mut Planner, feature: &Feature, centre: I64Vec2, mut rng: CellRng) -> Option<()> {
    if planner.is_near(FeatureKind::Villages, centre, TEMPLE_RADIUS) {
        return None;
    }
    let site = planner.dry_site(feature, centre)?;
    let corners = planner.sites.heights(planner.world, Footprint::around(centre, 11).corners());
    let waterline = planner.sites.waterline(planner.world, Footprint::around(centre, 11).corners());
    if corners.iter().any(|&y| (y - site.y).abs() > 3 || y < waterline) {
        return None;
    }

    let [sandstone, terracotta, gold, bricks, moss, chest] =
        planner.blocks(["sandstone", "terracotta", "gold_block", "stone_bricks", "mossy_cobblestone", "chest"])?;
    let mut plot = planner.placements.builder(centre.extend(site.y).xzy(), rng.below(4));
    plot.name("temple");
    match site.top {
        BlockId::SAND => pyramid(&mut plot, [sandstone, terracotta, gold]),
        _ => shrine(&mut plot, [bricks, moss, gold], &mut rng),
    }
    plot.paint_centred([3, 3], [1, 3], BrushOp::ClearDetail);
    plot.paint_centred([0, 0], [1, 1], BrushOp::Fill(chest));
    let [eye, target] = [[18, 20, -32], [0, 5, 0]].map(|place| plot.to_world(place).as_dvec3());
    planner.add_view(eye, target);
    Some(())
}

fn pyramid(plot: &mut Builder, [stone, band, gold]: [BlockId; 3]) {
    plot.flatten([12, 12], stone);
    for step in 0..=11 {
        let block = match step {
            4 | 8 => band,
            10.. => gold,
            _ => stone,
        };
        plot.paint_centred([11 - step; 2], [step + 1, step + 1], BrushOp::Fill(block));
    }
    plot.paint_mirrored([7, 1, -12], [11, 9, -8], BrushOp::Fill(stone));
    plot.paint_mirrored([7, 7, -12], [11, 7, -8], BrushOp::Fill(band));
    plot.paint_mirrored([8, 10, -11], [10, 10, -9], BrushOp::Fill(stone));
    plot.paint([-2, 1, -12], [2, 5, -6], BrushOp::Fill(band));
    plot.paint([-1, 1, -12], [1, 3, 0], BrushOp::ClearDetail);
}

fn shrine(plot: &mut Builder, [stone, moss, gold]: [BlockId; 3], rng: &mut CellRng) {
    plot.flatten([11, 11], moss);
    for tier in 0..3 {
        plot.paint_centred([10 - 3 * tier; 2], [1 + 3 * tier, 3 + 3 * tier], BrushOp::Fill(stone));
    }
    for step in 0..9 {
        plot.paint([-1, -3, step - 13], [1, step + 1, -4], BrushOp::Fill(stone));
    }
    for z in [-3, 3] {
        plot.paint_mirrored([3, 10, z], [3, 13, z], BrushOp::Fill(stone));
    }
    plot.paint_centred([4, 4], [14, 14], BrushOp::Fill(stone));
    plot.paint_centred([2, 2], [15, 15], BrushOp::Fill(stone));
    for _ in 0..60 {
        let [x, y, z] = [rng.below(21) - 10, rng.below(15) + 1, rng.below(21) - 10];
        plot.paint([x, y, z], [x + rng.below(3), y + rng.below(3), z + rng.below(3)], BrushOp::ReplaceSolid(moss));
    }
    plot.paint_centred([0, 0], [10, 11], BrushOp::Fill(gold));
    plot.paint([0, 1, 0], [0, 2, 10], BrushOp::ClearDetail);
}

pub(crate) fn monuments(planner: &mut Planner, feature: &Feature, centre: I64Vec2, mut rng: CellRng) -> Option<()> {
    let recipe = planner.world.recipe();
    if recipe.sea_fluid() != Fluid::Water || !planner.allows(feature, centre) {
        return None;
    }
    let plan = Footprint::around(centre, MONUMENT_RADIUS);
    let bed = planner.sites.heights(planner.world, plan.corners().into_iter().chain([centre]));
    let lowest = *bed.iter().min()?;
    let floor = *bed.iter().max()?;
    if floor + MONUMENT_HEIGHT >= i64::from(recipe.sea_level) - 1 || lowest < recipe.min_y.into() {
        return None;
    }

    let blocks = planner.blocks(["prismarine", "dark_prismarine", "sea_lantern", "gold_block"])?;
    let [stone, dark, lantern, gold] = blocks.map(BrushOp::Fill);
    let water = BrushOp::Flood(BlockId::WATER);
    let mut plot = planner.placements.builder(centre.extend(floor).xzy(), rng.below(4));
    plot.name("monument");
    plot.paint_centred([20, 20], [lowest - floor - 4, 0], BrushOp::FillOpen(blocks[1]));
    plot.paint_centred([20, 20], [0, 0], stone);
    // Two wings flank a court, which leads through arches to the stepped hall.
    plot.paint_mirrored([10, 1, -18], [18, 5, 16], stone);
    plot.paint_mirrored([12, 6, -16], [16, 6, 14], dark);
    for z in (-15..15).step_by(6) {
        plot.paint_mirrored([14, 7, z], [14, 7, z], lantern);
    }
    for z in [-17, -12, -7] {
        plot.paint([-5, 1, z], [5, 7, z], stone);
        plot.paint([-3, 1, z], [3, 5, z], water);
        plot.paint([0, 7, z], [0, 7, z], lantern);
    }
    plot.paint([-11, 1, -3], [11, 8, 18], stone);
    for step in 0..5 {
        let op = if step % 2 == 0 { dark } else { stone };
        plot.paint([2 * step - 10, 9 + step, 2 * step - 2], [10 - 2 * step, 9 + step, 17 - 2 * step], op);
    }
    plot.paint([-1, 14, 7], [1, MONUMENT_HEIGHT, 8], lantern);
    plot.paint([-8, 1, 0], [8, 7, 15], water);
    plot.paint([-2, 1, -3], [2, 5, 0], water);
    plot.paint([-1, 1, 7], [1, 2, 8], gold);
    let [eye, target] = [[12, 13, -27], [0, 4, 0]].map(|place| plot.to_world(place).as_dvec3());
    planner.add_view(eye, target);
    Some(())
}
