//! Recipes, packs and 1.8 presets as people save and mistype them.
#![cfg(test)]

mod common;

use std::fs;
use std::path::Path;

use common::Sandbox;
use farlands::mesh::Mesher;
use farlands::picture::{Image, Shot, View};
use farlands::recipe::Document;
use farlands::terrain::{Generator, Stage, TileKey, World};
use regex::Regex;

const RECIPE: &str = include_str!("stored/tables.toml");
const FUNCTION: &str = r#"{
  "type": "y_clamped_gradient",
  "from_y": 0, "to_y": 64,
  "from_value": 1.5, "to_value": -1
}"#;
const PRESET: &str = "{\n\"seaLevel\":40,\n\"stretchY\":5.5,\n\"coalSize\":9\n}";
const SAMPLES: [(&str, &str); 3] = [("toml", RECIPE), ("json", FUNCTION), ("txt", PRESET)];

/// The digest of the world in a file of this name, or what is wrong with it.
fn open(name: &str, contents: impl AsRef<[u8]>) -> Result<u64, String> {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path(name), contents).unwrap();
    let recipe = Document::open(sandbox.path(name)).and_then(|document| document.check());
    recipe.map(|recipe| recipe.terrain_digest()).map_err(|error| error.to_string())
}

fn as_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn in_utf_16(text: &str, byte_order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    as_on_windows(text).encode_utf16().flat_map(byte_order).collect()
}

#[test]
fn the_way_a_file_is_saved_does_not_change_its_world() {
    let whole_number = Regex::new(r"([=:\[,] ?-?\d+)([,\]\n ])").unwrap();
    for (extension, text) in SAMPLES {
        let clean = open(&format!("world.{extension}"), text).unwrap();
        let name = format!("Mön monde (2).{}", extension.to_uppercase());
        assert_eq!(open(&name, as_on_windows(text)), Ok(clean), "{name}");
        for byte_order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(open(&name, in_utf_16(text, byte_order)), Ok(clean), "{name}");
        }
        let with_points = whole_number.replace_all(text, "$1.0$2");
        assert!(with_points != text && open(&name, &*with_points) == Ok(clean), "{with_points}");
    }
}

#[test]
fn a_pack_that_was_saved_on_windows_is_the_same_world() {
    fn copy(from: &Path, to: &Path, encode: fn(&str) -> Vec<u8>) {
        if from.is_file() {
            return fs::write(to, encode(&fs::read_to_string(from).unwrap())).unwrap();
        }
        fs::create_dir(to).unwrap();
        for entry in fs::read_dir(from).unwrap().flatten() {
            copy(&entry.path(), &to.join(entry.file_name()), encode);
        }
    }
    let (sandbox, pack) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/packs/spires"));
    copy(&pack, &sandbox.path("Mön päck"), |text| as_on_windows(text).into());
    copy(&pack, &sandbox.path("utf-16"), |text| in_utf_16(text, u16::to_le_bytes));
    let digest = |path: &Path| Document::open(path).unwrap().check().unwrap().terrain_digest();
    assert_eq!(digest(&sandbox.path("Mön päck")), digest(&pack));
    assert_eq!(digest(&sandbox.path("utf-16")), digest(&pack));
}

#[test]
fn ambiguous_forms_are_refused_with_their_cause() {
    const POINT: &str = "with a point";
    for (name, text, cause) in [
        ("a.toml", RECIPE.replace("0.04", "0,04"), POINT),
        ("a.toml", RECIPE.replace("0.04", "'0,04'"), POINT),
        ("a.toml", RECIPE.replace("below = -8", "below = -8,5"), POINT),
        ("a.toml", RECIPE.replace("- 0.1", "- 0,1"), POINT),
        ("a.toml", RECIPE.replace("land(x, y, z)", "land(x * 0,5, y, z)"), POINT),
        ("a.toml", r#"source.packs = ["C:\Users\me\pack"]"#.into(), "single quotes"),
        ("a.toml", RECIPE.replace("height = ", "height =\u{a0}"), "no-break space"),
        ("a.toml", format!("```toml\n{RECIPE}```"), "remove the ``` lines"),
        ("a.toml", RECIPE.replace("- 0.1", "– 0.1"), "write a plain `-`"),
        ("a.json", format!("```json\n{FUNCTION}\n```"), "remove the ``` lines"),
        ("a.json", FUNCTION.replace("-1", "-1,"), "after the comma"),
        ("a.json", FUNCTION.replace("1.5", "1,5"), POINT),
        ("a.json", FUNCTION.replace("to_y", "toy"), "`to_y` is missing; is `toy` a misspelling?"),
        ("a.txt", PRESET.replace("5.5", "5,5"), "stretchY: write numbers with no comma"),
    ] {
        let error = open(name, text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(open("a.toml", [b"# caf\xe9\n", RECIPE.as_bytes()].concat()).unwrap_err().contains("save it as UTF-8"));
}

fn fault(recipe: &str) -> Option<String> {
    Document::new("test", recipe).check().err().map(|error| error.to_string())
}

#[test]
fn every_misspelt_key_gets_its_suggestion() {
    // A recipe chooses these names itself.
    const NAMES: [&str; 8] = ["ground", "squash", "hollow", "mood", "level", "chalk", "stone", "hills"];
    for found in Regex::new(r"(?m)(\w+) = |^\[+(\w+)").unwrap().captures_iter(RECIPE) {
        let key = found.get(1).or(found.get(2)).unwrap();
        if !NAMES.contains(&key.as_str()) {
            let error = fault(&format!("{}q{}", &RECIPE[..key.end()], &RECIPE[key.end()..])).unwrap_or_default();
            let hints = [format!("did you mean `{}`?", key.as_str()), format!("is `{}q` a misspelling?", key.as_str())];
            assert!(hints.iter().any(|hint| error.contains(hint)), "{}: {error}", key.as_str());
        }
    }
}

#[test]
fn a_misspelt_name_fails_the_check_and_is_told_by_every_command_but_the_world_still_opens() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("a.toml"), RECIPE.replace("stone = ", "stnoe = ")).unwrap();
    let told = "a.toml:55:1: blocks.stnoe: nothing uses the block `stnoe`; did you mean `stone`?";
    assert!(matches!(sandbox.run("check a.toml"), Err((1, message)) if message.contains(told)));
    let output = sandbox.command("sample a.toml 0,0,0").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(told));
}

#[test]
fn the_recipes_in_the_manual_have_no_faults() {
    let snippet = Regex::new(r"(?s)```toml(.*?)```").unwrap();
    for page in [include_str!("../docs/recipes.md"), include_str!("../docs/features.md")] {
        let text: String = snippet.captures_iter(page).map(|found| found[1].to_owned()).collect();
        assert_eq!(fault(&text), None);
    }
}

#[test]
fn the_keys_that_a_preset_ignores_are_told() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("preset.txt"), PRESET.replace("stretchY", "strechY")).unwrap();
    let output = sandbox.command("sample preset.txt 0,0,0").output().unwrap();
    assert!(output.status.success());
    assert_eq!(output.stderr, b"warning: preset.txt: `strechY` is ignored, as in 1.8; did you mean `stretchY`?\n");
}

#[test]
fn no_setting_takes_nan_or_infinity() {
    let number = Regex::new(r"(?:= |\[|, )(-?[\d.]+)").unwrap();
    for word in ["nan", "inf", "-inf"] {
        for found in number.captures_iter(RECIPE).filter_map(|found| found.get(1)) {
            let recipe = format!("{}{word}{}", &RECIPE[..found.start()], &RECIPE[found.end()..]);
            assert!(fault(&recipe).is_some_and(|error| error.contains(word.trim_start_matches('-'))), "{recipe}");
        }
        for call in [
            "sample @,0,0",
            "chunk --chunk @,0",
            "check --set params.erosion=@",
            "find --feature caves --near @,0",
            "export -o a.npy --area @,0,9,9",
            "map -o a.png --area 0,0,9,9 --scale @",
            "map -o a.png --area 0,0,9,9 --layer density --range 0,@",
            "slice -o a.png --scale @",
            "slice -o a.png --centre @,0",
            "slice -o a.png --plane y=@",
            "slice -o a.png --range @,1",
        ] {
            let outcome = Sandbox::new().run(&call.replace('@', word));
            assert!(matches!(outcome, Err((1 | 2, _))), "{call}: {outcome:?}");
        }
    }
}

#[test]
fn nan_and_infinity_from_a_formula_are_harmless() {
    let keys = "functions.density functions.level functions.biome surface.0.when surface.0.above surface.0.steeper_than \
                biomes.desert.when biomes.desert.values.hills features.trees.forest";
    let constant_keys = "features.trees.amount features.caves.enabled features.caves.width features.caves.highest \
                         features.ravines.lowest features.villages.spacing ores.chalk.size ores.chalk.lowest";
    let (mut generator, mut mesher) = (Generator::default(), Mesher::default());
    for formula in ["sqrt(-1)", "1 / 0", "-1 / 0", "sqrt(x - 30)", "(z - 30) / 0"] {
        for key in keys.split(' ').chain(constant_keys.split(' ').filter(|_| !formula.contains("30"))) {
            let world = World::new(Document::new("", RECIPE).apply(&[format!("{key}={formula}")]).unwrap());
            for level in [0, 3] {
                let mesh = mesher.mesh(generator.generate(&world, TileKey::containing([0, 0], level), Stage::Full));
                assert!(key.starts_with("functions") || key.contains("desert") || !mesh.visible().is_empty(), "{key}");
            }
        }
    }
    assert!(fault(&RECIPE.replace("ground - 44", "1 / 0")).unwrap().contains("expected a finite height"));
}

#[test]
fn the_name_in_a_screenshot_leads_to_no_other_folder() {
    let (sandbox, document) = (Sandbox::new(), Document::new("/../a\\b", RECIPE));
    let shot = Shot::new(&document, View::default(), [2, 2]).unwrap();
    fs::write(sandbox.path("a.PNG"), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap()).unwrap();
    assert_eq!(Shot::read(&sandbox.path("a.PNG")).unwrap().name(), "-..-a-b");
}
