//! Draws the objects of `[scatter]`.

use fearless_simd::dispatch;

use crate::recipe::Recipe;
use crate::terrain::features::draw_scatters;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "scatter",
    reads: &[Data::Biomes, Data::Features, Data::Solid, Data::Heights],
    writes: &[Data::Features, Data::Solid, Data::Fluids],
    compile,
};

struct Scatters;

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    if recipe.scatters.is_empty() { None } else { Some(Box::new(Scatters)) }
}

impl Pass for Scatters {
    fn run(&self, context: Context, work: &mut Workspace) {
        let simd = work.simd;
        let (mut surroundings, mut rasterizer) = context.for_objects(work);
        dispatch!(simd, _simd => draw_scatters(&mut surroundings, &mut rasterizer));
    }
}
