//! Tests of the panel and the shortcuts.

use bevy::prelude::DetectChanges;
use bevy_egui::egui::{self, Key, Modifiers, accesskit::Role};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::testing::{Explorer, click, drag, landscape, settle, start, type_into, wait_for, wait_for_jobs, wait_until};
use crate::app::camera::{CameraMode, FlySpeed, InputCapture};
use crate::app::capture::SweepRequest;
use crate::app::comparison::{Comparison, Split};
use crate::app::document::{PersistentState, Workbench};
use crate::app::testing::{Driver, Sent};
use crate::app::view::{CameraPose, ViewSettings};
use crate::lod::Pose;
use crate::picture::{Image, Shot, View};
use crate::recipe::Document;

/// Drags a slider off the panel, far past its upper end.
fn drag_to_the_top(explorer: &mut Explorer, name: &str) {
    let name = explorer.get_by_role_and_label(Role::Label, name).rect();
    drag(explorer, name.left_center() + egui::vec2(150.0, 0.0), egui::pos2(900.0, 500.0));
}

fn relief(explorer: &mut Explorer) -> f64 {
    explorer.workbench().recipe().params[1].value
}

#[test]
fn a_drag_edits_the_world_undoes_in_one_step_and_leaves_the_camera_still() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    assert!(!explorer.workbench().is_edited());
    drag_to_the_top(explorer, "Relief");
    assert_eq!((relief(explorer), explorer.pose()), (160.0, Pose::default()));
    assert!(explorer.has_regenerated());
    click(explorer, "Undo");
    assert!(relief(explorer) == 60.0 && !explorer.workbench().can_undo());
    click(explorer, "Redo");
    assert_eq!(relief(explorer), 160.0);
    click(explorer, "Reset Relief");
    assert!(!explorer.workbench().is_edited());
}

#[test]
fn gestures_reach_the_camera_only_from_the_landscape() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let mut speed_after_wheel_at = |x| {
        explorer.hover_at(egui::pos2(x, 300.0));
        let unit = egui::MouseWheelUnit::Line;
        let phase = egui::TouchPhase::Move;
        explorer.event(egui::Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, 1.0),
            modifiers: Modifiers::NONE,
            phase,
        });
        explorer.run_steps(3);
        explorer.state_of::<FlySpeed>().blocks_per_second
    };
    assert_eq!([100.0, 800.0].map(&mut speed_after_wheel_at), [80.0, 100.0]);
    drag(explorer, egui::pos2(700.0, 300.0), egui::pos2(900.0, 300.0));
    assert!(explorer.pose().yaw > 10.0 && !explorer.state_of::<InputCapture>().holds_cursor);
}

#[test]
fn with_live_off_only_regenerate_regenerates() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    click(explorer, "Live");
    type_into(explorer, "Seed", "hello");
    assert!(!explorer.has_regenerated() && explorer.workbench().shown().recipe.seed.0 == 3);
    click(explorer, "Regenerate");
    assert!(explorer.has_regenerated() && explorer.workbench().shown().recipe.seed.0 == 99_162_322);
}

#[test]
fn saving_takes_in_what_is_being_typed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let file = folder.path().join("mine.toml");
    explorer.save(&file);
    explorer.get_by_role_and_label(Role::TextInput, "Seed").click();
    explorer.run_steps(2);
    explorer.key_press_modifiers(Modifiers::COMMAND, Key::A);
    explorer.get_by_role_and_label(Role::TextInput, "Seed").type_text("77");
    explorer.run_steps(2);
    explorer.key_press_modifiers(Modifiers::COMMAND, Key::S);
    explorer.run_steps(2);
    assert!(std::fs::read_to_string(file).unwrap().contains("seed = 77\n"));
}

#[test]
fn what_is_typed_after_save_as_is_the_files_name() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    explorer.save(&folder.path().join("mine.toml"));
    click(explorer, "Save as");
    explorer.event(egui::Event::Text("other".into()));
    explorer.key_press(Key::Enter);
    explorer.run_steps(3);
    assert_eq!(explorer.workbench().document().path(), Some(&*folder.path().join("other.toml")));
}

#[test]
fn colours_and_the_view_regenerate_nothing() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    click(explorer, "View");
    drag_to_the_top(explorer, "Haze");
    explorer.workbench().set(&["blocks", "grass"], "#ff0000");
    assert!(explorer.state_of::<ViewSettings>().with_pose(Pose::default()).haze == 8.0 && !explorer.has_regenerated());
    assert!(explorer.workbench().shown().recipe.palette.blocks().iter().any(|block| block.colour == [255, 0, 0]));
}

#[test]
fn bad_input_leaves_the_last_good_world_and_says_why() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let broken = folder.path().join("broken.toml");
    std::fs::write(&broken, "sede = 1").unwrap();
    explorer.open(&broken);
    explorer.workbench().set(&["noises", "shape", "wavelength"], 0);
    explorer.run_steps(3);
    explorer.get_by_label_contains("did you mean `seed`?");
    explorer.get_by_label_contains("noises.shape.wavelength: expected");
    assert!(!explorer.has_regenerated());
}

#[test]
fn the_camera_goes_where_it_is_told_and_bookmarks_outlast_the_run() {
    let folder = TempDir::new().unwrap();
    let mut explorer = start(&folder);
    click(&mut explorer, "Camera");
    type_into(&mut explorer, "Go to", "-1000000000 90, 12.5");
    type_into(&mut explorer, "Go to", "1, 2, nan");
    click(&mut explorer, "Bookmark");
    drop(explorer);
    let explorer = &mut start(&folder);
    click(explorer, "Camera");
    click(explorer, "density at -1000000000, 90, 12");
    assert_eq!(explorer.pose().at, [-1e9, 90.0, 12.5]);
}

#[test]
fn go_to_takes_x_and_z_alone_and_a_success_clears_its_error() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    explorer.move_to([0.0, 5.0, 0.0]);
    click(explorer, "Camera");
    type_into(explorer, "Go to", "north");
    explorer.get_by_label_contains("is not a place");
    type_into(explorer, "Go to", "500, -70");
    let [x, y, z] = explorer.pose().at;
    assert!((x, z) == (500.0, -70.0) && y > 63.0, "{x} {y} {z}");
    assert!(explorer.query_by_label_contains("is not a place").is_none());
}

#[test]
fn the_longest_seed_fits_its_box() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let font = egui::TextStyle::Body.resolve(&explorer.ctx.global_style());
    let text = explorer.ctx.fonts_mut(|fonts| fonts.layout_no_wrap(i64::MIN.to_string(), font, egui::Color32::WHITE));
    assert!(explorer.get_by_role_and_label(Role::TextInput, "Seed").rect().width() > text.size().x + 8.0);
}

#[test]
fn unsaved_edits_are_offered_at_the_next_start_until_they_are_saved() {
    let folder = TempDir::new().unwrap();
    let mut explorer = start(&folder);
    drag_to_the_top(&mut explorer, "Relief");
    // Not even moving on to another world loses them.
    explorer.open("highlands".as_ref());
    drop(explorer);

    let mut explorer = start(&folder);
    click(&mut explorer, "Restore");
    assert_eq!(relief(&mut explorer), 160.0);
    let file = folder.path().join("mine.toml");
    explorer.save(&file);
    explorer.run_steps(1);
    drop(explorer);

    let explorer = &mut start(&folder);
    assert!(explorer.query_by_label("Restore").is_none());
    assert_eq!(explorer.state_of::<PersistentState>().recent(), std::slice::from_ref(&file));
    let expected = Document::open("density").unwrap().text().replace("relief = { value = 60", "relief = { value = 160");
    assert_eq!(std::fs::read_to_string(file).unwrap(), expected);
}

#[test]
fn a_and_b_list_their_differences_and_share_the_window() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    click(explorer, "Pin as A");
    drag_to_the_top(explorer, "Relief");
    explorer.get_by_label("relief:  A 60,  B 160");
    let [from, to] = [0.6, 0.78].map(|share| landscape(explorer).lerp_inside(egui::vec2(share, 0.4)));
    drag(explorer, from, to);
    assert!((explorer.state_of::<Comparison>().wipe - 0.78).abs() < 0.02 && explorer.pose() == Pose::default());
    explorer.key_press(Key::F);
    click(explorer, "Take A");
    assert_eq!((relief(explorer), explorer.state_of::<Comparison>().split), (60.0, Split::OnlyA));
}

#[test]
fn a_sliders_menu_asks_for_a_sweep_and_changes_nothing() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    explorer.get_by_role_and_label(Role::Slider, "Relief").click_secondary();
    explorer.run_steps(3);
    click(explorer, "Sweep relief");
    assert_eq!(
        explorer.state_of::<Sent>().sweeps,
        [SweepRequest(crate::compare::Variation::range("params.relief", 0.0, 160.0, 6))]
    );
    assert!(!explorer.workbench().is_edited());
}

#[test]
fn a_slider_of_whole_numbers_is_swept_in_whole_numbers() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    for label in ["Terrain", "Colour bands", "Colour by height"] {
        click(explorer, label);
    }
    explorer.get_by_role_and_label(Role::Slider, "Bands").click_secondary();
    explorer.run_steps(3);
    click(explorer, "Sweep bands");
    let sweeps = explorer.state_of::<Sent>().sweeps.clone();
    let [SweepRequest(variation)] = &sweeps[..] else { panic!("{sweeps:?}") };
    let sweep = crate::compare::Sweep::new(explorer.workbench().document(), std::slice::from_ref(variation)).unwrap();
    let counts: Vec<_> = sweep.cells.iter().map(|(_, recipe)| recipe.bands.list.len()).collect();
    assert_eq!(counts, [1, 14, 26, 39, 51, 64]);
}

#[test]
fn a_click_on_the_map_goes_there_above_the_ground() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    click(explorer, "Map");
    let centre = explorer.get_by_label("Map picture").rect().center();
    drag(explorer, centre, centre + egui::vec2(-50.0, 20.0));
    click(explorer, "Map picture");
    let [x, y, z] = explorer.pose().at;
    assert!((x, z) == (800.0, -320.0) && y > 63.0, "{x} {y} {z}");
}

#[test]
fn the_panel_exports_through_the_file_dialog() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    // The dialog starts in the folder of the world's file.
    explorer.save(&folder.path().join("mine.toml"));
    for label in ["Export", "Export…"] {
        click(explorer, label);
    }
    click(explorer, "📥  Save");
    wait_for_jobs(explorer);
    assert!(std::fs::read(folder.path().join("mine.glb")).unwrap().starts_with(b"glTF"));
}

#[test]
fn the_export_area_is_dragged_on_the_map_and_goes_to_an_engines_folder() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    explorer.save(&folder.path().join("mine.toml"));
    for label in ["Export", "Map"] {
        click(explorer, label);
    }
    // The map starts at 16 blocks to a point, and the area at 512 blocks a side.
    for (handle, points) in [("Move the export area", [-30.0, 10.0]), ("Resize the export area", [-16.0, -24.0])] {
        let centre = explorer.get_by_label(handle).rect().center();
        drag(explorer, centre, centre + egui::Vec2::from(points));
    }
    explorer.get_by_role_and_label(Role::ComboBox, "Format").click();
    settle(explorer);
    for label in ["A folder for Godot", "Export…", "🗀  Open"] {
        click(explorer, label);
    }
    wait_for_jobs(explorer);
    let [x, _, z] = explorer.pose().at.map(|blocks| blocks as i64);
    let text = std::fs::read_to_string(folder.path().join("mine-godot/import.txt")).unwrap();
    let expected = format!("256 by 128 m, and its north-west corner is at x = {}, z = {}.", x - 736, z - 96);
    assert!(text.contains(&expected), "{text}");
}

#[test]
fn the_gallery_restores_the_world_the_camera_or_both_and_compares_two() {
    let folder = TempDir::new().unwrap();
    for seed in [11, 22] {
        let mut document = Document::open("density").unwrap();
        document.set(&["seed"], seed).unwrap();
        let view = View { pose: Pose { yaw: seed as f32, ..Pose::default() }, ..View::default() };
        let png = Shot::new(&document, view, [4, 4]).unwrap().to_png(&Image::from_fn([4, 4], |_, _| [9; 3])).unwrap();
        std::fs::write(folder.path().join(format!("{seed}.png")), png).unwrap();
    }
    let explorer = &mut start(&folder);
    click(explorer, "Gallery");
    wait_until(explorer, "both pictures", |explorer| explorer.query_all_by_label("Compare").count() == 2);
    // The newest, 22, is first. The panel has a tab called Camera too, which comes before them.
    let mut after = |label: &str, from_last: usize| {
        explorer.run_steps(2);
        explorer.get_all_by_label(label).rev().nth(from_last).unwrap().click();
        explorer.run_steps(2);
        (
            explorer.workbench().recipe().seed.0,
            explorer.pose().yaw,
            explorer.state_of::<Comparison>().pinned.as_ref().map(|a| a.recipe.seed.0),
        )
    };
    assert_eq!(after("World", 0), (11, 0.0, None));
    assert_eq!(after("Camera", 1), (11, 22.0, None));
    assert_eq!(after("Open 11.png", 0), (11, 11.0, None));
    after("Compare", 1);
    assert_eq!(after("Compare", 0), (11, 22.0, Some(22)));
}

#[test]
fn a_packs_numbers_are_sliders_and_its_screenshot_waits_for_it() {
    let folder = TempDir::new().unwrap();
    let pack = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires"));
    let explorer = &mut start(&folder);
    explorer.open(pack);
    assert!(explorer.has_regenerated());
    explorer.key_press(Key::P);
    let before = explorer.workbench().recipe().terrain_digest();
    explorer.run_steps(3);
    for label in ["Terrain", "Noises", "spires:land"] {
        click(explorer, label);
    }
    drag_to_the_top(explorer, "Amplitude 0");
    let tuned = explorer.workbench().recipe().terrain_digest();
    let shot = Shot::new(explorer.workbench().document(), View::default(), [2, 2]).unwrap();
    click(explorer, "Take A");
    assert!(tuned != before && explorer.workbench().recipe().terrain_digest() == before);

    let elsewhere = TempDir::new().unwrap();
    let picture = elsewhere.path().join("shared.png");
    std::fs::write(&picture, shot.to_png(&Image::from_fn([2, 2], |_, _| [0; 3])).unwrap()).unwrap();
    let explorer = &mut start(&elsewhere);
    explorer.open(&picture);
    explorer.run_steps(3);
    explorer.get_by_label_contains("made with the pack `spires`");
    explorer.open(pack);
    assert_eq!(explorer.workbench().recipe().terrain_digest(), tuned);
}

#[test]
fn a_choice_of_packs_and_a_stand_in_are_offered_and_a_mods_switch_is_a_control() {
    let folder = TempDir::new().unwrap();
    let settings = "data/minecraft/worldgen/noise_settings/overworld.json";
    let blank = include_str!("../../../assets/blank-settings.json");
    let mut json: serde_json::Value = serde_json::from_str(blank).unwrap();
    let switch = serde_json::json!({"type": "tectonic:config", "option": "desert_dunes"});
    json["noise_router"]["final_density"] =
        serde_json::json!({"type": "add", "argument1": {"type": "wet:river"}, "argument2": switch});
    for name in ["first", "second"] {
        let path = folder.path().join("repository").join(name).join(settings);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, json.to_string()).unwrap();
    }
    let explorer = &mut start(&folder);
    explorer.open(&folder.path().join("repository"));
    settle(explorer);
    let density = |explorer: &mut Explorer| {
        let recipe = explorer.workbench().recipe();
        recipe.graph.as_constant(recipe.density)
    };
    click(explorer, "Open second");
    click(explorer, "Stand 0 in for wet:river");
    assert!(explorer.workbench().document().pack_paths()[0].ends_with("second"));
    assert!(explorer.query_by_label("Not now").is_none());
    explorer.get_by_label_contains("a constant stands in");
    assert_eq!(density(explorer), Some(1.0));
    explorer.get_by_role_and_label(Role::CheckBox, "Desert dunes").click();
    settle(explorer);
    assert_eq!(density(explorer), Some(0.0));
}

#[test]
fn a_noise_changes_its_kind_and_style_and_is_copied_as_code() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    for label in ["Terrain", "Noises", "Shape", "Ridged"] {
        click(explorer, label);
    }
    for kind in ["minecraft", "fnl:cellular"] {
        explorer.get_by_role_and_label(Role::ComboBox, "Kind").click();
        settle(explorer);
        click(explorer, kind);
        assert!(explorer.workbench().error().is_none() && explorer.has_regenerated());
    }
    explorer.get_by_label("Copy as code").click();
    explorer.step();
    let copied = format!("{:?}", explorer.output().platform_output.commands);
    assert!(copied.contains("NoiseType::Cellular") && copied.contains("FractalType::Ridged"), "{copied}");
}

#[test]
fn bands_are_turned_on_listed_reordered_split_and_removed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    for label in ["Terrain", "Colour bands", "Colour by height", "One by one"] {
        click(explorer, label);
    }
    let mut after_top = |button: &str| {
        explorer.get_all_by_label_contains(button).next().unwrap().click();
        explorer.run_steps(3);
        (explorer.has_regenerated(), explorer.workbench().recipe().bands.list.clone())
    };
    let ((_, before), (is_regenerated, swapped)) = (after_top("One by one"), after_top("with the band below"));
    assert!(!is_regenerated && swapped[10].colour == before[11].colour && swapped[11].colour == before[10].colour);
    assert_eq!(after_top("Add a band").1.len(), 13);
    assert_eq!(after_top("Remove this band").1.len(), 12);
    assert!(after_top("Colour by height").0 && explorer.workbench().recipe().bands.strata.is_empty());
}

#[test]
fn edits_to_a_pack_are_saved_as_a_new_one_and_what_is_in_the_way_is_named() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let recipe = folder.path().join("mine.toml");
    std::fs::write(&recipe, concat!("source.packs = ['", env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires']"))
        .unwrap();
    explorer.open(&recipe);
    explorer.workbench().set(&["functions", "spires:caves"], "sin(y)");
    explorer.run_steps(3);
    click(explorer, "Save as pack");
    wait_for(explorer, "The game has no `sin`");
    explorer.run_steps(3);
    assert!(explorer.query_by_label("Save…").is_none());
    click(explorer, "Close");

    explorer.workbench().set(&["functions", "spires:caves"], 1);
    click(explorer, "Save as pack");
    wait_for(explorer, "data/spires/worldgen/density_function/caves.json");
    explorer.run_steps(3);
    click(explorer, "Save…");
    explorer.run_steps(5);
    explorer.event(egui::Event::Text("no-caves".into()));
    explorer.key_press(Key::Enter);
    wait_for(explorer, "Saved ");
    let mut saved = Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires")).unwrap();
    saved.add_packs(&[folder.path().join("no-caves.zip")]).unwrap();
    assert_eq!(saved.check().unwrap().terrain_digest(), explorer.workbench().recipe().terrain_digest());
}

#[test]
fn undoing_back_to_a_faulty_text_shows_the_last_good_world_of_that_recipe() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let workbench = explorer.workbench();
    workbench.set(&["seed"], 77);
    workbench.set(&["functions", "density"], "1 +");
    workbench.open(Document::open("hash").unwrap()).unwrap();
    workbench.undo();
    assert!(workbench.error().is_some());
    assert_eq!((workbench.good().document.name(), workbench.recipe().seed.0), ("density", 77));
}

#[test]
fn brackets_step_through_seeds() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let first = explorer.workbench().recipe().seed.0;
    let mut press = |modifiers, key| {
        explorer.key_press_modifiers(modifiers, key);
        explorer.run_steps(3);
        explorer.workbench().recipe().seed.0 - first
    };
    assert_eq!(press(Modifiers::NONE, Key::CloseBracket), 1);
    assert_eq!(press(Modifiers::CTRL | Modifiers::ALT, Key::CloseBracket), 2);
    assert_eq!(press(Modifiers::NONE, Key::OpenBracket), 1);
    assert_eq!(press(Modifiers::COMMAND, Key::Z), 2);
}

#[test]
fn frames_without_an_edit_mark_nothing_as_changed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    for label in ["Pin as A", "Edit", "Presets", "Camera"] {
        click(explorer, label);
    }
    let change_ticks = |explorer: &Explorer| {
        let world = explorer.state().world();
        [
            world.resource_ref::<Workbench>().last_changed(),
            world.resource_ref::<Comparison>().last_changed(),
            world.resource_ref::<CameraPose>().last_changed(),
            world.resource_ref::<ViewSettings>().last_changed(),
        ]
    };
    let before = change_ticks(explorer);
    explorer.run_steps(5);
    assert_eq!(change_ticks(explorer), before);
    click(explorer, "World");
    click(explorer, "Live");
    let after = change_ticks(explorer);
    assert!(after[0] != before[0] && after[1..] == before[1..]);
}

#[test]
fn the_state_folder_of_0_1_0_gives_its_files_bookmarks_and_drafts() {
    let folder = TempDir::new().unwrap();
    let state = folder.path().join("state");
    let pose = r#"{"at": [12.5, 190.0, -7.0], "yaw": 45.0, "pitch": 20.0}"#;
    let lists = format!(r#"{{"recent": ["/worlds/old.toml"], "bookmarks": [{{"name": "Old peak", "pose": {pose}}}]}}"#);
    let draft = format!(
        r#"{{"name": "old", "path": null, "base": "functions.density = '50 - y'",
        "edited": "seed = 9\nfunctions.density = '50 - y'", "unfinished": null, "pose": {pose}}}"#
    );
    std::fs::create_dir_all(state.join("drafts")).unwrap();
    std::fs::write(state.join("state.json"), lists).unwrap();
    std::fs::write(state.join("drafts/00001798900000000000-4242.json"), draft).unwrap();

    let explorer = &mut start(&folder);
    assert!(explorer.notices().is_empty());
    assert_eq!(explorer.state_of::<PersistentState>().recent(), [std::path::Path::new("/worlds/old.toml")]);
    click(explorer, "Restore");
    assert_eq!(explorer.workbench().recipe().seed.0, 9);
    explorer.move_to([0.0, 100.0, 0.0]);
    click(explorer, "Camera");
    click(explorer, "Old peak");
    assert_eq!(explorer.pose(), Pose { at: [12.5, 190.0, -7.0], yaw: 45.0, pitch: 20.0 });
}

#[test]
fn g_and_o_choose_how_the_camera_moves_unless_they_are_typed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let mut press = |key| {
        explorer.key_press(key);
        explorer.run_steps(3);
        *explorer.state_of::<CameraMode>()
    };
    assert_eq!([Key::G, Key::O, Key::O].map(&mut press), [CameraMode::Walk, CameraMode::Orbit, CameraMode::Fly]);
    explorer.get_by_role_and_label(Role::TextInput, "Seed").click();
    explorer.run_steps(3);
    for key in [Key::G, Key::CloseBracket] {
        explorer.key_press(key);
    }
    explorer.run_steps(3);
    assert!(*explorer.state_of::<CameraMode>() == CameraMode::Fly && !explorer.workbench().is_edited());
}
