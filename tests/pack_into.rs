//! Saving edits into the user's own pack, and tracing a function to its file.
#![cfg(test)]

mod common;
#[path = "common/three_dimensions.rs"]
mod three_dimensions;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use common::Sandbox;
use farlands::recipe::{Document, FileUpdate, PackFormat};
use serde_json::{Value, json};
use three_dimensions::*;

/// A function as a person writes it, and as the writer would not.
const BY_HAND: &str = r#"// The ground.
{
	"argument2": {
		"type": "clamp", "min": -1.00, "max": 1e0,
		"input": "test:other"
	},
	"_note": "the slope comes second",
	"type": "add",
	"argument1": {
		"type": "cache_once",
		"argument": {
			"type": "min", // the lower of the two
			"argument1": { "type": "constant", "argument": 2.50 },
			"argument2": {
				"type": "spline",
				"spline": {
					"coordinate": { "type": "noise", "noise": "test:hills", "xz_scale": 1.0, "y_scale": 0 },
					"points": [
						{ "location": -1.0, "value": 0.10, "derivative": 0 }, // sea
						{ "location": 1.0, "value": 0.90, "derivative": 0 }
					]
				}
			}
		}
	}
}
"#;
const OTHER: &str = "data/test/worldgen/density_function/other.json";

/// The usual packs, where `base` has [`BY_HAND`] with a byte order mark and Windows' line ends.
fn by_hand() -> Sandbox {
    let sandbox = sandbox();
    fs::write(sandbox.path("base").join(GROUND), as_saved(BY_HAND)).unwrap();
    let slope = json!({"type": "y_clamped_gradient", "from_y": 0, "to_y": 90, "from_value": 2, "to_value": -2});
    write(&sandbox, "base", OTHER, &slope);
    sandbox
}

fn as_saved(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        } else {
            all.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    all
}

fn read(sandbox: &Sandbox, pack: &str, file: &str) -> String {
    fs::read_to_string(sandbox.path(pack).join(file)).unwrap()
}

fn densities(document: &Document) -> Vec<f64> {
    let recipe = check(document);
    (0..60).map(|step| recipe.graph.sample(recipe.density, [7.3, 1.7, -5.1].map(|by| by * f64::from(step)))).collect()
}

/// Saves these edits into `base`, and checks that the pack alone then gives their world.
fn save(sandbox: &Sandbox, edits: &str) {
    let edited = recipe_file(sandbox, edits);
    let expected = densities(&edited);
    edited.to_pack_update(&sandbox.path("base")).unwrap_or_else(|error| panic!("{edits}: {error}")).save().unwrap();
    for (saved, expected) in densities(&open(sandbox, "base")).into_iter().zip(expected) {
        assert!((saved - expected).abs() < 1e-6, "{edits}\n{}", read(sandbox, "base", GROUND));
    }
}

/// A recipe in which the editor has made these replacements in the ground's formula.
fn with_formula(sandbox: &Sandbox, replacements: &[(&str, &str)]) -> String {
    let printed = check(&open(sandbox, "base")).show_function("test:ground").unwrap();
    let mut formula = printed.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(").replace(" )", ")");
    for (from, to) in replacements {
        assert!(formula.contains(from), "{from} in {formula}");
        formula = formula.replacen(from, to, 1);
    }
    format!("functions.'test:ground' = '{formula}'\n")
}

#[test]
fn an_edit_changes_only_its_own_bytes() {
    let point = "\t\t\t\t\t\t{\"location\": 0, \"value\": 0.5, \"derivative\": 0},\n\t\t\t\t\t\t{ \"location\": 1.0";
    let sea = "\n\t\t\t\t\t\t{ \"location\": -1.0, \"value\": 0.10, \"derivative\": 0 }, // sea";
    for (in_formula, in_file) in [
        (("2.5", "3"), ("2.50", "3.0")),
        ((", -1, 1)", ", -0.5, 1)"), ("-1.00", "-0.5")),
        (("0.9", "0.75"), ("0.90", "0.75")),
        (("min(", "max("), ("\"min\", //", "\"max\", //")),
        (("2.5", "`test:other`"), ("{ \"type\": \"constant\", \"argument\": 2.50 }", "\"test:other\"")),
        (("[1, 0.9", "[0, 0.5, 0], [1, 0.9"), ("\t\t\t\t\t\t{ \"location\": 1.0", point)),
        (("[-1, 0.1, 0],", ""), (sea, "")),
    ] {
        let sandbox = by_hand();
        let mut expected = contents(&sandbox.path("base"));
        expected.insert(sandbox.path("base").join(GROUND), as_saved(&BY_HAND.replace(in_file.0, in_file.1)).into());
        save(&sandbox, &with_formula(&sandbox, &[in_formula]));
        assert_eq!(read(&sandbox, "base", GROUND), as_saved(&BY_HAND.replace(in_file.0, in_file.1)));
        assert!(contents(&sandbox.path("base")) == expected);
    }
}

#[test]
fn a_part_that_is_wrapped_or_unwrapped_keeps_its_text() {
    let sandbox = by_hand();
    save(
        &sandbox,
        &with_formula(&sandbox, &[("cache_once(", "abs(cache_once("), (") + clamp", ")) + clamp"), ("0.9", "0.8")]),
    );
    let wrapped = read(&sandbox, "base", GROUND);
    assert!(wrapped.contains("\r\n\t\t\t\t\"type\": \"min\", // the lower of the two\r\n"), "{wrapped}");
    assert_eq!(wrapped.lines().count(), BY_HAND.lines().count() + 3);
    save(&sandbox, &with_formula(&sandbox, &[("abs(", ""), (")) + clamp", ") + clamp")]));
    assert_eq!(read(&sandbox, "base", GROUND), as_saved(&BY_HAND.replace("0.90", "0.8")));
}

#[test]
fn any_mixture_of_edits_gives_the_edited_world() {
    let edits = [
        ("2.5", "0.25 * lift"),
        ("2.5", "2e7"),
        ("2.5", "lerp(helper, helper * y, 0.3)"),
        ("min(", "max(0.2, "),
        ("cache_once(", "-("),
        (") + clamp", ") * 2 - clamp"),
        (") + clamp", ") + 0.1 + clamp"),
        ("`test:other`", "y / 50"),
        (", -1, 1)", ", helper, 1)"),
        ("0.1,", "helper,"),
        ("0.9,", "spline(y, [[0, 0, 0], [50, 1, 0]]),"),
        ("[1, 0", "[0.5, 0.2, 1], [1, 0"),
        ("\"test:hills\", 1", "\"own\", 2"),
    ];
    let extras = "params.lift = 2\nfunctions.helper = 'own(x, z) / 2'\n\
                  noises.own = { kind = 'minecraft', first_octave = -4, amplitudes = [1] }";
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..4 * edits.len() {
        let sandbox = by_hand();
        let mut chosen = vec![edits[round % edits.len()]];
        for other in random.choose_multiple(edits, round / edits.len()) {
            if chosen.iter().all(|edit| edit.0 != other.0) {
                chosen.push(other);
            }
        }
        save(&sandbox, &(with_formula(&sandbox, &chosen) + extras));
        assert!(read(&sandbox, "base", GROUND).starts_with("\u{feff}// The ground.\r\n"));
    }
}

#[test]
fn sliders_change_their_numbers_in_every_kind_of_file() {
    let sandbox = by_hand();
    let noise = "{\"amplitudes\": [1.0, 0.50], \"about\": \"hills\", \"firstOctave\": -5}";
    fs::write(sandbox.path("base").join(HILLS), noise).unwrap();
    let [overworld, nether] = ["overworld", "nether"].map(|name| read(&sandbox, "base", &settings_file(name)));
    let edits = "sea_level = 70\nconstants.'test:ground'.'argument2.max' = 0.5\nnoises.'test:hills'.amplitudes.0 = 2\n\
                 settings.'minecraft:nether'.constants.final_density.argument1 = 0.125";
    recipe_file(&sandbox, edits);
    let before = contents(&sandbox.path("base"));
    let diff = sandbox.run("pack mine.toml --into base --dry-run --game game").unwrap();
    assert!(diff.contains("+\t\t\"type\": \"clamp\", \"min\": -1.00, \"max\": 0.5,"), "{diff}");
    assert!(contents(&sandbox.path("base")) == before);

    sandbox.run("pack mine.toml -o patch --game game").unwrap();
    let listed = sandbox.run("pack mine.toml --into base --game game").unwrap();
    assert_eq!(listed.lines().count(), 4, "{listed}");
    for pack in ["base", "patch"] {
        assert_eq!(read(&sandbox, pack, HILLS), noise.replace("1.0", "2.0"));
        assert_eq!(read(&sandbox, pack, &settings_file("overworld")), overworld.replace(":63", ":70"));
        assert_eq!(read(&sandbox, pack, &settings_file("nether")), nether.replace(":0.25,", ":0.125,"));
    }
    assert_eq!(read(&sandbox, "base", GROUND), as_saved(&BY_HAND.replace("1e0", "0.5")));
    let copy = read(&sandbox, "patch", GROUND);
    assert!(copy.contains("\"argument\": 2.50") && !copy.contains("//"), "{copy}");
    assert!(sandbox.run("pack mine.toml --into base --game game").unwrap_err().1.contains("nothing to save"));
}

#[test]
fn saving_a_recipe_again_does_not_repeat_its_own_functions() {
    let sandbox = sandbox();
    for factor in [2, 3] {
        save(&sandbox, &format!("[functions]\nslope = 'abs(y - 40)'\n'test:ground' = '{factor} * slope'"));
    }
    assert_eq!(read(&sandbox, "base", GROUND), r#"{"type":"mul","argument1":3,"argument2":"test:slope"}"#);
    assert_eq!(contents(&sandbox.path("base/data/test/worldgen/density_function")).len(), 2);
}

#[test]
fn types_of_26_3_and_of_mods_stay_as_they_are_written() {
    let sandbox = Sandbox::new();
    write(&sandbox, "game", "version.json", &json!({"pack_version": {"data_major": 121, "data_minor": 0}}));
    write(&sandbox, "game", &settings_file("nether"), &json!({}));
    let flat = Document::new("flat", "min_y = 0\nheight = 96\nfunctions.density = 'y'");
    flat.to_pack_for("test", PackFormat::V26_3).unwrap().save(&sandbox.path("base")).unwrap();
    let mut world: Value = serde_json::from_str(&read(&sandbox, "base", &settings_file("overworld"))).unwrap();
    world["noise_router"]["final_density"] = json!("test:ground");
    write(&sandbox, "base", &settings_file("overworld"), &world);
    let hills = r#"{"base_octave": -5, "octave_count": 2}"#;
    let ground = r#"{"type": "sub",
  "left": {"type": "lithostitched:select", "input": {"type": "moredfs:y"}, "fallback": 0.50, "selections": [{"range": 17, "function": 2}]},
  "right": {"type": "lerp", "first": {"type": "gradient", "axis": "y", "from_coordinate": 0, "to_coordinate": 96, "from_value": 0, "to_value": 1.0},
    "second": {"type": "noise", "noise": "test:hills", "xz_scale": 1, "y_scale": 0, "shift_x": 3.0}, "alpha": 0.25}}"#;
    let reset = |file, text| {
        write(&sandbox, "base", file, &json!(0));
        fs::write(sandbox.path("base").join(file), text).unwrap();
    };
    reset(HILLS, hills);
    for (in_formula, in_file) in [
        (("0.25", "0.75"), ("0.25", "0.75")),
        (("0.5", "1"), ("0.50", "1.0")),
        (("96", "128"), ("96", "128")),
        (("3, 0, 0", "3, 0, 7"), ("3.0}", "3.0, \"shift_z\": 7}")),
        ((" - lerp", " / lerp"), ("\"sub\"", "\"div\"")),
        (("17, 17", "17, 40"), ("17", r#"{"min_inclusive": 17, "max_inclusive": 40}"#)),
    ] {
        reset(GROUND, ground);
        save(&sandbox, &with_formula(&sandbox, &[in_formula]));
        assert_eq!(read(&sandbox, "base", GROUND), ground.replace(in_file.0, in_file.1));
    }
    reset(GROUND, ground);
    save(&sandbox, "noises.'test:hills'.first_octave = -4");
    assert_eq!(read(&sandbox, "base", HILLS), hills.replace("-5", "-4"));
    save(&sandbox, "noises.'test:hills'.amplitudes.1 = 0.5");
    assert_eq!(
        read(&sandbox, "base", HILLS),
        r#"{"base_octave": -4, "octave_count": 2, "amplitude_modifiers": [1, 0.5]}"#
    );
    let taller = recipe_file(&sandbox, "height = 160");
    assert!(taller.warnings(&check(&taller)).iter().any(|warning| warning.fault.key == "right.first.to_coordinate"));
}

/// Adds the pack `top`, whose ground is in an overlay.
fn add_top(sandbox: &Sandbox) {
    let overlay = |name: &str, format: u32| json!({"directory": name, "min_format": format, "max_format": format});
    let pack = json!({"description": "", "min_format": 101, "max_format": 107});
    write(
        sandbox,
        "top",
        "pack.mcmeta",
        &json!({"pack": pack, "overlays": {"entries": [overlay("now", 107), overlay("old", 101)]}}),
    );
    for (folder, value) in [("top", 1), ("top/now", 2), ("top/old", 3)] {
        write(sandbox, folder, GROUND, &json!(value));
    }
}

#[test]
fn an_edit_goes_to_the_overlay_in_effect_or_becomes_an_override() {
    let sandbox = sandbox();
    add_top(&sandbox);
    let lower = [contents(&sandbox.path("base")), contents(&sandbox.path("game"))];
    let edits = "--set constants.'test:ground'.value=5 --set height=128";
    sandbox.run(&format!("pack base --pack top {edits} --into top --game game")).unwrap();
    assert_eq!(["top", "top/now", "top/old"].map(|folder| read(&sandbox, folder, GROUND)), ["1", "5", "3"]);
    for (pack, file) in
        [("base", &*settings_file("overworld")), ("game", "data/minecraft/dimension_type/overworld.json")]
    {
        assert_eq!(read(&sandbox, "top", file), read(&sandbox, pack, file).replace(":96", ":128"));
    }
    assert!([contents(&sandbox.path("base")), contents(&sandbox.path("game"))] == lower);
}

#[test]
fn a_pack_that_the_world_lacks_goes_on_top_but_loses_nothing() {
    let sandbox = sandbox();
    add_top(&sandbox);
    let (_, message) = sandbox.run("pack base --set functions.'test:ground'=7 --into top --game game").unwrap_err();
    assert!(message.contains("has its own version"), "{message}");
    sandbox.run("pack base --set sea_level=50 --into top --game game").unwrap();
    assert_eq!(sandbox.run("show base --pack top --function sea_level --game game").unwrap().trim(), "50");
}

#[test]
fn a_refusal_writes_nothing() {
    let sandbox = sandbox();
    add_top(&sandbox);
    sandbox.run("pack base --set sea_level=9 -o zipped.zip --game game").unwrap();
    let before = contents(&sandbox.path(""));
    for (arguments, cause) in [
        ("base --into game", "never written into"),
        ("base --into game/data", "never written into"),
        ("zipped.zip --into zipped.zip", "only a pack in a folder"),
        ("base --into missing", "no such folder"),
        ("base --pack top --set functions.'test:ground'=7 --into base", "top is above this pack"),
        ("base --set functions.'test:ground'=sin(x) --into base", "the game has no `sin`"),
        ("highlands --into base", "not made from packs"),
    ] {
        let (_, message) = sandbox.run(&format!("pack {arguments} --set sea_level=50 --game game")).unwrap_err();
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert!(contents(&sandbox.path("")) == before);

    let edited = recipe_file(&sandbox, "sea_level = 50\nnoises.'test:hills'.first_octave = -3");
    let update = edited.to_pack_update(&sandbox.path("base")).unwrap();
    write(&sandbox, "base", HILLS, &json!({"firstOctave": -9, "amplitudes": [1]}));
    let before = contents(&sandbox.path("base"));
    assert!(update.save().unwrap_err().to_string().contains("hills.json: it has changed since it was read"));
    assert!(contents(&sandbox.path("base")) == before);
}

#[test]
fn a_fault_that_a_file_has_already_does_not_keep_it_from_being_saved() {
    let sandbox = sandbox();
    let mut faulty = settings(63, lifted(0.5));
    faulty["surface_rule"] = json!({"type": "minecraft:sequense"});
    write(&sandbox, "base", &settings_file("overworld"), &faulty);
    assert!(sandbox.run("check base --game game").is_err());
    save(&sandbox, "sea_level = 50");
    assert_eq!(check(&open(&sandbox, "base")).sea_level, 50);
}

#[cfg(unix)]
#[test]
fn a_link_into_the_game_is_not_followed() {
    let sandbox = sandbox();
    let file = "data/minecraft/dimension_type";
    std::os::unix::fs::symlink(sandbox.path("game").join(file), sandbox.path("base").join(file)).unwrap();
    let (_, message) = sandbox.run("pack base --set height=128 --into base --game game").unwrap_err();
    assert!(message.contains("which is not written into"), "{message}");
}

#[test]
fn show_names_a_functions_file_and_prints_its_json() {
    let sandbox = by_hand();
    add_top(&sandbox);
    recipe_file(&sandbox, "\nfunctions.'test:ground' = 'abs(y)'");
    let shown = sandbox.command("show mine.toml --pack top --function test:ground --game game").output().unwrap();
    let expected = format!(
        "note: `test:ground` is in mine.toml:3\nnote: `test:ground` overrides top, now/{GROUND}:1\n\
         note: `test:ground` overrides top, {GROUND}:1\nnote: `test:ground` overrides base, {GROUND}:2\n"
    );
    assert_eq!(String::from_utf8_lossy(&shown.stderr), expected);
    let shown = sandbox.command("show base --function density --game game").output().unwrap();
    assert!(String::from_utf8_lossy(&shown.stderr).contains("`final_density` overrides Minecraft 26.2, data/"));

    let json = sandbox
        .run("show base --function test:ground --json --set constants.'test:ground'.'argument2.max'=4 --game game");
    assert_eq!(json.unwrap().replace('\r', ""), BY_HAND.replace("// The ground.\n", "").replace("1e0", "4"));
}

#[test]
fn a_taller_world_lists_what_still_ends_at_the_old_height() {
    let sandbox = by_hand();
    let y = json!({"type": "y_clamped_gradient", "from_y": -2048, "to_y": 2048, "from_value": -2048, "to_value": 2048});
    write(&sandbox, "base", "data/test/worldgen/density_function/y.json", &y);
    let within = |input| {
        json!({"type": "range_choice", "input": input, "min_inclusive": 2, "max_exclusive": 97,
               "when_in_range": "test:other", "when_out_of_range": 0})
    };
    write(
        &sandbox,
        "base",
        GROUND,
        &json!({"type": "min", "argument1": within("test:y"), "argument2": within("test:other")}),
    );
    let warnings = |edits: &str| -> Vec<_> {
        let document = recipe_file(&sandbox, edits);
        let faults = document.warnings(&check(&document)).into_iter().map(|warning| warning.fault);
        faults.filter(|fault| fault.message.contains("still ends")).map(|fault| fault.key).collect()
    };
    assert!(warnings("height = 64").is_empty());
    assert_eq!(warnings("height = 160"), ["argument1.max_exclusive", "to_y"]);
    assert_eq!(warnings("min_y = -32\nheight = 128"), ["argument1.min_inclusive", "from_y"]);
    assert_eq!(warnings("height = 160\nconstants.'test:other'.to_y = 92"), ["argument1.max_exclusive"]);

    let (_, message) = sandbox.run("check base --set height=160 --game game").unwrap_err();
    let expected = "other.json:1:48: to_y: a gradient in `test:other` still ends at y = 90, though the world's top is \
                    raised from 96 to 160";
    assert!(message.contains(expected), "{message}");
    sandbox.run("pack base --set height=160 --into base --game game").unwrap();
    let told = sandbox.command("check base --game game").output().unwrap();
    assert!(String::from_utf8_lossy(&told.stdout).contains("taller than the y = 0 to 96 that it overrides"));
}

/// How many words of a file change. No word may come or go.
fn changed_words(file: &FileUpdate) -> usize {
    let diff = file.diff(0);
    let [old, new] = ['-', '+'].map(|sign| {
        let lines = diff.lines().filter_map(|line| line.strip_prefix(sign));
        Vec::from_iter(lines.flat_map(|line| line.split([' ', ',', ':'])))
    });
    assert_eq!(old.len(), new.len(), "{}\n{diff}", file.name);
    old.iter().zip(new).filter(|(old, new)| *old != new).count()
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn each_number_of_the_game_and_of_real_packs_is_saved_by_itself() {
    let fixtures = PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").unwrap());
    let worlds = [
        ("vanilla-1.21.4", None),
        ("vanilla-26.2", None),
        ("vanilla-26.2", Some("floating-islands")),
        ("vanilla-26.3", None),
        ("vanilla-26.2", Some("tectonic-mod")),
    ];
    for (game, pack) in worlds {
        let sandbox = Sandbox::new();
        fs::create_dir_all(sandbox.path("mine/data")).unwrap();
        let packs = pack.iter().map(|pack| fixtures.join("packs").join(pack)).chain([sandbox.path("mine")]);
        let mut plain = Document::new("edits", "[source]");
        plain.set_game(&fixtures.join(game));
        plain.add_packs(&Vec::from_iter(packs)).unwrap();
        let recipe = check(&plain);

        // The last slider of every function, and then the same edits as formulas.
        let sliders = recipe.sliders.iter().filter(|slider| slider.key[0] == "constants" && !slider.is_whole);
        let sliders: BTreeMap<_, _> = sliders.map(|slider| (&slider.group, slider)).collect();
        let mut by_sliders = plain.clone();
        for slider in sliders.values() {
            by_sliders
                .set(&Vec::from_iter(slider.key.iter().map(String::as_str)), slider.value * 0.999 + 0.000123)
                .unwrap();
        }
        let edited = check(&by_sliders);
        let mut by_formulas = plain.clone();
        for &name in sliders.keys() {
            by_formulas.set(&["functions", name], edited.show_function(name).unwrap()).unwrap();
        }
        let [update, again] = [by_sliders, by_formulas]
            .map(|edits| edits.to_pack_update(&sandbox.path("mine")).unwrap_or_else(|error| panic!("{error}")));
        for files in [&update.files, &again.files] {
            assert_eq!(files.iter().map(changed_words).sum::<usize>(), sliders.len(), "{game} {pack:?}");
        }
        again.save().unwrap();
        plain.reread_packs();
        assert_eq!(check(&plain).terrain_digest(), edited.terrain_digest(), "{game} {pack:?}");
    }
}
