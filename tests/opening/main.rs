//! What people have in hand: packs about any dimension, saved worlds, servers, and the games that launchers install.
//!
//! Each terrain here has a sea level of its own, by which the tests tell which was opened.
#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod launchers;
mod packs;
mod saved_worlds;

use std::fs;
use std::path::Path;

use common::Sandbox;
use serde_json::{Value, json};

const SETTINGS_FOLDER: &str = "data/minecraft/worldgen/noise_settings";

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

fn settings(sea_level: i32) -> Value {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/pack").join(SETTINGS_FOLDER);
    let mut settings: Value = serde_json::from_slice(&fs::read(example.join("overworld.json")).unwrap()).unwrap();
    settings["sea_level"] = json!(sea_level);
    for function in settings["noise_router"].as_object_mut().unwrap().values_mut() {
        *function = json!(0);
    }
    settings
}

/// `settings` are an id, or written in place.
fn dimension(settings: impl Into<Value>) -> Value {
    let biomes = json!({"type": "minecraft:fixed", "biome": "minecraft:plains"});
    let generator = json!({"type": "minecraft:noise", "settings": settings.into(), "biome_source": biomes});
    json!({"type": "minecraft:overworld", "generator": generator})
}

fn preset(overworld_settings: impl Into<Value>) -> Value {
    json!({"dimensions": {"minecraft:overworld": dimension(overworld_settings)}})
}

impl Sandbox {
    /// With a stand-in for the game in `game`. Its seas are at 63, and at 70 if amplified, 32 in the Nether and 1 in
    /// the End.
    fn with_game() -> Self {
        let sandbox = Self::new();
        write(&sandbox.path("game/version.json"), json!({"id": "26.2", "pack_version": 107}).to_string());
        for (name, sea_level) in [("overworld", 63), ("amplified", 70), ("nether", 32), ("end", 1)] {
            write(&sandbox.path(&format!("game/{SETTINGS_FOLDER}/{name}.json")), settings(sea_level).to_string());
        }
        write(&sandbox.path("game/data/minecraft/dimension_type/overworld.json"), r#"{"min_y": 0, "height": 96}"#);
        sandbox
    }

    /// Each file is given by its path within `data`, without the extension.
    fn write_pack(&self, name: &str, files: &[(&str, Value)]) {
        let meta = json!({"pack": {"description": "", "min_format": 107, "max_format": 107}});
        write(&self.path(name).join("pack.mcmeta"), meta.to_string());
        for (file, contents) in files {
            write(&self.path(name).join(format!("data/{file}.json")), contents.to_string());
        }
    }

    /// The sea level of the world that `arguments` give, and the notes. Or else the error.
    fn try_open(&self, arguments: &str) -> Result<(i32, String), String> {
        let mut command = self.command(&format!("sample {arguments} --function sea_level 0,0,0"));
        command.env("HOME", self.path("home")).env_remove("XDG_DATA_HOME").env_remove("XDG_CONFIG_HOME");
        let output = command.output().unwrap();
        let told = String::from_utf8(output.stderr).unwrap();
        match String::from_utf8(output.stdout).unwrap().split_whitespace().last() {
            Some(value) if output.status.success() => Ok((value.parse::<f64>().unwrap() as i32, told)),
            _ => Err(told),
        }
    }

    /// Asserts that `arguments` give the sea at this level, with a note that has `note` in it.
    #[track_caller]
    fn assert_opens(&self, arguments: &str, sea_level: i32, note: &str) {
        let (found, told) = self.try_open(arguments).unwrap_or_else(|error| panic!("{arguments}: {error}"));
        assert!(found == sea_level && told.contains(note), "{arguments}: {found}: {told}");
        assert!(!note.is_empty() || !told.contains("note:"), "{arguments}: {told}");
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let error = self.try_open(arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}
