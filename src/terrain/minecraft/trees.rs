//! The pass that plants the game's trees.

use fearless_simd::dispatch;

use crate::terrain::features::{GameForests, GameLand, Surroundings};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "game trees",
    reads: &[Data::Biomes, Data::Cover, Data::Features, Data::Solid, Data::Heights, Data::Fluids],
    writes: &[Data::Features, Data::Solid, Data::Fluids],
    compile: |recipe, _| Some(Box::new(GameForests::new(recipe)?)),
};

impl Pass for GameForests {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Workspace { simd, tile, biomes, placements, objects, rasterizer_masks, sites, .. } = work;
        let is_carved = context.world.recipe().game_cover.as_ref().is_some_and(|cover| cover.has_carvers());
        let mut land = GameLand {
            biomes: &work.game_biomes,
            biome_sampler: &mut work.biome_sampler,
            surface: &mut work.surface,
            tunnels: (is_carved && tile.key.level == 0).then_some(&work.tunnels),
        };
        let mut surroundings = Surroundings { world: context.world, biomes, sites, placements, objects };
        let mut rasterizer = context.rasterizer(tile, rasterizer_masks);
        dispatch!(*simd, _simd => self.plant(&mut land, &mut surroundings, &mut rasterizer));
    }
}
