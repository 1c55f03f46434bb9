//! `classic`, its presets and its Far Lands, against figures from a simulation of Minecraft 1.8's formulas.
#![cfg(test)]

mod common;

use common::Sandbox;
use farlands::recipe::{BlockId, Customized, Document, ParamKind, Recipe};
use farlands::terrain::{BlockPos, Generator, Stage, TILE_WIDTH, TileKey, World};
use fastrand::Rng;
use serde_json::Value;

const WALL: f64 = 12_550_824.0;

fn recipe(preset: &str, settings: &[String]) -> Recipe {
    Document::open(preset).unwrap().apply(settings).unwrap()
}

fn sample(recipe: &Recipe, name: &str, at: [f64; 3]) -> f64 {
    recipe.graph.sample(recipe.function(name).unwrap(), at)
}

fn grid_point(random: &mut Rng) -> [f64; 3] {
    [4 * random.i32(-50_000..50_000), 8 * random.i32(0..=32), 4 * random.i32(-50_000..50_000)].map(f64::from)
}

/// The y of the highest solid block in every fourth column of a tile.
fn heights(world: &World, key: TileKey) -> Vec<f64> {
    let mut generator = Generator::default();
    let tile = generator.generate(world, key, Stage::Terrain);
    let columns = (0..key.width()).step_by(4 << key.level);
    let top = |x, z| {
        let ([east, south], open) = (key.origin(), [BlockId::AIR, BlockId::WATER]);
        let is_solid = |&y: &i32| !open.contains(&tile.block(BlockPos { x: east + x, y, z: south + z }).unwrap());
        f64::from((0..256).rev().find(is_solid).unwrap_or(0))
    };
    columns.clone().flat_map(|x| columns.clone().map(move |z| (x, z))).map(|(x, z)| top(x, z)).collect()
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = |of: &dyn Fn(f64) -> f64| values.iter().map(|&value| of(value)).sum::<f64>() / values.len() as f64;
    let centre = mean(&|value| value);
    (centre, mean(&|value| (value - centre).powi(2)).sqrt())
}

#[test]
fn single_biomes_have_the_games_heights() {
    for (name, mean, deviation) in [
        ("deep_ocean", 34.0, 3.6),
        ("ocean", 48.0, 3.3),
        ("plains", 67.0, 3.2),
        ("forest", 67.0, 5.6),
        ("extreme_hills", 86.0, 11.9),
        ("savanna_plateau", 90.0, 3.0),
    ] {
        let mut all = Vec::new();
        for seed in 0..40 {
            let world = World::new(recipe("classic", &[format!("seed={seed}"), format!("fixed_biome={name}")]));
            all.extend((0..3).flat_map(|x| heights(&world, TileKey { level: 0, x: 7 * x, z: seed })));
        }
        let found = mean_and_deviation(&all);
        assert!((found.0 - mean).abs() < 0.5 + 0.3 * deviation, "{name}: {found:?}");
        assert!((found.1 / deviation - 1.0).abs() < 0.17, "{name}: {found:?}");
    }
}

#[test]
fn held_heights_give_the_noise_its_strength() {
    let (mut random, mut squares, mut clamped) = (Rng::with_seed(1), 0.0, 0.0);
    for seed in 0..100 {
        let recipe = recipe("classic", &[format!("seed={seed}")]);
        for _ in 0..40 {
            let at = grid_point(&mut random);
            squares += sample(&recipe, "first_shape", at).powi(2) / 4000.0;
            clamped += f64::from(sample(&recipe, "selector", at).fract() == 0.0) / 4000.0;
        }
    }
    // Textbook Perlin noise gives 20 and 80%.
    assert!((squares.sqrt() - 26.0).abs() < 1.5 && (clamped - 0.86).abs() < 0.025, "{} {clamped}", squares.sqrt());
}

#[test]
fn the_wall_stands_at_12_550_824_on_every_side_and_can_be_moved() {
    let (classic, far) = (recipe("classic", &[]), recipe("far-lands", &[]));
    let near = recipe("far-lands", &["params.wall=1000".into()]);
    for (recipe, wall) in [(&far, WALL), (&near, 1000.0)] {
        for [east, south] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
            let at = |distance: f64| [east * distance, 64.0, south * distance];
            assert_eq!(sample(recipe, "density", at(wall - 4.0)), sample(&classic, "density", at(wall - 4.0)));
            assert!(sample(recipe, "density", at(wall + 4.0)).abs() > 1e9);
            assert!(sample(&classic, "density", at(wall + 4.0)).abs() < 1e3);
        }
    }
}

#[test]
fn the_wall_shows_at_every_level_of_detail() {
    let world = World::new(recipe("far-lands", &[]));
    for (level, side) in (0..=12).flat_map(|level| [(level, 1), (level, -1)]) {
        let mean = |tiles: i64| {
            let x = side * (WALL as i64 + tiles * ((TILE_WIDTH as i64) << level));
            mean_and_deviation(&heights(&world, TileKey::containing([x, 0], level))).0
        };
        assert!(mean(-1) < 110.0 && mean(1) > 200.0, "level {level}: {} and {}", mean(-1), mean(1));
    }
}

#[test]
fn no_setting_divides_by_zero() {
    let classic = recipe("classic", &[]);
    let numbers = classic.params.iter().filter(|param| param.kind != ParamKind::Switch && param.group != "Ores");
    let mut presets: Vec<_> =
        numbers.flat_map(|param| [0, -1].map(|value| format!("{{{}:{value}}}", param.name))).collect();
    presets.push("{biomeDepthWeight:2, fixedBiome:0}".into());
    presets.push("{biomeScaleWeight:0, biomeScaleOffset:-0.11111111111111112}".into());
    let mut random = Rng::with_seed(2);
    for text in presets {
        let recipe = Customized::parse("", &text).unwrap().document("").unwrap().check().unwrap();
        assert!((0..5).all(|_| sample(&recipe, "density", grid_point(&mut random)).abs() < 1e12), "{text}");
        Generator::default().generate(&World::new(recipe), TileKey { level: 0, x: 0, z: 0 }, Stage::Full);
    }
}

#[test]
fn biome_settings_do_what_they_say() {
    let line = |settings: &[&str]| {
        let recipe = recipe("classic", &settings.iter().map(|setting| format!("params.{setting}")).collect::<Vec<_>>());
        let name = |step: i32| {
            recipe.biomes[sample(&recipe, "biome", [f64::from(step) * 7.0, 0.0, 9.0]) as usize].name.clone()
        };
        (0..4000).map(name).collect::<Vec<_>>()
    };
    let borders = |names: Vec<String>| names.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(borders(line(&["biomeSize=2"])) > 2 * borders(line(&["biomeSize=5"])));
    let rivers = |size| line(&["fixedBiome=2", size]).iter().filter(|name| *name == "river").count();
    assert!(rivers("riverSize=2") > 3 * rivers("riverSize=5"));
    let mut kinds = line(&["fixedBiome=2"]);
    kinds.sort();
    kinds.dedup();
    assert_eq!(kinds, ["desert", "desert_hills", "river"]);
    assert!(line(&["fixedBiome=0"]).iter().all(|name| name.ends_with("ocean")));
}

#[test]
fn a_variant_opens_as_a_whole_commented_recipe() {
    let document = Document::open("good-luck").unwrap();
    assert!(document.text().starts_with("# Good Luck"));
    assert!(document.text().contains("useLavaOceans = { value = true, group"));
    assert!(document.text().contains("# The top three rows fade"));
    assert_eq!(document.check().unwrap().sea_level, 40);
}

#[test]
fn a_preset_opens_under_any_name_and_is_printed_back() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("customized mountain-madness --set params.useCaves=false").unwrap();
    assert!(text.contains(r#""baseSize":1.8758626,"#) && text.contains(r#""useCaves":false,"#));
    for name in ["a.json", "a.toml", "a"] {
        std::fs::write(sandbox.path(name), &text).unwrap();
        assert_eq!(sandbox.run(&format!("customized {name}")).unwrap(), text);
    }
    std::fs::write(sandbox.path("wrong.json"), r#"{"seaLevel":true}"#).unwrap();
    let message = "error: wrong.json: seaLevel: expected a number, but found true\n";
    assert_eq!(sandbox.run("check wrong.json"), Err((1, message.into())));
    assert!(sandbox.run("customized highlands").unwrap_err().1.contains("start from `classic`"));
}

#[test]
#[ignore = "needs FARLANDS_FIXTURES"]
fn the_published_forms_agree() {
    let folder = std::path::Path::new(&std::env::var_os("FARLANDS_FIXTURES").unwrap()).join("customized");
    let json = |name| Customized::of(&Document::open(folder.join(name)).unwrap().check().unwrap()).unwrap().to_json();
    assert_eq!(serde_json::from_str::<Value>(&json("plain.json")).unwrap()["seaLevel"], 40);
    ["pasted.txt", "quoted.txt", "server.properties"]
        .into_iter()
        .for_each(|name| assert_eq!(json(name), json("plain.json")));
}
