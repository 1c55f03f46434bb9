//! Tests of the formats of 26.3 and 26.4 and of the types of mods: reading, writing and converting.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Sandbox;
use super::stand_in_game::{SETTINGS, SPIRES, check, game, pack, recipe};
use crate::inspect::Probe;
use crate::recipe::{Document, NewPack, PackFormat, Recipe};
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};

const V26_2: u32 = 107;
const V26_3: u32 = 121;
const V26_4: u32 = 128;
const AT: [f64; 3] = [10.0, 41.0, -67.0];

/// The format, a function's JSON in which quotes are left out, and its value at [`AT`]. X stands for x.
#[rustfmt::skip]
const VALUES: &[(u32, &str, f64)] = &[
    (V26_3, "{type: constant, value: 3}", 3.0),
    (V26_3, "{type: sub, left: X, right: 4}", 6.0),
    (V26_3, "{type: div, left: 5, right: X}", 0.5),
    (V26_3, "{type: reciprocal, input: X}", 0.1),
    (V26_3, "{type: negate, input: {type: sqrt, input: {type: pow, base: X, exponent: 4}}}", -100.0),
    (V26_3, "{type: sign, input: {type: log, input: X}}", 1.0),
    (V26_3, "{type: round, input: {type: mul, left: X, right: -0.25}}", -2.0),
    (V26_3, "{type: round, input: {type: mul, left: X, right: -0.125}, multiple: 0.5}", -1.0),
    (V26_3, "{type: floor, input: X, multiple: 4}", 8.0),
    (V26_3, "{type: ceil, input: X, multiple: 0}", 10.0),
    (V26_3, "{type: truncate, input: {type: negate, input: X}, multiple: 4}", -8.0),
    (V26_3, "{type: lerp, alpha: X, first: 2, second: 4}", 22.0),
    (V26_3, "{type: lerp, alpha: {type: sign, input: X}, first: {type: sqrt, input: {type: negate, input: X}}, second: 4}", 4.0),
    (V26_3, "{type: min, left: X, right: {type: sqrt, input: {type: negate, input: X}}}", 10.0),
    (V26_3, "{type: gradient, axis: y, from_coordinate: 1, to_coordinate: 81, from_value: 2, to_value: 4}", 3.0),
    (V26_3, "{type: gradient, axis: z, from_coordinate: 0, to_coordinate: 10, from_value: 0, to_value: 10, tiling: repeat}", 3.0),
    (V26_3, "{type: gradient, axis: z, from_coordinate: 0, to_coordinate: 10, from_value: 0, to_value: 10, tiling: mirrored_repeat}", 7.0),
    (V26_3, "{type: gradient, axis: x, from_coordinate: 3, to_coordinate: -1, from_value: 0, to_value: 4, tiling: repeat}", 1.0),
    (V26_3, "{type: distance_to_point, point: [7, 45, -67], metric: euclidean}", 5.0),
    (V26_3, "{type: distance_to_point, point: [7, 45, -66], metric: manhattan}", 8.0),
    (V26_3, "{type: slice, axis: y, coordinate: 0, input: {type: distance_to_point, point: [7, 2, -67], metric: chebyshev}}", 3.0),
    (V26_3, "{type: cache, input: {type: interpolated, cell_size_xz: 6, cell_size_y: 5, input: {type: square, input: X}}}", 108.0),
    (V26_4, "{type: domain_warp, input: X, offset_x: -7.9}", 3.0),
    (V26_4, "{type: gradient, axis: y, from_coordinate: {above_bottom: 0}, to_coordinate: {relative_to_sea_level: 83}, from_value: 0, to_value: 2}", 1.0),
    (V26_4, "{type: gradient, axis: y, from_coordinate: {absolute: -237}, to_coordinate: {below_top: 0}, from_value: 0, to_value: 2}", 1.0),
    (V26_4, "{type: upscale, input: {type: square, input: X}, x: {mode: nearest_neighbor, cell_size: 8}, YZ}", 64.0),
    (V26_4, "{type: upscale, input: {type: square, input: X}, x: {mode: interpolate_linear, cell_size: 8}, YZ}", 112.0),
    (V26_4, "{type: upscale, input: {type: square, input: X}, x: {mode: interpolate_cosine, cell_size: 6}, YZ}", 117.0),
    (V26_4, "{type: upscale, input: {type: square, input: X}, x: {mode: interpolate_cubic, cell_size: 8}, YZ}", 100.0),
    (V26_4, "{type: upscale, input: {type: square, input: X}, x: {mode: b_spline_cubic, cell_size: 6}, YZ}", 112.0),
    (V26_2, "{type: moredfs:div, numerator: X, denominator: 2}", 1.0),
    (V26_2, "{type: moredfs:div, numerator: X, denominator: 2, max_output: 10}", 5.0),
    (V26_2, "{type: moredfs:div, numerator: X, denominator: 0, error_argument: 7}", 7.0),
    (V26_2, "{type: moredfs:floor_mod, numerator: {type: add, argument1: X, argument2: -17.5}, denominator: 3.9}", 1.0),
    (V26_2, "{type: moredfs:rem, numerator: {type: moredfs:subtract, argument1: X, argument2: 17.5}, denominator: 2}", -1.5),
    (V26_2, "{type: moredfs:ieee_rem, numerator: X, denominator: 4}", 2.0),
    (V26_2, "{type: moredfs:power, base: {type: moredfs:negate, argument: X}, exponent: 0.5, error_argument: 3}", 3.0),
    (V26_2, "{type: moredfs:power, base: X, exponent: 1}", 10.0),
    (V26_2, "{type: moredfs:log2_floor, argument: {type: add, argument1: X, argument2: -2}, max_output: 9}", 3.0),
    (V26_2, "{type: moredfs:log, argument: X, base: 100}", 0.5),
    (V26_2, "{type: moredfs:shift_df, argument: X, shift_x: -0.5, shift_y: 0, shift_z: 0}", 10.0),
    (V26_2, "{type: moredfs:shift_df, argument: {type: flat_cache, argument: X}, shift_x: 5, shift_y: 0, shift_z: 0}", 12.0),
    (V26_2, "{type: moredfs:shift_df, argument: {type: flat_cache, argument: X}, shift_x: 15, shift_y: 0, shift_z: 0}", 25.0),
    (V26_2, "{type: moredfs:gradient_magnitude, argument: {type: moredfs:negate, argument: X}, step_x: 2}", -1.0),
    (V26_2, "{type: moredfs:gradient_magnitude, argument: {type: moredfs:negate, argument: X}, step_x: 2, step_z: 1}", 1.0),
    (V26_2, "{type: moredfs:derivative, argument: X, component_x: {step: 1, direction: 3}, component_y: {step: 1, direction: 4}}", 0.6),
    (V26_2, "{type: moredfs:x_clamped_gradient, from_x: 0, to_x: 40, from_value: 0, to_value: 4}", 1.0),
    (V26_3, "{type: moredfs:signum, input: {type: moredfs:negate, argument: X}}", -1.0),
    (V26_2, "{type: larion:div, argument1: X, argument2: 0}", 0.0),
    (V26_2, "{type: larion:flat_domain_warp, input: {type: larion:z}, warp_x: 0, warp_z: -2.5}", -69.0),
    (V26_2, "{type: lithostitched:sqrt, argument: {type: lithostitched:axis, axis: z}}", 0.0),
    (V26_2, "{type: lithostitched:shift, input: X, shift_x: -0.5, shift_y: 0, shift_z: 0}", 9.0),
    (V26_2, "{type: lithostitched:mix, input: X, argument1: 2, argument2: 4}", 4.0),
    (V26_2, "{type: lithostitched:select, input: X, fallback: 1, selections: [{range: 3, function: 2}, {range: [4, 10], function: 3}, {range: {}, function: 4}]}", 3.0),
];

/// Standard JSON, from JSON whose strings have no quotes.
fn quoted(format: u32, text: &str) -> String {
    let x = match format {
        V26_2 => "{type: moredfs:x}",
        _ => "{type: gradient, axis: x, from_coordinate: -64, to_coordinate: 64, from_value: -64, to_value: 64}",
    };
    let other_axes = "y: {mode: nearest_neighbor, cell_size: 1}, z: {mode: interpolate_linear, cell_size: 4}";
    let words = regex::Regex::new("[a-z][a-z0-9_]*(:[a-z0-9_/]+)?").expect("it is valid");
    words.replace_all(&text.replace('X', x).replace("YZ", other_axes), "\"$0\"").into()
}

/// Blank settings of this format, from a pack that is written for it.
fn blank_settings(game: &Path) -> Value {
    serde_json::from_str(&pack(&recipe(game, "min_y = -64\nheight = 384\nfunctions.density = 1")).files[SETTINGS])
        .expect("JSON")
}

/// Writes a pack of these files, whose paths lie under `data/t/worldgen` unless they start with `data`.
fn write_pack(sandbox: &Sandbox, format: u32, files: &[(&str, String)]) -> PathBuf {
    let meta = json!({"pack": {"description": "", "min_format": format, "max_format": format}}).to_string();
    let folder = sandbox.path("own");
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("pack.mcmeta"), meta)).expect("it is writable");
    for (name, text) in files {
        let path = folder.join(if name.starts_with("data") {
            name.to_string()
        } else {
            format!("data/t/worldgen/{name}.json")
        });
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text)).expect("it is writable");
    }
    folder
}

fn open(game: &Path, packs: &[&Path]) -> Document {
    let mut document = recipe(game, "seed = 5\n[source]");
    document.add_packs(packs).expect("it has a source");
    document
}

fn value(document: &Document, name: &str, at: [f64; 3]) -> f64 {
    let recipe = check(document);
    recipe.graph.sample(recipe.function(name).expect("it is defined"), at)
}

/// The names of the blocks of one chunk.
fn blocks(recipe: Recipe) -> Vec<String> {
    let world = World::new(recipe);
    let mut generator = Generator::default();
    let tile = generator.generate(&world, TileKey::containing([-64, 64], 0), Stage::Terrain);
    let recipe = world.recipe();
    let columns = (-32..-16).flat_map(|x| (80..96).map(move |z| (x, z)));
    let positions = columns.flat_map(|(x, z)| (recipe.min_y..recipe.ceiling()).map(move |y| BlockPos { x, y, z }));
    positions
        .filter_map(|at| tile.block(at))
        .map(|id| recipe.palette.blocks()[usize::from(id.0)].name.to_string())
        .collect()
}

#[test]
fn each_type_has_its_value_when_read_shown_and_written() {
    for &(format, text, expected) in VALUES {
        let sandbox = Sandbox::new();
        let game = game(&sandbox, format);
        let files = [(SETTINGS, blank_settings(&game).to_string()), ("density_function/f", quoted(format, text))];
        let own = write_pack(&sandbox, format, &files);
        let document = open(&game, &[&own]);
        let assert_value = |document: &Document, name: &str, step: &str| {
            let found = value(document, name, AT);
            assert!((found - expected).abs() < 1e-4, "{text} is {found} when {step}");
        };
        assert_value(&document, "t:f", "read");
        let stack = document.stack().expect("it loads");
        let findings = stack.check();
        assert!(findings.refusals.is_empty() && findings.ignored_keys.is_empty(), "{text}: {findings:?}");

        let recipe = check(&document);
        let formula = &recipe.formulas.iter().find(|named| named.name == "t:f").expect("it is listed").formula;
        let mut copied = document.clone();
        copied.set(&["functions", "t:copy"], formula.pretty(100)).expect("it is text");
        assert_value(&copied, "t:copy", "shown");

        pack(&copied).save(&sandbox.path("new")).expect("it is writable");
        assert_value(&open(&game, &[&own, &sandbox.path("new")]), "t:copy", "written");
    }
}

#[test]
fn a_file_from_the_other_side_of_26_3_is_refused_with_the_way_out() {
    for (format, text, advice) in [
        (V26_2, "{type: add, left: 1, right: 2}", "newer game"),
        (V26_2, "{type: lerp, alpha: 1, first: 2, second: 3}", "newer game"),
        (V26_3, "{type: interpolated, argument: 1}", "--format 26.3"),
        (V26_3, "{type: flat_cache, argument: 1}", "--format 26.3"),
    ] {
        let sandbox = Sandbox::new();
        let game = game(&sandbox, format);
        let mut settings = blank_settings(&game);
        settings["noise_router"]["final_density"] = "t:f".into();
        let own = write_pack(
            &sandbox,
            format,
            &[(SETTINGS, settings.to_string()), ("density_function/f", quoted(format, text))],
        );
        let error = open(&game, &[&own]).check().map(drop).expect_err(text).to_string();
        assert!(error.contains(advice) && error.contains("f.json"), "{error}");
    }
}

#[test]
fn a_recipe_keeps_its_position_in_a_pack_for_26_3() {
    let sandbox = Sandbox::new();
    let document = Document::new("mine", "functions.density = 'x - z + at(y, x, 3, z)'");
    document
        .to_pack_for("new", PackFormat::V26_3)
        .expect("it can be written")
        .save(&sandbox.path("new"))
        .expect("it is writable");
    let written = open(&game(&sandbox, V26_3), &[&sandbox.path("new")]);
    for [x, z] in [[0.0, 1.0], [-1.0, 524_288.0], [12_345_677.0, 12_345_670.0], [-9_999_999.0, -1_048_577.0]] {
        assert_eq!(value(&written, "density", [x, 7.0, z]), x - z + 3.0);
    }
}

#[test]
fn debug_functions_come_first_in_the_probe() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, V26_3);
    let mut settings = blank_settings(&game);
    let entries = quoted(V26_3, "[{label: wet, function: X}, {label: cold, function: {type: abs, input: X}}]");
    settings["debug_functions"] = serde_json::from_str(&entries).expect("JSON");
    settings["noise_router"]["final_density"] = serde_json::from_str(&quoted(V26_3, "X")).expect("JSON");
    let own = write_pack(&sandbox, V26_3, &[(SETTINGS, settings.to_string())]);
    let probe = Probe::at(&check(&open(&game, &[&own])), BlockPos { x: -3, y: 0, z: 0 });
    let first = Vec::from_iter(probe.functions.iter().take(3).map(|(name, value)| (name.as_str(), value.raw)));
    assert_eq!(first, [("debug.wet", -3.0), ("debug.cold", 3.0), ("density", -3.0)]);
}

/// Aquifers, veins, and one function that is used at blocks, at corners and in the aquifers.
const WET_WORLD: &str = "
    noises.'t:n' = { kind = 'minecraft', first_octave = -5, amplitudes = [1, 0, 0.5] }
    [functions]
    't:shared' = 'interpolated(noise(`t:n`, 1, 2))'
    final_density = 'min(interpolated(flat_cache(noise(`t:n`, 2, 1)) + (40 - y) / 30 + 0.3 * `t:shared`), `t:shared` + 0.3)'
    preliminary_surface_level = '40'
    barrier = 'noise(`t:n`, 5, 5)'
    fluid_level_floodedness = '2 * `t:shared` + 1.2'
    fluid_level_spread = 'noise(`t:n`, 9, 9)'
    vein_toggle = 'interpolated(3 * noise(`t:n`, 3, 3))'
    vein_ridged = '-abs(`t:shared`) + 0.05'
    vein_gap = 'noise(`t:n`, 7, 7)'
";

#[test]
fn a_converted_pack_gives_the_same_blocks() {
    let sandbox = Sandbox::new();
    let old_game = game(&sandbox, V26_2);
    let mut settings = blank_settings(&old_game);
    settings["aquifers_enabled"] = true.into();
    settings["ore_veins_enabled"] = true.into();
    let own = write_pack(&sandbox, V26_2, &[(SETTINGS, settings.to_string())]);
    let wet = recipe(&old_game, &format!("seed = 5\nsource.packs = ['{}']\n{WET_WORLD}", own.display()));
    let wet_blocks = blocks(check(&wet));
    for name in ["water", "tuff", "granite", "copper_ore"] {
        assert!(wet_blocks.iter().any(|block| block.ends_with(name)), "it has no {name}");
    }

    for (name, old) in [("wet", wet), ("spires", open(&old_game, &[Path::new(SPIRES)]))] {
        let before = blocks(check(&old));
        for (version, format) in [(PackFormat::V26_3, V26_3), (PackFormat::V26_4, V26_4)] {
            let path = sandbox.path(&format!("{name}-{format}"));
            old.to_pack_for("new", version)
                .unwrap_or_else(|error| panic!("{error}"))
                .save(&path)
                .expect("it is writable");
            let after = blocks(check(&open(&game(&sandbox, format), &[&path])));
            let wrong = before.iter().zip(&after).filter(|(before, after)| before != after).count();
            assert!(
                after.len() == before.len() && wrong <= before.len() / 10_000,
                "{wrong} blocks of {name} in {format}"
            );
        }
    }
}

fn converted(document: &Document, version: PackFormat) -> NewPack {
    document.to_pack_for("new", version).unwrap_or_else(|error| panic!("{error}"))
}

fn json_in(pack: &NewPack, path: &str) -> Value {
    serde_json::from_str(&pack.files[path]).expect("JSON")
}

#[test]
fn a_stray_name_is_not_taken_for_a_block_state() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, V26_2);
    let mut settings = blank_settings(&game);
    settings["surface_rule"] = json!({"type": "block", "Name": "rule", "result_state": {"Name": "minecraft:sand"}});
    let biomes = json!({"type": "fixed", "biome": "minecraft:plains"});
    let generator = json!({"Name": "generator", "type": "noise", "settings": settings, "biome_source": biomes});
    let dimension = json!({"Name": "dimension", "type": "minecraft:overworld", "generator": generator});
    let preset = json!({"Name": "preset", "dimensions": {"minecraft:overworld": dimension}});
    let [dimension_path, preset_path] = ["data/t/dimension/d.json", "data/t/worldgen/world_preset/p.json"];
    let files =
        [(SETTINGS, settings.to_string()), (dimension_path, dimension.to_string()), (preset_path, preset.to_string())];
    let new = converted(&open(&game, &[&write_pack(&sandbox, V26_2, &files)]), PackFormat::V26_3);

    let preset = json_in(&new, preset_path);
    assert_eq!(preset["Name"], "preset");
    for dimension in [&json_in(&new, dimension_path), &preset["dimensions"]["minecraft:overworld"]] {
        assert_eq!([&dimension["Name"], &dimension["generator"]["Name"]], ["dimension", "generator"]);
        let rule = &dimension["generator"]["settings"]["material_rule"];
        assert_eq!(*rule, json!({"type": "block", "Name": "rule", "result_state": "minecraft:sand"}));
    }
}

fn has_note(pack: &NewPack, parts: &[&str]) -> bool {
    pack.notes.iter().any(|note| parts.iter().all(|part| note.contains(part)))
}

#[test]
fn a_recipes_flat_cache_is_exact_in_26_4_and_has_a_note_in_26_3() {
    let sandbox = Sandbox::new();
    let document = Document::new("mine", "functions.density = 'flat_cache(x + 100 * z + y)'");
    for (version, format, expected) in [(PackFormat::V26_3, V26_3, 507.0), (PackFormat::V26_4, V26_4, 404.0)] {
        let new = converted(&document, version);
        assert_eq!(has_note(&new, &["`density`", "`flat_cache`"]), format == V26_3, "{:?}", new.notes);
        let path = sandbox.path(&format!("new-{format}"));
        new.save(&path).expect("it is writable");
        assert_eq!(value(&open(&game(&sandbox, format), &[&path]), "density", [7.0, 30.0, 5.0]), expected);
    }
}

/// A world of 26.2, whose pack has `function` as `t:f` and as its density.
fn old_world(sandbox: &Sandbox, function: &str) -> Document {
    let game = game(sandbox, V26_2);
    let mut settings = blank_settings(&game);
    settings["noise_router"]["final_density"] = "t:f".into();
    let noise = json!({"firstOctave": -5, "amplitudes": [1]});
    let function = function.replace('N', "{type: noise, noise: t:n, xz_scale: 1, y_scale: 1}");
    let files = [
        (SETTINGS, settings.to_string()),
        ("noise/n", noise.to_string()),
        ("density_function/f", quoted(V26_2, &function)),
    ];
    open(&game, &[&write_pack(sandbox, V26_2, &files)])
}

#[test]
fn a_conversion_has_a_note_on_each_function_that_changes() {
    let subjects = ["`flat_cache`", "`end_islands`", "order of the game's caches"];
    for (function, expected) in [
        ("{type: flat_cache, argument: N}", [true, false, false]),
        ("{type: end_islands}", [false, true, false]),
        (
            "{type: min, argument1: {type: interpolated, argument: N}, argument2: {type: cache_once, argument: N}}",
            [false, false, true],
        ),
        ("{type: interpolated, argument: {type: cache_once, argument: {type: flat_cache, argument: N}}}", [false; 3]),
    ] {
        let sandbox = Sandbox::new();
        let new = converted(&old_world(&sandbox, function), PackFormat::V26_3);
        assert_eq!(
            subjects.map(|subject| has_note(&new, &["`t:f`", subject])),
            expected,
            "{function}: {:?}",
            new.notes
        );
    }
}

#[test]
fn new_noise_settings_have_one_beardifier_from_26_3() {
    let count =
        |pack: &NewPack| pack.files.values().map(|text| text.matches("minecraft:beardifier").count()).sum::<usize>();
    let sandbox = Sandbox::new();
    let old_game = game(&sandbox, V26_2);
    let plain = recipe(&old_game, "functions.density = '-y'");
    assert_eq!(count(&pack(&plain)), 0);
    let with_own = recipe(&old_game, "[functions]\nground = 'beardifier() - y'\ndensity = '2 * ground'");
    let old_pack = old_world(&sandbox, "N");
    for version in [PackFormat::V26_3, PackFormat::V26_4] {
        assert_eq!(count(&converted(&with_own, version)), 1);
        for document in [&plain, &old_pack] {
            let new = converted(document, version);
            let density = &json_in(&new, SETTINGS)["noise_router"]["final_density"];
            assert_eq!([&density["type"], &density["right"]["type"]], ["minecraft:add", "minecraft:beardifier"]);
            assert_eq!(count(&new), 1);
        }
    }
}

#[test]
fn an_edit_that_drops_the_beardifier_has_a_note() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, V26_3);
    let own = write_pack(&sandbox, V26_3, &[(SETTINGS, blank_settings(&game).to_string())]);
    for (density, is_dropped) in [("-y", true), ("final_density - y", false)] {
        let mut document = open(&game, &[&own]);
        document.set(&["functions", "density"], density).expect("it is text");
        assert_eq!(has_note(&pack(&document), &["`beardifier()`"]), is_dropped, "{density}");
    }
}

#[test]
fn an_edit_to_a_vein_or_a_debug_function_is_refused_and_one_to_its_file_is_saved() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, V26_3);
    let mut settings = blank_settings(&game);
    settings["debug_functions"] = json!([{"label": "wet", "function": 1}]);
    settings["material_rule"] = json!({
        "type": "ore_vein", "ore_block": "iron_ore", "raw_ore_block": "raw_iron_block", "filler_block": "tuff",
        "raw_ore_chance": 0.5, "density": "t:vein", "richness": 0.5, "filler_gap": -1,
    });
    let own = write_pack(&sandbox, V26_3, &[(SETTINGS, settings.to_string()), ("density_function/vein", "0.5".into())]);
    let mut saved = open(&game, &[&own]);
    saved.set(&["functions", "t:vein"], "0.25").expect("it is text");
    assert_eq!(json_in(&pack(&saved), "data/t/worldgen/density_function/vein.json"), 0.25);
    for key in [["functions", "veins.1.density"], ["params", "veins.1.richness"], ["functions", "debug.wet"]] {
        let mut document = saved.clone();
        document.set(&key, 0.75).expect("it is a number");
        let error = document.to_pack("new").map(drop).expect_err(key[1]).to_string();
        assert!(
            error.contains(&format!("`{}` cannot be saved", key[1])) && error.contains("overworld.json"),
            "{error}"
        );
    }
}
