//! Properties of generated tiles, and the small worlds that other tests share.

use fastrand::Rng;

use super::*;
use crate::density::Cell;
use crate::density::tests::{TAME, WILD, random_formula};
use crate::lanes::supported_levels;
use crate::recipe::{BlockId, Document};

/// The example pack with biomes of its own.
pub(crate) const TABLELANDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/tablelands");

/// A world 80 blocks high over the noises that random formulas use. `head` and `tail` are more TOML.
pub(crate) fn small_world(head: &str, density: &str, tail: &str) -> World {
    let mask = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/images/mask.png");
    let text = format!(
        "min_y = -16\nheight = 80\nsea_level = 20\n{head}\n[noises]
        land = {{ kind = 'gradient', wavelength = 90, octaves = 3 }}
        fine = {{ kind = 'gradient', wavelength = 11 }}
        value = {{ kind = 'noise-rs:value', wavelength = 40 }}
        tiled = {{ kind = 'gradient', wavelength = [60, 40, 90], octaves = 2, period = 200 }}
        warped = {{ kind = 'fnl:perlin', wavelength = 60, warp.amplitude = 10 }}
        mask = {{ kind = 'image', file = '{mask}', area = [-150, -100, 300, 200] }}
        [functions]\ndensity = '{density}'\n{tail}"
    );
    World::new(Document::new("small", &text).check().unwrap())
}

/// One that no document can give, and that makes the generator panic.
pub(crate) fn unsound_recipe() -> crate::recipe::Recipe {
    let mut recipe = small_world("", "30 - y", "").recipe().clone();
    recipe.density = preset("highlands").recipe().density;
    recipe
}

pub(crate) fn preset(name: &str) -> World {
    World::new(Document::open(name).unwrap().check().unwrap())
}

/// The default world of 0.1, whose biomes have values of their own and whose rivers are at sea level.
pub(crate) fn first_highlands() -> Document {
    Document::new("highlands-0.1", include_str!("../../assets/recipes/highlands-0.1.toml"))
}

fn random_world(random: &mut Rng, templates: &[&str]) -> (String, World) {
    let formula = format!("{} + (30 - y) / 40", random_formula(random, templates, 3));
    let density = match random.u8(0..5) {
        0 | 1 => format!("interpolated({formula})"),
        2 => format!("interpolated({formula}, {}, {}) + fine(x, z) / 9", random.u32(1..5) * 4, random.u32(1..9)),
        _ => formula,
    };
    let cell = format!("cell = {:?}", [(); 2].map(|()| random.choice(Cell::SIZES).unwrap()));
    (format!("{cell} {density}"), small_world(&cell, &density, ""))
}

fn random_key(random: &mut Rng, level: u8) -> TileKey {
    TileKey::containing([(); 2].map(|()| random.choice([-1, 0, 5000, -WORLD_RADIUS, WORLD_RADIUS]).unwrap()), level)
}

#[test]
fn blocks_follow_the_reference_density() {
    let mut random = Rng::with_seed(3);
    let mut generator = Generator::default();
    let mut seen = [0; 3];
    for _ in 0..250 {
        let (text, world) = random_world(&mut random, TAME);
        let key = random_key(&mut random, 0);
        let recipe = world.recipe();
        let tile = generator.generate(&world, key, Stage::Full);
        for _ in 0..300 {
            let [x, z] = key.origin().map(|origin| origin + random.i64(0..64));
            let near_ground = tile.ground_y([x, z]).unwrap() as i32 + random.i32(-1..=1);
            let y = if random.bool() { near_ground.clamp(-16, 63) } else { random.i32(-16..64) };
            let density = recipe.graph.sample_block(recipe.density, [x as f64, y.into(), z as f64], recipe.cell);
            let open = if y < 20 { BlockId::WATER } else { BlockId::AIR };
            let expected = if density > 0.0 { BlockId::STONE } else { open };
            assert!(
                density.abs() < 1e-4 || tile.block(BlockPos { x, y, z }) == Some(expected),
                "{x} {y} {z} of {text}"
            );
            seen[usize::from(expected.0)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}

#[test]
fn an_apron_equals_the_neighbours_edge_at_every_level() {
    let mut random = Rng::with_seed(4);
    let mut generator = Generator::default();
    for _ in 0..150 {
        let level = random.u8(0..7);
        let (text, world) = random_world(&mut random, &[TAME, WILD].concat());
        let key = random_key(&mut random, level);
        let here = generator.generate(&world, key, Stage::Full).clone();
        for (x, z) in [(1, 0), (0, 1)] {
            let there = generator.generate(&world, key.offset(x, z), Stage::Full);
            for (across, along) in [-1, 0].into_iter().flat_map(|across| (-1..=64).map(move |along| (across, along))) {
                let column = |across| if x == 1 { column_index(across, along) } else { column_index(along, across) };
                let ours = column(across + 64);
                let theirs = column(across);
                assert!(
                    (0..3).all(|plane| here.solid.plane(plane)[ours] == there.solid.plane(plane)[theirs]),
                    "{text}"
                );
                assert_eq!(here.tops[ours], there.tops[theirs], "{text}");
            }
        }
    }
}

#[test]
fn blocks_do_not_depend_on_order_threads_or_simd() {
    let mut random = Rng::with_seed(5);
    let mut worlds = vec![preset("highlands"), preset("density"), spires("")];
    worlds.extend((0..20).map(|_| random_world(&mut random, &[TAME, WILD].concat()).1));
    let jobs: Vec<_> =
        worlds.iter().flat_map(|world| [0, 2, 5].map(|level| (world, random_key(&mut random, level)))).collect();
    let fresh: Vec<_> =
        jobs.iter().map(|&(world, key)| Generator::default().generate(world, key, Stage::Full).clone()).collect();
    std::thread::scope(|scope| {
        for level in supported_levels() {
            let mut order: Vec<_> = jobs.iter().zip(&fresh).collect();
            random.shuffle(&mut order);
            scope.spawn(move || {
                let mut generator = Generator::with_simd(level);
                for (&(world, key), expected) in order {
                    assert!(generator.generate(world, key, Stage::Full) == expected, "{key:?} with {level:?}");
                }
            });
        }
    });
}

#[test]
fn coarse_heights_stay_near_full_detail() {
    let world = preset("highlands");
    let mut random = Rng::with_seed(6);
    let mut generator = Generator::default();
    for level in 1..=6 {
        let mut errors = Vec::new();
        for _ in 0..60 {
            let centre = [(); 2].map(|()| (random.i64(-20_000..20_000) >> level << level) + (1 << level) / 2);
            let [coarse, fine] = [level, 0].map(|level| {
                generator.generate(&world, TileKey::containing(centre, level), Stage::Terrain).ground_y(centre).unwrap()
            });
            errors.push((coarse - fine).abs());
        }
        // A column is at most 6 pixels wide, so this is about half a pixel.
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(mean < 0.1 * (1 << level) as f32, "level {level} is off by {mean} blocks");
    }
}

#[test]
fn soil_follows_height_and_slope() {
    let rules = "[[surface]]\ntop = 'sand'\ndepth = 1\nbelow = 'sea_level'
        [[surface]]\ntop = 'grass'\nunder = 'dirt'\ndepth = 2\nflatter_than = 1.5";
    // A beach, a gentle rise across the boundary between two planes, then a cliff.
    let world = small_world("", "max(14.5 + max(x - 2, 0), 3 * x - 7.5) - y", rules);
    let mut generator = Generator::default();
    let mut picture = |stage| {
        let tile = generator.generate(&world, TileKey { level: 0, x: 0, z: 0 }, stage);
        let glyph = |x, y| b"# ~gds"[usize::from(tile.block(BlockPos { x, y, z: 9 }).unwrap().0)] as char;
        (12..27).rev().map(|y| (0..16).map(|x| glyph(x, y)).collect::<String>() + "\n").collect::<String>()
    };
    let full = picture(Stage::Full);
    #[rustfmt::skip]
    let expected = [
        "            ####",
        "           #####",
        "           #####",
        "           #####",
        "          ######",
        "         g######",
        "        gd######",
        "~~~~~~~sdd######",
        "~~~~~~ssd#######",
        "~~~~~ss#########",
        "~~~~ss##########",
        "~~~ss###########",
        "ssss############",
        "sss#############",
        "################",
    ];
    assert_eq!(full.lines().collect::<Vec<_>>(), expected);
    assert_eq!(picture(Stage::Terrain), full.replace(['g', 'd', 's'], "#"));
}

#[test]
fn y_in_a_rules_limits_is_that_of_the_top_block() {
    let world = |limit: &str| {
        let rules =
            format!("[[surface]]\ntop = 'snow'\n{limit}\n[[surface]]\ntop = 'grass'\n[features.trees]\nforest = 1");
        small_world("", "35 + 50 * land(x, z) - y", &rules)
    };
    let expected = world("above = '35.5 + 9 * fine(x, z)'");
    let mut generator = Generator::default();
    for limit in ["when = 'y - 35.5 - 9 * fine(x, z)'", "below = '2 * y - 35.5 - 9 * fine(x, z)'"] {
        // Trees on a tile's border take their soil from the site sampler, and an outline's from only some columns.
        for (level, stage) in [(0, Stage::Full), (0, Stage::Outline), (3, Stage::Exterior)] {
            let key = TileKey { level, x: 0, z: 0 };
            let tile = generator.generate(&world(limit), key, stage).clone();
            assert!(tile == *generator.generate(&expected, key, stage), "{limit} at level {level}");
        }
    }
    let snow = expected.recipe().palette.find("snow").unwrap();
    let mut kinds =
        |world| generator.generate(&world, TileKey { level: 1, x: 0, z: 0 }, Stage::Soil).materials.kinds().to_vec();
    assert!(kinds(expected).contains(&snow) && !kinds(world("when = 'flat_cache(y - 35.5)'")).contains(&snow));
}

#[test]
fn a_tile_has_nothing_at_any_place_outside_it() {
    let world = small_world("", "30 - y", "");
    let mut generator = Generator::default();
    for x in [-1, 1] {
        let tile = generator.generate(&world, TileKey { level: 0, x, z: 0 }, Stage::Terrain);
        assert_eq!([i64::MIN, 0, i64::MAX].map(|x| tile.ground_y([x, 0])), [None; 3]);
    }
}

/// The example pack, with more TOML.
pub(super) fn spires(more: &str) -> World {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires");
    World::new(Document::new("spires", &format!("source.packs = ['{pack}']\n{more}")).check().unwrap())
}

/// The example pack, with some text of its noise settings replaced and some of its functions set.
pub(super) fn spires_with(old: &str, new: &str, functions: &[&str]) -> World {
    let pack = tempfile::tempdir().unwrap();
    let settings = include_str!("../../assets/packs/spires/data/minecraft/worldgen/noise_settings/overworld.json");
    let path = pack.path().join("changed.json");
    std::fs::write(&path, settings.replace(old, new)).unwrap();
    let mut document = Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires")).unwrap();
    document.add_packs(&[path]).unwrap();
    let functions: Vec<_> = functions.iter().map(|function| format!("functions.{function}")).collect();
    World::new(document.apply(&functions).unwrap())
}

#[test]
fn flat_cache_reads_the_corner_of_its_quart_at_height_zero() {
    let world = small_world("", "flat_cache(x + y + 30.5) - y", "");
    let mut generator = Generator::default();
    let tile = generator.generate(&world, TileKey::containing([-1, 0], 0), Stage::Terrain);
    assert_eq!([-1, -4, -5].map(|x| tile.ground_y([x, 0])), [26.5, 26.5, 22.5].map(Some));
}

#[test]
fn a_threshold_on_height_falls_where_it_does_in_double_precision() {
    let mut generator = Generator::default();
    for limit in -15..63 {
        let density = format!("range_choice(y_clamped_gradient(-4064, 4062, -4064, 4062), -100, {limit}, 1, -1)");
        let world = small_world("", &density, "");
        let is_solid = world.recipe().graph.sample(world.recipe().density, [0.0, limit.into(), 0.0]) > 0.0;
        let block = generator.generate(&world, TileKey::containing([0, 0], 0), Stage::Terrain).block(BlockPos {
            x: 0,
            y: limit,
            z: 0,
        });
        assert_eq!(block == Some(BlockId::STONE), is_solid, "at {limit}");
    }
}

#[test]
fn the_exterior_keeps_a_near_tiles_apron_and_all_that_is_near_the_ground() {
    let world = spires("");
    let mut generator = Generator::default();
    let mut filled = [0; 6];
    for key in [0, 2, 5].into_iter().flat_map(|level| (0..3).map(move |x| TileKey { level, x, z: -2 })) {
        let full = generator.generate(&world, key, Stage::Full).clone();
        let exterior = generator.generate(&world, key, Stage::Exterior);
        for (x, z) in (-1..=64).flat_map(|x| (-1..=64).map(move |z| (x, z))) {
            let column = column_index(x, z);
            // A far tile of a pack does not sample its deep caves, even in the apron.
            let is_apron = key.level == 0 && [x, z].iter().any(|at| !(0..64).contains(at));
            for layer in
                (0..384).filter(|&layer| full.solid.contains(column, layer) != exterior.solid.contains(column, layer))
            {
                assert!(
                    !is_apron && exterior.solid.contains(column, layer) && (layer as f32) < full.tops[column] - 16.0
                );
                filled[usize::from(key.level)] += 1;
            }
        }
    }
    assert!([0, 2, 5].iter().all(|&level| filled[level] > 1000), "{filled:?}");
}

#[test]
fn the_exterior_leaves_the_space_under_islands_and_roofs() {
    let mut generator = Generator::default();
    for (density, is_roofed) in
        [("max(-8 - y, 12 - abs(y - 45))", false), ("abs(y - 10) + 40 * fine(x, y, z) - 2 + 9 * max(y - 50, 0)", true)]
    {
        let world = small_world("", density, "");
        let key = TileKey::containing([0, 0], 0);
        let full = generator.generate(&world, key, Stage::Full).clone();
        assert!(
            world.is_roofed() == is_roofed && *generator.generate(&world, key, Stage::Exterior) == full,
            "{density}"
        );
    }
}

#[test]
fn veins_replace_rock_within_their_heights_and_their_outline() {
    let functions = ["density=1", "vein_toggle=interpolated(clamp(y, -0.9, 0.9))", "vein_ridged=x - 32"];
    let world = spires_with("\"ore_veins_enabled\": false", "\"ore_veins_enabled\": true", &functions);
    let mut generator = Generator::default();
    let mut counts = std::collections::HashMap::new();
    let tile = generator.generate(&world, TileKey::containing([0, 0], 0), Stage::Terrain);
    for (x, y) in (0..64).flat_map(|x| (-64..80).map(move |y| (x, y))) {
        for id in (0..64).filter_map(|z| tile.block(BlockPos { x, y, z })).filter(|&id| id != BlockId::STONE) {
            let name = world.recipe().palette[id].name.trim_start_matches("minecraft:");
            let heights = if name.contains("copper") || name == "granite" { 0..=50 } else { -60..=-8 };
            assert!(x < 32 && heights.contains(&y), "{name} at {x} {y}");
            *counts.entry(name).or_insert(0.0) += 1.0 / (32.0 * 64.0 * 53.0);
        }
    }
    // Seven blocks in ten belong to the vein, three in ten of those are ore, and one in fifty of those is raw.
    for (name, share) in [("tuff", 0.49), ("deepslate_iron_ore", 0.2058), ("raw_iron_block", 0.0042)] {
        assert!((counts[name] / share - 1.0f64).abs() < 0.15, "{counts:?}");
    }
    assert_eq!(counts.len(), 6);
}

#[test]
fn plateaus_and_large_offsets_decide_blocks_as_in_double_precision() {
    let mut generator = Generator::default();
    let field = "noise(`spires:crags`, 9, 0)";
    for density in [
        format!("range_choice(3 * clamp({field}, -0.1, 0.1), -0.3, 0.3, 40.5, 20.5) - y"),
        format!("range_choice(clamp(9 * {field}, -1, 1), -0.999999999, 0.999999999, 40.5, 20.5) - y"),
        format!("range_choice(spline({field}, [[-0.1, 0.7, 0], [0.1, 0.1, 0]]), -1, 0.7, 40.5, 20.5) - y"),
        "y_clamped_gradient(0, 100, 1, 0) - 0.3".into(),
        format!("30 - y + {field} / 1000000000"),
        format!("interpolated(max(y_clamped_gradient(0, 100, 1, 0) - 0.3, {field} - 9))"),
        format!("{field} / 50 - y / 1000 + 1000000 - 1000000"),
    ] {
        let world = spires(&format!("[functions]\ndensity = '{density}'\npreliminary_surface_level = -1000"));
        let recipe = world.recipe();
        let tile = generator.generate(&world, TileKey::containing([0, 0], 0), Stage::Terrain);
        for (x, y) in (0..64).flat_map(|x| (-30..80).map(move |y| (x, y))) {
            let expected = recipe.graph.sample_block(recipe.density, [x as f64, y.into(), 0.0], recipe.cell) > 0.0;
            let layer = (y - recipe.min_y) as usize;
            assert_eq!(tile.solid.contains(column_index(x, 0), layer), expected, "{density} at {x}, {y}");
        }
    }
}
