//! Tree scattering: plants the world's forests on the soil that suits them.

use fearless_simd::dispatch;

use crate::recipe::Recipe;
use crate::terrain::features::{Forests, Surroundings};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "trees",
    reads: &[Data::Biomes, Data::Features, Data::Solid, Data::Heights],
    writes: &[Data::Features, Data::Solid, Data::Fluids],
    compile,
};

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    Some(Box::new(Forests::new(recipe)?))
}

impl Pass for Forests {
    fn run(&self, context: Context, work: &mut Workspace) {
        let mut surroundings = Surroundings {
            world: context.world,
            sites: &mut work.sites,
            placements: &work.placements,
            objects: &mut work.objects,
        };
        let mut rasterizer = context.rasterizer(&mut work.tile, &mut work.rasterizer_masks);
        dispatch!(work.simd, _simd => self.plant(&mut surroundings, &work.biomes.vegetation, &mut rasterizer));
    }
}
