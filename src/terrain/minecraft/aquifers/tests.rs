//! The aquifers of whole tiles, against the game's procedure for one block.

use std::collections::HashMap;

use fastrand::Rng;

use crate::datapack::aquifer::{self, Aquifers, CANDIDATES, CELL, Fluid, Readings, SHIFT, Sea, Status, similarity};
use crate::density::{Graph, NodeId, SampleContext};
use crate::recipe::{BlockId, Document, Recipe};
use crate::terrain::tests::spires;
use crate::terrain::voxel::TileBlock;
use crate::terrain::*;

/// Decides blocks one at a time, in `f64`.
struct Reference<'a> {
    recipe: &'a Recipe,
    aquifers: &'a Aquifers,
    sea: Sea,
    /// Each function, rewritten for blocks, for points of the chunk and for points outside it.
    rewritten: HashMap<NodeId, (Graph, Vec<NodeId>)>,
    statuses: HashMap<([i32; 2], [i32; 3]), Status>,
}

impl<'a> Reference<'a> {
    fn new(recipe: &'a Recipe) -> Self {
        let rules = recipe.rules.as_ref().unwrap();
        let aquifers = rules.aquifers.as_ref().unwrap();
        let rewrite = |node| {
            let outputs =
                [SampleContext::Block, SampleContext::Point, SampleContext::Outside].map(|frame| (node, frame));
            (node, recipe.graph.resolve_markers(&outputs, recipe.cell.width))
        };
        let rewritten = aquifers.functions().into_iter().chain([recipe.density]).map(rewrite).collect();
        Self {
            recipe,
            aquifers,
            sea: crate::terrain::minecraft::sea::sea_of(recipe),
            rewritten,
            statuses: HashMap::new(),
        }
    }

    fn at_block(&self, node: NodeId, position: [i32; 3]) -> f64 {
        let (graph, outputs) = &self.rewritten[&node];
        graph.sample_block(outputs[0], position.map(f64::from), self.recipe.cell)
    }

    fn status(&mut self, chunk: [i32; 2], centre @ [x, y, z]: [i32; 3]) -> Status {
        let probe = |node, position: [i32; 3]| {
            let (graph, outputs) = &self.rewritten[&node];
            graph.sample(outputs[if aquifer::is_cached(chunk, position) { 1 } else { 2 }], position.map(f64::from))
        };
        let surface = |[dx, dz]: [i32; 2]| {
            probe(self.aquifers.surface, [(x + 16 * dx) & !3, 0, (z + 16 * dz) & !3]).floor() as i32
        };
        let readings = || Readings {
            is_excluded: self.aquifers.exclusion.iter().all(|&part| probe(part, centre) > 0.0),
            floodedness: probe(self.aquifers.floodedness, centre),
            spread: probe(self.aquifers.spread, aquifer::spread_position(centre)),
            lava: probe(self.aquifers.lava, aquifer::lava_position(centre)),
        };
        *self.statuses.entry((chunk, centre)).or_insert_with(|| self.sea.of_centre(y, surface, readings))
    }

    /// `None` for a solid block.
    fn fluid(&mut self, position @ [x, y, z]: [i32; 3]) -> Option<Fluid> {
        let density = self.at_block(self.recipe.density, position);
        if density > 0.0 || y < self.sea.lava_level() {
            return (density <= 0.0).then_some(Fluid::Lava);
        }
        let mut candidates = CANDIDATES.map(|offset| {
            let centre = self
                .aquifers
                .centre([0, 1, 2].map(|axis| (position[axis] - SHIFT[axis]).div_euclid(CELL[axis]) + offset[axis]));
            ((0..3).map(|axis| (centre[axis] - position[axis]).pow(2)).sum::<i32>(), centre)
        });
        candidates.reverse();
        candidates.sort_by_key(|&(distance, _)| distance);
        let statuses = [0, 1, 2].map(|rank| self.status([x >> 4, z >> 4], candidates[rank].1));
        let closeness = |a: usize, b: usize| similarity(candidates[a].0, candidates[b].0).max(0.0);
        let holds = |(a, b, weight): (usize, usize, f64)| {
            let pressure = statuses[a]
                .pressure(statuses[b], y)
                .map(|pressure| pressure.with(self.at_block(self.aquifers.barrier, position)));
            density + closeness(0, 1) * weight * pressure.unwrap_or(0.0) > 0.0
        };
        let fluid = statuses[0].at(y);
        let rests_on_lava = fluid == Fluid::Water && y == self.sea.lava_level();
        (rests_on_lava || ![(0, 1, 1.0), (0, 2, closeness(0, 2)), (1, 2, closeness(1, 2))].into_iter().any(holds))
            .then_some(fluid)
    }
}

/// Compares blocks where the tile changes from one layer to the next, in the apron too.
fn assert_follows_the_reference(world: &World, tiles: usize, blocks: usize) {
    let mut random = Rng::with_seed(7);
    let mut generator = Generator::default();
    let mut reference = Reference::new(world.recipe());
    let mut seen = HashMap::new();
    for _ in 0..tiles {
        let key = TileKey::containing([(); 2].map(|()| random.i64(-30_000_000..30_000_000) >> random.u8(0..16)), 0);
        let tile = generator.generate(world, key, Stage::Terrain);
        for _ in 0..blocks {
            let [x, z] = [(); 2].map(|()| random.isize(-1..=64));
            let fluid = |layer| match [&tile.solid, &tile.water, &tile.lava]
                .map(|mask| mask.contains(column_index(x, z), layer))
            {
                [true, false, false] => None,
                [false, true, false] => Some(Fluid::Water),
                [false, false, true] => Some(Fluid::Lava),
                masks => Some(Fluid::Air).inspect(|_| assert_eq!(masks, [false; 3])),
            };
            let changes: Vec<_> = (1..tile.height).filter(|&layer| fluid(layer) != fluid(layer - 1)).collect();
            let layer = random.choice(changes).unwrap_or(1) - random.usize(0..2);
            let position = TileBlock { column: column_index(x, z), layer }.position(tile);
            assert_eq!(fluid(layer), reference.fluid(position), "at {position:?}");
            *seen.entry(fluid(layer)).or_insert(0) += 1;
        }
    }
    assert!([None, Some(Fluid::Air), Some(Fluid::Water)].iter().all(|fluid| seen[fluid] > 20), "{seen:?}");
}

#[test]
fn tiles_follow_the_procedure_for_one_block() {
    assert_follows_the_reference(&spires(""), 4, 300);
    // Caches that make a centre look different from each chunk, and aquifers in the open sky.
    let awkward = r#"cell = [8, 4]
        [functions]
        density = "squeeze(final_density)"
        erosion = "flat_cache(noise(`spires:crags`, 9, 1))"
        depth = "1"
        barrier = "interpolated(noise(`spires:crags`, 3, 3))"
        fluid_level_floodedness = "0.4 + noise(`spires:groundwater`, 3, 3)"
        preliminary_surface_level = "find_top_surface(flat_cache(180 * abs(shift(`spires:crags`)) - 0.5 * y) - y, 300, -64, 8)""#;
    assert_follows_the_reference(&spires(awkward), 4, 300);
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn the_games_tiles_follow_the_procedure_for_one_block() {
    let fixtures = std::path::PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").unwrap());
    for (game, pack) in
        ["vanilla-26.2", "vanilla-1.21.4"].into_iter().flat_map(|game| [(game, game), (game, "packs/floating-islands")])
    {
        let mut document = Document::open(fixtures.join(pack)).unwrap();
        document.set_game(&fixtures.join(game));
        assert_follows_the_reference(&World::new(document.check().unwrap()), 10, 300);
    }
}

#[test]
fn far_tiles_have_the_fluids_that_aquifers_put_under_the_sky() {
    let mut generator = Generator::default();
    let lake = "range_choice(y, 80, 120, 0.6, -1)";
    for (surface, floodedness, y, expected) in [
        (0, "-1", 60, BlockId::WATER),
        (300, "-1", 60, BlockId::AIR),
        (300, "1", 60, BlockId::WATER),
        (300, lake, 60, BlockId::AIR),
        (300, lake, 99, BlockId::WATER),
        (300, lake, 100, BlockId::AIR),
    ] {
        let world = spires(&format!(
            "[functions]\ndensity = '-y / 1000'\nfluid_level_floodedness = '{floodedness}'\n\
             fluid_level_spread = 0\npreliminary_surface_level = {surface}"
        ));
        let block = |level| {
            let tile = generator.generate(&world, TileKey::containing([0, 0], level), Stage::Exterior);
            tile.block(BlockPos { x: 0, y, z: 0 })
        };
        assert_eq!([0, 1, 4, MAX_LEVEL].map(block), [Some(expected); 4], "{surface}, {floodedness} at y = {y}");
    }
}

#[test]
fn a_far_sea_ends_where_the_near_one_does_and_rock_holds_it() {
    let world = spires(
        "[functions]\ndensity = -0.1\npreliminary_surface_level = 2048\n\
         fluid_level_floodedness = 'range_choice(x, 0, 64, range_choice(y, 24, 120, 1, -1), -1)'",
    );
    let mut generator = Generator::default();
    let tile = generator.generate(&world, TileKey::containing([0, 0], 1), Stage::Terrain);
    let blocks = [(62, 50), (64, 50), (66, 50), (30, 23), (30, 22), (30, 21)];
    assert_eq!(
        blocks.map(|(x, y)| tile.block(BlockPos { x, y, z: 40 }).unwrap()),
        [BlockId::WATER, BlockId::STONE, BlockId::AIR].repeat(2)[..]
    );
}

#[test]
fn a_constant_meets_the_aquifers_thresholds_in_double_precision() {
    let mut generator = Generator::default();
    // Each of these lies on the other side of its threshold in single precision.
    for (functions, expected) in [
        ("fluid_level_floodedness = 0.4\nlava = 0\ndepth = 0", BlockId::AIR),
        ("fluid_level_floodedness = 0.5\nlava = 0.3\ndepth = 0", BlockId::WATER),
        ("fluid_level_floodedness = 0.5\nlava = 0\ndepth = 0.9", BlockId::AIR),
    ] {
        let world = spires(&format!(
            "[functions]\ndensity = -1e6\nerosion = -1\nfluid_level_spread = 0\n\
             preliminary_surface_level = 300\n{functions}"
        ));
        let tile = generator.generate(&world, TileKey::containing([0, 0], 0), Stage::Terrain);
        assert_eq!(tile.block(BlockPos { x: 4, y: -25, z: 4 }), Some(expected), "{functions}");
    }
}
