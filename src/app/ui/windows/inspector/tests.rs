//! Clicks the inspector, with no window.

use std::sync::Arc;

use bevy_egui::egui::{self, accesskit::Role};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use crate::app::camera::InputCapture;
use crate::app::terrains::{LandscapeArea, Pane, Panes};
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, drag, landscape, settle, start, type_into, wait_for, wait_for_jobs};
use crate::app::view::MoveCamera;
use crate::lod::{Pose, Stream};
use crate::picture::View;
use crate::recipe::Document;
use crate::terrain::World;

const FLAT: &str = "height = 64\nsea_level = 0\n[params]\nground = 20\n\
    [noises.slow]\nkind = 'gradient'\nwavelength = 90\noctaves = 12\n\
    [functions]\ndepth = 'ground + 0.5 - y'\nripples = 'slow(x, y, z)'\ndensity = 'interpolated(depth + ripples / 8)'\n\
    [biomes.meadow]";

fn open(folder: &TempDir, tab: &str) -> Explorer {
    let mut explorer = start(folder);
    explorer.workbench().open(Document::new("flat", FLAT)).unwrap();
    explorer.run_frame();
    assert!(explorer.query_by_label(tab).is_none());
    click(&mut explorer, "Inspect");
    click(&mut explorer, tab);
    explorer
}

fn raise_the_ground(explorer: &mut Explorer) {
    explorer.workbench().set(&["params", "ground"], 30);
    explorer.run_frame();
}

#[test]
fn the_heat_map_follows_formulas_edits_and_the_camera_and_keeps_the_last_good_picture() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open(&folder, "Heat map");
    type_into(explorer, "Function", "depth");
    wait_for(explorer, "Lowest -42.5   Highest 20.5   Mean -11");
    raise_the_ground(explorer);
    wait_for(explorer, "Lowest -32.5   Highest 30.5");
    type_into(explorer, "Function", "dept");
    wait_for(explorer, "`depth`");
    explorer.get_by_label_contains("Highest 30.5");

    type_into(explorer, "Function", "z + 1000 * x");
    explorer.move_to([0.5, 0.0, 77.0]);
    let centre = explorer.get_by_label("Slice").rect().center();
    explorer.hover_at(centre);
    wait_for(explorer, "77  at 0, ");
    drag(explorer, centre, centre - egui::vec2(100.0, 0.0));
    assert_eq!(explorer.pose().yaw, 0.0);
    click(explorer, "Cross-section");
    wait_for(explorer, "stone 48%");
}

/// Looks straight down from `at`, on tiles that fill the landscape. Returns the point in their middle.
fn look_down(explorer: &mut Explorer, at: [f64; 3]) -> egui::Pos2 {
    let view = View { pose: Pose { at, yaw: 0.0, pitch: 90.0 }, distance: 64.0, ..View::default() };
    explorer.send(MoveCamera::Restore(view.clone()));
    let area = landscape(explorer);
    let viewport = explorer.state_of::<LandscapeArea>().0;
    let viewer = || view.viewer(viewport.size().into());
    let mut stream = Stream::new(Arc::new(World::new(explorer.workbench().recipe().clone())));
    while !stream.is_settled() {
        while stream.queue().make_next_tile() {}
        stream.update(&[viewer()], &view.style());
    }
    let camera = viewer().camera;
    let pane = Pane { tiles: Arc::clone(stream.shown().unwrap()), camera, viewport };
    explorer.state_of::<Panes>().0.push(pane);
    area.center()
}

/// Opens the probe, and pins it on the ground beneath `at`.
pub fn pin_probe(explorer: &mut Explorer, at: [f64; 3]) {
    for label in ["Inspect", "Probe"] {
        click(explorer, label);
    }
    let middle = look_down(explorer, at);
    explorer.hover_at(middle);
    wait_for(explorer, "Pinned");
    explorer.drag_at(middle);
    explorer.drop_at(middle);
    settle(explorer);
}

fn open_climates(folder: &TempDir) -> Explorer {
    let mut explorer = start(folder);
    explorer.open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packs/climates.toml").as_ref());
    settle(&mut explorer);
    explorer
}

#[test]
fn the_probe_names_the_block_under_the_pointer_and_a_click_pins_it_without_taking_the_cursor() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open(&folder, "Probe");
    let middle = look_down(explorer, [5.5, 60.0, -8.5]);
    // The ground is 39 blocks away, and the view is 60° high.
    let ten_blocks = landscape(explorer).height() * 10.0 / (2.0 * 39.0 * 30_f32.to_radians().tan());
    explorer.hover_at(middle - egui::vec2(ten_blocks, 0.0));
    wait_for(explorer, "stone at 15, 20, -9, in meadow");
    explorer.hover_at(middle);
    explorer.drag_at(middle);
    explorer.drop_at(middle);
    explorer.hover_at(middle + egui::vec2(0.0, 200.0));
    wait_for(explorer, "stone at 5, 20, -9");
    assert!(!explorer.state_of::<InputCapture>().holds_cursor);

    click(explorer, "Column and functions");
    raise_the_ground(explorer);
    wait_for(explorer, "10.5");
    explorer.get_by_label_contains("stone at 5, 20, -9");
    type_into(explorer, "Search the functions", "RIP");
    assert!(explorer.query_by_label("depth").is_none());
    click(explorer, "ripples");
    assert_eq!(explorer.get_by_role_and_label(Role::TextInput, "Function").value().as_deref(), Some("ripples"));
}

#[test]
fn cost_sorts_the_functions() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open(&folder, "Cost");
    wait_for(explorer, "µs a chunk");
    for (order, first) in [("Name", "density"), ("Own", "ripples"), ("Total", "density")] {
        click(explorer, order);
        let top = |name: &str| explorer.get_by_label(name).rect().top();
        assert!(["density", "depth", "ripples"].iter().all(|name| top(first) <= top(name)), "{order}");
    }
}

#[test]
fn cost_does_not_inherit_the_scrolling_of_the_probe() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let chain: String = (1..80).map(|step| format!("step{step} = 'step{} + 0.001'\n", step - 1)).collect();
    let text =
        format!("height = 64\nsea_level = 0\n[functions]\ndensity = 'step79 - y'\nstep0 = '20.5 + x / 1000'\n{chain}");
    explorer.workbench().open(Document::new("chain", &text)).unwrap();
    pin_probe(explorer, [0.5, 60.0, 0.5]);
    click(explorer, "Column and functions");
    let first_row = |explorer: &Explorer| explorer.get_all_by_label_contains("step").next().unwrap().value();
    let at_first = first_row(explorer);
    explorer.hover_at(explorer.get_by_label("Search the functions").rect().center() + egui::vec2(0.0, 100.0));
    explorer.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(0.0, -600.0),
        modifiers: egui::Modifiers::NONE,
        phase: egui::TouchPhase::Move,
    });
    explorer.run_steps(20);
    assert_ne!(first_row(explorer), at_first);
    click(explorer, "Cost");
    wait_for(explorer, "µs a chunk");
    click(explorer, "Name");
    explorer.get_by_label("density");
}

#[test]
fn a_right_click_on_a_function_opens_it_in_the_editor() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open(&folder, "Cost");
    wait_for(explorer, "µs a chunk");
    explorer.run_steps(3);
    explorer.get_by_label("ripples").click_secondary();
    wait_for(explorer, "Formula text");
    let formula = explorer.workbench().document().value(&["functions", "ripples"]).unwrap().as_str().map(String::from);
    assert_eq!(explorer.get_by_label("Formula text").value(), formula);
}

#[test]
fn the_map_names_the_biome_under_the_pointer() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open(&folder, "Heat map");
    click(explorer, "Inspect");
    click(explorer, "Map");
    explorer.get_by_value("Terrain").click();
    explorer.run_steps(3);
    // The panel has a section of that name too, and the menu is drawn after it.
    explorer.get_all_by_label("Biomes").last().unwrap().click();
    wait_for(explorer, "meadow 100%");
    explorer.hover_at(explorer.get_by_label("Map picture").rect().center());
    wait_for(explorer, "meadow. Go to");
    explorer.workbench().undo();
    explorer.run_frame();
    wait_for(explorer, "has no biomes");
}

#[test]
fn the_probe_explains_a_packs_block_and_a_term_leads_to_its_text() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open_climates(&folder);
    pin_probe(explorer, [1522.5, 120.0, 128.5]);
    for text in ["red_sand at 1522, 80, 128, in test:hot", "temperature 0.", "overworld.json:4", "✔ depth = "] {
        wait_for(explorer, text);
    }
    assert!(explorer.query_by_label("abs(…)").is_none());
    click(explorer, "Open … - 8");
    click(explorer, "abs(…)");
    explorer.event(egui::Event::Text("50".into()));
    wait_for(explorer, "50 - 8");
}

#[test]
fn shares_are_compared_with_those_of_a_and_a_biome_is_flown_to() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut open_climates(&folder);
    explorer.move_to([0.0, 150.0, 0.0]);
    click(explorer, "Inspect");
    explorer.get_all_by_label("Biomes").last().unwrap().click();
    for text in ["2 here, 2 never", "62.5%", "37.5%"] {
        wait_for(explorer, text);
    }
    click(explorer, "Pin as A");
    explorer.workbench().set(&["params", "border"], 2048);
    for text in ["+12.50", "-12.50", "Biomes: test:"] {
        wait_for(explorer, text);
    }
    click(explorer, "Overlay");
    assert!(explorer.state_of::<crate::app::view::ViewSettings>().shows_biomes());
    click(explorer, "Go to test:hot");
    wait_for_jobs(explorer);
    assert!((2048.0..2200.0).contains(&explorer.pose().at[0]), "{:?}", explorer.pose());
    click(explorer, "At y");
    wait_for(explorer, "100.0%");
}
