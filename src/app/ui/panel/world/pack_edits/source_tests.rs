//! The way from the window to a pack's files: saving into them, and going from a function or a warning to its place.

use std::fs;

use bevy::prelude::Messages;
use bevy_egui::egui::text_edit::TextEditState;
use bevy_egui::egui::{self, OutputCommand, accesskit::Role};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::tests::{GROUND, HILLS, OVERWORLD, change_file, set, start_on_pack, write};
use crate::app::external_editor::OpenExternally;
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, settle, type_into, wait_for};

/// Clicks a widget that need not be in sight, and runs one frame.
fn activate(explorer: &mut Explorer, part_of_label: &str) {
    explorer.get_all_by_label_contains(part_of_label).next().unwrap().click_accesskit();
    explorer.step();
}

fn selected_text(explorer: &Explorer, function: &str) -> String {
    let state = TextEditState::load(&explorer.ctx, egui::Id::new(("formula", function))).unwrap();
    let text = explorer.get_by_label("Formula text").value().unwrap();
    state.cursor.char_range().unwrap().slice_str(&text).into()
}

#[test]
fn save_shows_the_changed_lines_and_then_moves_the_edits_into_the_pack() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    let read = |file: &str| fs::read_to_string(pack.join(file)).unwrap();
    let before = [OVERWORLD, HILLS].map(read);
    let opened = explorer.workbench().document().text().to_owned();
    set(explorer, &["sea_level"], 50);
    set(explorer, &["params", "lift"], 0.25);
    set(explorer, &["functions", "stored:extra"], "lift");
    set(explorer, &["functions", "final_density"], "interpolated(`stored:ground` + `stored:extra`)");
    set(explorer, &["noises", "stored:hills", "first_octave"], -3);
    let digest = explorer.workbench().recipe().terrain_digest();

    click(explorer, "Save");
    for line in [OVERWORLD, HILLS, "- \"sea_level\": 38,", "+ \"sea_level\": 50,", "A new file", "+ 0.25"] {
        explorer.get_by_label(line);
    }
    click(explorer, "Close");
    assert_eq!([OVERWORLD, HILLS].map(read), before);

    click(explorer, "Save");
    click(explorer, "Write these files");
    assert!(read(OVERWORLD).contains("\"sea_level\": 50,") && read(HILLS).contains("-3"));
    for _ in 0..2 {
        let workbench = explorer.workbench();
        assert_eq!(workbench.document().text(), opened);
        assert!(!workbench.is_edited() && workbench.conflicts().is_empty());
        assert_eq!(workbench.recipe().terrain_digest(), digest);
        assert_eq!(workbench.defaults().recipe.sea_level, 50);
        // The watcher sees the files change.
        explorer.reload();
    }
}

#[test]
fn a_file_that_changes_while_the_list_is_open_is_not_overwritten() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    set(explorer, &["sea_level"], 50);
    explorer.save(&folder.path().join("mine.toml"));
    let file = pack.join(OVERWORLD);
    activate(explorer, "Save into pack");
    settle(explorer);
    let theirs = fs::read_to_string(&file).unwrap().replace("\"lava\": 0", "\"lava\": 1");
    fs::write(&file, &theirs).unwrap();
    click(explorer, "Write these files");
    explorer.get_by_label_contains("has changed since it was read");
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    assert_eq!(explorer.workbench().good().edits.len(), 1);

    activate(explorer, "Save into pack");
    change_file(explorer, &file, "\"lava\": 1", "\"lava\": 2");
    settle(explorer);
    click(explorer, "Write these files");
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs.replace("38", "50").replace("\"lava\": 1", "\"lava\": 2"));
    assert!(explorer.workbench().good().edits.is_empty() && explorer.workbench().is_edited());
}

#[test]
fn the_editor_names_opens_and_copies_a_functions_file() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    let game = folder.path().join("game");
    write(&game.join("version.json"), r#"{"pack_version": 107}"#);
    write(&game.join(OVERWORLD), "{\"noise_router\": {\n\"final_density\": 0}}");
    explorer.open(&game);
    explorer.open(pack);
    click(explorer, "Edit");
    explorer.get_by_label(&format!("Overrides Minecraft 26.2, {OVERWORLD}:2 (read-only)"));
    activate(explorer, &format!("In base, {OVERWORLD}:11"));
    let requests: Vec<_> = explorer.state_of::<Messages<OpenExternally>>().drain().collect();
    assert_eq!(requests[0].0.editable_line(), Some((&*pack.join(OVERWORLD), 11)));

    set(explorer, &["functions", "final_density"], "interpolated(2)");
    explorer.get_by_label("In the recipe of base (not saved)");
    explorer.get_by_label(&format!("Overrides base, {OVERWORLD}:11"));
    activate(explorer, "Copy JSON");
    let json = "{ \"type\": \"interpolated\", \"argument\": 2 }\n";
    assert_eq!(explorer.output().platform_output.commands, [OutputCommand::CopyText(json.into())]);
}

#[test]
fn search_finds_text_within_formulas_and_selects_it() {
    let folder = TempDir::new().unwrap();
    let (explorer, _) = &mut start_on_pack(&folder);
    click(explorer, "Edit");
    type_into(explorer, "Search the list", "Clamped_Grad");
    explorer.get_by_role_and_label(Role::Button, "ground");
    assert!(explorer.query_by_role_and_label(Role::Button, "vein_gap").is_none());
    explorer.get_all_by_label_contains("y_clamped_gradient(").last().unwrap().click_accesskit();
    settle(explorer);
    assert_eq!(selected_text(explorer, "stored:ground"), "clamped_grad");
}

#[test]
fn a_limit_at_the_old_height_leads_to_its_number() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    let gradient = r#"{"type": "y_clamped_gradient", "from_y": 20, "to_y": 96, "from_value": 1, "to_value": -1}"#;
    write(&pack.join(GROUND), format!("{{\"type\": \"mul\", \"argument1\": 96,\n\"argument2\": {gradient}}}"));
    explorer.reload();
    set(explorer, &["height"], 256);
    wait_for(explorer, "still ends at y = 96");
    activate(explorer, "Go to ground (ground.json:2)");
    settle(explorer);
    assert_eq!(selected_text(explorer, "stored:ground"), "96");
    explorer.event(egui::Event::Text("256".into()));
    settle(explorer);
    assert_eq!(
        explorer.workbench().recipe().show_function("stored:ground").unwrap(),
        "96 * y_clamped_gradient(20, 256, 1, -1)"
    );
    explorer.key_press(egui::Key::Escape);
    settle(explorer);
    assert!(explorer.query_by_label_contains("still ends").is_none());
}

#[test]
fn a_pack_that_is_taller_than_the_game_lists_its_old_limits_without_a_warning() {
    let folder = TempDir::new().unwrap();
    let (explorer, pack) = &mut start_on_pack(&folder);
    let game = folder.path().join("game");
    write(&game.join("version.json"), r#"{"pack_version": 107}"#);
    let lower = fs::read_to_string(pack.join(OVERWORLD)).unwrap().replace("\"height\": 96", "\"height\": 80");
    write(&game.join(OVERWORLD), lower);
    explorer.open(&game);
    explorer.open(pack);
    settle(explorer);
    click(explorer, "Limits at the old height");
    explorer.get_by_label_contains("still ends at y = 80");
    assert!(explorer.query_by_label("Warnings").is_none());
}
