//! Tests of features: their switches and amounts, and that they cross tile borders whole.

use fastrand::Rng;
use fearless_simd::Level;

use crate::density::Cell;
use crate::density::tests::{TAME, random_formula};
use crate::recipe::{BlockId, Document, FeatureKind, Recipe};
use crate::terrain::lattice::HeightSampler;
use crate::terrain::tests::{first_highlands, preset, small_world};
use crate::terrain::{BlockPos, Generator, SPAN, Stage, Tile, TileKey, World, column_index, highest_layers, set_bits};

/// Level land at y = 80 to the east, and a sea 40 blocks deep to the west.
fn coast(settings: &[&str]) -> World {
    let text = "sea_level = 70
        [functions]\ndensity = 'interpolated(clamp(x / 2 + 80, 30, 80.5) - y)'
        [[surface]]\ntop = 'grass'\nunder = 'dirt'";
    let settings: Vec<_> = settings.iter().map(|&setting| setting.into()).collect();
    World::new(Document::new("coast", text).apply(&settings).unwrap())
}

fn tiles(world: &World, first: TileKey, side: i32) -> impl Iterator<Item = Tile> {
    let mut generator = Generator::default();
    (0..side * side)
        .map(move |index| generator.generate(world, first.offset(index / side, index % side), Stage::Full).clone())
}

fn columns() -> impl Iterator<Item = (isize, isize)> {
    (0..64).flat_map(|x| (0..64).map(move |z| (x, z)))
}

/// How many blocks of a square of tiles are not of the kind that they would be without features.
fn changed_blocks(world: &World, first: TileKey, side: i32) -> u32 {
    let count = |(with, without): (Tile, Tile)| {
        let word = |column, plane| {
            let masks = [(&with.solid, &without.solid), (&with.water, &without.water), (&with.lava, &without.lava)];
            let reshaped =
                masks.into_iter().fold(0u32, |any, (a, b)| any | a.plane(plane)[column] ^ b.plane(plane)[column]);
            let painted = [&with, &without]
                .iter()
                .fold(0, |any, tile| any | !tile.materials.bits_of(plane, column, BlockId::STONE));
            let differs =
                |bit: &usize| with.material(column, 32 * plane + bit) != without.material(column, 32 * plane + bit);
            reshaped.count_ones()
                + set_bits(painted & with.solid.plane(plane)[column] & !reshaped).filter(differs).count() as u32
        };
        columns().map(|(x, z)| (0..8).map(|plane| word(column_index(x, z), plane)).sum::<u32>()).sum::<u32>()
    };
    tiles(world, first, side).zip(tiles(&coast(&[]), first, side)).map(count).sum()
}

const INLAND: TileKey = TileKey { level: 0, x: 4, z: 0 };
const AT_SEA: TileKey = TileKey { level: 0, x: -16, z: 0 };

#[test]
fn each_switch_adds_its_feature_and_removes_it() {
    for kind in FeatureKind::ALL {
        let name = kind.info().name;
        let [on, off] = [true, false].map(|is_on| coast(&[&format!("features.{name}.enabled={is_on}")]));
        let from = if matches!(kind, FeatureKind::Monuments | FeatureKind::LavaOceans) { AT_SEA } else { INLAND };
        let view = on.nearest(kind, from.origin().map(|blocks| blocks as f64));
        assert_eq!(view.is_some(), kind.info().has_sites, "{name}");
        let key = view.map_or(from, |view| TileKey::containing([view.target.x, view.target.z].map(|at| at as i64), 0));
        assert!(changed_blocks(&on, key.offset(-1, -1), 3) > 50, "{name}");
        assert_eq!(changed_blocks(&off, key.offset(-1, -1), 3), 0, "{name}");
        assert_ne!(on.recipe().terrain_digest(), off.recipe().terrain_digest(), "{name}");
    }
}

#[test]
fn each_amount_moves_its_count_the_right_way() {
    let fewer_then_more = [
        ("features.trees.amount", 0.3, 1.5),
        ("features.caves.per_chunk", 0.05, 0.3),
        ("features.caves.width", 0.7, 1.5),
        ("features.ravines.per_chunk", 0.01, 0.08),
        ("features.water_lakes.per_chunk", 0.1, 0.6),
        ("features.lava_lakes.per_chunk", 0.1, 0.6),
        ("features.dungeons.tries", 8.0, 100.0),
        ("features.villages.spacing", 600.0, 192.0),
        ("features.villages.houses", 4.0, 24.0),
        ("features.temples.spacing", 600.0, 192.0),
        ("features.mineshafts.spacing", 600.0, 192.0),
        ("features.strongholds.spacing", 600.0, 192.0),
        ("features.monuments.spacing", 600.0, 192.0),
        ("ores.coal.size", 5.0, 30.0),
        ("ores.coal.tries", 2.0, 40.0),
    ];
    for (key, fewer, more) in fewer_then_more {
        let first = if key.contains("monuments") { AT_SEA } else { INLAND };
        let side = if key.contains("spacing") || key.contains("houses") { 10 } else { 4 };
        let [fewer, more] =
            [fewer, more].map(|value| changed_blocks(&coast(&[&format!("{key}={value}")]), first, side));
        assert!(fewer < more, "{key}: {fewer}, then {more}");
    }
}

#[test]
fn an_ore_keeps_to_its_levels_and_has_the_size_that_the_docs_give() {
    let own =
        ["block='gold_block'", "size=17", "tries=4", "lowest=30", "highest=50"].map(|key| format!("ores.own.{key}"));
    let world = coast(&own.each_ref().map(String::as_str));
    let gold = world.recipe().palette.find("gold_block");
    let mut layers = Vec::new();
    for tile in tiles(&world, INLAND, 2) {
        let blocks = columns().flat_map(|(x, z)| (0..80).map(move |layer| (column_index(x, z), layer)));
        layers
            .extend(blocks.filter(|&(column, layer)| Some(tile.material(column, layer)) == gold).map(|block| block.1));
    }
    assert!(layers.iter().all(|layer| (28..52).contains(layer)));
    // The standard ores have taken a fifth of the stone.
    assert!((15..=22).contains(&(layers.len() / (64 * 4))), "{}", layers.len());
}

fn everything() -> Vec<String> {
    let amounts =
        ["caves.per_chunk=0.5", "ravines.per_chunk=0.05", "water_lakes.per_chunk=0.6", "lava_lakes.per_chunk=0.6"];
    let spacings =
        ["villages", "temples", "mineshafts", "strongholds", "monuments"].map(|name| format!("{name}.spacing=192"));
    let others = ["dungeons.tries=100", "trees.amount=2", "ores.enabled=true"];
    amounts.into_iter().chain(others).map(String::from).chain(spacings).map(|key| format!("features.{key}")).collect()
}

fn crowded_highlands(seed: i64) -> World {
    World::new(
        Document::open("highlands").unwrap().apply(&[everything(), vec![format!("seed={seed}")]].concat()).unwrap(),
    )
}

#[test]
fn features_cross_borders_whole() {
    let mut random = Rng::with_seed(1);
    let mut generator = Generator::default();
    for seed in 0..12 {
        let world = crowded_highlands(seed);
        let far = random.choice([0, 1_999_000_000]).unwrap();
        for _ in 0..8 {
            let key = TileKey::containing([(); 2].map(|()| random.i64(-4000..4000) - far), 0);
            let stage = random.choice([Stage::Full, Stage::Exterior]).unwrap();
            let here = generator.generate(&world, key, stage).clone();
            for (x, z) in [(1, 0), (0, 1)] {
                let there = generator.generate(&world, key.offset(x, z), stage);
                for (along, plane) in (0..64).flat_map(|along| (0..8).map(move |plane| (along, plane))) {
                    let column =
                        |across| if x == 1 { column_index(across, along) } else { column_index(along, across) };
                    for ((apron, in_apron), (real, in_real)) in [((&here, 64), (there, 0)), ((there, -1), (&here, 63))]
                    {
                        let [apron_bits, real_bits] =
                            [(apron, in_apron), (real, in_real)].map(|(tile, at)| tile.solid.plane(plane)[column(at)]);
                        assert_eq!(apron_bits & !real_bits, 0, "a hole at {key:?} of seed {seed}");
                        // Below the sea, an apron may lack rock that holds the water back, or that fills a cave.
                        if plane > 1 && stage == Stage::Full {
                            assert_eq!(apron_bits, real_bits, "{key:?} of seed {seed}");
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn a_tile_does_not_depend_on_the_worlds_that_came_before() {
    let mut used = Generator::default();
    let mut tiles = Vec::new();
    for setting in
        ["seed=1", "seed=2", "features.caves.width=2", "features.caves.highest=90", "min_y=-32", "params.land=0.3"]
    {
        let settings = ["seed=2".into(), setting.into()];
        let world = World::new(Document::open("highlands").unwrap().apply(&settings).unwrap());
        let tile = used.generate(&world, INLAND, Stage::Full);
        assert!(tile == Generator::default().generate(&world, INLAND, Stage::Full), "{setting}");
        assert!(!tiles.contains(tile), "{setting}");
        tiles.push(tile.clone());
    }
}

#[test]
fn an_outline_has_the_solid_blocks_of_the_whole_tile() {
    let mut outlines = Generator::default();
    let mut wholes = Generator::default();
    for world in ["highlands", "classic", "bands"].map(preset) {
        for key in (0..8).map(|index| TileKey { level: u8::from(index == 7), x: 9 * index, z: -5 * index }) {
            let outline = outlines.generate(&world, key, Stage::Outline);
            assert!(outline.solid == wholes.generate(&world, key, Stage::Full).solid, "{key:?}");
        }
    }
}

#[test]
fn water_and_lava_never_stand_beside_or_above_air() {
    let all = everything();
    let worlds = [
        (coast(&all.iter().map(String::as_str).collect::<Vec<_>>()), -3),
        (crowded_highlands(18), 0),
        (crowded_highlands(5), 0),
    ];
    for (world, x) in &worlds {
        for tile in tiles(world, TileKey { level: 0, x: *x, z: 0 }, 6) {
            // A river steps down to the water of the next column, so the air above open water holds it.
            let [ground, water] = [&tile.solid, &tile.water].map(highest_layers);
            let mut surfaces = vec![256; SPAN * SPAN];
            for (x, z) in columns() {
                let [ground, water] = [&ground, &water].map(|tops| tops[x as usize][z as usize]);
                surfaces[column_index(x, z)] = if water > ground { water as usize } else { 256 };
            }
            let inner = columns().filter(|&(x, z)| (1..63).contains(&x) && (1..63).contains(&z));
            for (column, plane) in inner.flat_map(|(x, z)| (0..8).map(move |plane| (column_index(x, z), plane))) {
                let fluid = |column: usize| tile.water.plane(plane)[column] | tile.lava.plane(plane)[column];
                let air = |column: usize| !(fluid(column) | tile.solid.plane(plane)[column]);
                let beside = [column - 1, column + 1, column - SPAN, column + SPAN].map(|other| {
                    let covered = surfaces[other].saturating_sub(32 * plane).min(32);
                    air(other) & ((1u64 << covered) - 1) as u32
                });
                let leaks = fluid(column) & beside.into_iter().fold(air(column) << 1, |a, b| a | b);
                assert_eq!(leaks, 0, "{:?}, column {column}, plane {plane}", tile.key);
            }
        }
    }
}

#[test]
fn the_height_sampler_finds_the_ground_that_tiles_have() {
    let mut random = Rng::with_seed(2);
    let mut ground = HeightSampler::new(Level::new());
    let mut generator = Generator::default();
    for _ in 0..60 {
        let formula = format!("{} + (30 - y) / 40", random_formula(&mut random, TAME, 3));
        let density = if random.bool() { format!("interpolated({formula})") } else { formula };
        let cell = format!("cell = {:?}", [(); 2].map(|()| random.choice(Cell::SIZES).unwrap()));
        let world = small_world(&cell, &density, "");
        let key = TileKey { level: 0, x: random.i32(-2..2), z: -1 };
        let layers = highest_layers(&generator.generate(&world, key, Stage::Terrain).solid);
        let places: Vec<_> = (0..300).map(|_| [(); 2].map(|()| random.usize(0..64))).collect();
        let columns: Vec<_> =
            places.iter().map(|place| [0, 1].map(|axis| key.origin()[axis] + place[axis] as i64)).collect();
        let tops = ground.tops(world.recipe(), &world.compiled().programs(0).density, &columns);
        let wrong = tops.iter().zip(&places).filter(|(top, [x, z])| top.y + 16 != i32::from(layers[*x][*z])).count();
        assert_eq!(wrong, 0, "{cell} {density}");
    }
}

#[test]
fn trees_stand_on_soil_and_show_from_afar() {
    let world = coast(&["features.trees.kinds={birch=6}", "features.trees.forest='1'", "features.caves.per_chunk=1"]);
    let [log, leaves] = ["birch_log", "birch_leaves"].map(|name| world.recipe().palette.find(name));
    let mut trunks = 0;
    for tile in tiles(&world, INLAND, 3) {
        for (x, z) in columns() {
            let [x, z] = [tile.key.origin()[0] + x as i64, tile.key.origin()[1] + z as i64];
            if tile.block(BlockPos { x, y: 81, z }) == log {
                assert_eq!(tile.block(BlockPos { x, y: 80, z }), Some(BlockId::GRASS));
                trunks += 1;
            }
        }
    }
    assert!((5 * 144..7 * 144).contains(&trunks), "{trunks}");
    for level in 1..10 {
        let mut generator = Generator::default();
        let tile = generator.generate(&world, TileKey { level, ..INLAND }, Stage::Exterior);
        let tops = highest_layers(&tile.solid);
        let is_leaf = |&(x, z): &(isize, isize)| {
            Some(tile.material(column_index(x, z), tops[x as usize][z as usize] as usize)) == leaves
        };
        assert!(columns().filter(is_leaf).count() > 700, "level {level}");
    }
}

#[test]
fn the_list_of_objects_has_each_trunk_and_building_once() {
    let world =
        coast(&["features.trees.kinds={birch=6}", "features.trees.forest='1'", "features.villages.spacing=192"]);
    let log = world.recipe().palette.find("birch_log");
    let well = world.nearest(FeatureKind::Villages, [600.0, 0.0]).unwrap().target.as_i64vec3();
    let mut kinds = std::collections::BTreeMap::new();
    for tile in tiles(&world, TileKey::containing([well.x, well.z], 0).offset(-1, -1), 3) {
        let objects = Generator::default().objects(&world, tile.key);
        let [west, north] = tile.key.origin();
        let above_ground = columns().map(|(x, z)| BlockPos { x: west + x as i64, y: 81, z: north + z as i64 });
        let birches = objects.iter().filter(|object| object.kind == "birch");
        let birches = birches.map(|object| BlockPos { x: object.x, y: object.y, z: object.z });
        assert_eq!(Vec::from_iter(birches), Vec::from_iter(above_ground.filter(|&at| tile.block(at) == log)));
        for object in objects {
            assert!(object.kind != "well" || (object.x, object.y, object.z) == (well.x, 81, well.z));
            *kinds.entry(object.kind).or_insert(0) += 1;
        }
    }
    assert_eq!((kinds["well"], kinds["tower"], kinds["house"] + kinds["field"]), (1, 1, 13), "{kinds:?}");
}

#[test]
fn every_biome_of_highlands_occurs() {
    let world = preset("highlands");
    let recipe = world.recipe();
    let places = (0..6000).map(|step| [step % 1000 * 96, step / 1000 * 5000].map(f64::from));
    let seen = std::collections::BTreeSet::from_iter(places.map(|[x, z]| &recipe.biome_at(x, z).unwrap().name));
    assert!(seen.len() == recipe.biomes.len() && seen.len() >= 10, "{seen:?}");
}

#[test]
fn the_values_of_biomes_blend_without_cliffs() {
    let recipe = first_highlands().check().unwrap();
    let sample = |name, x, z| recipe.graph.sample(recipe.function(name).unwrap(), [x, 0.0, z]);
    for x in (0..6000).map(|step| f64::from(step) * 16.0) {
        let z = (x / 16_000.0).floor() * 5000.0;
        assert!((sample("biome_hills", x, z) - sample("biome_hills", x + 1.0, z)).abs() < 0.1, "at {x}");
    }
}

#[test]
fn a_fixed_biome_is_everywhere_with_its_own_values() {
    let recipe: Recipe = first_highlands().apply(&["fixed_biome=desert".into()]).unwrap();
    assert_eq!(recipe.biome_at(1e5, -77.0).unwrap().name, "desert");
    assert_eq!(recipe.graph.as_constant(recipe.function("biome_hills").unwrap()), Some(0.6));
}

#[test]
fn faults_in_these_tables_name_their_key_and_cause() {
    let faults = [
        ("features.cave.width=1", "caves"),
        ("features.caves.widht=1", "width"),
        ("features.caves.width=9", "0 to 4"),
        ("features.caves.enabled=1", "true or false"),
        ("features.caves.width='x'", "the same everywhere"),
        ("features.temples.biomes=['dessert']", "desert"),
        ("ores.coall.size=3", "coal"),
        ("fixed_biome=junlge", "jungle"),
        ("biomes.forest.trees={oka=1}", "oak"),
        ("biomes.forest.when='biome_hills'", "depends on itself"),
        ("biomes.forest.top=water", "solid"),
        ("view.look=[0,91]", "-90 to 90"),
    ];
    for (setting, cause) in faults {
        let error = first_highlands().apply(&[setting.into()]).unwrap_err().to_string();
        assert!(error.contains(cause), "{setting}: {error}");
    }
}
