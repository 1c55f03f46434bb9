//! Ponds and lava pools, as unions of ellipsoids. Each is given a watertight bed, so it is enclosed whatever lies beside it.

use glam::{DVec3, I64Vec2};

use crate::noise::CellRng;
use crate::recipe::{BlockId, Feature, FeatureKind};
use crate::terrain::features::placement::{Brush, BrushOp, Footprint};
use crate::terrain::features::planner::Planner;

/// With its bed, a lake lies within this many blocks of a chunk's corner. So no two corners' lakes meet.
pub(crate) const REACH: i64 = 8;
/// Ground that rises more than this round a lake is too steep for one.
const GREATEST_RISE: i64 = 2;

pub(crate) fn lakes(planner: &mut Planner, feature: &Feature, corner: I64Vec2, mut rng: CellRng) -> Option<()> {
    let [per_chunk] = feature.values();
    let recipe = planner.world.recipe();
    if !rng.chance(per_chunk) {
        return None;
    }
    let fluid = if feature.kind == FeatureKind::WaterLakes { BlockId::WATER } else { BlockId::LAVA };
    let is_open = rng.chance(if fluid == BlockId::WATER { 0.5 } else { 0.04 });
    let is_unwanted = if is_open { planner.is_built_near(corner, REACH) } else { planner.is_exterior };
    if is_unwanted || !planner.allows(feature, corner) {
        return None;
    }

    let plot = Footprint::around(corner, REACH - 1);
    let banks = planner.sites.heights(planner.world, plot.corners().into_iter().chain([corner]));
    let lowest = *banks.iter().min()?;
    let highest = *banks.iter().max()?;
    let (level, bed) = if is_open {
        let waterline = planner.sites.waterline(planner.world, plot.corners());
        if highest - lowest > GREATEST_RISE || lowest <= waterline.max(i64::from(recipe.min_y) + 4) {
            return None;
        }
        let soil = planner.site(corner)?.top;
        if soil == BlockId::SAND && fluid == BlockId::WATER {
            return None;
        }
        planner.placements.clearings.push(plot.grown(1));
        (lowest, if fluid == BlockId::WATER { soil } else { BlockId::STONE })
    } else {
        let floor = planner.lava_level() + 5;
        if lowest - 12 <= floor {
            return None;
        }
        (floor + rng.below(lowest - 12 - floor), BlockId::STONE)
    };

    let middle = DVec3::new(corner.x as f64, level as f64 + 1.0, corner.y as f64);
    let lobes = [(); 4].map(|()| {
        let offset = DVec3::new(rng.between(-2.5, 2.5), 0.0, rng.between(-2.5, 2.5));
        (middle + offset, DVec3::new(rng.between(3.0, 4.1), rng.between(3.0, 4.0), rng.between(3.0, 4.1)))
    });
    let bed_top = if is_open { level } else { i64::MAX };
    let mut paint = |scale: DVec3, [low, high]: [i64; 2], op| {
        for (centre, radii) in lobes {
            planner.placements.add(Brush::ellipsoid(centre, radii * scale, op).within(low, high));
        }
    };
    // Radii a third larger reach at least a block past the fluid in every direction.
    paint(DVec3::splat(1.34), [i64::MIN, bed_top], BrushOp::FillOpen(bed));
    paint(if is_open { DVec3::new(1.2, 4.0, 1.2) } else { DVec3::ONE }, [level + 1, level + 6], BrushOp::Clear);
    paint(DVec3::ONE, [i64::MIN, level], BrushOp::Flood(fluid));
    let eye = if is_open { middle + DVec3::new(11.0, 11.0, 11.0) } else { lobes[0].0 + DVec3::new(1.0, 1.6, 1.0) };
    planner.add_view(eye, if is_open { middle } else { eye - DVec3::new(3.0, 0.8, 3.0) });
    Some(())
}
