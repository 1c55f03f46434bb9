//! Features in two steps: placement lists the brushes of all that touch a tile, and rasterization applies them to it.

use fearless_simd::{Level, dispatch};

use crate::recipe::{Feature, Recipe, Scatter};
use crate::terrain::features::{
    Brush, CarverCache, FEATURE_GRIDS, FeatureSeeds, PlacementList, Planner, Rasterizer, TREE_REACH,
    clearings_of_places,
};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};

pub(crate) const PLACEMENT_PASS: PassInfo = PassInfo {
    name: "placement",
    reads: &[Data::Fluids],
    writes: &[Data::Features],
    compile: |recipe, _| if_any_feature(recipe, || Placement(FeatureSeeds::new(recipe))),
};

/// Caves and ravines.
pub(crate) const CARVERS_PASS: PassInfo = PassInfo {
    name: "carvers",
    reads: &[Data::Features, Data::Solid, Data::Heights],
    writes: &[Data::Features, Data::Solid, Data::Fluids],
    compile: |recipe, _| if_any_feature(recipe, || Carvers),
};

/// Mines, lakes and buildings.
pub(crate) const STRUCTURES_PASS: PassInfo = PassInfo {
    name: "structures",
    reads: &[Data::Features, Data::Solid, Data::Heights, Data::Fluids],
    writes: &[Data::Features, Data::Solid, Data::Fluids],
    compile: |recipe, _| if_any_feature(recipe, || Structures),
};

fn if_any_feature<P: Pass + 'static>(recipe: &Recipe, pass: impl FnOnce() -> P) -> Option<Box<dyn Pass>> {
    if recipe.features.all.iter().any(Feature::is_on) || !recipe.scatters.is_empty() || recipe.game_cover.is_some() {
        Some(Box::new(pass()))
    } else {
        None
    }
}

struct Placement(FeatureSeeds);

impl Pass for Placement {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Workspace { simd, tile, sites, scratch, rasterizer_masks, .. } = work;
        let is_exterior = context.is_exterior(tile);
        let recipe = context.world.recipe();
        // An object that leans in from outside must know what is at its roots, and all round them.
        let reach = recipe.scatters.iter().map(Scatter::reach).fold(TREE_REACH, i64::max);
        let mut placements = PlacementList::new(Rasterizer::area(tile).grown(2 * reach));
        placements.clearings.extend(clearings_of_places(recipe, placements.area, tile.key.level));
        let mut planner = Planner {
            world: context.world,
            seeds: &self.0,
            grids: &FEATURE_GRIDS,
            sites,
            carver_cache: scratch.get(CarverCache::default),
            placements,
            is_exterior,
            views: Vec::new(),
        };
        for grid in &FEATURE_GRIDS {
            let is_seen = !is_exterior || grid.seen_to_level.is_some_and(|level| tile.key.level <= level);
            if is_seen && let Some(feature) = recipe.features.on(grid.kind) {
                planner.place_all(grid, feature);
            }
            if grid.is_carver {
                planner.placements.end_carvers();
            }
        }
        work.placements = planner.placements;
        for building in &work.placements.buildings {
            work.objects.record(building.kind, building.floor, building.quarters);
        }
        if work.placements.brushes.iter().any(Brush::digs) {
            let mut rasterizer = context.rasterizer(tile, rasterizer_masks);
            dispatch!(*simd, _simd => rasterizer.find_banks());
        }
    }
}

struct Carvers;

impl Pass for Carvers {
    fn run(&self, context: Context, work: &mut Workspace) {
        apply_all(work.simd, work.placements.carvers(), context.rasterizer(&mut work.tile, &mut work.rasterizer_masks));
    }
}

struct Structures;

impl Pass for Structures {
    fn run(&self, context: Context, work: &mut Workspace) {
        apply_all(
            work.simd,
            work.placements.structures(),
            context.rasterizer(&mut work.tile, &mut work.rasterizer_masks),
        );
    }
}

fn apply_all(simd: Level, brushes: &[Brush], mut rasterizer: Rasterizer) {
    dispatch!(simd, _simd => {
        for brush in brushes {
            rasterizer.paint(brush);
        }
    });
}
