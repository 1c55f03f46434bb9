//! The game, the world preset and the stack of packs, in the panel. Each terrain has a sea level of its own.

use std::fs;
use std::path::{Path, PathBuf};

use bevy_egui::egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::app::document::{DocumentRequest, PersistentState};
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, settle, start, wait_for};

const OVERWORLD: &str = "data/minecraft/worldgen/noise_settings/overworld.json";

fn write(path: &Path, json: &Value) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, json.to_string()).unwrap();
}

fn settings(sea_level: i32) -> Value {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/pack").join(OVERWORLD);
    let mut settings: Value = serde_json::from_slice(&fs::read(example).unwrap()).unwrap();
    settings["sea_level"] = json!(sea_level);
    for function in settings["noise_router"].as_object_mut().unwrap().values_mut() {
        *function = json!(0);
    }
    settings
}

fn dimension(sea_level: i32) -> Value {
    json!({"type": "overworld", "generator": {"type": "noise", "settings": settings(sea_level)}})
}

fn pack(folder: &TempDir, name: &str, file: &str, contents: &Value) -> PathBuf {
    let path = folder.path().join(name);
    write(&path.join("pack.mcmeta"), &json!({"pack": {"description": "", "min_format": 61, "max_format": 107}}));
    write(&path.join(file), contents);
    path
}

fn game(folder: &TempDir, name: &str, sea_level: i32) -> PathBuf {
    let path = folder.path().join(name);
    write(&path.join("version.json"), &json!({"name": name, "pack_version": 107}));
    write(&path.join(OVERWORLD), &settings(sea_level));
    path
}

/// The sea is at 63.
fn start_on_game(folder: &TempDir) -> Explorer {
    let mut explorer = start(folder);
    explorer.open(&game(folder, "26.2", 63));
    settle(&mut explorer);
    explorer
}

fn add(explorer: &mut Explorer, pack: PathBuf) {
    explorer.send(DocumentRequest::AddPack(pack));
    settle(explorer);
}

fn choose(explorer: &mut Explorer, list: &str, entry: &str) {
    explorer.get_by_role_and_label(Role::ComboBox, list).click();
    explorer.run_steps(3);
    click(explorer, entry);
}

/// Of a world that must have no faults.
fn sea_level(explorer: &mut Explorer) -> i32 {
    assert_eq!(explorer.workbench().error(), None);
    explorer.workbench().recipe().sea_level
}

#[test]
fn packs_are_added_reordered_switched_off_and_removed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start_on_game(&folder);
    add(explorer, pack(&folder, "low", OVERWORLD, &settings(10)));
    add(explorer, pack(&folder, "high", OVERWORLD, &settings(20)).join("pack.mcmeta"));
    assert_eq!(sea_level(explorer), 20);
    assert!(explorer.get_by_label("high").rect().top() < explorer.get_by_label("low").rect().top());
    for (label, expected) in
        [("Raise low", 10), ("low", 20), ("Lower low", 20), ("Remove high", 63), ("low", 10), ("Remove low", 63)]
    {
        click(explorer, label);
        assert_eq!(sea_level(explorer), expected, "{label}");
        assert_eq!(explorer.workbench().defaults().recipe.sea_level, expected, "{label}");
    }
    explorer.workbench().undo();
    assert_eq!(sea_level(explorer), 10);

    add(explorer, folder.path().join("state"));
    assert_eq!(explorer.workbench().document().pack_list().len(), 1);
    assert_eq!(explorer.query_all_by_label_contains("not a data pack").count(), 1);
}

#[test]
fn a_dimension_comes_and_goes_with_its_pack_and_keeps_its_edits() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start_on_game(&folder);
    add(explorer, pack(&folder, "sky", "data/mine/dimension/sky.json", &dimension(11)));
    assert_eq!(sea_level(explorer), 11);
    explorer.workbench().set(&["sea_level"], 12);
    settle(explorer);
    for expected in [63, 12] {
        explorer.get_by_role_and_label(Role::CheckBox, "sky").click();
        settle(explorer);
        assert_eq!(sea_level(explorer), expected);
    }
}

#[test]
fn a_world_preset_is_chosen_from_those_of_the_packs() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start_on_game(&folder);
    let preset = json!({"dimensions": {"minecraft:overworld": dimension(21), "mine:sky": dimension(22)}});
    explorer.open(&pack(&folder, "hills", "data/mine/worldgen/world_preset/hills.json", &preset));
    settle(explorer);
    assert_eq!(sea_level(explorer), 21);
    for (list, entry, expected) in
        [("Dimension", "mine:sky", 22), ("World preset", "normal", 63), ("World preset", "mine:hills", 21)]
    {
        choose(explorer, list, entry);
        assert_eq!(sea_level(explorer), expected, "{entry}");
    }
}

#[test]
fn a_game_is_chosen_in_a_hidden_folder_and_is_remembered() {
    let folder = TempDir::new().unwrap();
    let other = game(&folder, ".hidden", 40);
    let explorer = &mut start_on_game(&folder);
    // The dialog starts in the folder of the world's file.
    explorer.save(&folder.path().join("mine.toml"));
    choose(explorer, "Game", "Another file…");
    wait_for(explorer, ".hidden");
    click(explorer, "🚫 Cancel");

    explorer.send(DocumentRequest::UseGame(Some(folder.path().join("mine.toml"))));
    assert_eq!(sea_level(explorer), 63);
    explorer.send(DocumentRequest::UseGame(Some(other.join("version.json"))));
    explorer.reload();
    assert!(sea_level(explorer) == 40 && !explorer.workbench().is_edited());
    explorer.workbench().undo();
    assert_eq!(sea_level(explorer), 63);

    let next_run = &mut start(&folder);
    next_run.open(Path::new("minecraft"));
    settle(next_run);
    assert_eq!(sea_level(next_run), 40);
    choose(next_run, "Game", "Automatic");
    assert_eq!(next_run.state_of::<PersistentState>().game(), None);
}
