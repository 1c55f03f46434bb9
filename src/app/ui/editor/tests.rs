//! Drives each tab of the editor, with no window.

use std::fs;
use std::path::PathBuf;

use bevy::app::App;
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use crate::app::comparison::Comparison;
use crate::app::testing::Driver;
use crate::app::ui::testing::{harness, is_typing, landscape, wait_for, wait_until};
use crate::picture::View;
use crate::recipe::Document;

const DENSITY: &str = "60 + abs(hills) - y # level";
const SHAPE: &str = "spline(x, [[0, 0, 0], [10, spline(z, [[0, 2, 0], [8, 6, 0]]), 0], [20, 8, 0]])";

struct Explorer {
    harness: Harness<'static, App>,
    folder: TempDir,
}

impl Explorer {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let recipe = format!(
            "[noises.land]\nkind = 'gradient'\nwavelength = 90\n\n\
             [functions]\ndensity = \"{DENSITY}\"\nhills = \"30 * land(x, z)\"\nshape = \"{SHAPE}\"\n"
        );
        fs::write(folder.path().join("world.toml"), recipe).unwrap();
        Self::open(folder.path().join("world.toml"), folder)
    }

    fn open(world: PathBuf, folder: TempDir) -> Self {
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.02);
        let harness = harness(builder, &folder, Document::open(world).unwrap(), View::default());
        let mut explorer = Self { harness, folder };
        explorer.settle();
        // The layout is remembered, so after a restart it is open already.
        if explorer.harness.query_by_label("Editor").is_none() {
            explorer.click("Edit");
        }
        explorer
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("world.toml")
    }

    fn restart(self) -> Self {
        let file = self.file();
        drop(self.harness);
        Self::open(file, self.folder)
    }

    fn text(&mut self, function: &str) -> String {
        let workbench = self.harness.workbench();
        crate::edit::SymbolTable::new(workbench.document(), workbench.recipe())
            .function(function)
            .unwrap()
            .text()
            .into()
    }

    fn settle(&mut self) {
        self.harness.run_steps(5);
    }

    fn wait_for(&mut self, part: &str) {
        wait_for(&mut self.harness, part);
        self.settle();
    }

    fn open_splines(&mut self) {
        for label in ["shape", "Splines"] {
            self.click(label);
        }
        self.wait_for("Point 1");
    }

    fn shows(&self, part: &str) -> bool {
        self.harness.query_all_by_label_contains(part).next().is_some()
    }

    /// Clicks the first button with this label. It need not be in sight.
    fn click(&mut self, label: &str) {
        self.harness.get_all_by_role_and_label(Role::Button, label).next().unwrap().click_accesskit();
        self.settle();
    }

    fn press(&mut self, pos: Pos2, button: PointerButton) {
        self.harness.hover_at(pos);
        self.settle();
        for pressed in [true, false] {
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }

    fn drag(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.settle();
        self.harness.drag_at(from);
        for step in 1..=4 {
            self.harness.hover_at(from + by * step as f32 / 4.0);
        }
        self.harness.drop_at(from + by);
        self.settle();
    }

    /// Types over whatever has the focus.
    fn retype(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    fn answer(&mut self, text: &str) {
        self.retype(text);
        self.harness.key_press(Key::Enter);
        self.settle();
    }

    fn type_formula(&mut self, text: &str) {
        self.press(self.centre("Formula text"), PointerButton::Primary);
        self.retype(text);
    }

    fn centre(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    fn first_word(&self) -> Pos2 {
        self.harness.get_by_label("Formula text").rect().min + vec2(10.0, 9.0)
    }

    fn graph_to_screen(&self) -> TSTransform {
        self.harness
            .ctx
            .memory(|memory| memory.to_global.values().copied().find(|transform| transform.scaling != 1.0))
            .unwrap()
    }

    /// Where something in the graph is on the screen.
    fn in_graph(&self, label: &str) -> Rect {
        self.graph_to_screen() * self.harness.get_all_by_label(label).next().unwrap().rect()
    }
}

#[test]
fn typing_regenerates_and_triggers_no_shortcut() {
    let mut explorer = Explorer::new();
    explorer.type_formula("70 - y");
    explorer.harness.key_press(Key::P);
    explorer.settle();
    assert!(is_typing(&explorer.harness) && explorer.harness.state_of::<Comparison>().pinned.is_none());
    assert!(explorer.harness.has_regenerated());
    explorer.drag(landscape(&explorer.harness).center(), vec2(40.0, 0.0));
    assert!(!is_typing(&explorer.harness));
    explorer.click("Undo");
    assert_eq!(explorer.text("density"), DENSITY);
}

#[test]
fn a_half_typed_formula_outlasts_a_switch_and_a_restart() {
    let mut explorer = Explorer::new();
    explorer.type_formula("70 - y");
    let world = explorer.harness.workbench().recipe().terrain_digest();
    explorer.retype("70 - y + abs(");
    assert!(explorer.shows("the formula ends"));
    for label in ["hills", "Nodes", "Back", "Splines", "Formula"] {
        explorer.click(label);
    }
    let mut explorer = explorer.restart();
    explorer.click("Restore");
    assert_eq!(explorer.harness.get_by_label("Formula text").value().unwrap(), "70 - y + abs(");
    assert_eq!(explorer.harness.workbench().recipe().terrain_digest(), world);
}

#[test]
fn a_number_is_dragged_and_then_made_a_slider() {
    let mut explorer = Explorer::new();
    explorer.drag(explorer.first_word(), vec2(40.0, 0.0));
    assert_eq!(explorer.text("density"), DENSITY.replace("60", "80"));
    explorer.press(explorer.first_word(), PointerButton::Secondary);
    explorer.click("Make a slider");
    explorer.answer("hills");
    assert!(explorer.shows("already a function"));
    explorer.answer("base");
    assert_eq!(explorer.text("density"), DENSITY.replace("60", "base"));
    assert!(explorer.shows("Base") && explorer.harness.workbench().recipe().params[0].value == 80.0);
}

#[test]
fn a_function_is_inserted_around_the_selection_and_a_name_leads_to_its_function() {
    let mut explorer = Explorer::new();
    explorer.type_formula("hills");
    explorer.harness.hover_at(explorer.first_word());
    explorer.settle();
    for pressed in [true, false] {
        let pos = explorer.first_word();
        let button = PointerButton::Primary;
        let modifiers = Modifiers::COMMAND;
        explorer.harness.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
    }
    explorer.settle();
    explorer.type_formula("x - 1");
    explorer.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    explorer.settle();
    explorer.press(explorer.centre("Insert"), PointerButton::Primary);
    explorer.answer("clam");
    assert_eq!([explorer.text("density"), explorer.text("hills")], ["hills", "clamp(x - 1, -1, 1)"]);
}

#[test]
fn names_are_added_renamed_and_removed() {
    let mut explorer = Explorer::new();
    let world = explorer.harness.workbench().recipe().terrain_digest();
    explorer.click("land");
    explorer.click("Rename");
    explorer.answer("waves");
    assert_eq!(explorer.text("hills"), "30 * waves(x, z)");
    assert_eq!(explorer.harness.workbench().recipe().terrain_digest(), world);
    explorer.click("Remove");
    assert!(explorer.shows("still used by hills"));
    explorer.click("Add a parameter");
    explorer.answer("spare");
    assert_eq!(explorer.harness.workbench().recipe().params.len(), 1);
    explorer.click("Remove");
    assert!(explorer.harness.workbench().recipe().params.is_empty());
}

#[test]
fn what_is_typed_after_naming_a_function_becomes_its_formula() {
    let mut explorer = Explorer::new();
    explorer.click("Add a function");
    explorer.answer("level");
    assert!(is_typing(&explorer.harness));
    explorer.harness.event(Event::Text("hills / 24".into()));
    explorer.settle();
    assert_eq!([explorer.text("level"), explorer.text("density")], ["hills / 24", DENSITY]);

    // After a new name for an old function, keys fly again.
    explorer.click("Rename");
    explorer.answer("terrace");
    assert!(!is_typing(&explorer.harness) && explorer.text("terrace") == "hills / 24");
}

#[test]
fn a_packs_function_is_overridden_and_reverted() {
    let mut explorer =
        Explorer::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires").into(), TempDir::new().unwrap());
    explorer.type_formula("70 - y");
    assert!(explorer.harness.workbench().document().text().contains("final_density = \"70 - y\""));
    explorer.click("Revert");
    assert!(!explorer.harness.workbench().is_edited());
}

#[test]
fn nodes_are_added_wired_and_removed() {
    let mut explorer = Explorer::new();
    explorer.click("Nodes");
    explorer.click("Add");
    explorer.answer("land(x, z");
    for label in ["Formula", "Nodes"] {
        explorer.click(label);
    }
    assert_eq!(explorer.text("density"), format!("{DENSITY}\n# loose: land(x, z)"));

    // Pins are on a node's edges, level with their rows.
    let zoom = explorer.graph_to_screen().scaling;
    let right_edge = explorer.in_graph("Show land alone as the terrain").right() + 6.5 * zoom;
    let output = Pos2::new(right_edge, explorer.in_graph("x").center().y);
    explorer.drag(output, explorer.in_graph("value").left_center() - vec2(12.5 * zoom, 0.0) - output);
    assert_eq!(explorer.text("density"), "land(x, z) # level\n# loose: 60 + abs(hills) - y");

    explorer.click("Undo");
    explorer.press(explorer.in_graph("abs").center(), PointerButton::Secondary);
    explorer.click("Remove node");
    assert!(explorer.text("density").starts_with("60 + hills - y"));
}

#[test]
fn named_functions_open_and_pictures_arrive() {
    let mut explorer = Explorer::new();
    explorer.click("Nodes");
    assert!(!explorer.shows("Show land alone"));
    explorer.click("Open hills");
    assert!(explorer.shows("Show land alone"));
    for caption in ["From above", "From the side"] {
        explorer.wait_for(caption);
    }
}

#[test]
fn a_nodes_menu_opens_its_heat_map() {
    let mut explorer = Explorer::new();
    explorer.type_formula("60 + abs(clamp(x, -7, -5)) - y");
    explorer.click("Nodes");
    explorer.press(explorer.in_graph("abs").center(), PointerButton::Secondary);
    explorer.click("Show its heat map");
    let function = explorer.harness.get_by_role_and_label(Role::TextInput, "Function").value();
    assert_eq!(function.as_deref(), Some("abs(clamp(x, -7, -5))"));
    explorer.wait_for("Lowest 5   Highest 7");
}

#[test]
fn a_node_shown_alone_is_not_saved() {
    let mut explorer = Explorer::new();
    let file = explorer.file();
    let world = explorer.harness.workbench().recipe().terrain_digest();
    let before = fs::read_to_string(&file).unwrap();
    let shown = |explorer: &mut Explorer| {
        assert!(explorer.harness.has_regenerated());
        explorer.harness.workbench().shown().recipe.terrain_digest()
    };
    explorer.click("Nodes");
    explorer.click("Show abs alone as the terrain");
    assert_ne!(shown(&mut explorer), world);
    explorer.click("Save");
    assert_eq!(fs::read_to_string(&file).unwrap(), before);
    explorer.click("Show the whole world");
    assert_eq!(shown(&mut explorer), world);
}

#[test]
fn spline_points_are_dragged_added_and_removed_at_any_depth() {
    let mut explorer = Explorer::new();
    explorer.open_splines();
    let at = |explorer: &mut Explorer, x, z| {
        let recipe = explorer.harness.workbench().recipe();
        recipe.graph.sample(recipe.function("shape").unwrap(), [x, 0.0, z])
    };
    explorer.drag(explorer.centre("Point 2"), vec2(0.0, -20.0));
    let rise = at(&mut explorer, 10.0, 0.0) - 2.0;
    assert!(rise > 0.5 && (at(&mut explorer, 10.0, 8.0) - 6.0 - rise).abs() < 1e-5);
    explorer.click("Undo");
    assert_eq!(explorer.text("shape"), SHAPE);

    explorer.click("Step in");
    explorer.drag(explorer.centre("Slope, right end"), vec2(0.0, -20.0));
    assert!(at(&mut explorer, 10.0, -8.0) < 1.0);
    explorer.click("Undo");
    explorer.click("Add a point after it");
    assert_eq!(explorer.text("shape"), SHAPE.replace("[8, 6", "[4, 4, 0.75], [8, 6"));
    explorer.click("Remove the point");
    explorer.press(explorer.centre("x = 10"), PointerButton::Primary);
    explorer.drag(explorer.centre("Point 1"), vec2(400.0, 0.0));
    assert!(explorer.harness.workbench().error().is_none() && explorer.text("shape").starts_with("spline(x, [[9."));
}

#[test]
fn a_splines_inner_coordinate_follows_the_camera() {
    let mut explorer = Explorer::new();
    explorer.open_splines();
    let [x, y, _] = explorer.harness.pose().at;
    explorer.harness.move_to([x, y, 5.5]);
    let is_at_camera = |harness: &Harness<_>| {
        harness.get_by_role_and_label(Role::Slider, "z").accesskit_node().numeric_value() == Some(5.0)
    };
    wait_until(&mut explorer.harness, "the camera's z", is_at_camera);
}

#[test]
fn spline_points_out_of_order_are_marked_and_can_be_sorted() {
    let mut explorer = Explorer::new();
    explorer.open_splines();
    let field = explorer.harness.get_by_role_and_label(Role::SpinButton, "At").rect().center();
    explorer.press(field, PointerButton::Primary);
    explorer.answer("25");
    assert!(explorer.shows("ascending order"));
    explorer.click("Sort");
    assert!(explorer.harness.workbench().error().is_none() && explorer.text("shape").ends_with("[25, 0, 0]])"));
}

#[test]
fn a_formula_changed_here_and_in_the_file_loses_neither_version() {
    let mut explorer = Explorer::new();
    explorer.type_formula("70 - y +");
    let theirs = fs::read_to_string(explorer.file()).unwrap().replace(DENSITY, "90 - y").replace("30 *", "31 *");
    fs::write(explorer.file(), theirs).unwrap();
    explorer.harness.reload();
    explorer.settle();
    assert!(explorer.text("density") == "90 - y" && explorer.shows("70 - y +"));

    let mut explorer = explorer.restart();
    explorer.click("Restore");
    assert_eq!(explorer.text("density"), "90 - y");
    explorer.click("Use mine");
    assert_eq!([explorer.text("density"), explorer.text("hills")], ["70 - y +", "31 * land(x, z)"]);
    assert!(!explorer.shows("Use mine"));
}

#[test]
fn a_half_typed_formula_survives_a_change_elsewhere_in_the_file() {
    let mut explorer = Explorer::new();
    explorer.type_formula("70 - y +");
    fs::write(explorer.file(), fs::read_to_string(explorer.file()).unwrap().replace("30 *", "31 *")).unwrap();
    explorer.harness.reload();
    assert_eq!([explorer.text("density"), explorer.text("hills")], ["70 - y +", "31 * land(x, z)"]);
    assert!(explorer.harness.workbench().conflicts().is_empty());
}

#[test]
fn several_points_are_moved_and_scaled_together_over_the_curve_of_a() {
    let mut explorer = Explorer::new();
    explorer.click("Pin as A");
    explorer.open_splines();
    assert!(explorer.shows("Dashed: A") && explorer.shows("follows the camera, where it reads z"));
    let at = |explorer: &mut Explorer, x| {
        let recipe = explorer.harness.workbench().recipe();
        recipe.graph.sample(recipe.function("shape").unwrap(), [x, 0.0, 0.0])
    };
    let pos = explorer.centre("Point 3");
    explorer.harness.hover_at(pos);
    let modifiers = Modifiers::SHIFT;
    explorer.harness.event(Event::ModifiersChanged(modifiers));
    for pressed in [true, false] {
        explorer.harness.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
    }
    explorer.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    explorer.settle();
    explorer.drag(pos, vec2(0.0, -12.0));
    let rise = at(&mut explorer, 0.0);
    assert!(rise > 0.0 && (at(&mut explorer, 20.0) - 8.0 - rise).abs() < 1e-5 && at(&mut explorer, 10.0) == 2.0);

    explorer.click("Undo");
    explorer.click("Select all");
    explorer.drag(explorer.centre("Scale, top"), vec2(0.0, 20.0));
    let factor = at(&mut explorer, 20.0) / 8.0;
    assert!(factor < 1.0 && at(&mut explorer, 0.0) == 0.0 && (at(&mut explorer, 10.0) - 2.0 * factor).abs() < 1e-5);
    let width = explorer.centre("Point 3").x - explorer.centre("Point 1").x;
    explorer.drag(explorer.centre("Scale, right side"), vec2(-width / 2.0, 0.0));
    assert!(
        explorer.text("shape").starts_with("spline(x, [[0, 0, 0], [5, spline(z, [[0, "),
        "{}",
        explorer.text("shape")
    );
}

#[test]
fn a_splines_value_is_given_as_a_height_if_the_ground_follows_it() {
    let mut explorer = Explorer::new();
    explorer.type_formula("50 + 2 * shape - y");
    explorer.open_splines();
    explorer.press(explorer.centre("Point 3"), PointerButton::Primary);
    explorer.wait_for("y 66");
}

#[test]
fn nodes_show_their_values_at_the_probe_and_their_pictures_zoom() {
    let mut explorer = Explorer::new();
    explorer.type_formula("abs(x - 100) - y");
    explorer.click("Nodes");
    explorer.wait_for("1024 blocks wide around the camera");
    explorer.click("Zoom the pictures in");
    explorer.wait_for("512 blocks wide around the camera");
    crate::app::ui::windows::inspector::tests::pin_probe(&mut explorer.harness, [5.5, 200.0, -8.5]);
    explorer.wait_for("At the probe it is 95,");
    assert!(explorer.shows("At the probe it is -95,"));
}

#[test]
fn fitting_brings_every_node_into_view() {
    let mut explorer = Explorer::new();
    explorer.type_formula(&format!("{}hills{} - y", "abs(".repeat(30), ")".repeat(30)));
    explorer.click("Nodes");
    explorer.click("Fit");
    let left = explorer.harness.get_by_label("Formula").rect().left();
    let right = explorer.harness.get_by_label("Add").rect().right();
    for title in ["density", "hills"] {
        let eye = explorer.in_graph(&format!("Show {title} alone as the terrain"));
        assert!(left < eye.left() && eye.right() < right, "{title} is at {eye}");
    }
}
