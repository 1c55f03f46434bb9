//! Compares terrain with what the game itself made. The project ships none of the game's data, so
//! these tests read it from the folder that `FARLANDS_FIXTURES` names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use farlands::recipe::{Document, PackFormat, Recipe};
use farlands::terrain::{BlockPos, ChunkPos, Generator, Stage, TileKey, World};
use serde::Deserialize;
use serde_json::{Value, json};

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").expect("FARLANDS_FIXTURES names a folder")).join(name)
}

fn recipe(game: &str, packs: &[&str], choice: &str, seed: i64) -> Recipe {
    let mut document = Document::open("minecraft").expect("it is a preset");
    document.set_game(&fixture(game));
    document.add_packs(&packs.iter().map(|pack| fixture(pack)).collect::<Vec<_>>()).expect("it has a source");
    document.apply(&[format!("source.{choice}"), format!("seed={seed}")]).unwrap_or_else(|error| panic!("{error}"))
}

/// The names of a chunk's blocks, by x, then y, then z.
fn blocks(world: &World, chunk: [i32; 2]) -> Vec<&str> {
    blocks_at_stage(world, chunk, Stage::Terrain)
}

fn blocks_at_stage(world: &World, [x, z]: [i32; 2], stage: Stage) -> Vec<&str> {
    let (recipe, [west, north], mut generator) = (world.recipe(), ChunkPos { x, z }.origin(), Generator::default());
    let tile = generator.generate(world, TileKey::containing([west, north], 0), stage);
    let layers = |x| (recipe.min_y..).take(recipe.height as usize).map(move |y| (x, y));
    let positions =
        (west..west + 16).flat_map(layers).flat_map(|(x, y)| (north..north + 16).map(move |z| BlockPos { x, y, z }));
    positions.filter_map(|at| tile.block(at)).map(|id| &*recipe.palette.blocks()[usize::from(id.0)].name).collect()
}

/// How many there are of each block but air, by its name without the game's namespace.
fn counts(blocks: Vec<&str>) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for name in blocks {
        *counts.entry(name.trim_start_matches("minecraft:")).or_insert(0) += 1;
    }
    counts.remove("air");
    counts
}

#[derive(Deserialize)]
struct Recording {
    game: String,
    dimension: String,
    seed: i64,
    chunk: [i32; 2],
    palette: Vec<String>,
    blocks: Vec<usize>,
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn recorded_chunks_match_block_for_block() {
    let paths: Vec<_> = fs::read_dir(fixture("recorded")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let theirs: Recording = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let world = World::new(recipe(&theirs.game, &[], &format!("dimension={}", theirs.dimension), theirs.seed));
        let ours = blocks(&world, theirs.chunk);
        let wrong = ours.iter().zip(&theirs.blocks).filter(|&(ours, &index)| *ours != theirs.palette[index]).count();
        assert_eq!((ours.len(), wrong), (theirs.blocks.len(), 0), "{path:?}");
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn far_chunks_have_the_games_block_counts() {
    for (settings, seed, chunk, expected) in [
        ("overworld", 0, [-595, 544], "34408 stone, 104 water"),
        ("overworld", 13579, [-418462, 366791], "15 copper_ore, 74 granite, 29889 stone"),
        ("nether", 0, [0, 0], "28043 netherrack"),
        ("end", 13579, [-2463, 11929], "8419 end_stone"),
    ] {
        let world = World::new(recipe("vanilla-26.2", &[], &format!("settings={settings}"), seed));
        let counts = counts(blocks(&world, chunk));
        assert_eq!(
            counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", "),
            expected
        );
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn single_points_have_the_games_values() {
    let (origin, inland) = ([0.0; 3], [113.0, 40.0, 67.0]);
    for (settings, function, position, expected) in [
        ("overworld", "barrier", origin, -0.5400227274000677),
        ("overworld", "temperature", origin, 0.1182379898645608),
        ("overworld", "continents", origin, -0.008171952121206487),
        ("overworld", "depth", origin, 0.411882147192955),
        ("overworld", "final_density", origin, 0.15719144891255343),
        ("overworld", "preliminary_surface_level", origin, 40.0),
        ("overworld", "overworld/base_3d_noise", inland, 0.06110464025591736),
        ("overworld", "minecraft:overworld/offset", inland, -0.5183762442320585),
        ("overworld", "overworld/factor", inland, 5.9564528465271),
        ("overworld", "overworld/sloped_cheese", inland, 4.090615346093153),
        ("nether", "nether/base_3d_noise", [5.0, 40.0, 9.0], 0.39763877174574636),
    ] {
        let recipe = recipe("vanilla-26.2", &[], &format!("settings={settings}"), 0);
        let value = recipe.graph.sample(recipe.function(function).unwrap(), position);
        assert!((value - expected).abs() < 1e-12, "{function} is {value}");
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn published_packs_load_cleanly_and_change_their_dimension() {
    for (game, pack, dimension) in [
        ("vanilla-26.2", "packs/floating-islands", "overworld"),
        ("vanilla-1.21.4", "packs/floating-islands", "overworld"),
        ("vanilla-1.21.4", "packs/overworldify", "the_nether"),
        ("vanilla-1.21.4", "packs/overworldify", "the_end"),
        ("vanilla-26.2", "overworld-without-caves.json", "overworld"),
    ] {
        let [plain, changed] =
            [&[][..], &[pack]].map(|packs| World::new(recipe(game, packs, &format!("dimension={dimension}"), 1)));
        let notes = &changed.recipe().source.as_ref().unwrap().notes;
        assert!(notes.iter().all(|note| note.contains("no biomes to go by")), "{pack} on {game}: {notes:?}");
        assert!(blocks(&plain, [3, -2]) != blocks(&changed, [3, -2]), "{pack} on {game}");
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn only_the_nether_is_roofed() {
    let is_roofed = |id| World::new(recipe("vanilla-26.2", &[], &format!("dimension={id}"), 0)).is_roofed();
    assert_eq!(["overworld", "the_nether", "the_end"].map(is_roofed), [false, true, false]);
}

/// One list of the values that were recorded from the overworld of 26.3.
fn recorded_from_26_3(list: &str) -> Vec<Value> {
    let text = fs::read(fixture("recorded-26.3/overworld-values.json")).expect("it is readable");
    let recorded: Value = serde_json::from_slice(&text).expect("it is JSON");
    recorded[list].as_array().filter(|items| !items.is_empty()).expect("it has that list").clone()
}

fn recipe_of_recorded(item: &Value) -> Recipe {
    let seed = item["seed"].as_str().and_then(|seed| seed.parse().ok()).expect("it has a seed");
    recipe("vanilla-26.3", &[], "settings=overworld", seed)
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn values_recorded_from_26_3_match_bit_for_bit() {
    for item in ["points", "blocks"].into_iter().flat_map(recorded_from_26_3) {
        let recipe = recipe_of_recorded(&item);
        let at = [0, 1, 2].map(|axis| item["at"][axis].as_f64().unwrap());
        let value = match item["function"].as_str() {
            Some(name) => recipe.graph.sample(recipe.function(name).unwrap(), at),
            None => recipe.graph.sample_block(recipe.density, at, recipe.cell),
        };
        let bits = u32::from_str_radix(item["bits"].as_str().unwrap(), 16).unwrap();
        assert_eq!(value, f64::from(f32::from_bits(bits)), "{item}");
    }
    for item in recorded_from_26_3("columns") {
        let world = World::new(recipe_of_recorded(&item));
        let [x, z] = [0, 1].map(|axis| item["column"][axis].as_i64().unwrap() as i32);
        let chunk = blocks(&world, [x >> 4, z >> 4]);
        let ranges: Vec<[i32; 2]> = serde_json::from_value(item["solid"].clone()).unwrap();
        for y in -64..320 {
            let block = chunk[(((x & 15) * 384 + y + 64) * 16 + (z & 15)) as usize];
            let is_solid = !["air", "water", "lava"].contains(&block.trim_start_matches("minecraft:"));
            assert_eq!(is_solid, ranges.iter().any(|&[low, high]| (low..=high).contains(&y)), "y = {y} of {item}");
        }
    }
}

/// `final_density` at each block of a chunk, by z, then x, then y.
fn densities(recipe: &Recipe, chunk: ChunkPos) -> Vec<f32> {
    let [west, north] = chunk.origin();
    let columns = (north..north + 16).flat_map(|z| (west..west + 16).map(move |x| [x as f64, z as f64]));
    let positions = columns.flat_map(|[x, z]| (recipe.min_y..recipe.ceiling()).map(move |y| [x, y.into(), z]));
    positions.map(|at| recipe.graph.sample_block(recipe.density, at, recipe.cell) as f32).collect()
}

/// A digest is FNV-1a over the bits of [`densities`], so one last digit changes it.
#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn whole_chunks_of_26_3_have_the_recorded_densities() {
    let has_digest = |item: &Value| {
        let [x, z] = [0, 1].map(|axis| item["chunk"][axis].as_i64().unwrap() as i32);
        let values = densities(&recipe_of_recorded(item), ChunkPos { x, z });
        let positive = values.iter().filter(|&&value| value > 0.0).count();
        let wrong = positive.abs_diff(item["positive"].as_u64().unwrap() as usize);
        assert!(wrong <= values.len() / 10_000, "{positive} values are positive in {item}");
        let largest = f64::from(values.iter().copied().fold(f32::MIN, f32::max));
        assert!((largest - item["max"].as_f64().unwrap()).abs() < 1e-6, "the largest value is {largest} in {item}");
        let step = |digest: u64, value: &f32| (digest ^ u64::from(value.to_bits())).wrapping_mul(0x100_0000_01B3);
        item["digest"] == format!("{:016x}", values.iter().fold(0xCBF2_9CE4_8422_2325, step))
    };
    let chunks = recorded_from_26_3("chunks");
    let matching: usize = std::thread::scope(|scope| {
        let threads = Vec::from_iter(chunks.iter().map(|item| scope.spawn(move || has_digest(item))));
        threads.into_iter().map(|thread| usize::from(thread.join().unwrap())).sum()
    });
    assert_eq!(matching, chunks.len());
}

/// Writes a pack of this format. The path of each file lies under `data/minecraft/worldgen`.
fn write_pack<'a>(folder: &'a Path, format: u32, files: &[(String, Value)]) -> &'a str {
    let meta = json!({"pack": {"description": "", "min_format": format, "max_format": format}});
    fs::write(folder.join("pack.mcmeta"), meta.to_string()).expect("it is writable");
    for (name, json) in files {
        let path = folder.join(format!("data/minecraft/worldgen/{name}.json"));
        path.parent().map_or(Ok(()), fs::create_dir_all).expect("it is writable");
        fs::write(path, json.to_string()).expect("it is writable");
    }
    folder.to_str().expect("it is text")
}

fn assert_value(recipe: &Recipe, name: &str, at: [f64; 3], expected: f64) {
    let value = recipe.graph.sample(recipe.function(name).expect("it is defined"), at);
    assert!((value - expected).abs() < 1e-6 * expected.abs().max(1.0), "{name} is {value}, not {expected}");
}

/// The values are those of an independent implementation of the game's rules, not of the game.
#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn the_types_of_26_3_and_26_4_have_the_values_of_another_implementation() {
    let noise = |id| json!({"type": "noise", "noise": id, "xz_scale": 1, "y_scale": 1});
    let ridge = noise("ridge");
    let gradient = |tiling| {
        json!({
            "type": "gradient", "axis": "x", "tiling": tiling,
            "from_coordinate": 50, "to_coordinate": -23, "from_value": -2, "to_value": 5,
        })
    };
    let upscale = |mode| {
        let axis = json!({"mode": mode, "cell_size": 16});
        json!({"type": "upscale", "input": ridge, "x": axis, "y": axis, "z": axis})
    };
    let functions = [
        (noise("ridge"), 0.11764572),
        (noise("a"), 0.073996186),
        (noise("b"), 1.3909755),
        (noise("c"), 0.36409906),
        (json!({"type": "shift", "noise": "offset"}), 1.9356519),
        (gradient("repeat"), -1.041096),
        (gradient("mirrored_repeat"), 4.0410957),
        (json!({"type": "distance_to_point", "point": [5, -7, 90], "metric": "euclidean"}), 196.51208),
        (json!({"type": "slice", "axis": "z", "coordinate": 17, "input": ridge}), -0.26633334),
        (json!({"type": "round", "input": -1.25, "multiple": 0.5}), -1.0),
        (json!({"type": "interpolated", "input": ridge, "cell_size_xz": 6, "cell_size_y": 5}), 0.1159578),
        (upscale("nearest_neighbor"), -0.11277975),
        (upscale("interpolate_linear"), 0.11316184),
        (upscale("interpolate_cosine"), 0.12949458),
        (upscale("interpolate_cubic"), 0.1370132),
        (upscale("b_spline_cubic"), 0.07436236),
        (json!({"type": "domain_warp", "input": ridge, "offset_x": -7.9, "offset_z": 2.5}), 0.012980999),
    ];
    let mut files = vec![
        ("noise/a".into(), json!({"base_octave": -6, "octave_count": 3})),
        ("noise/b".into(), json!({"base_octave": -6, "octave_count": 3, "normalize": false, "base_amplitude": 2.5})),
        (
            "noise/c".into(),
            json!({
                "base_octave": -6, "octave_count": 3, "normalize": "legacy", "base_amplitude": 1.5,
                "amplitude_modifiers": [1, 0, 2],
            }),
        ),
    ];
    for (index, (function, _)) in functions.iter().enumerate() {
        files.push((format!("density_function/case_{index}"), function.clone()));
    }
    let folder = tempfile::tempdir().unwrap();
    let overworld = recipe("vanilla-26.3", &[write_pack(folder.path(), 121, &files)], "settings=overworld", 0);
    let at = [113.0, 41.0, -67.0];
    for (index, (_, expected)) in functions.iter().enumerate() {
        assert_value(&overworld, &format!("case_{index}"), at, *expected);
    }

    let nether = recipe("vanilla-26.3", &[], "settings=nether", 0);
    assert_value(&nether, "temperature", at, 0.013591811);
    assert_value(&nether, "nether/base_3d_noise", [5.0, 40.0, 9.0], 0.39763874);
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn end_outer_islands_are_the_ends_without_the_main_one() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("density_function/outer".into(), json!({"type": "end_outer_islands"}))];
    let end = recipe("vanilla-26.3", &[write_pack(folder.path(), 121, &files)], "settings=end", 13579);
    for name in ["outer", "end/islands"] {
        assert_value(&end, name, [-39408.0, 0.0, 190864.0], 0.2326141);
        assert_value(&end, name, [85680.0, 0.0, -378064.0], 0.18841994);
    }
    assert_value(&end, "outer", [0.0; 3], (-100.0 - 8.0) / 128.0);
    assert_value(&end, "end/islands", [0.0; 3], (80.0 - 8.0) / 128.0);
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn the_terrain_of_26_3_is_that_recorded_from_26_2() {
    for entry in fs::read_dir(fixture("recorded")).unwrap() {
        let theirs: Recording = serde_json::from_slice(&fs::read(entry.unwrap().path()).unwrap()).unwrap();
        if theirs.game == "vanilla-26.2" {
            let world =
                World::new(recipe("vanilla-26.3", &[], &format!("dimension={}", theirs.dimension), theirs.seed));
            let expected = Vec::from_iter(theirs.blocks.iter().map(|&index| theirs.palette[index].as_str()));
            assert!(blocks(&world, theirs.chunk) == expected, "{} {:?}", theirs.dimension, theirs.chunk);
        }
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn published_packs_keep_their_blocks_when_converted() {
    let folder = tempfile::tempdir().unwrap();
    for (game, pack, dimension) in [
        ("vanilla-26.2", "packs/floating-islands", "overworld"),
        ("vanilla-1.21.4", "packs/overworldify", "the_nether"),
        ("vanilla-1.21.4", "packs/overworldify", "the_end"),
        ("vanilla-26.2", "overworld-without-caves.json", "overworld"),
    ] {
        let mut document = Document::open("minecraft").unwrap();
        document.set_game(&fixture(game));
        document.add_packs(&[fixture(pack)]).unwrap();
        let path = folder.path().join(format!("{dimension}-{}", pack.replace('/', "-")));
        document.to_pack_for("new", PackFormat::V26_3).unwrap_or_else(|error| panic!("{error}")).save(&path).unwrap();
        let choice = format!("dimension={dimension}");
        let [old, new] = [(game, pack), ("vanilla-26.3", path.to_str().unwrap())]
            .map(|(game, pack)| World::new(recipe(game, &[pack], &choice, 7)));
        for chunk in [[3, -2], [-700, 911]] {
            let [before, after] = [&old, &new].map(|world| blocks(world, chunk));
            let wrong = before.iter().zip(&after).filter(|(before, after)| before != after).count();
            assert!(wrong <= before.len() / 10_000, "{wrong} blocks of {pack} in {dimension}");
        }
    }
}

/// The overworld of 26.2, with settings of 128 layers that have no sea, aquifers, veins or surface rules.
fn bare_world(block: &str, density: &Value) -> World {
    let text = fs::read(fixture("vanilla-26.2/data/minecraft/worldgen/noise_settings/overworld.json"));
    let mut settings: Value = serde_json::from_slice(&text.expect("it is readable")).expect("it is JSON");
    for function in settings["noise_router"].as_object_mut().expect("it has a router").values_mut() {
        *function = json!(0);
    }
    settings["noise_router"]["final_density"] = density.clone();
    settings["noise"] = json!({"min_y": 0, "height": 128, "size_horizontal": 1, "size_vertical": 2});
    settings["sea_level"] = json!(0);
    settings["aquifers_enabled"] = json!(false);
    settings["ore_veins_enabled"] = json!(false);
    settings["default_block"] = json!({"Name": block});
    settings["surface_rule"] = json!({"type": "sequence", "sequence": []});
    let folder = tempfile::tempdir().expect("it can be made");
    let pack = write_pack(folder.path(), 107, &[("noise_settings/overworld".into(), settings)]);
    World::new(recipe("vanilla-26.2", &[pack], "dimension=overworld", 0))
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn an_unsorted_spline_is_searched_as_the_game_does() {
    let y = json!({"type": "y_clamped_gradient", "from_y": 0, "to_y": 128, "from_value": 0, "to_value": 128});
    let points = [(0, 0.5), (30, 0.2), (90, -0.6), (20, 0.9), (120, -1.0)]
        .map(|(location, value)| json!({"location": location, "value": value, "derivative": 0}));
    let world =
        bare_world("minecraft:stone", &json!({"type": "spline", "spline": {"coordinate": y, "points": points}}));
    assert_eq!(counts(blocks(&world, [0, 0])), BTreeMap::from([("stone", 12_800)]));
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn a_moon_with_no_surface_rules_stays_bare_rock() {
    let slope = json!({"type": "y_clamped_gradient", "from_y": 28, "to_y": 92, "from_value": 1, "to_value": -1});
    let hills = json!({"type": "noise", "noise": "minecraft:surface", "xz_scale": 1, "y_scale": 0});
    let density = json!({"type": "interpolated", "argument": {"type": "add", "argument1": slope, "argument2": hills}});
    let world = bare_world("test:moon_rock", &density);
    for stage in [Stage::Surface, Stage::Full] {
        assert_eq!(Vec::from_iter(counts(blocks_at_stage(&world, [0, 0], stage)).into_keys()), ["test:moon_rock"]);
    }
}

/// The share of water in the sea's top layer, among 256 columns of the tile of `level` that holds `column`.
fn share_of_sea(world: &World, column: [i64; 2], level: u8) -> f64 {
    let (key, mut generator) = (TileKey::containing(column, level), Generator::default());
    let tile = generator.generate(world, key, Stage::Terrain);
    let ([west, north], step, y) = (key.origin(), key.width() / 16, world.recipe().sea_level - 1);
    let positions = (0..256).map(|index| BlockPos { x: west + index % 16 * step, y, z: north + index / 16 * step });
    let blocks = positions.filter_map(|at| tile.block(at));
    blocks.filter(|&id| &*world.recipe().palette[id].name == "minecraft:water").count() as f64 / 256.0
}

/// This pack finds the distance from the origin by making noises overflow.
#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn oceanus_has_the_games_land_near_the_origin_and_only_ocean_beyond() {
    let [plain, oceanus] = [&[][..], &["packs/oceanus-1"]]
        .map(|packs| World::new(recipe("vanilla-1.21.4", packs, "dimension=overworld", 0)));
    let continents = |world: &World, [x, z]: [i64; 2]| {
        let recipe = world.recipe();
        recipe.graph.sample(recipe.function("continents").unwrap(), [x as f64, 0.0, z as f64])
    };
    for column in [[100, 100], [-3000, 2000], [400, -4500]] {
        assert!((continents(&oceanus, column) - continents(&plain, column)).abs() < 1e-6, "{column:?}");
    }
    let beyond = [[9000, 300], [-7000, 7000], [400, -20_000], [30_000, 30_000], [-8000, 500]];
    for level in [0, 3] {
        let [before, after] = [&plain, &oceanus].map(|world| {
            beyond.iter().map(|&column| share_of_sea(world, column, level)).sum::<f64>() / beyond.len() as f64
        });
        // The pack keeps the game's mushroom islands.
        assert!(before < 0.8 && after > 0.9, "at level {level}, the share of sea goes from {before} to {after}");
    }
}
