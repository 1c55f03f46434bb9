//! Villages: a well where two streets cross, with houses and fields along them.

use glam::{DVec3, I64Vec2, Vec3Swizzles};

use crate::noise::CellRng;
use crate::recipe::{BlockId, Feature};
use crate::terrain::features::placement::{BrushOp, Builder, Footprint, turned};
use crate::terrain::features::planner::Planner;

/// No part of a village is farther than this from its well.
pub(crate) const RADIUS: i64 = 72;
/// From a street's middle to that of a lot, and from one lot to the next.
const SETBACK: i64 = 8;
const LOT_SPACING: i64 = 13;
/// A lot whose corners differ by more than this is too steep.
const GREATEST_RISE: i64 = 3;
const FEWEST_HOUSES: usize = 4;

struct Lot {
    centre: I64Vec2,
    /// The way that it faces, in quarter turns.
    facing: i64,
    /// The direction of its street, in quarter turns.
    street: i64,
    /// How far along that street it is, in blocks.
    along: i64,
}

struct Style {
    footing: BlockId,
    wall: BlockId,
    frame: BlockId,
    /// `None` for a flat one.
    roof: Option<BlockId>,
    /// What tops a tower or a flat roof.
    dome: BlockId,
    glass: BlockId,
    crop: BlockId,
}

pub(crate) fn villages(planner: &mut Planner, feature: &Feature, well: I64Vec2, mut rng: CellRng) -> Option<()> {
    let [_, houses] = feature.values();
    let site = planner.dry_site(feature, well)?;
    let mut lots = lots(well, &mut rng);
    lots.truncate(2 * houses as usize);
    let corners = lots.iter().flat_map(|lot| Footprint::around(lot.centre, 4).corners());
    let heights = planner.sites.heights(planner.world, corners);
    let mut floor = |lot: &Lot, corners: &[i64]| {
        let waterline = planner.sites.waterline(planner.world, Footprint::around(lot.centre, 4).corners());
        let lowest = *corners.iter().min()?;
        let highest = *corners.iter().max()?;
        let fits = lowest >= waterline && highest - lowest <= GREATEST_RISE && (lowest - site.y).abs() < 14;
        fits.then_some((lowest + highest + 1).div_euclid(2))
    };
    let built = lots.iter().zip(heights.chunks(4)).filter_map(|(lot, corners)| Some((lot, floor(lot, corners)?)));
    let built: Vec<_> = built.take(houses as usize).collect();
    if built.len() < FEWEST_HOUSES.min(houses as usize).max(houses as usize * 2 / 3) {
        return None;
    }

    let [cobble, planks, log, plaster, tiles, glass, path, crop, sandstone] = planner.blocks([
        "cobblestone",
        "planks",
        "oak_log",
        "plaster",
        "roof_tiles",
        "glass",
        "path",
        "wheat",
        "sandstone",
    ])?;
    let style = |rng: &mut CellRng| {
        let timber = Style { footing: cobble, wall: plaster, frame: log, roof: Some(tiles), dome: tiles, glass, crop };
        match site.top {
            BlockId::SAND => Style { footing: sandstone, frame: sandstone, roof: None, ..timber },
            _ if rng.chance(0.3) => Style { wall: planks, roof: Some(log), ..timber },
            _ => timber,
        }
    };
    let centre = well.extend(site.y).xzy();
    for quarters in 0..4 {
        let ends = built.iter().filter(|(lot, _)| lot.street == quarters).map(|(lot, _)| lot.along + 5);
        let end = ends.max().unwrap_or(4);
        let mut street = planner.placements.builder(centre, quarters);
        street.paint([0, 0, -1], [end, 0, 1], BrushOp::Pave(path));
        street.paint([0, 0, 0], [3, 0, 3], BrushOp::Pave(path));
        street.keep_clear([0, 0, -2], [end, 0, 2]);
    }
    build_well(&mut planner.placements.builder(centre, 0), &style(&mut rng));
    for (index, (lot, floor)) in built.into_iter().enumerate() {
        let mut plot = planner.placements.builder(lot.centre.extend(floor).xzy(), lot.facing);
        let style = style(&mut rng);
        plot.paint([0, 0, -SETBACK], [0, 0, 0], BrushOp::Pave(path));
        match (index, rng.below(4)) {
            (2, _) => tower(&mut plot, &style),
            (3.., 0) => field(&mut plot, &style),
            (_, kind) => house(&mut plot, &style, [3 + kind % 2, 2 + kind / 2], if rng.chance(0.25) { 6 } else { 3 }),
        }
    }
    planner.add_view(centre.as_dvec3() + DVec3::new(-34.0, 30.0, 40.0), centre.as_dvec3());
    Some(())
}

/// Every lot, roughly from the well outwards.
fn lots(well: I64Vec2, rng: &mut CellRng) -> Vec<Lot> {
    let mut lots = Vec::new();
    for street in 0..4 {
        // The corners belong to one pair of streets.
        let first = if street % 2 == 0 { SETBACK + 2 } else { SETBACK + LOT_SPACING };
        for (along, side) in (0..4).flat_map(|index| [1, -1].map(|side| (first + index * LOT_SPACING, side))) {
            let centre = well + turned(I64Vec2::new(along + rng.below(3) - 1, side * SETBACK), street);
            lots.push((along + rng.below(24), Lot { centre, facing: street + 1 - side, street, along }));
        }
    }
    lots.sort_by_key(|(rank, _)| *rank);
    lots.into_iter().map(|(_, lot)| lot).collect()
}

fn build_well(plot: &mut Builder, style: &Style) {
    plot.name("well");
    plot.flatten([1, 1], style.footing);
    plot.paint_centred([1, 1], [-3, 1], BrushOp::Fill(style.footing));
    plot.paint_centred([0, 0], [-2, 1], BrushOp::Flood(BlockId::WATER));
    for z in [-1, 1] {
        plot.paint_mirrored([1, 2, z], [1, 3, z], BrushOp::Fill(style.frame));
    }
    plot.paint_centred([1, 1], [4, 4], BrushOp::Fill(style.dome));
}

/// Walls `height` high, with a door at the front and windows on each floor.
fn walls(plot: &mut Builder, style: &Style, [x, z]: [i64; 2], height: i64) {
    plot.flatten([x, z], style.footing);
    plot.paint([-1, 1, -z - 2], [1, 3, -z], BrushOp::Clear);
    plot.paint_centred([x, z], [0, 0], BrushOp::Fill(style.footing));
    plot.paint_centred([x, z], [1, height], BrushOp::Fill(style.wall));
    for y in (2..height).step_by(3) {
        plot.paint_mirrored([x - 1, y, -z], [x - 1, y, z], BrushOp::FillDetail(style.glass));
        plot.paint_centred([x, 0], [y, y], BrushOp::FillDetail(style.glass));
    }
    for z in [-z, z] {
        plot.paint_mirrored([x, 1, z], [x, height, z], BrushOp::FillDetail(style.frame));
    }
    plot.paint_centred([x - 1, z - 1], [1, height], BrushOp::ClearDetail);
    plot.paint([0, 1, -z], [0, 2, -z], BrushOp::ClearDetail);
}

fn house(plot: &mut Builder, style: &Style, [x, z]: [i64; 2], height: i64) {
    plot.name("house");
    walls(plot, style, [x, z], height);
    let Some(roof) = style.roof else {
        plot.paint_centred([x, z], [height + 1, height + 1], BrushOp::Fill(style.wall));
        plot.paint_centred([x - 1, z - 1], [height + 1, height + 2], BrushOp::Fill(style.dome));
        return;
    };
    for step in 0..=z + 1 {
        let y = height + 1 + step;
        plot.paint_centred([x + 1, z + 1 - step], [y, y], BrushOp::Fill(roof));
        if step <= z {
            // The gables, set back under the eaves.
            plot.paint_centred([x + 1, z - step], [y, y], BrushOp::ClearDetail);
            plot.paint_centred([x, z - step], [y, y], BrushOp::FillOpen(style.wall));
        }
    }
    plot.paint([x - 1, height + 1, 1], [x - 1, height + z + 3, 1], BrushOp::Fill(style.footing));
}

fn tower(plot: &mut Builder, style: &Style) {
    plot.name("tower");
    walls(plot, &Style { wall: style.footing, frame: style.footing, ..*style }, [2, 2], 12);
    plot.paint_centred([2, 0], [10, 11], BrushOp::ClearDetail);
    plot.paint_centred([0, 2], [10, 11], BrushOp::ClearDetail);
    for step in 0..4 {
        plot.paint_centred([3 - step; 2], [12 + (2 * step).max(1), 13 + 2 * step], BrushOp::Fill(style.dome));
    }
}

fn field(plot: &mut Builder, style: &Style) {
    plot.name("field");
    plot.flatten([5, 4], BlockId::DIRT);
    plot.paint_centred([5, 4], [-1, 0], BrushOp::Fill(style.frame));
    plot.paint_centred([4, 3], [0, 0], BrushOp::Fill(BlockId::DIRT));
    plot.paint_centred([0, 3], [0, 0], BrushOp::Flood(BlockId::WATER));
    for x in [1, 3] {
        plot.paint_mirrored([x, 1, -3], [x + x / 3, 1, 3], BrushOp::Fill(style.crop));
    }
}
