//! `check` fails what the game refuses or ignores in a pack, and `pack` writes none of it.

#[expect(dead_code, reason = "these tests read both output streams, so they run commands themselves")]
mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::Sandbox;
use farlands::recipe::Document;
use serde_json::{Value, json};

const META: &str = "pack.mcmeta";
const SETTINGS: &str = "data/minecraft/worldgen/noise_settings/overworld.json";
const GROUND: &str = "data/test/worldgen/density_function/ground.json";
const NOISE: &str = "data/test/worldgen/noise/hills.json";
const LEVEL: &str = r#"{"type": "y_clamped_gradient", "from_y": 0, "to_y": 128, "from_value": 1, "to_value": -1}"#;
const OCTAVE: &str = r#"{"firstOctave": -4, "amplitudes": [1]}"#;
/// The formats of 1.21.4, 1.21.6, 1.21.9 and 26.2.
const FORMATS: [u32; 4] = [61, 80, 88, 107];

/// A self-contained pack in the folder `mine`, which the game of its format loads until it is changed.
struct Pack {
    sandbox: Sandbox,
    format: u32,
}

impl Pack {
    fn new(format: u32) -> Self {
        let pack = Self { sandbox: Sandbox::new(), format };
        let formats = match format {
            ..88 => json!({"description": "", "pack_format": format}),
            _ => json!({"description": "", "min_format": format, "max_format": format}),
        };
        pack.write(META, json!({"pack": formats}).to_string());
        pack.write(SETTINGS, pack.settings().to_string());
        pack.write(GROUND, LEVEL);
        pack.write(NOISE, OCTAVE);
        pack
    }

    fn settings(&self) -> Value {
        let mut text = include_str!("../assets/blank-settings.json").to_owned();
        if self.format < 88 {
            text = text.replace("preliminary_surface_level", "initial_density_without_jaggedness");
        }
        let mut settings: Value = serde_json::from_str(&text).expect("it is JSON");
        settings["noise_router"]["final_density"] = json!("test:ground");
        settings
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.sandbox.path("mine").join(name);
        fs::create_dir_all(path.parent().expect("it is in a folder")).expect("it is writable");
        path
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).expect("it is writable");
        self
    }

    /// Runs a command with no game to be found.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let mut command = self.sandbox.command(arguments);
        let output = command.env("HOME", self.sandbox.path("home")).output().expect("the program starts");
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace('\\', "/");
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    /// What `check` says against it, though it opens.
    #[track_caller]
    fn faults(&self) -> String {
        self.run("sample mine 0,0,0").expect("it opens");
        self.run("check mine").expect_err("it has a fault")
    }

    #[track_caller]
    fn assert_fault(&self, file: &str, message: &str) {
        let faults = self.faults();
        let is_told = faults.lines().any(|line| line.contains(&format!("mine/{file}")) && line.contains(message));
        assert!(is_told, "{file}: {message}\n{faults}");
    }

    #[track_caller]
    fn assert_sound(&self) -> String {
        self.run("check mine").unwrap_or_else(|faults| panic!("{faults}"))
    }
}

#[test]
fn only_standard_json_passes_from_1_21_6() {
    let liberties = [format!("// Flat.\n{LEVEL}"), LEVEL.replace('"', "'"), LEVEL.replace(": 1,", ": +1,")];
    for format in FORMATS {
        Pack::new(format).write(GROUND, format!("\u{feff}{}", LEVEL.replace("128", "128.0"))).assert_sound();
        if format < 80 {
            Pack::new(format).write(GROUND, &liberties[0]).assert_sound();
            continue;
        }
        for text in &liberties {
            Pack::new(format).write(GROUND, text).assert_fault(&format!("{GROUND}:1:"), "all but standard JSON");
        }
    }
}

#[test]
fn text_that_is_not_utf_8_fails() {
    let utf_16: Vec<u8> = format!("\u{feff}{LEVEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1 = [b"{\"note\": \"\xe9\", ", &LEVEL.as_bytes()[1..]].concat();
    for bytes in [utf_16, latin_1] {
        Pack::new(61).write(GROUND, bytes).assert_fault(GROUND, "only UTF-8");
    }
}

#[test]
fn each_type_passes_only_in_the_versions_that_have_it() {
    let sampler = r#""weird_scaled_sampler", "input": 0, "noise": "test:hills", "rarity_value_mapper": "type_1""#;
    for (fields, formats) in [
        (r#""invert", "argument": 2"#, 88..108),
        (r#""find_top_surface", "density": 0, "upper_bound": 9, "lower_bound": 0, "cell_height": 8"#, 88..108),
        (r#""interval_select", "input": 0, "thresholds": [0], "functions": [1, 2]"#, 107..108),
        (r#""clamp", "input": "test:spare", "min": 0, "max": 1"#, 107..108),
        (sampler, 0..107),
    ] {
        for format in FORMATS {
            let pack = Pack::new(format);
            pack.write(GROUND, format!(r#"{{"type": {fields}}}"#)).write(&GROUND.replace("ground", "spare"), "1");
            assert_eq!(pack.run("check mine").is_ok(), formats.contains(&format), "{fields} in {format}");
        }
    }
}

#[test]
fn functions_that_only_farlands_takes_fail() {
    for (text, message) in [
        (r#""test:spare""#.into(), "only an id"),
        (LEVEL.replace("128", "4063"), "-4064 to 4062"),
        (
            r#"{"type": "interval_select", "input": 0, "thresholds": [1, 0], "functions": [1, 2, 3]}"#.into(),
            "ascending",
        ),
        (r#"{"type": "interval_select", "input": 0, "thresholds": [], "functions": [1]}"#.into(), "at least one"),
    ] {
        let pack = Pack::new(107);
        pack.write(GROUND, text).write(&GROUND.replace("ground", "spare"), "1").assert_fault(GROUND, message);
    }
}

#[test]
fn noise_settings_need_all_that_the_game_reads() {
    for key in ["surface_rule", "spawn_target", "disable_mob_generation"] {
        let pack = Pack::new(107);
        let mut settings = pack.settings();
        settings.as_object_mut().unwrap().remove(key);
        pack.write(SETTINGS, settings.to_string()).assert_fault(SETTINGS, &format!("`{key}` is missing"));
        let refusal = pack.run("pack mine --set sea_level=9 -o new").unwrap_err();
        assert!(refusal.contains(&format!("`{key}` is missing")) && !pack.sandbox.path("new").exists(), "{refusal}");
    }
    let condition = "/surface_rule/sequence/0/if_true";
    let threshold = json!({"type": "noise_threshold", "noise": "test:hils", "min_threshold": 0, "max_threshold": 1});
    for (pointer, value, message) in [
        ("/surface_rule/type", json!("sequense"), "did you mean `sequence`?"),
        (condition, json!({"type": "not"}), "`invert` is missing"),
        (condition, threshold, "did you mean `test:hills`?"),
        (condition, json!({"type": "biome", "biome_is": "plains"}), "only a list"),
        (&format!("{condition}/true_at_and_below"), json!({"y": 0}), "exactly one of"),
        ("/default_fluid/Properties/level", json!(0), "text in quotes"),
        ("/spawn_target", json!([{"temperature": [1, 0]}]), "from 1 to 2"),
        ("/noise_router", Pack::new(61).settings()["noise_router"].take(), "`preliminary_surface_level` is missing"),
    ] {
        let pack = Pack::new(88);
        let mut settings = pack.settings();
        *settings.pointer_mut(pointer).unwrap() = value;
        pack.write(SETTINGS, settings.to_string()).assert_fault(SETTINGS, message);
    }
}

#[test]
fn files_of_other_dimensions_are_checked_too() {
    let generator =
        |settings: &str| json!({"type": "noise", "settings": settings, "biome_source": {"type": "the_end"}});
    let dimension = |kind: &str, generator: Value| json!({"type": kind, "generator": generator});
    let mut settings = Pack::new(107).settings();
    settings["noise_router"]["lava"] = json!("test:none");
    let sky = "data/test/dimension/sky.json";
    for (file, content, message) in [
        (sky, dimension("overworld", generator("test:none")), "unknown noise settings"),
        (sky, dimension("nether", generator("end")), "unknown dimension type"),
        (sky, dimension("the_end", json!({"type": "noise", "settings": "end"})), "`biome_source` is missing"),
        ("data/test/dimension_type/low.json", json!({"min_y": 0, "height": 20}), "multiple of 16"),
        ("data/test/dimension_type/low.json", json!({"min_y": 0, "height": 16, "logical_height": 32}), "0 to 16"),
        (
            "data/minecraft/worldgen/noise/nether/vegetation.json",
            json!({"firstOctave": 0, "amplitudes": [1, 1]}),
            "above 0",
        ),
        ("data/test/worldgen/world_preset/empty.json", json!({"dimensions": {}}), "no `minecraft:overworld`"),
        ("data/test/worldgen/noise_settings/other.json", settings, "unknown density function `test:none`"),
    ] {
        Pack::new(107).write(file, content.to_string()).assert_fault(file, message);
    }
    Pack::new(107).write(sky, dimension("the_end", generator("end")).to_string()).assert_sound();
}

#[test]
fn a_bad_pack_mcmeta_fails() {
    let overlay = r#"{"pack": {"description": "", "min_format": 107, "max_format": 107},
                      "overlays": {"entries": [{"directory": "a"}]}}"#;
    for (text, message) in [
        ("{", "not valid JSON"),
        ("{}", "`pack` is missing"),
        (r#"{"pack": {"min_format": 107, "max_format": 107}}"#, "`description` is missing"),
        (r#"{"pack": {"description": ""}}"#, "needs `min_format` and `max_format`"),
        (r#"{"pack": {"description": "", "pack_format": 107}}"#, "above format 81"),
        (r#"{"pack": {"description": "", "pack_format": "48"}}"#, "a whole number"),
        (r#"{"pack": {"description": "", "min_format": 107}}"#, "both"),
        (r#"{"pack": {"description": "", "min_format": 107, "max_format": 88}}"#, "above the highest"),
        (overlay, "needs `min_format` and `max_format`"),
    ] {
        Pack::new(107).write(META, text).assert_fault(META, message);
    }
    let pack = Pack::new(107);
    fs::rename(pack.path(META), pack.path("pack.mcmeta.txt")).unwrap();
    pack.assert_fault("pack.mcmeta.txt", "exactly `pack.mcmeta`");
    assert!(pack.faults().contains("would not load this pack, because it has no pack.mcmeta"));

    let pack = Pack::new(107);
    fs::rename(pack.sandbox.path("mine"), pack.sandbox.path("top")).unwrap();
    fs::rename(pack.sandbox.path("top"), pack.path("top")).unwrap();
    assert!(pack.faults().contains("its content is in the folder `top/`"));
}

#[test]
fn a_file_that_has_no_effect_is_named_with_the_reason() {
    let offset = "data/minecraft/worldgen/density_function/overworld/offset.json";
    for (from, to, reason) in [
        ("data", "Data", "capital letters"),
        ("offset", "Offset", "capital letters"),
        (".json", ".JSON", "capital letters"),
        (".json", ".json.txt", "does not end in `.json`"),
        (".json", "", "does not end in `.json`"),
        (".json", ".jsonc", "does not end in `.json`"),
        ("density_function", "density_functions", "only in data/NAMESPACE/worldgen/density_function/"),
        ("worldgen/", "", "only in data/NAMESPACE"),
        ("worldgen", "world_gen", "only in data/NAMESPACE"),
        ("minecraft/", "", "only in data/NAMESPACE"),
        ("data/", "", "only in data/NAMESPACE"),
        ("data/", "newer/data/", "does not list as an overlay"),
        (".json", ".json.json", "nothing refers to it"),
        ("offset", "ofset", "nothing refers to it"),
        ("minecraft", "minecarft", "nothing refers to it"),
        ("minecraft", "test", "nothing refers to it"),
        ("overworld/", "", "nothing refers to it"),
    ] {
        let file = offset.replace(from, to);
        let pack = Pack::new(107);
        pack.write(&file, LEVEL).assert_fault(&file, reason);
        assert!(pack.faults().lines().any(|line| line.ends_with(&format!(" {offset}"))), "{}", pack.faults());
    }
    let end = json!({"type": "the_end", "generator": {"type": "debug"}}).to_string();
    for (file, content, reason) in [
        ("data/test/worldgen/noise/big hills.json", OCTAVE, "an id may have only"),
        ("data/test/worldgen/hills.json", OCTAVE, "at data/test/worldgen/noise/hills.json"),
        ("data/test/worldgen/terrain/slope.json", LEVEL, "at data/test/worldgen/density_function/slope.json"),
        ("data/test/worldgen/dimension/sky.json", &end, "at data/test/dimension/sky.json"),
        ("data/minecraft/dimension/end.json", &end, "data/minecraft/dimension/the_end.json"),
    ] {
        Pack::new(107).write(file, content).assert_fault(file, reason);
    }
}

#[test]
fn a_missing_file_is_traced_to_the_one_that_was_meant() {
    let pack = Pack::new(107);
    fs::rename(pack.path(GROUND), pack.path(&format!("{GROUND}.txt"))).unwrap();
    let error = pack.run("check mine").unwrap_err();
    assert!(error.contains("ground.json.txt: this has no effect, because its name does not end"), "{error}");
}

#[test]
fn a_filter_may_not_hide_what_the_games_own_files_need() {
    let game = Pack::new(107);
    game.write("version.json", r#"{"pack_version": {"data_major": 107, "data_minor": 1}}"#);
    let mut other = game.settings();
    other["noise_router"]["lava"] = json!({"type": "shift", "argument": "test:hills"});
    game.write(&SETTINGS.replace("overworld", "caves"), other.to_string());
    for (hidden, is_sound) in [("recipe/.*", true), ("worldgen/noise/.*", false)] {
        let pack = Pack::new(107);
        fs::remove_file(pack.path(NOISE)).unwrap();
        let formats = json!({"description": "", "min_format": 107, "max_format": 107});
        pack.write(META, json!({"pack": formats, "filter": {"block": [{"path": hidden}]}}).to_string());
        let result = pack.run(&format!("check mine --game {}", game.path("").display()));
        assert_eq!(result.is_ok(), is_sound, "{result:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_named() {
    for link in ["data/test/worldgen/noise/gone.json", "data/minecraft/worldgen/noise", "data/other"] {
        let pack = Pack::new(107);
        std::os::unix::fs::symlink("nowhere", pack.path(link)).unwrap();
        pack.assert_fault(link, "a link to nowhere");
    }
}

#[test]
fn other_files_pass_and_check_says_that_it_did_not_look_at_them() {
    let pack = Pack::new(107);
    let meta = r#"{"pack": {"description": "", "min_format": 107, "max_format": 107},
                   "overlays": {"entries": [{"directory": "old", "min_format": 88, "max_format": 94}]},
                   "fabric:overlays": {"entries": [{"directory": "modded"}]}}"#;
    pack.write(META, meta);
    for file in [
        "README.md",
        ".git/data/test/worldgen/noise/A.json",
        "data/test/worldgen/noise/notes.txt",
        "data/test/worldgen/noise/hills.json.bak",
        "data/test/worldgen/structure/noise/a.json",
        "data/test/advancement/dimension/a.json",
        "data/noise/function/a.mcfunction",
        "data/minecraft/tags/worldgen/world_preset/normal.json",
        &format!("old/{GROUND}"),
        &format!("modded/{GROUND}"),
    ] {
        pack.write(file, "{");
    }
    let output = pack.assert_sound();
    for told in ["as Minecraft 26.2", "worldgen/structure/ (1 file)", "old/ (for other versions)", "modded/", NOISE] {
        assert!(output.contains(told), "{told}: {output}");
    }
}

#[test]
fn a_near_miss_that_the_recipe_uses_or_a_fault_that_a_higher_pack_mends_passes() {
    let pack = Pack::new(107);
    pack.write("data/test/worldgen/density_function/zero.json", "0").faults();
    pack.run("check mine --set functions.density=`test:zero`").unwrap();

    let (broken, mended) = (Pack::new(107), Pack::new(107));
    broken.write(GROUND, format!("// Flat.\n{LEVEL}"));
    broken.run(&format!("check mine --pack {}", mended.path("").display())).unwrap();
}

#[test]
fn a_saved_copy_of_lenient_json_is_standard() {
    let pack = Pack::new(107);
    pack.write(SETTINGS, format!("// Mine.\n{:#}", pack.settings()).replace("\"sea_level\"", "/* low */ 'sea_level'"));
    pack.faults();
    pack.run("pack mine --set sea_level=9 -o new").unwrap();
    let saved: Value = serde_json::from_slice(&fs::read(pack.sandbox.path("new").join(SETTINGS)).unwrap()).unwrap();
    assert_eq!(saved["sea_level"], 9);
    pack.run("check new").unwrap();
}

#[test]
fn a_noise_replaces_one_of_the_games_only_on_purpose() {
    let pack = Pack::new(107);
    pack.write("version.json", r#"{"pack_version": {"data_major": 107, "data_minor": 1}}"#);
    let recipe = "noises.erosion = { kind = 'minecraft', first_octave = -5, amplitudes = [1] }\n\
                  functions.density = 'erosion(x, z) - y'\n";
    fs::write(pack.sandbox.path("plain.toml"), recipe).unwrap();
    fs::write(pack.sandbox.path("patch.toml"), format!("{recipe}source.packs = ['mine']")).unwrap();
    for (index, world) in ["plain.toml", "plain.toml --game mine", "patch.toml"].into_iter().enumerate() {
        let refusal = pack.run(&format!("pack {world} -o refused")).unwrap_err();
        assert!(refusal.contains("would replace the game's `minecraft:erosion`"), "{refusal}");
        assert!(!pack.sandbox.path("refused").exists());

        let seeded = |id: &str, output: &str| {
            pack.run(&format!("pack {world} --set noises.erosion.seed_name={id} -o {output}{index}")).unwrap()
        };
        assert!(!seeded("mine:erosion", "own").contains("data/minecraft/worldgen/noise/"));
        let output = seeded("minecraft:erosion", "meant");
        assert!(output.contains("minecraft/worldgen/noise/erosion.json") && output.contains("replaces the game's"));
    }
}

#[test]
fn the_example_pack_passes() {
    let example = Document::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/packs/spires")).unwrap();
    let warnings = example.warnings(&example.check().unwrap());
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn published_packs_and_the_games_own_files_pass() {
    let fixtures = PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").expect("FARLANDS_FIXTURES names a folder"));
    let pack = Pack::new(107);
    let check = |world: &Path, game: &str| {
        pack.run(&format!("check {} --game {}", world.display(), fixtures.join(game).display()))
    };
    for (name, game) in [
        ("floating-islands", "vanilla-26.2"),
        ("floating-islands", "vanilla-1.21.4"),
        ("overworldify", "vanilla-1.21.4"),
        ("oceanus-1", "vanilla-1.21.4"),
    ] {
        check(&fixtures.join("packs").join(name), game).unwrap_or_else(|faults| panic!("{name}: {faults}"));
    }
    #[cfg(unix)]
    {
        fs::remove_dir_all(pack.path("data")).unwrap();
        std::os::unix::fs::symlink(fixtures.join("vanilla-26.2/data"), pack.path("data")).unwrap();
        check(&pack.path(""), "vanilla-26.2").unwrap_or_else(|faults| panic!("{faults}"));
    }
}

#[test]
fn a_key_that_the_game_ignores_fails_if_it_looks_meant() {
    let noise = json!({"type": "noise", "noise": "test:hills", "xz_scale": 1, "y_scale": 1});
    let with = |mut object: Value, key: &str| {
        object[key] = json!(4);
        object
    };
    let point = json!({"location": 0, "value": 1, "derivative": 0});
    let spline = |point| json!({"type": "spline", "spline": {"coordinate": 0, "points": [point]}});
    let settings = Pack::new(107).settings();
    for (file, content, hint) in [
        (SETTINGS, with(settings.clone(), "sealevel"), "did you mean `sea_level`?"),
        (SETTINGS, with(settings.clone(), "height"), "it belongs in `noise`"),
        (GROUND, json!({"type": "abs", "argument": with(noise.clone(), "shift_x")}), "such as `shifted_noise`"),
        (GROUND, with(noise.clone(), "xzScale"), "did you mean `xz_scale`?"),
        (GROUND, spline(with(point, "values")), "did you mean `value`?"),
        (NOISE, with(serde_json::from_str(OCTAVE).unwrap(), "first_octave"), "did you mean `firstOctave`?"),
    ] {
        Pack::new(107).write(file, content.to_string()).assert_fault(file, hint);
    }
    for key in ["", "_argument", "//", "comment1", "note", "mod:argument", "input"] {
        let pack = Pack::new(107);
        pack.write(GROUND, with(json!({"type": "abs", "argument": noise}), key).to_string()).assert_sound();
    }
    let mut for_two_versions = settings;
    for_two_versions["noise_router"]["initial_density_without_jaggedness"] = json!(0);
    Pack::new(107).write(SETTINGS, for_two_versions.to_string()).assert_sound();
}

#[test]
fn faults_of_biomes_and_their_tags_name_their_files() {
    const BIOME: &str = "data/test/worldgen/biome/moor.json";
    const TAG: &str = "data/test/tags/worldgen/biome/wet.json";
    const LIST: &str = "data/test/worldgen/multi_noise_biome_source_parameter_list/own.json";
    const DIMENSION: &str = "data/minecraft/dimension/overworld.json";
    let dimension = |source: Value| {
        let generator = json!({"type": "noise", "settings": "overworld", "biome_source": source});
        json!({"type": "overworld", "generator": generator})
    };
    let mut rule = Pack::new(107).settings();
    rule["surface_rule"] = json!({"type": "condition", "if_true": {"type": "biome", "biome_is": ["test:mooor"]}, "then_run": {"type": "bandlands"}});
    for (file, content, message) in [
        (BIOME, json!({"downfall": 0, "effects": {}}), "`temperature` is missing"),
        (TAG, json!({"values": ["test:mooor"]}), "did you mean `test:moor`"),
        (TAG, json!({"values": ["#test:wet"]}), "holds itself"),
        (TAG, json!({"values": ["#test:dry"]}), "no pack has the tag `test:dry`"),
        (LIST, json!({"preset": "test:other"}), "minecraft:nether"),
        (DIMENSION, dimension(json!({"type": "fixed", "biome": "test:heath"})), "test:heath"),
        (DIMENSION, dimension(json!({"type": "multi_noise", "preset": "test:none"})), "test:none"),
        (SETTINGS, rule, "did you mean `test:moor`"),
    ] {
        let pack = Pack::new(107);
        let sound_tag = json!({"values": ["test:moor", "plains", "#is_ocean", {"id": "other:fen", "required": false}]});
        pack.write(BIOME, json!({"temperature": 0.4, "downfall": 1, "effects": {}}).to_string());
        pack.write(TAG, sound_tag.to_string());
        pack.write(DIMENSION, dimension(json!({"type": "checkerboard", "biomes": "#test:wet"})).to_string());
        pack.assert_sound();
        let faults = pack.write(file, content.to_string()).faults();
        assert!(faults.contains(file) && faults.contains(message), "{message}: {faults}");
    }
}

#[test]
fn a_biome_that_the_open_world_lacks_is_followed_to_its_carvers_features_and_colours() {
    const BIOME: &str = "data/test/worldgen/biome/moor.json";
    const CARVER: &str = "data/test/worldgen/configured_carver/pits.json";
    let mushroom = json!({"type": "huge_red_mushroom", "config": {"stem_provider": "oak_log", "cap_provider": "wool"}});
    let on_loam = json!({"type": "matching_block_tag", "offset": [0, -1, 0], "tag": "test:loam"});
    let placed = json!({"feature": mushroom, "placement": [{"type": "block_predicate_filter", "predicate": on_loam}]});
    for (key, value, file, message) in [
        ("features", json!([[placed]]), BIOME, "no pack has the tag `test:loam`"),
        ("carvers", json!("test:pit"), BIOME, "did you mean `test:pits`"),
        ("carvers", json!("test:pits"), CARVER, "`config` is missing"),
        ("features", json!([["test:heather"]]), BIOME, "unknown placed feature `test:heather`"),
        ("effects", json!({"water_color": "blue"}), BIOME, "expected a colour"),
    ] {
        let mut biome = json!({"temperature": 0.4, "downfall": 1, "effects": {}});
        let pack = Pack::new(107);
        pack.write(CARVER, r#"{"type": "cave"}"#);
        assert!(!pack.write(BIOME, biome.to_string()).assert_sound().contains("worldgen/biome/"));
        biome[key] = value;
        pack.write(BIOME, biome.to_string()).assert_fault(file, message);
    }
}

#[test]
fn a_misplaced_biome_carver_or_feature_fails() {
    for (file, meant) in [
        ("data/test/worldgen/biomes/moor.json", "worldgen/biome/moor.json"),
        ("data/test/worldgen/biome/Moor.json", "worldgen/biome/moor.json"),
        ("data/test/worldgen/configured_carvers/pits.json", "worldgen/configured_carver/pits.json"),
        ("data/test/worldgen/placed_feature/oaks.json.txt", "worldgen/placed_feature/oaks.json"),
    ] {
        Pack::new(107).write(file, "{}").assert_fault(file, &format!("would read it at data/test/{meant}"));
    }
    Pack::new(107).write("data/test/biomes/moor.json", "{}").assert_sound();
}
