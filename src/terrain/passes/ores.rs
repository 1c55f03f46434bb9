//! Ore scattering: a number of tries in each chunk, each an ellipsoid that replaces bare stone.

use std::f64::consts::PI;

use fearless_simd::dispatch;
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::noise::{CellRng, Seed};
use crate::recipe::{FeatureKind, Ore, Recipe};
use crate::terrain::features::{Brush, BrushOp, Rasterizer, seed_of};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::CHUNK_WIDTH;

pub(crate) const PASS: PassInfo =
    PassInfo { name: "ores", reads: &[Data::Solid, Data::Soil, Data::Features], writes: &[Data::Ores], compile };

/// A vein is at most this many times longer than a round one would be.
const STRETCH: f64 = 1.5;

struct Ores {
    /// For each ore of the recipe.
    seeds: Vec<Seed>,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if level > 0 || recipe.features.ores.is_empty() {
        return None;
    }
    let seed = seed_of(recipe, FeatureKind::Ores);
    Some(Box::new(Ores { seeds: recipe.features.ores.iter().map(|ore| seed.derive(&ore.name)).collect() }))
}

impl Pass for Ores {
    fn run(&self, context: Context, work: &mut Workspace) {
        let mut rasterizer = context.rasterizer(&mut work.tile, &mut work.rasterizer_masks);
        dispatch!(work.simd, _simd => {
            rasterizer.find_stone();
            for (ore, &seed) in context.world.recipe().features.ores.iter().zip(&self.seeds) {
                lay(ore, seed, &mut rasterizer);
            }
        });
    }
}

#[inline(always)]
fn lay(ore: &Ore, seed: Seed, rasterizer: &mut Rasterizer) {
    let [size, tries, lowest, highest] = ore.amounts.map(|amount| amount.value);
    if size <= 0.0 {
        return;
    }
    // This follows what the game's sizes give: 7 blocks at 9, 22 at 17 and 110 at 33.
    let volume = 0.55 * size + 0.0025 * size * size * size;
    let height = 0.75 * volume.sqrt().sqrt();
    let radius = (0.75 * volume / (PI * height)).sqrt();
    let area = Rasterizer::area(rasterizer.tile);
    let width = CHUNK_WIDTH as f64;
    for chunk in area.grown((radius * STRETCH) as i64 + 1).cells(CHUNK_WIDTH as i64) {
        let mut rng = CellRng::at(seed, chunk.into());
        for _ in 0..rng.count(tries) {
            let place = (chunk.as_dvec2() + DVec2::new(rng.uniform(), rng.uniform())) * width;
            let first = rng.uniform();
            let second = rng.uniform();
            let stretch = rng.between(1.0 / STRETCH, STRETCH);
            let y = lowest + (highest - lowest) * if ore.is_peaked { (first + second) / 2.0 } else { first };
            let radii = DVec3::new(radius * stretch, height, radius / stretch);
            rasterizer.paint(&Brush::ellipsoid(place.extend(y).xzy(), radii, BrushOp::Ore(ore.block)));
        }
    }
}
