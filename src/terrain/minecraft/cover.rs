//! The passes that give a Minecraft world the game's biomes and its surface.

use std::sync::Arc;

use crate::density::{Interpolation, Program, SampleContext};
use crate::recipe::Recipe;
use crate::terrain::game_surface::SurfaceJob;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::SPAN;

pub(crate) const BIOMES_PASS: PassInfo = PassInfo {
    name: "game biomes",
    reads: &[Data::Heights],
    writes: &[Data::Biomes],
    compile: |recipe, _| recipe.game_cover.as_ref().map(|_| Box::new(Biomes) as _),
};

/// It comes after the veins, which it leaves as they are.
pub(crate) const SURFACE_PASS: PassInfo = PassInfo {
    name: "surface rules",
    reads: &[Data::Solid, Data::Heights, Data::Fluids, Data::Biomes],
    writes: &[Data::Cover, Data::Solid, Data::Heights, Data::Fluids],
    compile: compile_surface,
};

/// How far beneath the lowest open ground a tile that shows only its outside is covered, in layers.
const EXTERIOR_DEPTH: i32 = 24;

struct Biomes;

impl Pass for Biomes {
    fn run(&self, context: Context, work: &mut Workspace) {
        if let Some(programs) = context.world.climate(work.tile.key.level) {
            work.game_biomes.fill(&mut work.biome_sampler, programs, &work.tile);
        }
    }
}

struct Surface {
    /// Only at full detail.
    preliminary_surface: Option<Arc<Program>>,
}

fn compile_surface(recipe: &Recipe, level: u8) -> Option<Box<dyn Pass>> {
    let surface = recipe.game_cover.as_ref()?.surface.as_ref()?;
    let preliminary_surface = (level == 0).then(|| {
        let (graph, outputs) =
            recipe.graph.resolve_markers(&[(surface.preliminary_surface, SampleContext::Point)], recipe.cell.width);
        Arc::new(Program::compile(&graph, &outputs, Interpolation::PassThrough, 1))
    });
    Some(Box::new(Surface { preliminary_surface }))
}

impl Pass for Surface {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Some(job) = SurfaceJob::new(context.world.recipe(), &work.game_biomes) else { return };
        let tile = &mut work.tile;
        let is_roofed = context.world.is_roofed();
        work.surface.start(self.preliminary_surface.as_ref());
        if tile.key.level > 0 && !is_roofed {
            return work.surface.cover_tops(job, tile);
        }
        let lowest_layer = if context.is_exterior(tile) && !is_roofed {
            let lowest_top = tile.tops[..SPAN * SPAN].iter().fold(f32::MAX, |lowest, &top| lowest.min(top));
            (lowest_top as i32).min(tile.first_open_layer()) - EXTERIOR_DEPTH
        } else {
            0
        };
        work.surface.cover(job, tile, lowest_layer.max(0) as usize);
    }
}
