//! Compares terrain with what the game itself made. The project ships none of the game's data, so
//! these tests read it from the folder that `FARLANDS_FIXTURES` names.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use farlands::recipe::{Document, PackFormat, Recipe};
use farlands::terrain::{BlockPos, ChunkPos, Generator, Stage, TileKey, World};
use serde::Deserialize;
use serde_json::Value;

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
fn blocks(world: &World, [x, z]: [i32; 2]) -> Vec<&str> {
    let (recipe, [west, north], mut generator) = (world.recipe(), ChunkPos { x, z }.origin(), Generator::default());
    let tile = generator.generate(world, TileKey::containing([west, north], 0), Stage::Terrain);
    let layers = |x| (recipe.min_y..).take(recipe.height as usize).map(move |y| (x, y));
    let positions =
        (west..west + 16).flat_map(layers).flat_map(|(x, y)| (north..north + 16).map(move |z| BlockPos { x, y, z }));
    positions.filter_map(|at| tile.block(at)).map(|id| &*recipe.palette.blocks()[usize::from(id.0)].name).collect()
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
        let (world, mut counts) =
            (World::new(recipe("vanilla-26.2", &[], &format!("settings={settings}"), seed)), BTreeMap::new());
        blocks(&world, chunk)
            .into_iter()
            .for_each(|name| *counts.entry(name.trim_start_matches("minecraft:")).or_insert(0) += 1);
        counts.remove("air");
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
        assert_eq!(changed.recipe().source.as_ref().unwrap().notes, [""; 0], "{pack} on {game}");
        assert!(blocks(&plain, [3, -2]) != blocks(&changed, [3, -2]), "{pack} on {game}");
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn only_the_nether_is_roofed() {
    let is_roofed = |id| World::new(recipe("vanilla-26.2", &[], &format!("dimension={id}"), 0)).is_roofed();
    assert_eq!(["overworld", "the_nether", "the_end"].map(is_roofed), [false, true, false]);
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn values_recorded_from_26_3_match_bit_for_bit() {
    let recorded: Value =
        serde_json::from_slice(&fs::read(fixture("recorded-26.3/overworld-values.json")).unwrap()).unwrap();
    let world = |item: &Value| {
        recipe("vanilla-26.3", &[], "settings=overworld", item["seed"].as_str().unwrap().parse().unwrap())
    };
    let items = |list: &str| recorded[list].as_array().filter(|items| !items.is_empty()).unwrap();
    for item in items("points").iter().chain(items("blocks")) {
        let recipe = world(item);
        let at = [0, 1, 2].map(|axis| item["at"][axis].as_f64().unwrap());
        let value = match item["function"].as_str() {
            Some(name) => recipe.graph.sample(recipe.function(name).unwrap(), at),
            None => recipe.graph.sample_block(recipe.density, at, recipe.cell),
        };
        let bits = u32::from_str_radix(item["bits"].as_str().unwrap(), 16).unwrap();
        assert_eq!(value, f64::from(f32::from_bits(bits)), "{item}");
    }
    for item in items("columns") {
        let world = World::new(world(item));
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
