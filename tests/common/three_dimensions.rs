//! A pack with three dimensions, on a stand-in for the game.

use std::fs;
use std::path::Path;

use farlands::recipe::{Document, Recipe};
use serde_json::{Value, json};

use super::Sandbox;

pub const GROUND: &str = "data/test/worldgen/density_function/ground.json";
pub const HILLS: &str = "data/test/worldgen/noise/hills.json";

pub fn settings_file(name: &str) -> String {
    format!("data/minecraft/worldgen/noise_settings/{name}.json")
}

pub fn settings(sea_level: i32, final_density: Value) -> Value {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/pack").join(settings_file("overworld"));
    let mut settings: Value = serde_json::from_slice(&fs::read(example).unwrap()).unwrap();
    settings["sea_level"] = json!(sea_level);
    settings["noise_router"]["final_density"] = final_density;
    settings
}

pub fn lifted(by: f64) -> Value {
    json!({"type": "add", "argument1": by, "argument2": "test:ground"})
}

pub fn write(sandbox: &Sandbox, pack: &str, file: &str, contents: &Value) {
    let path = sandbox.path(pack).join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents.to_string()).unwrap();
}

/// A stand-in for the game in `game`, and in `base` a pack with three dimensions. The End's density has no numbers.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    write(&sandbox, "game", "version.json", &json!({"pack_version": {"data_major": 107, "data_minor": 1}}));
    write(&sandbox, "game", &settings_file("overworld"), &settings(63, json!(0)));
    write(&sandbox, "game", "data/minecraft/dimension_type/overworld.json", &json!({"min_y": 0, "height": 96}));
    write(&sandbox, "base", "pack.mcmeta", &json!({"pack": {"description": "", "min_format": 107, "max_format": 107}}));
    write(&sandbox, "base", &settings_file("overworld"), &settings(63, lifted(0.5)));
    write(&sandbox, "base", &settings_file("nether"), &settings(32, lifted(0.25)));
    write(&sandbox, "base", &settings_file("end"), &settings(0, json!("test:ground")));
    let slope = json!({"type": "y_clamped_gradient", "from_y": 0, "to_y": 90, "from_value": 2, "to_value": -2});
    let hills = json!({"type": "noise", "noise": "test:hills", "xz_scale": 1, "y_scale": 0});
    write(&sandbox, "base", GROUND, &json!({"type": "add", "argument1": slope, "argument2": hills}));
    write(&sandbox, "base", HILLS, &json!({"firstOctave": -5, "amplitudes": [1, 0.5]}));
    sandbox
}

pub fn open(sandbox: &Sandbox, name: &str) -> Document {
    let mut document = Document::open(sandbox.path(name)).unwrap();
    document.set_game(&sandbox.path("game"));
    document
}

pub fn recipe_file(sandbox: &Sandbox, text: &str) -> Document {
    fs::write(sandbox.path("mine.toml"), format!("source.packs = ['base']\n{text}")).unwrap();
    open(sandbox, "mine.toml")
}

pub fn check(document: &Document) -> Recipe {
    document.check().unwrap_or_else(|error| panic!("{error}\n{}", document.text()))
}
