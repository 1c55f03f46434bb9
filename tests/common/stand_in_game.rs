//! A stand-in for the game's data, and recipes that use it.

use std::fs;
use std::path::{Path, PathBuf};

use farlands::recipe::{Document, NewPack, Recipe};
use serde_json::json;

use super::Sandbox;

pub const SPIRES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires");
pub const SETTINGS: &str = "data/minecraft/worldgen/noise_settings/overworld.json";

/// A stand-in for the game, with the format of its data packs.
pub fn game(sandbox: &Sandbox, format: u32) -> PathBuf {
    let version = json!({"pack_version": {"data_major": format, "data_minor": 1}}).to_string();
    let room = json!({"min_y": -64, "height": 384, "logical_height": 384}).to_string();
    let files =
        [("version.json", &*version), (SETTINGS, "{}"), ("data/minecraft/dimension_type/overworld.json", &room)];
    let game = sandbox.path(&format!("game-{format}"));
    for (name, text) in files {
        let path = game.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text)).expect("it is writable");
    }
    game
}

pub fn recipe(game: &Path, text: &str) -> Document {
    let mut document = Document::new("mine", text);
    document.set_game(game);
    document
}

pub fn on_spires(game: &Path, text: &str) -> Document {
    recipe(game, &format!("source.packs = ['{SPIRES}']\n{text}"))
}

pub fn check(document: &Document) -> Recipe {
    document.check().unwrap_or_else(|error| panic!("{error}"))
}

pub fn pack(document: &Document) -> NewPack {
    document.to_pack("new").unwrap_or_else(|error| panic!("{error}"))
}
