//! Voxelization: a block is solid where the world's density is above zero.

use crate::recipe::Recipe;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};

pub(crate) const PASS: PassInfo =
    PassInfo { name: "shape", reads: &[], writes: &[Data::Solid, Data::Heights, Data::Samples], compile };

struct Shape {
    /// Whether a later pass needs the density's values, and so its lattice.
    keeps_lattice: bool,
    /// Whether a tile that shows only its outside may leave out the density's caves. That pays in the far tiles of a
    /// Minecraft world, which has them at every depth.
    may_fill_caves: bool,
}

fn compile(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    if recipe.plan_at(level).is_some() {
        return None;
    }
    let has_aquifers = recipe.rules.as_ref().is_some_and(|rules| rules.aquifers.is_some());
    Some(Box::new(Shape {
        keeps_lattice: has_aquifers && level == 0,
        may_fill_caves: recipe.rules.is_some() && level > 0,
    }))
}

impl Pass for Shape {
    fn run(&self, context: Context, work: &mut Workspace) {
        let density = &context.world.programs(work.tile.key.level).density;
        *work.voxelizer.noise_memo() = work.noise_memo.take();
        if self.may_fill_caves && !context.wants(Data::Interior) && !context.world.is_roofed() {
            work.voxelizer.voxelize_exterior(density, &mut work.tile);
        } else {
            work.voxelizer.voxelize(density, &mut work.tile, self.keeps_lattice.then_some(&mut work.lattice_cache));
        }
        work.noise_memo = work.voxelizer.noise_memo().take();
    }
}
