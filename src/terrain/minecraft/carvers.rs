//! The pass that cuts the game's caves and canyons. Far tiles have none.

use fearless_simd::dispatch;

use super::aquifers::near::CavityAquifers;
use super::sea::sea_of;
use crate::datapack::aquifer::Fluid;
use crate::recipe::Recipe;
use crate::terrain::game_carvers::{Cutter, Cutting, Marks};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{Mask, Tile};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "game carvers",
    reads: &[Data::Solid, Data::Heights, Data::Fluids, Data::Biomes, Data::Cover],
    writes: &[Data::Cover, Data::Features, Data::Solid, Data::Heights, Data::Fluids],
    compile,
};

struct CarversPass {
    cutting: Cutting,
    aquifers: Option<CavityAquifers>,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    let cover = recipe.game_cover.as_ref().filter(|cover| level == 0 && cover.has_carvers())?;
    let cutting = Cutting::new(recipe, &cover.source.carvers, cover.format.is_from_26_3());
    Some(Box::new(CarversPass { cutting, aquifers: CavityAquifers::new(recipe) }))
}

impl Pass for CarversPass {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Some(climate) = context.world.climate(0) else { return };
        let Workspace { simd, tile, tunnels, biome_sampler, game_biomes, surface, scratch, .. } = work;
        let recipe = context.world.recipe();
        let sea = sea_of(recipe);
        let (mut marks, mut cutter): (Marks, Cutter) = std::mem::take(scratch.get(Default::default));

        tunnels.find(recipe, climate, biome_sampler, tile.key);
        let is_exterior = context.is_exterior(tile) && !context.world.is_roofed();
        dispatch!(*simd, _simd => marks.mark(tunnels, tile, is_exterior));
        cutter.cut(&self.cutting, &marks, sea, tile);
        if let Some(aquifers) = &self.aquifers {
            aquifers.fill(*simd, scratch, sea, tile, &cutter.cavities);
        }
        if sea.status.fluid == Fluid::Other {
            make_sea_opaque(tile, &cutter.cavities);
        }
        cutter.cover_dirt(&self.cutting, recipe, game_biomes, surface, tile);
        tile.water.trim();
        tile.lava.trim();
        *scratch.get(Default::default) = (marks, cutter);
    }
}

/// Moves the sea within `cavities` from the water mask to where the rest of an opaque sea is.
fn make_sea_opaque(tile: &mut Tile, cavities: &Mask) {
    tile.opaque_sea.mask.grow(tile.height);
    for (plane, words) in cavities.planes().iter().enumerate() {
        for (column, word) in words.iter().enumerate() {
            let flooded = word & tile.water.plane(plane)[column];
            tile.water.planes_mut()[plane][column] &= !flooded;
            tile.lava.planes_mut()[plane][column] |= flooded;
            tile.opaque_sea.mask.planes_mut()[plane][column] |= flooded;
        }
    }
}
