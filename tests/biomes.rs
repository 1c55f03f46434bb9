//! The biomes of a pack and of a recipe, through the commands and the library.

mod common;

use std::collections::BTreeSet;

use common::Sandbox;
use farlands::Terrain;
use farlands::export::map::{Biomes, Layer, Mapper, Reading, View};
use farlands::recipe::{Document, Recipe};
use farlands::terrain::{ChunkPos, Generator, World};
use serde_json::{Value, json};

const CLIMATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packs/climates.toml");
const OWN: &str = "functions.density = '70.5 - y'
[biomes.east]\nwhen = 'x - 1023.5'\ntop = 'sand'
[biomes.nowhere]\nwhen = 'min(x, -1)'
[biomes.west]\ntop = 'grass'
[biomes.late]";

/// A sandbox with the recipes `pack.toml` and `own.toml`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = format!("'{}'", CLIMATES.trim_end_matches(".toml"));
    let pack = include_str!("packs/climates.toml").replace("\"climates\"", &folder);
    for (name, text) in [("pack.toml", pack.as_str()), ("own.toml", OWN)] {
        std::fs::write(sandbox.path(name), text).expect("it is writable");
    }
    sandbox
}

#[test]
fn maps_and_the_library_have_the_biomes_of_the_chunks() {
    let ragged = ["functions.temperature=sin(x / 9) * cos(z / 7)".to_owned()];
    let recipe = Document::open(CLIMATES).unwrap().apply(&ragged).unwrap();
    let world = World::new(recipe.clone());
    let terrain = Terrain::new(recipe);
    let read = |y, scale, side| {
        let layer = Layer::Biome(Biomes::at(world.recipe(), y).unwrap());
        let drawing = Mapper::default().read(&world, &layer, View::new([-16.0, 32.0], scale, [side; 2]).unwrap());
        let name = |reading| match reading {
            Reading::Biome(index) => world.recipe().all_biomes()[usize::from(index)].name.as_str(),
            other => panic!("{other:?}"),
        };
        Vec::from_iter(drawing.readings.into_iter().map(name))
    };
    let (stored, heights) = Generator::default().chunk_biomes(&world, ChunkPos { x: -1, z: 2 }).unwrap();
    for y in [0, 48, 52, 100] {
        let cell =
            |index: usize| stored[(index % 4 * heights.len() / 4 + (y - heights.start) as usize / 4) * 4 + index / 4];
        assert_eq!(read(Some(y), 4.0, 4), Vec::from_iter((0..16).map(cell)), "y = {y}");
    }
    let surface = read(None, 1.0, 24);
    assert!(surface.contains(&"test:hot") && surface.contains(&"test:cold"));
    for ((index, at_surface), at_49) in (0..).zip(surface).zip(read(Some(49), 1.0, 24)) {
        let [x, z] = [index % 24 - 16, index / 24 + 32];
        assert_eq!(terrain.biome(x, z).unwrap().name, at_surface);
        assert_eq!(terrain.biome_at(x, 49, z).unwrap().name, at_49);
        let top = &terrain.recipe().palette[terrain.block(x, terrain.height(x, z).unwrap(), z)];
        assert_eq!(top.name.ends_with("red_sand"), at_surface == "test:hot", "{x}, {z}");
    }
}

/// Writes a pack called `patch`, to go on top of `pack.toml`. Each path is within `data`.
fn write_patch(sandbox: &Sandbox, files: &[(&str, String)]) {
    for (name, text) in files {
        let path = sandbox.path("patch/data").join(name);
        std::fs::create_dir_all(path.parent().expect("it is in a folder")).expect("it is writable");
        std::fs::write(path, text).expect("it is writable");
    }
    std::fs::write(sandbox.path("patch/pack.mcmeta"), include_str!("packs/climates/pack.mcmeta"))
        .expect("it is writable");
}

#[test]
fn a_list_of_100_000_biomes_opens() {
    // Each entry is a slice of the temperatures, and one in a hundred is hot.
    let entry = |index: i32| {
        let low = f64::from(index % 100 - 50) / 50.0;
        let weirdness = f64::from(index / 100) / 1000.0;
        let parameters = json!({
            "temperature": [low, low + 0.02], "humidity": [-1, 1], "continentalness": [-1, 1], "erosion": [-1, 1],
            "depth": [-2, 2], "weirdness": [weirdness, weirdness + 0.001], "offset": 0,
        });
        json!({"biome": if index % 100 == 75 { "test:hot" } else { "test:cold" }, "parameters": parameters})
    };
    let source = json!({"type": "multi_noise", "biomes": Vec::from_iter((0..100_000).map(entry))});
    let generator = json!({"type": "noise", "settings": "overworld", "biome_source": source});
    let sandbox = sandbox();
    let dimension = format!("{:#}", json!({"type": "overworld", "generator": generator}));
    write_patch(&sandbox, &[("minecraft/dimension/overworld.json", dimension)]);
    let printed = sandbox.run("sample pack.toml --pack patch --probe 1532,80,0 1500,80,0").unwrap();
    let biomes = Vec::from_iter(printed.lines().filter(|line| line.starts_with("biome: ")));
    assert_eq!(biomes, ["biome: test:hot", "biome: test:cold"]);
}

#[test]
fn shares_are_measured_and_biomes_that_cannot_occur_are_named() {
    let sandbox = sandbox();
    let measure = |arguments: &str| {
        let printed = sandbox.run(&format!("biomes {arguments} --area 0,0,4096,512 --json")).unwrap();
        let found: Value = serde_json::from_str(&printed).unwrap();
        let list = |key: &str, field: &str| {
            Value::from_iter(found[key].as_array().unwrap().iter().map(|biome| json!([biome["name"], biome[field]])))
        };
        (list("biomes", "share"), list("never", "cause").to_string())
    };
    let (shares, never) = measure("pack.toml");
    assert_eq!(shares, json!([["test:hot", 0.75], ["test:cold", 0.25], ["test:cave", 0.0]]));
    assert!(
        never.contains(r#""test:scorching","another biome wins"#) && never.contains(r#""test:spare","no biome source"#)
    );
    assert_eq!(measure("pack.toml --y 0").0[0], json!(["test:cave", 1.0]));
    let (shares, never) = measure("own.toml");
    assert_eq!(shares, json!([["east", 0.75], ["west", 0.25]]));
    assert!(never.contains(r#""nowhere","its `when`"#) && never.contains(r#""late","an earlier"#), "{never}");
}

#[test]
fn find_gives_a_camera_in_the_biome_or_says_why_not() {
    let sandbox = sandbox();
    for (world, biome) in
        [("pack.toml", "test:hot"), ("pack.toml --set sea_level=-60", "test:cave"), ("own.toml", "east")]
    {
        let printed = sandbox.run(&format!("find {world} --biome {biome} --near -900,0")).unwrap();
        let at = printed.split(' ').nth(1).unwrap();
        let probe = sandbox.run(&format!("sample {world} --probe {at}")).unwrap();
        assert!(probe.contains("air at") && probe.contains(&format!("biome: {biome}\n")), "{probe}");
        assert!(at.split(',').next().unwrap().parse::<f64>().unwrap() < 1200.0, "{at}");
    }
    for (biome, message) in [("test:scorching", "can never occur"), ("test:hoot", "did you mean `test:hot`")] {
        let (_, error) = sandbox.run(&format!("find pack.toml --biome {biome}")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_probe_names_the_climate_and_the_line_of_the_rule() {
    let sandbox = sandbox();
    for (arguments, expected) in [
        ("pack.toml 1524,80,128", &["red_sand", "biome: test:hot", "temperature: 0.498", "overworld.json:4\n"][..]),
        ("pack.toml -50,80,128", &["gravel", "temperature: -1\n", "overworld.json:5\n", "* depth ="]),
        ("own.toml 0,69,0", &["biome: west", "surface rule: biomes.west in own.toml:8\n"]),
    ] {
        let printed = sandbox.run(&format!("sample --probe {arguments}")).unwrap();
        assert!(expected.iter().all(|part| printed.contains(part)), "{printed}");
    }
    for arguments in ["pack.toml 0,60,0", "own.toml 0,60,0 0,71,0", "pack.toml 4000000000,4000000000,-4000000000"] {
        assert!(!sandbox.run(&format!("sample --probe {arguments}")).unwrap().contains("surface rule"));
    }
}

#[test]
fn an_export_has_the_index_of_each_biome() {
    let sandbox = sandbox();
    for (height, expected) in [("", [0, 0, 1, 1]), ("--y 0", [3; 4])] {
        sandbox
            .run(&format!("export pack.toml --area 0,0,3200,8 --scale 800 --layer biome {height} -o a.npy"))
            .unwrap();
        let bytes = std::fs::read(sandbox.path("a.npy")).unwrap();
        assert_eq!(npyz::NpyFile::new(&bytes[..]).unwrap().into_vec::<i16>().unwrap(), expected);
    }
}

#[test]
fn a_command_that_generates_blocks_says_what_they_lack() {
    let sandbox = sandbox();
    write_patch(&sandbox, &[("test/tags/worldgen/biome/dry.json", json!({"values": ["#test:gone"]}).to_string())]);
    for (arguments, expected) in [
        ("chunk pack.toml --pack patch --chunk 0,0", "no pack has the tag `test:gone`"),
        ("map pack.toml --pack patch --area 0,0,8,8 -o a.png", "dry.json"),
        ("chunk pack.toml --set surface=[{top='sand'}] --chunk 0,0", "takes the place of the game's surface rule"),
        ("chunk own.toml --stage carvers --chunk 0,0", "the same as --stage surface"),
    ] {
        let output = sandbox.command(arguments).output().unwrap();
        let told = String::from_utf8_lossy(&output.stderr);
        let is_noted = told.lines().any(|line| line.starts_with("note: ") && line.contains(expected));
        assert!(output.status.success() && is_noted, "{arguments}: {told}");
    }
}

/// The world of `pack.toml` with some text of its noise settings replaced, and with more files.
fn with_changed_settings(old: &str, new: &str, files: &[(&str, String)]) -> Recipe {
    let settings = include_str!("packs/climates/data/minecraft/worldgen/noise_settings/overworld.json");
    let sandbox = sandbox();
    write_patch(&sandbox, &[("minecraft/worldgen/noise_settings/overworld.json", settings.replace(old, new))]);
    write_patch(&sandbox, files);
    let mut document = Document::open(sandbox.path("pack.toml")).expect("it opens");
    document.add_packs(&[sandbox.path("patch")]).expect("it is a pack");
    document.check().expect("it gives a world")
}

#[test]
fn a_rule_that_places_another_block_gives_another_digest() {
    let digest = |block| with_changed_settings("minecraft:gravel", block, &[]).terrain_digest();
    assert_eq!(digest("minecraft:podzol"), digest("minecraft:podzol"));
    assert_ne!(digest("minecraft:podzol"), digest("minecraft:calcite"));
}

#[test]
fn a_rule_that_holds_itself_is_named_and_later_rules_still_apply() {
    let rule = json!({"type": "sequence", "sequence": vec!["test:loop"; 20_000]}).to_string();
    let gravel = r#"{"type": "block", "result_state": {"Name": "minecraft:gravel"}}"#;
    let files = [("test/worldgen/material_rule/loop.json", rule)];
    let recipe = with_changed_settings(gravel, &format!(r#""test:loop", {gravel}"#), &files);
    let notes = recipe.source.as_ref().unwrap().notes.join("\n");
    assert!(notes.contains("loop.json") && notes.contains("`test:loop` holds itself"), "{notes}");
    let terrain = Terrain::new(recipe);
    let top = terrain.block(0, terrain.height(0, 0).unwrap(), 0);
    assert_eq!(terrain.recipe().palette[top].name, "minecraft:gravel");
}

#[test]
fn the_stand_in_cover_can_be_pasted_into_a_recipe() {
    let sandbox = sandbox();
    let plains = json!({"temperature": 0.8, "downfall": 0.4, "effects": {}}).to_string();
    write_patch(&sandbox, &[("minecraft/worldgen/biome/plains.json", plains)]);
    let spires = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires");
    let pasted = format!("source.packs = ['{spires}', 'patch']\n{}", include_str!("../assets/pack-cover.toml"));
    std::fs::write(sandbox.path("pasted.toml"), pasted).unwrap();
    let [old, new] = [spires.into(), sandbox.path("pasted.toml")]
        .map(|path| Terrain::new(Document::open(path).unwrap().check().unwrap()));
    assert!(old.biome(0, 0).is_none() && new.biome(0, 0).is_some());
    let mut seen = BTreeSet::new();
    for [x, z] in (0..40).map(|step| [step * 97, step * -61]) {
        for y in old.recipe().min_y..old.recipe().ceiling() {
            let [expected, found] = [&old, &new].map(|terrain| &terrain.recipe().palette[terrain.block(x, y, z)].name);
            assert_eq!(found, expected, "{x}, {y}, {z}");
            seen.insert(expected);
        }
    }
    assert!(seen.iter().filter(|name| !name.contains(':')).count() > 1, "{seen:?}");
}
