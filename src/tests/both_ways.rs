//! Round-trip tests: worlds from recipes to data packs, and from data packs to recipes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Sandbox;
use super::stand_in_game::{SETTINGS, SPIRES, check, game, on_spires, pack, recipe};
#[cfg(feature = "app")]
use crate::edit::{SymbolTable, Table};
use crate::formula::Formula;
use crate::recipe::{Document, NewPack, Recipe};
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};
use fastrand::Rng;
use serde_json::Value;

const NOISES: &str = "noises.land = { kind = 'minecraft', first_octave = -6, amplitudes = [1, 0.5, 0.25] }\n\
                      noises.warp = { kind = 'minecraft', first_octave = -4, amplitudes = [1] }\n";
/// 1.21.4, 1.21.9 and 26.2.
const FORMATS: [u32; 3] = [61, 88, 107];

/// The world of the document's pack, on top of the document's own packs and with nothing else of it but its choice and seed.
fn reloaded(document: &Document) -> Recipe {
    let sandbox = Sandbox::new();
    let before = check(document);
    pack(document).save(&sandbox.path("new.zip")).expect("it is writable");
    let mut after = document.with_text(&format!("seed = {}\n[source]", before.seed.0));
    let mut packs = document.pack_paths();
    packs.retain(|pack| pack.extension().is_none_or(|extension| extension != "json"));
    after.add_packs(&[packs, vec![sandbox.path("new.zip")]].concat()).expect("it has a source");
    if let Some(dimension) = before.source.and_then(|source| source.dimension) {
        after.set_dimension(&dimension).expect("it has a source");
    }
    let after = check(&after);
    assert_eq!(after.source.as_ref().map(|source| source.unused_faults.len()), Some(0));
    after
}

/// Those of one tile, with no namespace.
fn blocks(recipe: Recipe) -> Vec<u16> {
    let world = World::new(recipe);
    let mut generator = Generator::default();
    let tile = generator.generate(&world, TileKey::containing([-64, 64], 0), Stage::Terrain);
    let recipe = world.recipe();
    let columns = (-64..0).flat_map(|x| (64..128).map(move |z| (x, z)));
    let positions = columns.flat_map(|(x, z)| (recipe.min_y..recipe.ceiling()).map(move |y| BlockPos { x, y, z }));
    let blocks: Vec<_> = positions.filter_map(|at| tile.block(at)).map(|id| id.0).collect();
    assert!(blocks.iter().any(|&block| block != blocks[0]), "the tile shows nothing");
    blocks
}

fn digest(recipe: &Recipe, name: &str) -> u64 {
    recipe.graph.digest(recipe.function(name).expect("it is defined"))
}

/// Each `@` is a formula and each `#` a number. These are written as the game has them.
const GAME_FORMS: [&str; 17] = [
    "(@ + @)",
    "(@ * @)",
    "add(@, #)",
    "mul(#, @)",
    "min(@, @)",
    "max(@, #)",
    "abs(@)",
    "squeeze(@)",
    "half_negative(@)",
    "interpolated(@)",
    "flat_cache(cache_2d(@))",
    "clamp(@, #, #)",
    "range_choice(@, #, #, @, @)",
    "interval_select(@, [-0.3, 0.1], [@, #, @])",
    "shifted_noise(`land`, #, #, @, 0, @)",
    "invert(@)",
    "spline(@, [[-1, #, #], [0.1, spline(@, [[0, #, 0], [0.7, #, #]]), #]])",
];
/// These have to be rewritten.
const OTHER_FORMS: [&str; 26] = [
    "min(@, @, #)",
    "smooth_max(@, @, 0.4)",
    "if(@ > 0.123, @, sign(@))",
    "remap(@, -1, 3, @, #)",
    "pow(squeeze(@), 4)",
    "scaled(@, y <= 70)",
    "(@ - @)",
    "-(@)",
    "(@ / 4)",
    "(@ / 0.3)",
    "(y - sea_level) * lift",
    "(@ + sqrt(lift) + hills)",
    "lerp(@, @, @)",
    "smoothstep(-1, 0.5, @)",
    "clamp(@, @, @)",
    "clamp(hills, -1, 1)",
    "range_choice(@, @, @, @, @)",
    "interval_select(@, [@, 0.2], [@, @, @])",
    "y_clamped_gradient(0.5, 99, @, #)",
    "spline(@, [[0, @, 0], [1, hills, #]])",
    "land(x / 3, z / 3)",
    "land(2 * x + @, y * 0.7 - 5, (z - @) * 2)",
    "land(moved, 7, z - y)",
    "land(@, @, @)",
    "weird_scaled_sampler(@, warp, 'type_2')",
    "(@ * 3e9 / 4e9)",
];
const HELPERS: &str = "functions.'scaled(a, y)' = 'a * (y + lift)'\n\
                       params.lift = 0.01\nfunctions.hills = 'land(x, z)'\nfunctions.moved = 'x + 9 * warp(x, z)'\n";

fn formula(rng: &mut Rng, forms: &[&str], depth: u32) -> String {
    let leaves = ["noise(land, #, #)", "noise('warp', 1, 0)", "shift_a(warp)", "y_clamped_gradient(-9, 99, #, 4.5)"];
    let forms = if depth == 0 { &leaves[..] } else { forms };
    let form = forms[rng.usize(..forms.len())];
    let fill = |c| match c {
        '@' => formula(rng, forms, depth - 1),
        '#' => (f64::from(rng.i32(1..2000)) / if rng.bool() { 1000.0 } else { -700.0 }).to_string(),
        _ => c.to_string(),
    };
    form.chars().map(fill).collect()
}

/// A recipe with 60 random functions, and their names.
fn random_recipe(game: &Path, forms: &[&str]) -> (Document, Vec<String>) {
    let rng = &mut Rng::with_seed(7);
    let names = Vec::from_iter((0..60).map(|index| format!("test:f{index}")));
    let lines = names.iter().map(|name| format!("functions.'{name}' = \"{}\"\n", formula(rng, forms, 3)));
    (recipe(game, &format!("{NOISES}{HELPERS}functions.density = 1\n{}", String::from_iter(lines))), names)
}

#[test]
fn printing_then_parsing_gives_the_same_graph() {
    let (document, names) = random_recipe(Path::new(""), &[&GAME_FORMS[..], &OTHER_FORMS].concat());
    let before = check(&document);
    for print in [Formula::to_string, |formula: &Formula| formula.pretty(30)] {
        let mut printed = document.clone();
        for named in &before.formulas {
            printed.set(&["functions", &named.name], print(&named.formula)).unwrap();
        }
        let after = check(&printed);
        for name in &names {
            assert_eq!(digest(&before, name), digest(&after, name), "{name}");
        }
    }
}

#[test]
fn the_games_nodes_give_the_same_graph_as_json_and_then_as_formulas() {
    let sandbox = Sandbox::new();
    let (document, names) = random_recipe(&game(&sandbox, 107), &GAME_FORMS);
    let before = check(&document);
    let after = reloaded(&document);
    let mut shown = document.clone();
    for name in &names {
        let text = after.show_function(name).unwrap().replace("minecraft:", "");
        shown.set(&["functions", name], text).unwrap();
    }
    for recipe in [after, check(&shown)] {
        for name in &names {
            assert_eq!(digest(&before, name), digest(&recipe, name), "{name}");
        }
    }
}

#[test]
fn rewritten_formulas_keep_their_values_in_the_types_of_each_version() {
    let sandbox = Sandbox::new();
    for (format, absent) in FORMATS.into_iter().zip(["invert", "interval_select", "weird_scaled_sampler"]) {
        let (document, names) = random_recipe(&game(&sandbox, format), &OTHER_FORMS);
        let before = check(&document);
        let after = reloaded(&document);
        let rng = &mut Rng::with_seed(1);
        for name in names.iter().cycle().take(5 * names.len()) {
            let at = [rng.i32(-999..999), rng.i32(-64..320), rng.i32(-999..999)].map(f64::from);
            let [a, b] = [&before, &after].map(|recipe| recipe.graph.sample(recipe.function(name).unwrap(), at));
            assert!((a - b).abs() <= 1e-9 * a.abs().max(1.0), "{a} became {b} in {:?}", before.show_function(name));
        }
        let files = pack(&document).files;
        assert!(files.values().all(|text| !text.contains(absent)));
        assert!(format == 107 || !files.values().any(|text| text.contains("interval_select")));
        assert_eq!(files["pack.mcmeta"].contains("pack_format"), format == 61);
        assert_eq!(files[SETTINGS].contains("initial_density_without_jaggedness"), format == 61);
    }
}

#[test]
fn a_recipe_of_the_games_nodes_becomes_a_whole_pack_with_the_same_blocks() {
    let sandbox = Sandbox::new();
    let text = "seed = 5\nsea_level = 70\nmin_y = -32\nheight = 384\nparams.ground = 72\n\
                functions.Hills = 'lerp(0.3, land(x + 20 * warp(x, z), y / 2, z), abs(warp(x, z)))'\n\
                functions.density = 'interpolated(Hills - (y - ground) / 32)'\n\
                functions.snow_line = 'floor(x)'\nsurface = [{ top = 'snow', above = 'snow_line' }]";
    for format in FORMATS {
        let document = recipe(&game(&sandbox, format), &format!("{NOISES}{text}"));
        assert!(blocks(check(&document)) == blocks(reloaded(&document)));
        let NewPack { files, notes, .. } = pack(&document);
        let json = |name: &str| serde_json::from_str::<Value>(&files[name]).unwrap();
        assert_eq!(json(SETTINGS)["noise_router"].as_object().unwrap().len(), 15);
        assert_eq!(json("data/minecraft/dimension_type/overworld.json")["height"], 416);
        assert_eq!(json("data/new/worldgen/density_function/hills.json")["type"], "minecraft:add");
        for told in ["`surface`: left out", "`snow_line`: left out", "with the seed 5"] {
            assert!(notes.iter().any(|note| note.contains(told)), "{told}: {notes:?}");
        }
    }
}

#[test]
fn only_the_changed_files_of_a_pack_are_saved() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, 107);
    let function = |name| format!("data/spires/worldgen/density_function/{name}.json");
    let key =
        check(&on_spires(&game, "")).sliders.into_iter().find(|slider| slider.group == "spires:rock").unwrap().key;
    for (text, changed) in [
        ("functions.'spires:caves' = 1", vec![function("caves")]),
        ("params.'spires:caves' = 1", vec![function("caves")]),
        (
            "functions.'spires:caves' = '`more:air`'\nfunctions.'more:air' = 'y'",
            vec![function("caves"), "data/more/worldgen/density_function/air.json".into()],
        ),
        (&format!("constants.'spires:rock'.'{}' = 0.5", key[2]), vec![function("rock")]),
        ("noises.'spires:land'.amplitudes = { 0 = 2 }", vec!["data/spires/worldgen/noise/land.json".into()]),
        ("sea_level = 40\ncell = [8, 4]\nmin_y = 0\nheight = 128", vec![SETTINGS.into()]),
        ("functions.barrier = 'depth'", vec![SETTINGS.into()]),
        (
            "functions.density = 'final_density + 0.125'",
            vec![SETTINGS.into(), "data/new/worldgen/density_function/final_density.json".into()],
        ),
    ] {
        let document = on_spires(&game, text);
        let expected = BTreeSet::from_iter(changed.into_iter().chain(["pack.mcmeta".into()]));
        assert_eq!(Vec::from_iter(pack(&document).files.keys()), Vec::from_iter(&expected), "{text}");
        assert!(blocks(check(&document)) == blocks(reloaded(&document)), "{text}");
    }
    let original = fs::read_to_string(Path::new(SPIRES).join(SETTINGS)).unwrap();
    let edited = original.replace("\"sea_level\": 63", "\"sea_level\": 9").replace("\"erosion\": 0", "\"erosion\": 1");
    assert_eq!(pack(&on_spires(&game, "sea_level = 9\nfunctions.erosion = 1")).files[SETTINGS], edited);
}

#[test]
#[cfg(feature = "app")]
fn a_renamed_noise_is_saved_under_the_id_that_seeds_it() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, 107);
    let text = format!("{NOISES}functions.density = 'interpolated(land(x, y, z) + warp(x, z) - (y - 70) / 32)'");
    for document in [recipe(&game, &text), on_spires(&game, &text)] {
        let renamed =
            SymbolTable::new(&document, &check(&document)).rename(Table::Noises, "land", "High hills").unwrap();
        assert_eq!(pack(&renamed).files, pack(&document).files);
        assert!(blocks(check(&renamed)) == blocks(reloaded(&renamed)));
    }
}

#[test]
fn noises_share_an_id_only_if_they_are_the_same() {
    let sandbox = Sandbox::new();
    let game = game(&sandbox, 107);
    let twin = |name: &str, more: &str, amplitudes: &str| {
        let noise = format!("kind = 'minecraft', first_octave = -4, amplitudes = {amplitudes}{more}");
        format!(
            "noises.'{name}' = {{ {noise} }}\n{NOISES}functions.density = '`{name}`(x, z) + warp(x, y, z) - y / 64'"
        )
    };
    let same = recipe(&game, &twin("twin", ", seed_name = 'warp'", "[1]"));
    assert!(blocks(check(&same)) == blocks(reloaded(&same)));
    let other = |name, more| twin(name, more, "[2]");
    for (document, expected) in [
        (recipe(&game, &other("twin", ", seed_name = 'warp'")), "`twin` is seeded as `minecraft:warp`"),
        (recipe(&game, &other("minecraft:warp", "")), "`warp` is seeded as `minecraft:warp`"),
        (recipe(&game, &other("twin", ", seed_name = 'Two words'")), "needs a `seed_name` that is an id"),
        (on_spires(&game, &other("twin", ", seed_name = 'spires:land'")), "`twin` is seeded as `spires:land`"),
        (on_spires(&game, "noises.'spires:land'.seed_name = 'new'"), "Remove the `seed_name`"),
    ] {
        let error = document.to_pack("new").unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_number_that_depends_on_the_seed_is_not_written_as_a_constant() {
    let sandbox = Sandbox::new();
    for call in ["octave_stack(0, 3, 1.5, 2, 3, 0, 0)", "flat_octave_stack(0, 3, 1.5, 2, 0)"] {
        let document = recipe(&game(&sandbox, 107), &format!("seed = 7\nfunctions.density = '{call} - y'"));
        assert!(document.to_pack("new").unwrap_err().to_string().contains("octave_stack`"), "{call}");
    }
}

#[test]
fn a_loose_function_is_saved_into_the_settings_that_it_was_shown_in() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("loose.json"), r#"{"type": "interpolated", "argument": "spires:rock"}"#).unwrap();
    let mut document = on_spires(&game(&sandbox, 107), "");
    document.add_packs(&[sandbox.path("loose.json")]).unwrap();
    assert_eq!(check(&document).terrain_digest(), reloaded(&document).terrain_digest());
}

#[test]
fn all_that_is_in_the_way_is_named_with_its_function() {
    let sandbox = Sandbox::new();
    let text = "cell = [2, 4]\nnoises.soft = { kind = 'gradient', wavelength = 9 }\n\
                noises.Big = { kind = 'minecraft', first_octave = 0, amplitudes = [1] }\n\
                noises.own = { kind = 'minecraft', first_octave = 0, amplitudes = [1], seed = 3 }\n\
                [functions]\nsteps = 'floor(sqrt(y))'\nunused = 'floor(z)'\nlong = 'land(x, 2 * z) + 1 / y'\n\
                density = 'steps + long + x + soft(x, z) + Big(x, z) + own(x, z) + find_top_surface(y, 9, 0, 1)'";
    let error = recipe(&game(&sandbox, 61), &format!("{NOISES}{text}")).to_pack("new").unwrap_err();
    let expected = [
        ("cell", "4, 8 or 16"),
        ("functions.steps", "no `sqrt`"),
        ("functions.steps", "no `floor`"),
        ("functions.long", "one and the same number"),
        ("functions.long", "cannot divide"),
        ("functions.density", "knows `x` only"),
        ("functions.density", "of the kind `gradient`"),
        ("functions.density", "`Big` needs a name"),
        ("functions.density", "its own `seed`"),
        ("functions.density", "no `find_top_surface`"),
    ];
    assert_eq!(error.faults.len(), expected.len(), "{error}");
    for (fault, (key, message)) in error.faults.iter().zip(expected) {
        assert!(fault.key == key && fault.message.contains(message) && fault.place.is_some(), "{fault}");
    }
}

#[test]
fn shared_and_deep_formulas_stay_small_and_too_deep_a_one_is_refused() {
    let sandbox = Sandbox::new();
    let world = |density: String| recipe(&game(&sandbox, 107), &format!("functions.density = '{density}'"));
    let doubling = world(format!("{}y{}", "lerp(0.5, ".repeat(60), ", 1)".repeat(60)));
    assert!(pack(&doubling).files.values().map(String::len).sum::<usize>() < 100_000);
    let long = reloaded(&world(vec!["y"; 1500].join(" + ")));
    assert_eq!(long.graph.sample(long.density, [0.0, -3.0, 0.0]), -4500.0);
    assert!(world(vec!["y"; 20_000].join(" + ")).to_pack("new").unwrap_err().to_string().contains("nests more than"));
}

#[test]
fn a_packs_sliders_say_where_they_are() {
    let sliders = check(&on_spires(&game(&Sandbox::new(), 107), "")).sliders;
    let labels = Vec::from_iter(sliders.iter().map(|slider| (&*slider.context, &*slider.label)));
    let search = "find_top_surface((depth + …), 256, -64, 8)";
    for label in
        [("noise(crags, 4, 2)", "xz_scale"), ("depth + -0.08", "offset"), (search, "cell_height"), ("", "value")]
    {
        assert!(labels.contains(&label), "{label:?} is not in {labels:?}");
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn every_function_of_the_game_and_of_real_packs_survives_both_ways() {
    let fixtures = PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").expect("FARLANDS_FIXTURES names a folder"));
    let stacks = [
        ("vanilla-26.2", None),
        ("vanilla-1.21.4", None),
        ("vanilla-26.2", Some("packs/floating-islands")),
        ("vanilla-1.21.4", Some("packs/floating-islands")),
        ("vanilla-1.21.4", Some("packs/overworldify")),
    ];
    for ((game, packs), dimension) in
        stacks.into_iter().flat_map(|stack| ["overworld", "the_nether", "the_end"].map(|id| (stack, id)))
    {
        let mut document = recipe(&fixtures.join(game), &format!("seed = 9\nsource.dimension = '{dimension}'"));
        document.add_packs(&Vec::from_iter(packs.map(|pack| fixtures.join(pack)))).unwrap();
        let original = check(&document);
        let shown = document.with_text(&document.spelled_out().unwrap());
        assert_eq!(check(&shown).terrain_digest(), original.terrain_digest(), "{game} {packs:?} {dimension}");
        assert!(shown.to_pack("new").unwrap_err().to_string().contains("nothing to save"));

        // Under another id, each function is printed, parsed, written as JSON and read again.
        let mut copies = document.clone();
        let copy = |name: &str| format!("copy:{}", name.replace(':', "/"));
        for named in &original.formulas {
            copies.set(&["functions", &copy(&named.name)], format!("abs({})", named.formula)).unwrap();
            document.set(&["functions", &copy(&named.name)], format!("abs(`{}`)", named.name)).unwrap();
        }
        let expected = check(&document);
        let after = reloaded(&copies);
        for name in original.formulas.iter().map(|named| copy(&named.name)) {
            assert_eq!(digest(&expected, &name), digest(&after, &name), "{game} {packs:?} {name}");
        }

        let mut edited = shown.clone();
        edited.apply(&["functions.density=final_density + 0.03125".into(), "sea_level=50".into()]).unwrap();
        assert_eq!(check(&edited).terrain_digest(), reloaded(&edited).terrain_digest());
    }
}
