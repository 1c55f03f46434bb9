//! Opens, drags and resizes the docked tools, with no window.

use bevy_egui::egui::{self, Key, Rect, accesskit::Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::{FILE, Layout, Tool, Workspace};
use crate::app::status::Status;
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, drag, harness, landscape, settle, type_into};
use crate::picture::View;
use crate::recipe::Document;

const HINT: &str = "Fly with W, A, S and D";

fn start_at(folder: &TempDir, points: [f32; 2], scale_factor: f32) -> Explorer {
    let builder = Harness::builder().with_size(points).with_pixels_per_point(scale_factor);
    harness(builder, folder, Document::open("density").unwrap(), View::default())
}

fn start(folder: &TempDir) -> Explorer {
    start_at(folder, [1280.0, 720.0], 1.0)
}

/// The tile that holds a tool which is in sight.
fn tile(explorer: &Explorer, tool: Tool) -> Rect {
    let workspace = explorer.state().world().resource::<Workspace>();
    workspace.tree.tiles.rect(workspace.tile(tool)).unwrap_or_else(|| panic!("{tool:?} is out of sight"))
}

fn drag_tab(explorer: &mut Explorer, tool: Tool, to: egui::Pos2) {
    let tab = explorer.get_by_role_and_label(Role::Button, tool.title()).rect();
    drag(explorer, tab.left_center() + egui::vec2(12.0, 0.0), to);
}

fn assert_nothing_covers_the_landscape(explorer: &Explorer) {
    let workspace = explorer.state().world().resource::<Workspace>();
    let landscape = landscape(explorer).shrink(1.0);
    assert!(landscape.is_positive() && Layout::of(&workspace.tree, None).is_valid(), "{:?}", workspace.tree);
    for tool in Tool::PANEL.into_iter().chain(workspace.open_tools()).filter(|&tool| workspace.is_in_sight(tool)) {
        assert!(!tile(explorer, tool).intersects(landscape), "{tool:?} covers the landscape");
    }
}

#[test]
fn tools_take_their_room_from_the_landscape_at_any_size_and_give_it_back() {
    for (points, scale_factor) in [([1280.0, 720.0], 1.0), ([854.0, 480.0], 1.5), ([3840.0, 2160.0], 1.0)] {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start_at(&folder, points, scale_factor);
        let whole = landscape(explorer);
        assert!((whole.left() - 306.0).abs() < 1.0 && whole.max == points.into(), "{whole:?}");
        for (tool, button, _) in Tool::BUTTONS {
            explorer.get_by_label(button).click_accesskit();
            settle(explorer);
            assert_nothing_covers_the_landscape(explorer);
            assert!(tile(explorer, tool).area() > 0.2 * whole.area(), "{tool:?} does not grow with the window");
            assert!(landscape(explorer).area() > 0.25 * whole.area());
        }
        explorer.key_press(Key::F1);
        settle(explorer);
        assert_eq!(landscape(explorer), explorer.ctx.viewport_rect());
        explorer.key_press(Key::F1);
        settle(explorer);
        for _ in Tool::BUTTONS {
            explorer.get_all_by_label("Close").next().unwrap().click_accesskit();
            settle(explorer);
        }
        assert_eq!(landscape(explorer), whole);
    }
}

#[test]
fn the_view_the_film_the_exports_and_the_keys_need_no_scrolling_at_720p() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    let tabs =
        [("View", "Where they go"), ("Camera", "Make the film"), ("Export", "Save as pack"), ("Keys", "Right click")];
    for (tab, last_control) in tabs {
        click(explorer, tab);
        assert!(explorer.ctx.viewport_rect().contains_rect(explorer.get_by_label(last_control).rect()), "{tab}");
    }
}

#[test]
fn a_layout_is_made_by_dragging_outlasts_the_run_and_is_reset() {
    let folder = TempDir::new().unwrap();
    let mut explorer = start(&folder);
    let at_first = landscape(&explorer);
    drag(&mut explorer, at_first.left_center() - egui::vec2(1.0, 0.0), egui::pos2(401.0, 300.0));
    assert!((tile(&explorer, Tool::World).width() - 400.0).abs() < 2.0 && explorer.pose().yaw == 0.0);
    click(&mut explorer, "Gallery");
    let lower_half = tile(&explorer, Tool::World).lerp_inside(egui::vec2(0.5, 0.8));
    drag_tab(&mut explorer, Tool::Gallery, lower_half);
    let [world, gallery] = [Tool::World, Tool::Gallery].map(|tool| tile(&explorer, tool));
    assert!(gallery.top() > world.bottom() && gallery.x_range() == world.x_range(), "{world:?} {gallery:?}");
    click(&mut explorer, "Keys");
    assert_eq!([Tool::Keys, Tool::Gallery].map(|tool| tile(&explorer, tool)), [world, gallery]);
    let arranged = landscape(&explorer);
    drop(explorer);

    let mut explorer = start(&folder);
    assert_eq!(landscape(&explorer), arranged);
    assert!(tile(&explorer, Tool::Keys).max.distance(world.max) < 1.0);
    click(&mut explorer, "Gallery");
    click(&mut explorer, "Gallery");
    assert!(tile(&explorer, Tool::Gallery).min.distance(gallery.min) < 1.0, "a closed tool keeps its place");
    click(&mut explorer, "Reset layout");
    drop(explorer);
    assert_eq!(landscape(&start(&folder)), at_first);
}

#[test]
fn wherever_tabs_are_dropped_none_is_lost_and_none_covers_the_landscape() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start_at(&folder, [2560.0, 1440.0], 1.0);
    let tools = [Tool::Keys, Tool::View, Tool::Gallery, Tool::Variations];
    click(explorer, "Gallery");
    click(explorer, "Seeds");
    let mut random = fastrand::Rng::with_seed(1);
    let mut moves = 0;
    for round in 0..30 {
        let tool = tools[round % tools.len()];
        let anywhere = egui::pos2(random.f32() * 2560.0, 40.0 + random.f32() * 1400.0);
        let to = if round % 5 == 0 { landscape(explorer).center() } else { anywhere };
        let before = Layout::of(&explorer.state_of::<Workspace>().tree, None);
        drag_tab(explorer, tool, to);
        assert_nothing_covers_the_landscape(explorer);
        moves += usize::from(Layout::of(&explorer.state_of::<Workspace>().tree, None) != before);
    }
    assert!(moves > 20, "only {moves} tabs moved");
}

#[test]
fn a_damaged_or_incomplete_layout_gives_the_default() {
    let folder = TempDir::new().unwrap();
    let usual = landscape(&start(&folder));
    std::fs::create_dir_all(folder.path().join("state")).unwrap();
    for (text, is_reported) in [(r#"{"layout": "landscape"}"#, false), (r#"{"panel_width": -5}"#, false), ("{", true)] {
        std::fs::write(folder.path().join("state").join(FILE), text).unwrap();
        let explorer = &mut start(&folder);
        assert_eq!(landscape(explorer), usual, "{text}");
        assert_eq!(explorer.query_by_label_contains("workspace.json was damaged").is_some(), is_reported, "{text}");
    }
}

#[test]
fn the_hint_on_flying_goes_for_good_once_it_is_used() {
    let folder = TempDir::new().unwrap();
    let mut explorer = start(&folder);
    type_into(&mut explorer, "Seed", "was");
    explorer.get_by_label_contains(HINT);
    explorer.key_press(Key::W);
    click(&mut explorer, "Reset layout");
    assert!(explorer.query_by_label_contains(HINT).is_none());
    drop(explorer);
    assert!(start(&folder).query_by_label_contains(HINT).is_none());
}

#[test]
fn the_way_out_of_the_ground_stays_in_sight_beside_the_tools() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut start(&folder);
    explorer.state_of::<Status>().is_buried = true;
    click(explorer, "Edit");
    click(explorer, "Inspect");
    assert!(landscape(explorer).contains_rect(explorer.get_by_label("Rise above it").rect()));
}
