//! Tests of reading data packs, both valid and faulty.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::datapack::{MAX_DEPTH, MAX_FILE_BYTES};
#[cfg(feature = "app")]
use crate::edit::{SymbolTable, Template};
use crate::recipe::{Document, Recipe};
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};
use serde_json::{Value, json};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

type Files = Vec<(String, String)>;

const SETTINGS: &str = "data/minecraft/worldgen/noise_settings/overworld.json";
const GROUND: &str = "data/test/worldgen/density_function/ground.json";

fn function(name: &str) -> String {
    format!("data/test/worldgen/density_function/{name}.json")
}

/// Noise settings whose density is `test:ground`, with `changes` at JSON pointers.
fn settings(changes: &[(&str, Value)]) -> Value {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/packs/spires").join(SETTINGS);
    let mut settings: Value =
        serde_json::from_slice(&fs::read(example).expect("the example is there")).expect("it is JSON");
    for (_, function) in settings["noise_router"].as_object_mut().into_iter().flatten() {
        *function = json!(0);
    }
    settings["noise_router"]["final_density"] = json!("test:ground");
    settings["aquifers_enabled"] = json!(false);
    for (pointer, value) in changes {
        *settings.pointer_mut(pointer).expect("the field exists") = value.clone();
    }
    settings
}

/// Solid below `y`.
fn level(y: i32) -> String {
    json!({"type": "y_clamped_gradient", "from_y": y - 1, "to_y": y, "from_value": 1, "to_value": -1}).to_string()
}

/// A self-contained pack. A later file replaces an earlier one.
fn pack(more: &[(&str, &str)]) -> Files {
    let settings = settings(&[]).to_string();
    let ground = level(70);
    let base = [("pack.mcmeta", r#"{"pack": {"pack_format": 107}}"#), (SETTINGS, &*settings), (GROUND, &*ground)];
    let files: std::collections::BTreeMap<_, _> = base.iter().chain(more).copied().collect();
    files.into_iter().map(|(name, text)| (name.into(), text.into())).collect()
}

fn only(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// A temporary folder for packs, with a stand-in for the game.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        Self(tempfile::tempdir().expect("there is a temporary folder"))
    }

    fn write(&self, name: &str, files: &Files) -> PathBuf {
        let path = self.0.path().join(name);
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            if name.ends_with(".zip") || name.ends_with(".jar") {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                let mut zip = zip::ZipWriter::new(fs::File::create(&path)?);
                for (name, text) in files {
                    zip.start_file(name, SimpleFileOptions::default())?;
                    zip.write_all(text.as_bytes())?;
                }
                return Ok(zip.finish().map(drop)?);
            }
            for (name, text) in files {
                fs::create_dir_all(path.join(name).parent().unwrap_or(&path))?;
                fs::write(path.join(name), text)?;
            }
            Ok(())
        };
        write().expect("the folder can be written to");
        path
    }

    /// A game whose ground is at y = 10.
    fn game(&self, name: &str, version: &str) -> PathBuf {
        let version = format!(r#"{{"pack_version": {version}}}"#);
        self.write(
            name,
            &only(&[("version.json", &version), (SETTINGS, &settings(&[]).to_string()), (GROUND, &level(10))]),
        )
    }

    fn open(&self, name: &str, files: &Files) -> Document {
        let mut document = Document::open(self.write(name, files)).expect("opening reads nothing yet");
        document.set_game(&self.game("game.jar", "107"));
        document
    }
}

fn check(files: &Files) -> Result<Recipe, String> {
    Workspace::new().open("mine", files).check().map_err(|error| error.to_string())
}

fn with_ground(ground: &str) -> Result<Recipe, String> {
    check(&pack(&[(GROUND, ground)]))
}

/// The blocks of the column at x and z from the bottom up, as runs.
fn column(recipe: Recipe, [x, z]: [i64; 2]) -> String {
    let world = World::new(recipe);
    let mut generator = Generator::default();
    let recipe = world.recipe();
    let tile = generator.generate(&world, TileKey::containing([x, z], 0), Stage::Terrain);
    let ids: Vec<_> =
        (recipe.min_y..).take(recipe.height as usize).filter_map(|y| tile.block(BlockPos { x, y, z })).collect();
    let run = |run: &[crate::recipe::BlockId]| {
        format!("{} {}", run.len(), recipe.palette.blocks()[usize::from(run[0].0)].name)
    };
    ids.chunk_by(|a, b| a == b).map(run).collect::<Vec<_>>().join(", ").replace("minecraft:", "")
}

/// The lowest y at which the density is not solid.
fn ground(recipe: &Recipe) -> Option<i32> {
    (recipe.min_y..320).find(|&y| recipe.graph.sample(recipe.density, [0.0, y.into(), 0.0]) <= 0.0)
}

/// All but the note that says that a world without biomes has our own cover.
fn notes(recipe: &Recipe) -> String {
    recipe
        .source
        .iter()
        .flat_map(|source| &source.notes)
        .filter(|note| !note.contains("no biomes to go by"))
        .cloned()
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn folders_zips_and_zipped_folders_give_the_same_world() {
    let workspace = Workspace::new();
    let litter = [
        ("__MACOSX/data/._x.json", "\0"),
        (&*function("overworld 2"), "{"),
        ("data/test/worldgen/density_function/notes.txt", "{"),
    ];
    let nested =
        pack(&[]).into_iter().map(|(name, text)| (format!("top/{name}"), text)).chain(only(&litter[..1])).collect();
    for (name, files) in [("folder", pack(&litter)), ("a.zip", pack(&litter)), ("b.zip", nested)] {
        let recipe = workspace.open(name, &files).check().unwrap();
        assert_eq!(notes(&recipe), "");
        assert_eq!(column(recipe, [0, 0]), "134 stone, 250 air");
    }
}

#[test]
fn untidy_json_gives_the_same_world() {
    let untidy = "\u{feff}// The ground.\r\n{\"comment\": \"flat\", \"type\": \"minecraft:y_clamped_gradient\", /* low */ \"from_y\": 69.0,
        \"to_y\": 3, \"to_y\": 7e1, \"from_value\": 1, \"to_value\": -1}\r\n";
    assert_eq!(with_ground(untidy).unwrap().terrain_digest(), check(&pack(&[])).unwrap().terrain_digest());
    assert_eq!(column(with_ground("-1").unwrap(), [0, 0]), "10 lava, 117 water, 257 air");
}

#[test]
fn overlays_are_those_that_the_game_would_choose() {
    for (game, limits, is_active) in [
        ("61", r#""formats": 61"#, true),
        ("61", r#""formats": [41, 60]"#, false),
        ("15", r#""formats": [10, 60]"#, false),
        ("18", r#""formats": [10, 60]"#, true),
        (r#"{"data": 61}"#, r#""formats": {"min_inclusive": 61, "max_inclusive": 99}"#, true),
        ("61", r#""formats": 61, "min_format": 88, "max_format": 99"#, true),
        (r#"{"data_major": 94, "data_minor": 1}"#, r#""formats": 94, "min_format": 88, "max_format": [94, 0]"#, false),
        (r#"{"data_major": 94, "data_minor": 1}"#, r#""min_format": [94, 1], "max_format": [94]"#, true),
        (r#"{"data_major": 94, "data_minor": 1}"#, r#""formats": 94"#, true),
    ] {
        let meta = format!(
            r#"{{"overlays": {{"entries": [{{"directory": "a", {limits}}}, {{"directory": "b", {limits}}}, {{"directory": "gone", {limits}}}]}}}}"#
        );
        let workspace = Workspace::new();
        let [a, b] = ["a", "b"].map(|folder| format!("{folder}/{GROUND}"));
        let mut document =
            workspace.open("p.zip", &pack(&[("pack.mcmeta", &meta), (&a, &level(80)), (&b, &level(90))]));
        document.set_game(&workspace.game("other.jar", game));
        assert_eq!(ground(&document.check().unwrap()), Some(if is_active { 90 } else { 70 }), "{limits} on {game}");
    }
}

#[test]
fn the_highest_pack_wins_and_filters_hide_lower_files() {
    let workspace = Workspace::new();
    let mut document = workspace.open("low", &pack(&[]));
    document.add_packs(&[workspace.write("high.zip", &only(&[("pack.mcmeta", "{}"), (GROUND, &level(99))]))]).unwrap();
    assert_eq!(ground(&document.check().unwrap()), Some(99));
    let look_ahead = r#"{"filter": {"block": [{"path": "recipe/(?!bread)"}]}}"#;
    document.add_packs(&[workspace.write("recipes", &only(&[("pack.mcmeta", look_ahead)]))]).unwrap();
    assert!(notes(&document.check().unwrap()).contains("`recipe/(?!bread)` in its pack.mcmeta is not understood"));
    let filter = r#"{"filter": {"block": [{"namespace": "te.t", "path": "worldgen/.*"}]}}"#;
    document.add_packs(&[workspace.write("filter", &only(&[("pack.mcmeta", filter)]))]).unwrap();
    assert!(document.check().unwrap_err().to_string().contains("unknown density function `test:ground`"));
}

#[test]
fn one_entry_of_a_filter_may_match_the_namespace_and_another_the_path() {
    let by_namespace = json!({"namespace": "test", "path": "recipe/.*"});
    let by_path = json!({"namespace": "other", "path": "worldgen/density_function/.*"});
    for (entries, hides) in
        [(json!([by_namespace]), false), (json!([by_path]), false), (json!([by_namespace, by_path]), true)]
    {
        let workspace = Workspace::new();
        let mut document = workspace.open("low", &pack(&[]));
        let meta = json!({"filter": {"block": entries}}).to_string();
        document.add_packs(&[workspace.write("filter", &only(&[("pack.mcmeta", &meta)]))]).unwrap();
        assert_eq!(document.check().is_err(), hides, "{meta}");
    }
}

#[test]
fn the_newest_supported_jar_of_a_launcher_is_used() {
    let workspace = Workspace::new();
    let mut document = Document::open("minecraft").unwrap();
    for (name, version, expected) in [("1.18.2", "9", "1.18.2"), ("26.3", r#"{"data_major": 110}"#, "26.3")] {
        document.set_game(&workspace.game(&format!("launcher/versions/{name}/{name}.jar"), version));
        assert!(document.check().unwrap_err().to_string().contains(&format!("the format of Minecraft {expected}")));
    }
    workspace.game("launcher/versions/1.21.4/1.21.4.jar", "61");
    workspace.write("launcher/versions/26.1/26.1.jar", &pack(&[("version.json", r#"{"pack_version": 101}"#)]));
    document.set_game(&workspace.0.path().join("launcher"));
    assert_eq!(ground(&document.check().unwrap()), Some(70));
    assert!(!document.text().contains("launcher"));
}

#[test]
fn a_fault_names_the_pack_the_file_and_the_field() {
    for (argument, expected) in [
        (r#""""#, "argument: expected an id"),
        (r#""test:grund""#, "argument: unknown density function `test:grund`; did you mean `test:ground`?"),
        (r#""test:ground""#, "argument: `test:ground` depends on itself"),
        (r#"{"type": "somemod:div"}"#, "argument.type: the type `somemod:div` belongs to a mod"),
        (r#"{"type": "ad"}"#, "argument.type: unknown type `ad`; did you mean `add`?"),
        (r#"{"type": "add", "argument1": 1}"#, "argument: `argument2` is missing"),
        (
            r#"{"type": "add", "left": 1, "right": 2}"#,
            "argument: `left` in place of `argument1` is the format of Minecraft 26.3",
        ),
        (
            r#"{"type": "slide", "argument": 1}"#,
            "argument.type: the type `slide` is from the format of Minecraft 1.18.2",
        ),
        (r#"{"type": "shift", "argument": "test:none"}"#, "argument.argument: unknown noise `test:none`"),
        (
            r#"{"type": "spline", "spline": {"coordinate": 0, "points": [{"location": 1, "value": "a", "derivative": 0}]}}"#,
            "argument.spline.points[0].value: expected a finite number",
        ),
        ("2e6", "argument: expected a number within ±1000000"),
        ("1,", "not valid JSON: expected a key"),
    ] {
        let error =
            with_ground(&format!("{{\"type\": \"abs\",\n\"argument\": {argument}}}")).unwrap_err().replace('\\', "/");
        assert!(error.contains(&format!("mine/{GROUND}:2:")) && error.contains(expected), "{error}");
    }
}

#[test]
fn what_the_game_would_do_differently_is_noted() {
    let tall = settings(&[("/noise/height", json!(512))]).to_string();
    for (files, expected) in [
        (only(&[("pack.mcmeta", "{}"), ("data/test/recipe/a.json", "{}")]), "mine changes no terrain"),
        (only(&[("pack.mcmeta", "{}"), (&function("spare"), "1")]), "changes no terrain in this dimension"),
        (pack(&[(&function("spare"), "[]")]), "would refuse a file"),
        (pack(&[(SETTINGS, &tall)]), "the dimension type only -64..320"),
    ] {
        let notes = notes(&check(&files).unwrap());
        assert!(notes.contains(expected), "{notes}");
    }
}

#[test]
fn a_dimension_with_settings_in_place_is_shown_whole() {
    let changes = [
        ("/noise/min_y", json!(-128)),
        ("/noise/height", json!(2096)),
        ("/default_fluid/Name", json!("mod:oil")),
        ("/sea_level", json!(1950)),
    ];
    let dimension =
        json!({"type": "test:tall", "generator": {"type": "noise", "settings": settings(&changes)}}).to_string();
    let heights = r#"{"min_y": -128, "height": 2096}"#;
    let files = pack(&[
        ("data/test/dimension/sky.json", &dimension),
        ("data/test/dimension_type/tall.json", heights),
        (GROUND, &level(1900)),
    ]);
    let workspace = Workspace::new();
    let mut document = workspace.open("mine", &files);
    document.set_dimension("test:sky").unwrap();
    let recipe = document.check().unwrap();
    assert_eq!(recipe.source.as_ref().unwrap().dimensions, ["minecraft:overworld", "test:sky"]);
    assert_eq!(column(recipe, [-1, -17]), "2028 stone, 50 mod:oil, 18 air");
}

#[test]
fn loose_files_take_their_place_in_the_world() {
    let workspace = Workspace::new();
    let lava = settings(&[("/default_fluid/Name", json!("lava"))]).to_string();
    let folder = workspace.write("loose", &only(&[("density.json", &level(30)), ("settings.json", &lava)]));
    for (name, expected) in
        [("density.json", "94 stone, 33 water, 257 air"), ("settings.json", "74 stone, 53 lava, 257 air")]
    {
        let mut document = Document::open(folder.join(name)).unwrap();
        document.set_game(&workspace.game("game.jar", "107"));
        assert_eq!((document.path(), &*column(document.check().unwrap(), [5, 5])), (None, expected));
        document.set_dimension("overworld").unwrap();
        assert_eq!(notes(&document.check().unwrap()).contains("has no effect"), name == "settings.json");
    }
}

#[test]
fn depth_and_size_are_limited_and_sharing_is_free() {
    let nested = |depth| format!("{}1{}", r#"{"type": "abs", "argument": "#.repeat(depth), "}".repeat(depth));
    assert!(with_ground(&nested(MAX_DEPTH - 1)).is_ok());
    assert!(with_ground(&nested(100_000)).unwrap_err().contains("nests more than"));
    let doubling = |links: usize| {
        let link = |n| {
            (
                function(&format!("f{n}")),
                format!(r#"{{"type": "max", "argument1": "test:f{0}", "argument2": "test:f{0}"}}"#, n + 1),
            )
        };
        let ends = pack(&[(GROUND, r#""test:f0""#), (&function(&format!("f{links}")), &level(70))]);
        Workspace::new().open("chain.zip", &(0..links).map(link).chain(ends).collect()).check()
    };
    assert_eq!(column(doubling(600).unwrap(), [0, 0]), "134 stone, 250 air");
    assert!(doubling(MAX_DEPTH).unwrap_err().to_string().contains("with its references"));
    assert!(with_ground(&" ".repeat(MAX_FILE_BYTES as usize + 1)).unwrap_err().contains("too large"));
}

#[test]
fn recipes_override_a_pack_by_id_and_every_slider_takes_effect() {
    let example = Document::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/packs/spires")).unwrap();
    let recipe = example.check().unwrap();
    assert!(notes(&recipe).is_empty() && recipe.sliders.len() > 40);
    for (index, slider) in recipe.sliders.iter().enumerate() {
        let mut document = example.clone();
        document.set(&slider.key.iter().map(String::as_str).collect::<Vec<_>>(), slider.value + 1.0).unwrap();
        let changed = document.check().unwrap();
        assert_eq!(changed.sliders[index].value, slider.value + 1.0);
        assert!(
            !slider.group.starts_with("spires:") || changed.terrain_digest() != recipe.terrain_digest(),
            "{slider:?}"
        );
    }
    let settings = [
        "params.lift=0.375",
        r#"functions."spires:height"=lift + 0 * `spires:land`"#,
        r#"functions.density=`spires:depth`"#,
    ];
    assert_eq!(ground(&example.clone().apply(&settings.map(String::from)).unwrap()), Some(101));
}

#[test]
#[cfg(feature = "app")]
fn a_packs_noise_is_used_however_it_is_sampled_and_every_template_can_sample_it() {
    let noise = ("data/minecraft/worldgen/noise/spare.json", r#"{"firstOctave": -4, "amplitudes": [1]}"#);
    let workspace = Workspace::new();
    let mut document = workspace.open("mine", &pack(&[noise]));
    for (density, count) in [("y", 0), ("noise(spare, 1, 1)", 1), ("`minecraft:spare`(x, z)", 1)] {
        document.set(&["functions", "density"], density).unwrap();
        assert_eq!(document.check().unwrap().noises.len(), count, "{density}");
    }
    document.set(&["noises", "spare", "first_octave"], -5).unwrap();
    let mut recipe = document.check().unwrap();
    for Template { text, .. } in Template::all(&SymbolTable::new(&document, &recipe)) {
        assert!(recipe.add_formula(&text).is_ok(), "{text}");
    }
}

#[test]
fn packs_are_read_once_until_they_are_reread() {
    let workspace = Workspace::new();
    let document = workspace.open("mine", &pack(&[]));
    document.check().unwrap();
    assert_eq!(document.pack_paths(), [workspace.write("mine", &only(&[(GROUND, &level(5))]))]);
    assert_eq!(ground(&document.clone().check().unwrap()), Some(70));
    document.reread_packs();
    assert_eq!(ground(&document.check().unwrap()), Some(5));
}

#[test]
fn a_recipe_finds_its_packs_wherever_it_is_saved() {
    let workspace = Workspace::new();
    workspace.write("home/mine", &pack(&[]));
    let home = workspace.write("home", &only(&[("world.toml", "source.packs = ['mine']")]));
    Document::open(home.join("world.toml")).unwrap().save(&workspace.0.path().join("copy.toml")).unwrap();
    assert_eq!(ground(&Document::open(workspace.0.path().join("copy.toml")).unwrap().check().unwrap()), Some(70));
}

#[test]
fn portable_text_holds_no_path_and_finds_its_pack_by_content() {
    let workspace = Workspace::new();
    let text = workspace.open("mine.zip", &pack(&[])).portable_text().unwrap();
    assert!(text.contains("mine.zip") && !text.contains(['/', '\\']), "{text}");
    let mut beside = Document::new("shot", &text);
    let mut given = Document::new("shot", &text);
    workspace.write("elsewhere/mine.zip", &pack(&[(GROUND, &level(5))]));
    beside.find_packs_in(&workspace.0.path().join("elsewhere")).unwrap();
    assert!(beside.check().unwrap_err().to_string().contains("but has changed since"));
    assert!(given.check().unwrap_err().to_string().contains("made with the pack `mine.zip`: put the same"));
    let as_it_is = format!("source.packs.0={}", workspace.0.path().join("elsewhere/mine.zip").display());
    assert_eq!(ground(&beside.clone().apply(&[as_it_is]).unwrap()), Some(5));
    beside.find_packs_in(workspace.0.path()).unwrap();
    given.add_packs(&[workspace.write("unzipped", &pack(&[]))]).unwrap();
    assert_eq!([beside, given].map(|document| ground(&document.check().unwrap())), [Some(70); 2]);
}

#[test]
fn a_constant_meets_the_veins_thresholds_in_double_precision() {
    let has = |toggle: f64, name: &str| {
        let veins = settings(&[
            ("/ore_veins_enabled", json!(true)),
            ("/noise_router/vein_toggle", json!(toggle)),
            ("/noise_router/vein_ridged", json!(-1)),
            ("/noise_router/vein_gap", json!(-0.3)),
        ]);
        let recipe = check(&pack(&[(SETTINGS, &veins.to_string())])).unwrap();
        (0..4).any(|x| column(recipe.clone(), [x, 0]).contains(name))
    };
    assert!(!has(0.4, "granite"));
    assert!(has(0.7, "copper_ore"));
}
