//! Mods and repositories: where their packs lie, their load conditions, their modifiers and their types.

mod common {
    pub mod sandbox;
}

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use common::sandbox::Sandbox;
use farlands::recipe::{Document, PackFormat, Recipe};
use farlands::terrain::{BlockPos, Generator, Stage, TileKey, World};
use serde_json::{Value, json};

type Files = Vec<(String, Vec<u8>)>;

const SETTINGS: &str = "data/minecraft/worldgen/noise_settings/overworld.json";
const WRAPPED: &str = "lithostitched:wrapped_marker";
const ORIGINAL: &str = "lithostitched:original_marker";

fn file(path: &str, value: Value) -> Files {
    vec![(path.into(), format!("{value:#}").into_bytes())]
}

fn function(name: &str, value: Value) -> Files {
    file(&format!("data/test/worldgen/density_function/{name}.json"), value)
}

fn modifier(name: &str, value: Value) -> Files {
    file(&format!("data/test/lithostitched/worldgen_modifier/{name}.json"), value)
}

fn wrap(name: &str, target: &str, priority: i32, wrapper: Value) -> Files {
    let kind = "lithostitched:wrap_density_function";
    modifier(name, json!({"type": kind, "target_function": target, "priority": priority, "wrapper_function": wrapper}))
}

fn binary(kind: &str, a: impl Into<Value>, b: impl Into<Value>) -> Value {
    json!({"type": kind, "argument1": a.into(), "argument2": b.into()})
}

/// A `pack.mcmeta` with the sections in `more`.
fn meta(mut more: Value) -> Files {
    more["pack"] = json!({"description": "", "min_format": 107, "max_format": 107});
    file("pack.mcmeta", more)
}

/// A pack that needs no game, and whose density is `test:value`.
fn pack(value: impl Into<Value>) -> Files {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/packs/spires").join(SETTINGS);
    let mut settings: Value = serde_json::from_slice(&fs::read(example).expect("it is there")).expect("it is JSON");
    for (_, function) in settings["noise_router"].as_object_mut().into_iter().flatten() {
        *function = json!(0);
    }
    settings["noise_router"]["final_density"] = json!("test:value");
    settings["noise"]["min_y"] = json!(-64);
    settings["noise"]["height"] = json!(384);
    [meta(json!({})), file(SETTINGS, settings), function("value", value.into())].concat()
}

fn within(folder: &str, files: Files) -> Files {
    files.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect()
}

fn fabric(id: &str) -> Files {
    file("fabric.mod.json", json!({"schemaVersion": 1, "id": id, "version": "3.0.0"}))
}

/// A later file replaces an earlier one.
fn zipped(name: &str, files: Files) -> Files {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in std::collections::BTreeMap::from_iter(files) {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).expect("the name is new");
        zip.write_all(&bytes).expect("it is in memory");
    }
    vec![(name.into(), zip.finish().expect("it is in memory").into_inner())]
}

/// Writes a zip if `name` has an extension, and otherwise a folder.
fn write(sandbox: &Sandbox, name: &str, files: &[Files]) -> PathBuf {
    let files = files.concat();
    for (path, bytes) in if name.contains('.') { zipped(name, files) } else { within(name, files) } {
        let path = sandbox.path(&path);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes)).expect("it is writable");
    }
    sandbox.path(name)
}

/// Opens `path` on a stand-in for the game, so that no installed one is looked for.
fn open(sandbox: &Sandbox, path: &Path) -> Document {
    let mut document = Document::open(path).expect("opening reads little");
    document.set_game(&game(sandbox));
    document
}

fn game(sandbox: &Sandbox) -> PathBuf {
    let version = file("version.json", json!({"pack_version": {"data_major": 107, "data_minor": 1}}));
    let room = json!({"min_y": -64, "height": 384, "logical_height": 384});
    let room = file("data/minecraft/dimension_type/overworld.json", room);
    write(sandbox, "game", &[version, room, pack(-99).split_off(1)])
}

fn document(sandbox: &Sandbox, files: &[Files]) -> Document {
    open(sandbox, &write(sandbox, "mine", files))
}

fn check(document: &Document) -> Recipe {
    document.check().unwrap_or_else(|error| panic!("{error}"))
}

fn fault(document: &Document) -> String {
    document.check().map(drop).expect_err("it has a fault").to_string()
}

fn sample(recipe: &Recipe, name: &str) -> f64 {
    recipe.graph.sample(recipe.function(name).expect("it is a function"), [37.0, 0.0, -91.0])
}

fn density(document: &Document) -> f64 {
    sample(&check(document), "density")
}

fn with(document: &Document, settings: &[&str]) -> Document {
    let mut copy = document.clone();
    copy.apply(&Vec::from_iter(settings.iter().map(|&text| text.to_owned()))).unwrap_or_else(|error| panic!("{error}"));
    copy
}

/// All but the note that says that a world without biomes has our own cover.
fn notes(document: &Document) -> String {
    let mut notes = check(document).source.expect("it has packs").notes;
    notes.retain(|note| !note.contains("no biomes to go by"));
    notes.join("\n")
}

fn assert_sound(document: &Document) {
    let recipe = check(document);
    let warnings = document.warnings(&recipe).into_iter().map(|warning| warning.fault.to_string());
    // The tests' worlds are all rock or all air.
    assert_eq!(
        Vec::from_iter(warnings.filter(|warning| warning.contains(".json") || warning.contains("pack"))),
        [""; 0]
    );
    assert_eq!(recipe.source.expect("it has packs").unused_faults, []);
}

/// The document as a screenshot in the sandbox would open it.
fn through_screenshot(sandbox: &Sandbox, document: &Document) -> Document {
    let mut copy = Document::new("picture", &document.portable_text().expect("its packs can be read"));
    copy.set_game(&game(sandbox));
    copy.find_packs_in(&sandbox.path("")).expect("it has a list of packs");
    copy
}

#[test]
fn the_one_pack_with_terrain_in_a_repository_opens() {
    let sandbox = Sandbox::new();
    let others =
        [within("main/textures", meta(json!({}))), file("main/README.md", json!("")), file("data/a", json!(0))];
    for name in ["repository.zip", "repository"] {
        let document = open(&sandbox, &write(&sandbox, name, &[within("main/src/pack", pack(1)), others.concat()]));
        assert_eq!(density(&document), 1.0);
        assert!(notes(&document).contains("`main/src/pack/`"));
        assert_sound(&document);
    }
    let download = write(&sandbox, "unzip-me.zip", &[zipped("inner.zip", pack(2)), file("broken.zip", json!(0))]);
    assert_eq!(density(&open(&sandbox, &download)), 2.0);
}

#[test]
fn one_of_several_packs_is_named_by_a_path_that_a_screenshot_keeps() {
    let sandbox = Sandbox::new();
    let zip = write(&sandbox, "both.zip", &[within("main/low", pack(1)), within("main/high", pack(2))]);
    let message = fault(&open(&sandbox, &zip));
    assert!(
        message.contains("2 packs: `main/high`, `main/low`") && message.contains("both.zip/main/high"),
        "{message}"
    );
    let low = open(&sandbox, &zip.join("main/low"));
    assert_eq!([density(&low), density(&through_screenshot(&sandbox, &low))], [1.0; 2]);
    assert_sound(&low);
    assert!(fault(&open(&sandbox, &zip.join("main/none"))).contains("no such folder"));
}

#[test]
fn a_mod_stacks_its_nested_jars_its_data_and_the_built_in_pack_of_its_id() {
    let sandbox = Sandbox::new();
    let toml = |path: &str| vec![(path.to_owned(), b"[[mods]]\nmodId = 'hills'".to_vec())];
    let library = [fabric("library"), pack(binary("add", "test:a", binary("add", "test:b", "test:c")))].concat();
    let library = [library, function("a", json!(1)), function("b", json!(2)), function("c", json!(4))].concat();
    let files = [
        zipped("META-INF/jarjar/outer.jar", [fabric("outer"), zipped("META-INF/jars/library.jar", library)].concat()),
        function("b", json!(20)),
        function("c", json!(40)),
        within("resourcepacks/hills", [meta(json!({})), function("c", json!(400))].concat()),
        within("resourcepacks/extra", [meta(json!({})), function("a", json!(5))].concat()),
    ];
    for (index, metadata) in
        [fabric("hills"), toml("META-INF/neoforge.mods.toml"), toml("META-INF/mods.toml")].into_iter().enumerate()
    {
        for name in [format!("{index}.jar"), format!("{index}")] {
            let path = write(&sandbox, &name, &[files.concat(), metadata.clone()]);
            let mut document = open(&sandbox, &path);
            assert_eq!(density(&document), 421.0, "{name}");
            assert!(notes(&document).contains(&format!("{name}/resourcepacks/extra")));
            assert_sound(&document);
            document.add_packs(&[path.join("resourcepacks/extra")]).unwrap();
            assert_eq!(density(&document), 425.0, "{name}");
        }
    }
}

#[test]
fn jars_within_jars_and_metadata_have_limits() {
    let sandbox = Sandbox::new();
    let nest = |files| [fabric("a"), zipped("META-INF/jars/a.jar", files)].concat();
    let deep = (0..5).fold(fabric("a"), |files, _| nest(files));
    let small = zipped("", fabric("a")).remove(0).1;
    let many = (0..1025).map(|index| (format!("META-INF/jars/{index}.jar"), small.clone())).collect();
    let mut vast = zipped("META-INF/jars/a.jar", fabric("a"));
    vast = zipped("vast.jar", [fabric("a"), vast].concat());
    // The size that the central directory declares for the first entry.
    let header = vast[0].1.windows(4).rposition(|bytes| bytes == b"PK\x05\x06").unwrap();
    let start = u32::from_le_bytes(vast[0].1[header + 16..header + 20].try_into().unwrap()) as usize;
    vast[0].1[start + 24..start + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    fs::write(sandbox.path("vast.jar"), &vast[0].1).unwrap();
    let long = file("fabric.mod.json", json!({"id": "a".repeat(1 << 20)}));
    for (path, message) in [
        (write(&sandbox, "deep.jar", &[deep]), "nest at most 4 deep"),
        (write(&sandbox, "many.jar", &[fabric("a"), many]), "at most 1024 archives"),
        (sandbox.path("vast.jar"), "at most 256 MiB of archives"),
        (write(&sandbox, "long.jar", &[long]), "metadata may be at most 1 MiB"),
        (write(&sandbox, "cut.jar", &[fabric("a"), file("META-INF/jars/a.jar", json!(0))]), "a.jar: cannot be read"),
    ] {
        let fault = fault(&open(&sandbox, &path));
        assert!(fault.contains(message), "{fault}");
    }
    let nameless = write(&sandbox, "nameless.jar", &[pack(3), vec![("fabric.mod.json".into(), b"{".into())]]);
    assert!(notes(&open(&sandbox, &nameless)).contains("no mod's id can be read"));
}

#[test]
fn conditions_switch_files_and_overlays() {
    let loaded = |ids: Value| json!({"condition": "fabric:all_mods_loaded", "values": ids});
    let neoforge = |id: &str| json!({"type": "neoforge:mod_loaded", "modid": id});
    for (condition, holds) in [
        (loaded(json!(["other", "lithostitched"])), true),
        (loaded(json!(["other", "absent"])), false),
        (json!({"condition": "fabric:any_mods_loaded", "values": ["absent", "other"]}), true),
        (json!({"condition": "fabric:not", "value": loaded(json!(["absent"]))}), true),
        (
            json!({"condition": "fabric:and", "values": [{"condition": "fabric:true"}, loaded(json!(["absent"]))]}),
            false,
        ),
        (json!({"condition": "some:condition"}), false),
        (json!({"type": "neoforge:or", "values": [{"type": "neoforge:false"}, neoforge("other")]}), true),
        (neoforge("absent"), false),
    ] {
        let mut conditional = json!({"type": "constant", "argument": 2});
        let mut overlays =
            json!({"overlays": {"entries": [{"directory": "plain", "min_format": 107, "max_format": 107}]}});
        // Where Fabric's family is there, NeoForge's is not read.
        let for_neoforge = if condition.get("type").is_some() { condition.clone() } else { neoforge("other") };
        conditional["neoforge:conditions"] = json!([for_neoforge]);
        let entry = json!({"directory": "modded", "formats": [1, 200], "neoforge:conditions": [for_neoforge]});
        overlays["neoforge:overlays"] = json!({"entries": [entry]});
        if condition.get("condition").is_some() {
            conditional["fabric:load_conditions"] = json!([condition]);
            overlays["fabric:overlays"] = json!({"entries": [{"directory": "modded", "condition": condition}]});
        }
        let layers = [within("plain", function("value", json!(1))), within("modded", function("value", json!(2)))];
        for files in [function("value", conditional), [meta(overlays), layers.concat()].concat()] {
            let sandbox = Sandbox::new();
            let mut document = open(&sandbox, &write(&sandbox, "other.jar", &[fabric("other"), pack(1)]));
            document.add_packs(&[write(&sandbox, "mine", &[meta(json!({})), files])]).unwrap();
            assert_eq!(density(&document), if holds { 2.0 } else { 1.0 }, "{condition}");
            assert_eq!(notes(&document).contains("`some:condition`"), condition.to_string().contains("some:"));
            assert_sound(&document);
        }
    }
}

/// `test:value` is 2, and is wrapped to (2 + 1) · 2.
fn wrapped_twice() -> [Files; 4] {
    [
        pack(2),
        wrap("b", "test:value", 500, binary("add", WRAPPED, 1)),
        wrap("a", "test:value", 1000, binary("mul", json!({"type": WRAPPED}), "test:helper")),
        function("helper", binary("mul", json!({"type": ORIGINAL}), 1)),
    ]
}

#[test]
fn wrappers_apply_by_priority_and_are_ordinary_functions() {
    let sandbox = Sandbox::new();
    let document = document(&sandbox, &wrapped_twice());
    let recipe = check(&document);
    assert_eq!([sample(&recipe, "density"), sample(&recipe, "test:value")], [6.0; 2]);
    assert_eq!(recipe.show_function("test:value").unwrap(), "`test:value/test/b` * `test:helper`");
    assert_eq!(notes(&document), "");
    assert_sound(&document);

    let mut spelled_out = Document::new("shown", &document.spelled_out().unwrap());
    spelled_out.set_game(&game(&sandbox));
    assert_eq!(density(&spelled_out), 6.0);

    let mut tuned = Vec::new();
    for slider in recipe.sliders.iter().filter(|slider| slider.group.starts_with("test:")) {
        let mut copy = document.clone();
        copy.set(&Vec::from_iter(slider.key.iter().map(String::as_str)), slider.value + 1.0).unwrap();
        tuned.push(density(&copy));
    }
    assert_eq!(tuned, [12.0, 12.0, 8.0]);
}

#[test]
fn a_file_with_a_marker_serves_each_wrapper_for_that_use_only() {
    let sandbox = Sandbox::new();
    let files = [
        pack(binary("add", "test:a", "test:b")),
        function("a", json!(1)),
        function("b", json!(10)),
        function("double", binary("add", "test:inner", "test:inner")),
        function("inner", binary("mul", WRAPPED, 1)),
        wrap("a", "test:a", 0, json!("test:double")),
        wrap("b", "test:b", 0, json!("test:double")),
        wrap("c", "test:b", 1, json!("test:double")),
        modifier("other", json!({"type": "lithostitched:add_features"})),
    ];
    let document = document(&sandbox, &files);
    assert_eq!(density(&document), 42.0);
    assert_sound(&document);
}

#[test]
fn a_router_is_wrapped_last_and_in_one_dimension() {
    let sandbox = Sandbox::new();
    let router = |name: &str, dimension: &str, target: &str, wrapper: Value| {
        let kind = "lithostitched:wrap_noise_router";
        modifier(name, json!({"type": kind, "dimension": dimension, "target": target, "wrapper_function": wrapper}))
    };
    let files = [
        wrapped_twice().concat(),
        router("r1", "overworld", "final_density", binary("add", WRAPPED, 100)),
        router("r2", "overworld", "final_density", binary("mul", WRAPPED, ORIGINAL)),
        router("r3", "the_end", "erosion", binary("add", WRAPPED, 1)),
        router("r4", "the_end", "erosion", binary("add", WRAPPED, 1)),
    ];
    let sound = document(&sandbox, &files);
    assert_eq!([density(&sound), sample(&check(&sound), "erosion")], [636.0, 0.0]);
    assert_sound(&sound);
    let misspelt = document(&sandbox, &[router("r5", "overworld", "erosoin", json!(0))]);
    assert!(fault(&misspelt).contains("did you mean `erosion`"));
}

#[test]
fn edits_to_wrapped_functions_are_saved_in_the_files_that_they_came_from() {
    let sandbox = Sandbox::new();
    let router = json!({"type": "lithostitched:wrap_noise_router", "dimension": "overworld",
                        "target": "final_density", "wrapper_function": binary("add", WRAPPED, 100)});
    let document = document(&sandbox, &[wrapped_twice().concat(), modifier("r", router)]);
    for (index, (edit, path, value)) in [
        (r#"constants."test:value/original".value=3"#, "density_function/value.json", 112.0),
        (r#"constants."test:value/test/b".argument2=2"#, "worldgen_modifier/b.json", 108.0),
        (r#"constants."test:helper".argument2=2"#, "density_function/helper.json", 112.0),
        (
            r#"functions."test:value"=`test:value/test/b` * `test:value/original` * 3"#,
            "worldgen_modifier/a.json",
            118.0,
        ),
        ("constants.final_density.argument2=200", "worldgen_modifier/r.json", 206.0),
        (r#"functions."final_density/original"=7"#, "noise_settings/overworld.json", 107.0),
    ]
    .into_iter()
    .enumerate()
    {
        let edited = with(&document, &[edit]);
        let patch = edited.to_pack("patch").unwrap_or_else(|error| panic!("{edit}: {error}"));
        let written: Vec<_> = patch.files.keys().filter(|name| name.starts_with("data/")).collect();
        assert!(matches!(&written[..], [name] if name.ends_with(path)), "{edit}: {written:?}");
        let update = edited.to_pack_update(&sandbox.path("mine")).unwrap_or_else(|error| panic!("{edit}: {error}"));
        let diff = update.files[0].diff(0);
        assert!(edit.starts_with("functions") || diff.lines().count() <= 4, "{edit}: {diff}");
        let folder = sandbox.path(&format!("patch{index}"));
        patch.save(&folder).unwrap();
        let mut patched = document.clone();
        patched.add_packs(&[folder]).unwrap();
        assert_eq!([density(&edited), density(&patched)], [value; 2], "{edit}");
        assert_sound(&patched);
    }
}

#[test]
fn modifiers_are_converted_with_their_pack() {
    let sandbox = Sandbox::new();
    let converted = document(&sandbox, &wrapped_twice()).to_pack_for("new", PackFormat::V26_3).unwrap();
    assert!(converted.files["data/test/lithostitched/worldgen_modifier/b.json"].contains("\"left\""));
    converted.save(&sandbox.path("new")).unwrap();
    let version = file("version.json", json!({"pack_version": {"data_major": 121, "data_minor": 0}}));
    let mut document = Document::open(sandbox.path("new")).unwrap();
    document.set_game(&write(&sandbox, "newer", &[version, file(SETTINGS, json!({}))]));
    assert_eq!(density(&document), 6.0);
}

#[test]
fn faulty_modifiers_are_named() {
    for (files, message) in [
        (wrap("a", "test:value", 0, json!("test:value")), "depends on itself"),
        (wrap("a", "test:value", 0, json!({"type": "add"})), "a.json:5:23: wrapper_function: `argument1` is missing"),
        (modifier("a", json!({"type": "lithostitched:wrap_density_functon"})), "did you mean"),
        (function("value", json!({"type": WRAPPED})), "only within the wrapper"),
    ] {
        let sandbox = Sandbox::new();
        let fault = fault(&document(&sandbox, &[pack(1), files]));
        assert!(fault.contains(message), "{fault}");
    }
    let sandbox = Sandbox::new();
    let astray = document(&sandbox, &[pack(1), wrap("a", "test:valeu", 0, json!(2))]);
    assert!(astray.warnings(&check(&astray)).iter().any(|warning| warning.fault.message.contains("`test:value`")));
}

#[test]
fn every_use_of_an_unknown_type_is_named_and_a_constant_can_stand_in() {
    let sandbox = Sandbox::new();
    let river = json!({"type": "wet:river", "input": {"type": "wet:inner"}});
    let spares = (0..60).flat_map(|index| function(&format!("spare{index}"), json!({"type": "wet:river"})));
    let document = document(&sandbox, &[pack(binary("add", river, json!({"type": "wet:a/b"}))), spares.collect()]);
    let message = fault(&document);
    assert_eq!(message.matches("belongs to a mod").count(), 63);
    for part in [
        "value.json:4:13",
        "spare59.json:2:11",
        "--set source.stand_ins.wet.river=0",
        r#"'source.stand_ins.wet."a/b"=0'"#,
    ] {
        assert!(message.contains(part), "{part}: {message}");
    }
    let stood_in = with(&document, &["source.stand_ins.wet.river=2", r#"source.stand_ins.wet."a/b"=0.5"#]);
    assert_eq!(density(&stood_in), 2.5);
    assert!(notes(&stood_in).contains("2 for `wet:river`"));
    assert_sound(&stood_in);
    let needless = stood_in.clone().apply(&["source.stand_ins.wet.rivers=1".into()]).map(drop).unwrap_err();
    assert!(needless.to_string().contains("no effect"), "{needless}");
}

#[test]
fn tectonics_constants_have_the_defaults_of_their_version_and_follow_the_recipe() {
    let v3 = |key: &str| json!({"type": "tectonic:config_constant", "key": key});
    let v2 = |option: &str| json!({"type": "tectonic:config", "option": option});
    for (value, default, setting, changed) in [
        (v3("underground_rivers"), -1.0, "underground_rivers=false", 0.0),
        (v2("underground_rivers"), 1.0, "underground_rivers=false", 0.0),
        (v3("ocean_depth"), -0.22, "ocean_depth=-1", -1.0),
        (v2("ocean_depth"), -0.15, "ocean_depth=-1", -1.0),
        (v2("final_multiplier"), 1.125, "vertical_multiplier=2", 2.0),
        (v3("alternate_erosion_scale"), 1.0, "erosion_scale=0.5", 2.0),
        (binary("add", v3("no_such_key"), v3("max_y")), 320.0, "max_y=640", 640.0),
        (json!({"type": "tectonic:invert", "argument": v3("depth_cutoff_size")}), 10.0, "depth_cutoff_size=0.5", 2.0),
        (
            json!({"type": "tectonic:config_clamp", "input": 400, "min": v3("min_y"), "max": v3("max_y")}),
            320.0,
            "max_y=640",
            400.0,
        ),
    ] {
        let sandbox = Sandbox::new();
        let document = document(&sandbox, &[pack(value.clone())]);
        let tuned = with(&document, &[&format!("source.tectonic.{setting}")]);
        assert_eq!([density(&document), density(&tuned)], [default, changed], "{value}");
        let name = setting.split_once('=').unwrap().0;
        assert!(check(&document).sliders.iter().any(|slider| slider.key == ["source", "tectonic", name]));
        assert_sound(&tuned);
    }
}

#[test]
fn tectonics_noises_are_seeded_as_the_games() {
    let sandbox = Sandbox::new();
    let octaves = json!({"firstOctave": -4, "amplitudes": [1, 1]});
    let own = "tectonic:parameter/erosion";
    let shifted = |noise: &str, scale: f64, shift: f64| {
        json!({"type": "shifted_noise", "noise": noise, "xz_scale": scale, "y_scale": 0,
               "shift_x": shift, "shift_y": 0, "shift_z": 0})
    };
    let configured = |key: &str, name: &str| json!({"type": "tectonic:config_noise", key: name, "noise": own, "shift_x": 8, "shift_z": 0});
    let values = |value: Value, expected: Value, settings: &[&str]| {
        let files = [
            pack(value),
            function("expected", expected),
            file("data/minecraft/worldgen/noise/erosion.json", octaves.clone()),
            file("data/tectonic/worldgen/noise/parameter/erosion.json", octaves.clone()),
        ];
        let recipe = check(&with(&document(&sandbox, &files), settings));
        [sample(&recipe, "density"), sample(&recipe, "test:expected")]
    };
    for [found, expected] in [
        values(configured("option", "erosion_scale"), shifted("erosion", 0.25, 8.0), &[]),
        values(configured("key", "continents"), shifted("erosion", 0.13, 8.0), &[]),
        values(
            configured("key", "erosion"),
            shifted("erosion", 0.25, 2.0),
            &[
                "source.tectonic.alternate_erosion_scaling=true",
                "noises.\"tectonic:parameter/erosion\".first_octave=-4",
            ],
        ),
        values(
            configured("key", "island"),
            binary("add", binary("mul", shifted("erosion", 0.11, 8.0), 2), 0.5),
            &["source.tectonic.island_multiplier=2", "source.tectonic.island_offset=0.5"],
        ),
    ] {
        assert!(found == expected && found != 0.0, "{found} is not {expected}");
    }
    let [without_the_mod, of_game] = values(shifted(own, 1.0, 0.0), shifted("erosion", 1.0, 0.0), &[]);
    assert_ne!(without_the_mod, of_game);
}

/// Tectonic 3, with no ground, with its limits on height, and with an overlay that makes `test:value` −2.
fn tectonic() -> Files {
    let condition = json!({"condition": "tectonic:config", "key": "ultrasmooth"});
    let limits =
        json!({"type": "tectonic:set_height_limits", "dimension_type": "overworld", "noise_settings": "overworld"});
    let built_in = [
        pack(-1),
        meta(json!({"fabric:overlays": {"entries": [{"directory": "smooth", "condition": condition}]}})),
        within("smooth", function("value", json!(-2))),
        modifier("limits", limits),
    ];
    [fabric("tectonic"), within("resourcepacks/tectonic", built_in.concat())].concat()
}

#[test]
fn tectonics_settings_choose_overlays_heights_and_the_level_of_lava() {
    let sandbox = Sandbox::new();
    let document = open(&sandbox, &write(&sandbox, "tectonic.jar", &[tectonic()]));
    assert_eq!([density(&document), density(&with(&document, &["source.tectonic.ultrasmooth=true"]))], [-1.0, -2.0]);
    let deeper = with(&document, &["source.tectonic.min_y=-128", "source.tectonic.max_y=512"]);
    assert_sound(&deeper);
    for (document, heights, lava_level) in [(&document, (-64, 384), -54), (&deeper, (-128, 640), -118)] {
        let world = World::new(check(document));
        let recipe = world.recipe();
        assert_eq!((recipe.min_y, recipe.height), heights);
        let mut generator = Generator::default();
        let tile = generator.generate(&world, TileKey::containing([0, 0], 0), Stage::Terrain);
        let is_lava = |y| {
            let block = tile.block(BlockPos { x: 3, y, z: 5 }).unwrap();
            recipe.palette.blocks()[usize::from(block.0)].name.ends_with("lava")
        };
        assert_eq!([is_lava(lava_level - 1), is_lava(lava_level)], [true, false]);
    }
    for (setting, message) in [
        ("min_y=-70", "a multiple of 16"),
        ("max_y=-64", "not above"),
        ("ultrasmoth=true", "did you mean `ultrasmooth`"),
        ("ridge_scale=1", "no effect"),
    ] {
        let error = document.clone().apply(&[format!("source.tectonic.{setting}")]).map(drop).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn published_mods_open_and_pass() {
    let fixtures = PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").expect("FARLANDS_FIXTURES names a folder"));
    let [tectonic, oceanus] = ["tectonic-mod", "oceanus-2"].map(|name| {
        let mut document = Document::open(fixtures.join("packs").join(name)).unwrap();
        document.set_game(&fixtures.join("vanilla-1.21.4"));
        assert_sound(&document);
        document
    });
    let settings = check(&tectonic).sliders.into_iter().filter(|slider| slider.key[0] == "source");
    assert_eq!(settings.count(), 8);
    assert!(check(&with(&tectonic, &["source.tectonic.increased_height=true"])).height > check(&tectonic).height);
    let recipe = check(&oceanus);
    let continents = recipe.function("continents").unwrap();
    for [x, z] in [[9000.0, 0.0], [-7000.0, 7000.0], [400.0, -20_000.0]] {
        assert!(recipe.graph.sample(continents, [x, 0.0, z]) < -0.19, "there is land at {x}, {z}");
    }
}

#[test]
fn tectonics_file_of_settings_is_read_and_a_screenshot_does_not_depend_on_it() {
    let sandbox = Sandbox::new();
    let jar = write(&sandbox, "instance/mods/tectonic.jar", &[tectonic()]);
    let config = b"// Mine\n{\"global_terrain\": {\"ultrasmooth\": true, \"max_y\": 512}}";
    write(&sandbox, "instance/config", &[vec![("tectonic.json".into(), config.into())]]);
    let document = open(&sandbox, &jar);
    assert_eq!((density(&document), check(&document).height), (-2.0, 576));
    assert_eq!(density(&with(&document, &["source.tectonic.ultrasmooth=false"])), -1.0);
    fs::copy(&jar, sandbox.path("tectonic.jar")).unwrap();
    let picture = through_screenshot(&sandbox, &document);
    assert_eq!((density(&picture), check(&picture).height), (-2.0, 576));
}
