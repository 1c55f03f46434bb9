//! Tree scattering: plants the world's forests on the soil that suits them.

use fearless_simd::dispatch;

use crate::recipe::Recipe;
use crate::terrain::features::Forests;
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
        let simd = work.simd;
        let (mut surroundings, mut rasterizer) = context.for_objects(work);
        dispatch!(simd, _simd => self.plant(&mut surroundings, &mut rasterizer));
    }
}
