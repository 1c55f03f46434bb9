//! Tests that an edit to a pack follows the file that it changes, across dimensions and reloads.

use std::fs;

use super::three_dimensions::*;
#[cfg(feature = "app")]
use crate::compare::{carry_edits, differences};
#[cfg(feature = "app")]
use crate::edit::{Address, Solo, SymbolTable, Table, Tree};
use crate::picture::{Image, Shot, View};
use crate::recipe::{Document, EditTarget};
use fastrand::Rng;
use serde_json::json;

const DIMENSIONS: [&str; 3] = ["overworld", "the_nether", "the_end"];
fn in_dimension(document: &Document, dimension: &str) -> Document {
    let mut other = document.clone();
    other.set_dimension(dimension).unwrap();
    other
}

fn digests(document: &Document) -> [u64; 3] {
    DIMENSIONS.map(|dimension| check(&in_dimension(document, dimension)).terrain_digest())
}

fn apply(document: &mut Document, settings: &[&str]) {
    let settings: Vec<_> = settings.iter().map(|&setting| setting.to_owned()).collect();
    document.apply(&settings).unwrap_or_else(|error| panic!("{error}"));
}

/// Every kind of edit to noise settings, as a recipe of 0.1.0 has it.
const EDITS: [&str; 8] = [
    "sea_level = 50",
    "cell = [8, 4]",
    "min_y = 16",
    "height = 64",
    "constants.final_density.argument1 = 0.75",
    "functions.final_density = '`test:ground` - 0.125'",
    "functions.density = 'final_density + 0.125'",
    "params.density = { value = 1, min = 0, max = 2 }",
];

#[test]
fn every_kind_of_edit_stays_with_its_dimension_however_it_was_written() {
    let sandbox = sandbox();
    let plain = digests(&open(&sandbox, "base"));
    for edit in EDITS {
        let mut set = open(&sandbox, "base");
        let (key, value) = edit.split_once(" = ").unwrap();
        set.set(&key.split('.').collect::<Vec<_>>(), value.parse::<crate::recipe::Value>().unwrap()).unwrap();
        let written = recipe_file(&sandbox, edit);
        let in_table = recipe_file(&sandbox, &format!("[settings.'minecraft:overworld']\n{edit}"));
        let edited = check(&written).terrain_digest();
        assert_ne!(edited, plain[0], "{edit}");
        for mut document in [set, written, in_table] {
            assert_eq!(digests(&document), [edited, plain[1], plain[2]], "{edit}");
            document.set_noise_settings("nether").unwrap();
            document.set_dimension("overworld").unwrap();
            assert_eq!(check(&document).terrain_digest(), edited, "{edit}");
            let [listed] = &document.pack_edits()[..] else { panic!("{:?}", document.pack_edits()) };
            assert_eq!(listed.file, settings_file("overworld"));
            document.remove(&listed.key.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
            assert!(digests(&document) == plain && !document.text().contains("settings"), "{}", document.text());
        }
    }
}

#[test]
fn any_series_of_edits_and_dimensions_is_saved_whole_in_one_pack() {
    let mut random = Rng::with_seed(14);
    let sandbox = sandbox();
    for round in 0..25 {
        let mut document = open(&sandbox, "base");
        let mut sea_levels = [63, 32, 0];
        for _ in 0..8 {
            let index = random.usize(..3);
            document.set_dimension(DIMENSIONS[index]).unwrap();
            let amount = f64::from(random.i32(1..64)) / 64.0;
            match random.usize(..5) {
                0 => {
                    sea_levels[index] = random.i32(1..30);
                    document.set(&["sea_level"], i64::from(sea_levels[index]))
                }
                1 => document.set(&["functions", "density"], format!("final_density * {amount} + final_density")),
                2 => document.set(&["constants", "final_density", "argument1"], amount),
                3 => document.set(&["constants", "test:ground", "argument1.to_value"], -amount),
                _ => document.set(&["noises", "test:hills", "amplitudes", "1"], amount),
            }
            .unwrap();
        }
        let name = format!("edits-{round}.zip");
        document.to_pack("edits").unwrap().save(&sandbox.path(&name)).unwrap();
        let saved = open(&sandbox, &name);
        assert_eq!(digests(&saved), digests(&document), "{}", document.text());
        assert_eq!(DIMENSIONS.map(|dimension| check(&in_dimension(&saved, dimension)).sea_level), sea_levels);
    }
}

#[test]
fn a_key_at_the_top_level_is_edited_in_place_and_moves_with_its_comment() {
    let sandbox = sandbox();
    let mut document = recipe_file(&sandbox, "# Wetter.\nsea_level = 70 # by eye\n");
    let before = document.text().to_owned();
    document.set(&["sea_level"], 71).unwrap();
    document.set(&["settings", "minecraft:overworld", "sea_level"], 72).unwrap();
    assert_eq!(document.text(), before.replace("70", "72"));
    document.set_dimension("the_end").unwrap();
    let moved = "[settings.\"minecraft:overworld\"]\n# Wetter.\nsea_level = 72 # by eye\n";
    assert!(document.text().ends_with(moved), "{}", document.text());

    let mut inline =
        recipe_file(&sandbox, "settings = { 'minecraft:nether' = { sea_level = 9 } }\nsea_level = 70 # c\n");
    inline.set_dimension("the_nether").unwrap();
    assert_eq!(DIMENSIONS.map(|dimension| check(&in_dimension(&inline, dimension)).sea_level), [70, 9, 0]);
}

#[test]
fn settings_within_one_world_preset_keep_their_own_edits_and_share_its_file() {
    let sandbox = sandbox();
    let dimension = |sea_level| {
        let biomes = json!({"type": "minecraft:fixed", "biome": "minecraft:plains"});
        let settings = settings(sea_level, lifted(0.0));
        let generator = json!({"type": "minecraft:noise", "settings": settings, "biome_source": biomes});
        json!({"type": "minecraft:overworld", "generator": generator})
    };
    let preset = json!({"dimensions": {"minecraft:overworld": dimension(1), "minecraft:the_nether": dimension(2)}});
    write(&sandbox, "base", "data/minecraft/worldgen/world_preset/normal.json", &preset);
    let mut document = in_dimension(&open(&sandbox, "base"), "overworld");
    apply(&mut document, &["sea_level=11", "height=128"]);
    document.set_dimension("the_nether").unwrap();
    apply(&mut document, &["sea_level=22", "min_y=-16"]);
    document.to_pack("edits").unwrap().save(&sandbox.path("edits")).unwrap();
    let extent = |dimension| {
        let recipe = check(&in_dimension(&open(&sandbox, "edits"), dimension));
        (recipe.sea_level, recipe.min_y, recipe.height)
    };
    assert_eq!(["overworld", "the_nether"].map(extent), [(11, 0, 128), (22, -16, 96)]);
}

#[test]
fn a_function_that_reads_the_settings_is_saved_for_the_dimension_that_uses_it() {
    let sandbox = sandbox();
    let shared = recipe_file(&sandbox, "functions.'test:ground' = 'sea_level - y'");
    assert!(shared.to_pack("edits").unwrap_err().to_string().contains("test:ground: several dimensions use"));

    write(&sandbox, "base", "data/test/worldgen/density_function/sky.json", &json!(1));
    write(&sandbox, "base", &settings_file("end"), &settings(7, json!("test:sky")));
    let single = recipe_file(&sandbox, "functions.'test:sky' = 'sea_level / 8'");
    let files = single.to_pack("edits").unwrap().files;
    assert_eq!(files["data/test/worldgen/density_function/sky.json"], "0.875");
}

#[test]
fn an_edit_that_loses_its_target_is_set_aside_by_name_until_the_target_returns() {
    let noise = json!({"firstOctave": -5, "amplitudes": [1]});
    for (edit, file, replacement, name) in [
        (
            "constants.final_density.argument1 = 3",
            settings_file("overworld"),
            Some(settings(63, json!(1))),
            "argument1",
        ),
        ("constants.'test:ground'.'argument1.to_y' = 70", GROUND.into(), Some(json!(1)), "argument1.to_y"),
        ("noises.'test:hills'.amplitudes.1 = 2", HILLS.into(), Some(noise), "amplitudes.1"),
        ("settings.'minecraft:end'.sea_level = 9", settings_file("end"), None, "minecraft:end.sea_level"),
    ] {
        let sandbox = sandbox();
        let document = recipe_file(&sandbox, edit);
        let before = digests(&document);
        let path = sandbox.path("base").join(&file);
        let original = fs::read(&path).unwrap();
        match replacement {
            Some(contents) => write(&sandbox, "base", &file, &contents),
            None => fs::remove_file(&path).unwrap(),
        }
        document.reread_packs();
        assert_eq!(check(&document).terrain_digest(), check(&open(&sandbox, "base")).terrain_digest(), "{edit}");
        let [told] = &document.set_aside_edits()[..] else { panic!("{edit}") };
        assert!(told.key.ends_with(name) && told.place.as_ref().unwrap().line == 2, "{told}");
        assert!(matches!(document.pack_edits()[0].target, EditTarget::Lost(_)));

        let mut more = document.clone();
        more.set(&["sea_level"], 5).unwrap();
        let notes = more.to_pack("edits").unwrap().notes;
        assert!(notes.iter().any(|note| note.contains(name) && note.contains("lost its target")), "{notes:?}");

        fs::write(&path, original).unwrap();
        document.reread_packs();
        assert!(digests(&document) == before && document.set_aside_edits().is_empty());
    }
}

#[test]
fn what_is_misplaced_in_the_settings_table_is_a_fault() {
    let sandbox = sandbox();
    for (text, expected) in [
        ("settings.nether.sea_level = 1", "write the whole id, in quotes: \"minecraft:nether\""),
        ("settings.'minecraft:end'.sea_levl = 1", "did you mean `sea_level`?"),
        ("settings.'minecraft:end'.functions.erosoin = 1", "did you mean `erosion`?"),
        ("settings.'minecraft:end' = 1", "expected a table"),
        ("height = 64\nsettings.'minecraft:overworld'.height = 32", "keep one of the two"),
    ] {
        let error = recipe_file(&sandbox, text).check().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let no_source = Document::new("", "functions.density = 1\nsettings.'minecraft:end'.sea_level = 1");
    assert!(no_source.check().unwrap_err().to_string().contains("only a world with a `[source]`"));
}

#[test]
#[cfg(feature = "app")]
fn comparing_and_merging_go_by_file() {
    let sandbox = sandbox();
    let base = recipe_file(&sandbox, "sea_level = 70");
    let mut nether = in_dimension(&base, "the_nether");
    let names = |a: &Document, b: &Document| differences(a, b).iter().map(|it| it.name()).collect::<Vec<_>>();
    assert_eq!(names(&base, &nether), ["source.dimension"]);

    // The file goes to the Nether by hand, under an edit to the overworld that is not saved.
    let mut edited = recipe_file(&sandbox, "");
    let saved = edited.clone();
    edited.set(&["sea_level"], 80).unwrap();
    let merged = carry_edits(&saved, &edited, &recipe_file(&sandbox, "source.dimension = 'the_nether'")).unwrap();
    assert_eq!([&merged, &in_dimension(&merged, "overworld")].map(|it| check(it).sea_level), [32, 80]);

    nether.set(&["sea_level"], 9).unwrap();
    for [a, b] in [[&base, &nether], [&nether, &base]] {
        let mut taken = b.clone();
        for difference in differences(a, b) {
            difference.take_a(&mut taken).unwrap();
        }
        assert!(digests(&taken) == digests(a) && names(a, &taken).is_empty(), "{}", taken.text());
    }
}

#[test]
#[cfg(feature = "app")]
fn the_editor_works_on_the_open_settings_and_renames_in_all() {
    let sandbox = sandbox();
    let mut document = recipe_file(&sandbox, "params.lift = 0.25");
    let outline = |document: &Document| SymbolTable::new(document, &check(document));
    document.set(&["constants", "final_density", "argument1"], 2).unwrap();
    outline(&document).write(&mut document, "final_density", "`test:ground` + lift").unwrap();
    document.set(&["functions", "density"], "final_density * 2").unwrap();
    assert!(!document.text().contains("constants"));
    assert_eq!(outline(&document).function("final_density").unwrap().text(), "`test:ground` + lift");
    assert_eq!(outline(&document).users(Table::Params, "lift"), ["final_density"]);
    let solo = Solo::new(&outline(&document), "density", &Address::root(Tree::Function("density".into()))).unwrap();
    assert!(solo.world(&document, &check(&document)).is_some());

    let mut faulty = document.clone();
    faulty.set(&["functions", "final_density"], "1 +").unwrap();
    let marked = SymbolTable::new(&faulty, &check(&document));
    assert!(marked.is_faulty(marked.function("final_density").unwrap(), &faulty.check().unwrap_err()));

    let end = in_dimension(&document, "the_end");
    assert_eq!(outline(&end).function("final_density").unwrap().key, None);
    assert_eq!(digests(&outline(&end).rename(Table::Params, "lift", "rise").unwrap()), digests(&document));
}

#[test]
fn a_screenshot_keeps_the_edits_of_every_dimension_and_its_game() {
    let sandbox = sandbox();
    let mut document = recipe_file(&sandbox, "sea_level = 70");
    document.set_dimension("the_nether").unwrap();
    for document in [document.clone(), document.portable().unwrap()] {
        let shot = Shot::new(&document, View::default(), [2, 2]).unwrap();
        fs::write(sandbox.path("shot.png"), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap()).unwrap();
        let mut reopened = Shot::read(&sandbox.path("shot.png")).unwrap().document([&*sandbox.path("")]).unwrap();
        reopened.set_game(&sandbox.path("game"));
        assert_eq!(DIMENSIONS.map(|dimension| check(&in_dimension(&reopened, dimension)).sea_level), [70, 32, 0]);
        assert_eq!(reopened.game_mismatch(), None);

        write(&sandbox, "older", "version.json", &json!({"pack_version": 61}));
        write(&sandbox, "older", &settings_file("overworld"), &settings(63, json!(0)));
        reopened.set_game(&sandbox.path("older"));
        let told = reopened.game_mismatch().unwrap();
        assert!(told.contains("Minecraft 26.2, but is opened with the data of Minecraft 1.21.4"), "{told}");
    }
}
