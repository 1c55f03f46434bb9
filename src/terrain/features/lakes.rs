//! Ponds and lava pools. Each is given a watertight bed, so it is enclosed whatever lies beside it.

use glam::{DVec3, I64Vec2};

use super::planner::Planner;
use super::sketch::{Footprint, Paint, Stroke};
use crate::noise::Dice;
use crate::recipe::{BlockId, Feature, FeatureKind};

/// With its bed, a lake lies within this many blocks of a chunk's corner. So no two corners' lakes meet.
pub(super) const REACH: i64 = 8;
/// Ground that rises more than this round a lake is too steep for one.
const GREATEST_RISE: i64 = 2;

pub(super) fn lakes(planner: &mut Planner, feature: &Feature, corner: I64Vec2, mut dice: Dice) -> Option<()> {
    let ([per_chunk], recipe) = (feature.values(), planner.world.recipe());
    dice.chance(per_chunk).then_some(())?;
    let fluid = if feature.kind == FeatureKind::WaterLakes { BlockId::WATER } else { BlockId::LAVA };
    let is_open = dice.chance(if fluid == BlockId::WATER { 0.5 } else { 0.04 });
    (if is_open { !planner.is_built_near(corner) } else { !planner.is_exterior }).then_some(())?;
    planner.allows(feature, corner).then_some(())?;

    let plot = Footprint::around(corner, REACH - 1);
    let banks = planner.surveyor.heights(planner.world, plot.corners().into_iter().chain([corner]));
    let (lowest, highest) = (*banks.iter().min()?, *banks.iter().max()?);
    let (level, bed) = if is_open {
        (highest - lowest <= GREATEST_RISE && lowest > recipe.sea_level.max(recipe.min_y + 4).into()).then_some(())?;
        let soil = planner.site(corner)?.top;
        (soil != BlockId::SAND || fluid == BlockId::LAVA).then_some(())?;
        planner.sketch.clearings.push(plot.grown(1));
        (lowest, if fluid == BlockId::WATER { soil } else { BlockId::STONE })
    } else {
        let floor = planner.lava_level() + 5;
        (lowest - 12 > floor).then_some(())?;
        (floor + dice.below(lowest - 12 - floor), BlockId::STONE)
    };

    let middle = DVec3::new(corner.x as f64, level as f64 + 1.0, corner.y as f64);
    let lobes = [(); 4].map(|()| {
        let offset = DVec3::new(dice.between(-2.5, 2.5), 0.0, dice.between(-2.5, 2.5));
        (middle + offset, DVec3::new(dice.between(3.0, 4.1), dice.between(3.0, 4.0), dice.between(3.0, 4.1)))
    });
    // A third more reaches at least a block past the fluid in every direction.
    let bed_top = if is_open { level } else { i64::MAX };
    let mut paint = |scale: DVec3, [low, high]: [i64; 2], paint| {
        for (centre, radii) in lobes {
            planner.sketch.add(Stroke::blob(centre, radii * scale, paint).within(low, high));
        }
    };
    paint(DVec3::splat(1.34), [i64::MIN, bed_top], Paint::Patch(bed));
    paint(if is_open { DVec3::new(1.2, 4.0, 1.2) } else { DVec3::ONE }, [level + 1, level + 6], Paint::Clear);
    paint(DVec3::ONE, [i64::MIN, level], Paint::Flood(fluid));
    let eye = if is_open { middle + DVec3::new(11.0, 11.0, 11.0) } else { lobes[0].0 + DVec3::new(1.0, 1.6, 1.0) };
    planner.offer_visit(eye, if is_open { middle } else { eye - DVec3::new(3.0, 0.8, 3.0) });
    Some(())
}
