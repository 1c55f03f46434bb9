//! Temples on land, and monuments under the sea.

use glam::{I64Vec2, Vec3Swizzles};

use super::planner::Planner;
use super::sketch::{Builder, Footprint, Paint};
use crate::minecraft::aquifer::Fluid;
use crate::noise::Dice;
use crate::recipe::{BlockId, Feature, FeatureKind};

pub(super) const TEMPLE_RADIUS: i64 = 16;
pub(super) const MONUMENT_RADIUS: i64 = 22;
const MONUMENT_HEIGHT: i64 = 15;

pub(super) fn temples(planner: &mut Planner, feature: &Feature, centre: I64Vec2, mut dice: Dice) -> Option<()> {
    (!planner.is_near(FeatureKind::Villages, centre, TEMPLE_RADIUS)).then_some(())?;
    let site = planner.dry_site(feature, centre)?;
    let corners = planner.surveyor.heights(planner.world, Footprint::around(centre, 11).corners());
    let sea_level = planner.world.recipe().sea_level.into();
    corners.iter().all(|&y| (y - site.y).abs() <= 3 && y >= sea_level).then_some(())?;

    let [sandstone, terracotta, gold, bricks, moss, chest] =
        planner.blocks(["sandstone", "terracotta", "gold_block", "stone_bricks", "mossy_cobblestone", "chest"])?;
    let mut plot = planner.sketch.builder(centre.extend(site.y).xzy(), dice.below(4));
    match site.top {
        BlockId::SAND => pyramid(&mut plot, [sandstone, terracotta, gold]),
        _ => shrine(&mut plot, [bricks, moss, gold], &mut dice),
    }
    plot.slab([3, 3], [1, 3], Paint::Hollow);
    plot.slab([0, 0], [1, 1], Paint::Fill(chest));
    let [eye, target] = [[18, 20, -32], [0, 5, 0]].map(|place| plot.place(place).as_dvec3());
    planner.offer_visit(eye, target);
    Some(())
}

fn pyramid(plot: &mut Builder, [stone, band, gold]: [BlockId; 3]) {
    plot.level([12, 12], stone);
    for step in 0..=11 {
        let block = match step {
            4 | 8 => band,
            10.. => gold,
            _ => stone,
        };
        plot.slab([11 - step; 2], [step + 1, step + 1], Paint::Fill(block));
    }
    plot.pair([7, 1, -12], [11, 9, -8], Paint::Fill(stone));
    plot.pair([7, 7, -12], [11, 7, -8], Paint::Fill(band));
    plot.pair([8, 10, -11], [10, 10, -9], Paint::Fill(stone));
    plot.paint([-2, 1, -12], [2, 5, -6], Paint::Fill(band));
    plot.paint([-1, 1, -12], [1, 3, 0], Paint::Hollow);
}

fn shrine(plot: &mut Builder, [stone, moss, gold]: [BlockId; 3], dice: &mut Dice) {
    plot.level([11, 11], moss);
    for tier in 0..3 {
        plot.slab([10 - 3 * tier; 2], [1 + 3 * tier, 3 + 3 * tier], Paint::Fill(stone));
    }
    for step in 0..9 {
        plot.paint([-1, -3, step - 13], [1, step + 1, -4], Paint::Fill(stone));
    }
    for z in [-3, 3] {
        plot.pair([3, 10, z], [3, 13, z], Paint::Fill(stone));
    }
    plot.slab([4, 4], [14, 14], Paint::Fill(stone));
    plot.slab([2, 2], [15, 15], Paint::Fill(stone));
    for _ in 0..60 {
        let [x, y, z] = [dice.below(21) - 10, dice.below(15) + 1, dice.below(21) - 10];
        plot.paint([x, y, z], [x + dice.below(3), y + dice.below(3), z + dice.below(3)], Paint::Line(moss));
    }
    plot.slab([0, 0], [10, 11], Paint::Fill(gold));
    plot.paint([0, 1, 0], [0, 2, 10], Paint::Hollow);
}

pub(super) fn monuments(planner: &mut Planner, feature: &Feature, centre: I64Vec2, mut dice: Dice) -> Option<()> {
    let recipe = planner.world.recipe();
    (recipe.sea_fluid() == Fluid::Water && planner.allows(feature, centre)).then_some(())?;
    let plan = Footprint::around(centre, MONUMENT_RADIUS);
    let bed = planner.surveyor.heights(planner.world, plan.corners().into_iter().chain([centre]));
    let (lowest, floor) = (*bed.iter().min()?, *bed.iter().max()?);
    (floor + MONUMENT_HEIGHT < i64::from(recipe.sea_level) - 1 && lowest >= recipe.min_y.into()).then_some(())?;

    let blocks = planner.blocks(["prismarine", "dark_prismarine", "sea_lantern", "gold_block"])?;
    let ([stone, dark, lantern, gold], water) = (blocks.map(Paint::Fill), Paint::Flood(BlockId::WATER));
    let mut plot = planner.sketch.builder(centre.extend(floor).xzy(), dice.below(4));
    plot.slab([20, 20], [lowest - floor - 4, 0], Paint::Patch(blocks[1]));
    plot.slab([20, 20], [0, 0], stone);
    // Two wings flank a court, which leads through arches to the stepped hall.
    plot.pair([10, 1, -18], [18, 5, 16], stone);
    plot.pair([12, 6, -16], [16, 6, 14], dark);
    for z in (-15..15).step_by(6) {
        plot.pair([14, 7, z], [14, 7, z], lantern);
    }
    for z in [-17, -12, -7] {
        plot.paint([-5, 1, z], [5, 7, z], stone);
        plot.paint([-3, 1, z], [3, 5, z], water);
        plot.paint([0, 7, z], [0, 7, z], lantern);
    }
    plot.paint([-11, 1, -3], [11, 8, 18], stone);
    for step in 0..5 {
        let paint = if step % 2 == 0 { dark } else { stone };
        plot.paint([2 * step - 10, 9 + step, 2 * step - 2], [10 - 2 * step, 9 + step, 17 - 2 * step], paint);
    }
    plot.paint([-1, 14, 7], [1, MONUMENT_HEIGHT, 8], lantern);
    plot.paint([-8, 1, 0], [8, 7, 15], water);
    plot.paint([-2, 1, -3], [2, 5, 0], water);
    plot.paint([-1, 1, 7], [1, 2, 8], gold);
    let [eye, target] = [[12, 13, -27], [0, 4, 0]].map(|place| plot.place(place).as_dvec3());
    planner.offer_visit(eye, target);
    Some(())
}
