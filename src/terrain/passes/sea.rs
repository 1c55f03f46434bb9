//! Flooding by height: all open space below the sea level fills with water or lava.

use fearless_simd::dispatch;

use crate::recipe::{FeatureKind, Recipe};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{Mask, bits_below};

pub(crate) const PASS: PassInfo = PassInfo { name: "sea", reads: &[Data::Solid], writes: &[Data::Fluids], compile };

/// Lava, and water above it.
pub(crate) struct Sea {
    /// Lava fills the open space below this y.
    pub lava_level: i32,
    /// Water fills the rest of the open space below this y.
    pub water_level: i32,
}

impl Sea {
    /// A level that fills nothing.
    pub const DRY: i32 = i32::MIN;
}

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    // A Minecraft world has a sea pass of its own.
    if recipe.rules.is_some() {
        return None;
    }
    Some(Box::new(match recipe.features.on(FeatureKind::LavaOceans) {
        Some(_) => Sea { lava_level: recipe.sea_level, water_level: Sea::DRY },
        None => Sea { lava_level: Sea::DRY, water_level: recipe.sea_level },
    }))
}

impl Pass for Sea {
    fn run(&self, _context: Context, work: &mut Workspace) {
        let tile = &mut work.tile;
        let layer = |y: i32| y.saturating_sub(tile.min_y).clamp(0, tile.height as i32);
        let lava_top = layer(self.lava_level);
        let water_top = layer(self.water_level);
        dispatch!(work.simd, _simd => {
            fill(&mut tile.lava, &tile.solid, 0, lava_top);
            fill(&mut tile.water, &tile.solid, lava_top, water_top);
        });
    }
}

/// Makes `fluid` the open blocks from layer `bottom` up to, but without, layer `top`.
#[inline(always)]
fn fill(fluid: &mut Mask, solid: &Mask, bottom: i32, top: i32) {
    fluid.clear(top as usize);
    for (index, (fluid, solid)) in fluid.planes_mut().iter_mut().zip(solid.planes()).enumerate() {
        let layers = bits_below(top, index) & !bits_below(bottom, index);
        for (fluid, solid) in fluid.iter_mut().zip(solid) {
            *fluid = layers & !solid;
        }
    }
}
