//! Edits to a pack in the panel: the list, a file that changes beneath one, and saving them.

use std::fs;
use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Key, accesskit::Role};
use egui_kittest::kittest::Queryable;
use serde_json::json;
use tempfile::TempDir;

use crate::app::document::PersistentState;
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, drag, start, wait_for, wait_for_jobs};
use crate::picture::{Image, Shot, View};
use crate::recipe::Document;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");
pub(super) const OVERWORLD: &str = "data/minecraft/worldgen/noise_settings/overworld.json";
const NETHER: &str = "data/minecraft/worldgen/noise_settings/nether.json";
pub(super) const GROUND: &str = "data/stored/worldgen/density_function/ground.json";
pub(super) const HILLS: &str = "data/stored/worldgen/noise/hills.json";

pub(super) fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// A pack called `base` in `folder`. Its overworld has the sea at 38, and its Nether at 12.
pub(super) fn base_pack(folder: &Path) -> PathBuf {
    let files = ["pack.mcmeta", OVERWORLD, GROUND, HILLS].map(|file| ("pack", file));
    for (pack, file) in files.into_iter().chain([("nether-pack", NETHER)]) {
        write(&folder.join("base").join(file), fs::read(Path::new(STORED).join(pack).join(file)).unwrap());
    }
    folder.join("base")
}

pub(super) fn start_on_pack(folder: &TempDir) -> (Explorer, PathBuf) {
    let mut explorer = start(folder);
    let pack = base_pack(folder.path());
    explorer.open(&pack);
    explorer.run_steps(3);
    (explorer, pack)
}

fn choose_dimension(explorer: &mut Explorer, name: &str) {
    explorer.get_by_role_and_label(Role::ComboBox, "Dimension").click();
    explorer.run_steps(3);
    click(explorer, name);
}

pub(super) fn set(explorer: &mut Explorer, key: &[&str], value: impl Into<crate::recipe::Value>) {
    let workbench = explorer.workbench();
    workbench.set(key, value);
    workbench.finish_step();
    explorer.run_steps(3);
}

/// Changes a pack's file as another program would.
pub(super) fn change_file(explorer: &mut Explorer, file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(file, text.replace(from, to)).unwrap();
    explorer.reload();
    explorer.run_steps(3);
}

fn sea_level(explorer: &mut Explorer) -> i32 {
    explorer.workbench().recipe().sea_level
}

#[test]
fn the_list_has_every_dimensions_edits_by_file_and_resets_each() {
    let folder = TempDir::new().unwrap();
    let (explorer, _) = &mut start_on_pack(&folder);
    let name = explorer.get_by_role_and_label(Role::Label, "Sea level").rect();
    drag(explorer, name.left_center() + egui::vec2(150.0, 0.0), egui::pos2(900.0, 500.0));
    choose_dimension(explorer, "the_nether");
    assert_eq!(sea_level(explorer), 12);
    set(explorer, &["constants", "final_density", "argument.argument1"], 0.5);
    set(explorer, &["noises", "stored:hills", "first_octave"], -3);

    let rows = [
        "noise_settings/nether.json",
        "final_density.argument.argument1 = 0.5",
        "noise_settings/overworld.json",
        "sea_level = 96",
        "stored/noise/hills.json",
        "first_octave = -3",
    ];
    assert!(rows.map(|label| explorer.get_by_label(label).rect().top()).is_sorted());
    click(explorer, "Reset sea_level in noise_settings/overworld.json");
    assert!(explorer.query_by_label("noise_settings/overworld.json").is_none());
    assert_eq!(explorer.workbench().good().edits.len(), 2);
    click(explorer, "Undo");
    choose_dimension(explorer, "overworld");
    assert_eq!(sea_level(explorer), 96);
}

#[test]
fn a_packs_file_that_is_saved_under_an_edit_offers_the_choice() {
    let cases: [(&[&str], _, _, _); 3] = [
        (&["sea_level"], OVERWORLD, "\"sea_level\": 38", "\"sea_level\": 20"),
        (&["functions", "stored:ground"], GROUND, "\"to_y\": ", "\"to_y\": 1"),
        (&["constants", "stored:ground", "argument1.to_y"], GROUND, "\"to_y\": ", "\"to_y\": 1"),
    ];
    for (key, file, from, to) in cases {
        let folder = TempDir::new().unwrap();
        let (explorer, pack) = &mut start_on_pack(&folder);
        let digest = |explorer: &mut Explorer| explorer.workbench().recipe().terrain_digest();
        set(explorer, key, 55);
        // A change to another value is no conflict.
        change_file(explorer, &pack.join(OVERWORLD), "\"ridges\": 0", "\"ridges\": 1");
        assert!(explorer.query_by_label("Use mine").is_none());
        let mine = digest(explorer);

        change_file(explorer, &pack.join(file), from, to);
        let mut theirs = Document::open(&*pack).unwrap();
        theirs.inherit_seed(explorer.workbench().recipe().seed).unwrap();
        assert_eq!(digest(explorer), theirs.check().unwrap().terrain_digest(), "{key:?}");
        assert_eq!(explorer.state_of::<PersistentState>().recoverable_drafts().len(), 1);
        click(explorer, "Use mine");
        assert_eq!(digest(explorer), mine, "{key:?}");
        explorer.reload();
        assert!(explorer.workbench().conflicts().is_empty());
    }
}

#[test]
fn an_edit_whose_json_is_restructured_is_shown_as_set_aside() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    set(explorer, &["constants", "stored:ground", "argument1.to_y"], 55);
    fs::write(pack.join(GROUND), "1").unwrap();
    explorer.reload();
    explorer.run_steps(3);
    assert!(explorer.workbench().error().is_none());
    explorer.get_by_label("argument1.to_y = 55");
    explorer.get_by_label_contains("Set aside: the packs do not have");
}

#[test]
fn save_as_pack_overwrites_an_earlier_pack_but_no_input() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    let patch = folder.path().join("patch.zip");
    let save = |explorer: &mut Explorer, level: i64| {
        set(explorer, &["sea_level"], level);
        // The dialog starts in the folder of the world's file.
        explorer.save(&folder.path().join("mine.toml"));
        let exists = patch.exists();
        click(explorer, "Save as pack");
        wait_for(explorer, OVERWORLD);
        explorer.run_steps(3);
        click(explorer, "Save…");
        explorer.run_steps(5);
        explorer.event(egui::Event::Text("patch".into()));
        explorer.key_press(Key::Enter);
        explorer.run_steps(5);
        if exists {
            click(explorer, "Overwrite");
        }
        wait_for_jobs(explorer);
        Document::open(&patch).unwrap().check().unwrap().sea_level
    };
    assert_eq!([50, 51].map(|level| save(explorer, level)), [50, 51]);
    explorer.open(&patch);
    assert_eq!(save(explorer, 52), 51);
    explorer.get_by_label_contains("that would replace");
    explorer.open(pack);
    assert_eq!(save(explorer, 53), 53);
}

#[test]
fn a_patch_pack_finds_its_base_among_recent_worlds_or_asks_for_it() {
    let [folder, elsewhere, other_user] = [(); 3].map(|()| TempDir::new().unwrap());
    let (explorer, pack) = &mut start_on_pack(&folder);
    set(explorer, &["sea_level"], 50);
    let patch = elsewhere.path().join("patch.zip");
    explorer.workbench().document().to_pack("patch").unwrap().save(&patch).unwrap();
    explorer.open(&patch);
    assert_eq!(explorer.workbench().document().name(), "patch");
    assert_eq!(sea_level(explorer), 50);

    let explorer = &mut start(&other_user);
    explorer.open(&patch);
    explorer.run_steps(3);
    explorer.get_by_label_contains("holds only changes to the pack `base`");
    explorer.open(pack);
    assert_eq!(explorer.workbench().document().name(), "patch");
    assert_eq!(sea_level(explorer), 50);
}

#[test]
fn a_pack_takes_the_present_seed_and_a_recipe_keeps_its_own() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    set(explorer, &["seed"], 42);
    click(explorer, "Pin as A");
    explorer.open(&base_pack(folder.path()));
    assert!(explorer.workbench().recipe().seed.0 == 42 && !explorer.workbench().is_edited());
    write(&folder.path().join("mine.toml"), "source.packs = ['base']");
    explorer.open(&folder.path().join("mine.toml"));
    assert_eq!(explorer.workbench().recipe().seed.0, 0);
}

#[test]
fn a_screenshot_that_was_taken_with_other_game_data_says_so() {
    let folder = TempDir::new().unwrap();
    let game = folder.path().join("game");
    write(&game.join("version.json"), r#"{"pack_version": 61}"#);
    write(&game.join(OVERWORLD), "{}");
    let mut document = Document::open(base_pack(folder.path())).unwrap();
    document.set_game(&game);
    let shot = Shot::new(&document, View::default(), [2, 2]).unwrap();
    write(&folder.path().join("old.png"), shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap());
    let explorer = &mut start(&folder);
    explorer.open(&folder.path().join("old.png"));
    explorer.run_steps(3);
    assert_eq!(explorer.query_all_by_label_contains("taken with the data of Minecraft 1.21.4").count(), 2);
}

#[test]
fn a_draft_in_the_format_of_0_1_0_comes_back_as_the_same_world() {
    let folder = TempDir::new().unwrap();
    let file = Path::new(STORED).join("nether.toml");
    let stored = Document::open(&file).unwrap();
    let edited = stored.text().replace("sea_level = 44", "sea_level = 50").replace("0.25", "0.5");
    let pose = json!({"at": [0.0, 70.0, 0.0], "yaw": 0.0, "pitch": 20.0});
    let draft = json!({"name": "nether", "path": file, "base": stored.text(), "edited": edited, "unfinished": null, "pose": pose});
    write(&folder.path().join("state/drafts/00000000000000000001-1.json"), draft.to_string());
    let explorer = &mut start(&folder);
    click(explorer, "Restore");
    assert_eq!(explorer.workbench().document().text(), edited);
    assert_eq!(sea_level(explorer), 50);
    choose_dimension(explorer, "overworld");
    assert_eq!(sea_level(explorer), 38);
}
