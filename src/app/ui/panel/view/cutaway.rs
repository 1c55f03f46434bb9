//! The controls that look inside the ground: the cutaway and the x-ray.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Weak};

use bevy::prelude::{DetectChangesMut, InMut, Local, MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, Ui};

use crate::app::document::{CheckedWorld, Workbench};
use crate::app::ui::common::widgets::{SliderRow, row, section, title, visible_rows};
use crate::app::view::{CameraPose, MoveCamera, ViewSettings};
use crate::lod::Pose;
use crate::mesh::filters::cut::{Axis, Side};
use crate::mesh::filters::xray::Xray;
use crate::picture::{Cutaway, View};
use crate::recipe::{Block, BlockId, Palette, Recipe};
use crate::terrain::WORLD_RADIUS;

/// How far from the camera the slider takes a plane, in blocks.
const SLIDER_BLOCKS: f64 = 256.0;
/// A new upright plane is this far ahead of the camera, and a level one this far below the sea.
const AHEAD_BLOCKS: i64 = 96;
const BELOW_SEA_BLOCKS: i32 = 20;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<ViewSettings>,
    pose: Res<CameraPose>,
    workbench: Res<Workbench>,
    mut camera: MessageWriter<MoveCamera>,
    mut order: Local<BlockOrder>,
) {
    let mut view = settings.with_pose(pose.0);
    let world = workbench.shown();
    section(ui, "Cutaway and x-ray", view.style().looks_inside(), |ui| {
        cutaway(ui, &mut view, &world.recipe);
        ui.add_space(4.0);
        xray_mode(ui, &mut view.xray, &world.recipe.palette);
        if let Some(Xray::Blocks(chosen)) = &mut view.xray {
            block_list(ui, chosen, &world.recipe.palette, order.of(world));
        }
    });
    if view.pose != pose.0 {
        camera.write(MoveCamera::To(view.pose));
    }
    settings.set_if_neq(ViewSettings::of(&view));
}

/// A plane across `axis` that the camera is likely to see.
fn first_plane(axis: Axis, pose: &Pose, recipe: &Recipe) -> Cutaway {
    let at_camera = Cutaway { axis, at: 0, keep: Side::Lower, follows: true }.following(false, pose);
    if axis == Axis::Y {
        let lowest = recipe.min_y + recipe.height.cast_signed() / 8;
        let at = (recipe.sea_level - BELOW_SEA_BLOCKS).clamp(lowest, recipe.ceiling() - 1).into();
        return Cutaway { at, ..at_camera };
    }
    let ahead = pose.axes()[2][axis as usize].signum() as i64;
    Cutaway { at: at_camera.at + ahead * AHEAD_BLOCKS, ..at_camera }.facing(pose)
}

fn cutaway(ui: &mut Ui, view: &mut View, recipe: &Recipe) {
    let help = "Slices the world by a plane across this axis, to show its caves, aquifers and ores";
    row(ui, "Cut across", help, |ui, _| {
        for (axis, name) in [(None, "No cut"), (Some(Axis::X), "X"), (Some(Axis::Y), "Y"), (Some(Axis::Z), "Z")] {
            let is_chosen = view.cutaway.map(|cutaway| cutaway.axis) == axis;
            if ui.selectable_label(is_chosen, name).on_hover_text(help).clicked() && !is_chosen {
                view.cutaway = axis.map(|axis| first_plane(axis, &view.pose, recipe));
            }
        }
    });
    let Some(cutaway) = &mut view.cutaway else { return };

    let (name, help, middle) = if cutaway.follows {
        ("From camera", "Larger moves the plane east, up or south of the camera, in blocks", 0)
    } else {
        ("Plane at", "Larger moves the plane east, up or south", cutaway.camera_block(&view.pose))
    };
    let range = match (cutaway.axis, cutaway.follows) {
        (Axis::Y, false) => f64::from(recipe.min_y)..=f64::from(recipe.ceiling() - 1),
        _ => middle as f64 - SLIDER_BLOCKS..=middle as f64 + SLIDER_BLOCKS,
    };
    let default = first_plane(cutaway.axis, &view.pose, recipe).following(cutaway.follows, &view.pose).at as f64;
    let mut at = cutaway.at as f64;
    if (SliderRow { name, help, range, default, is_whole: true }).show(ui, &mut at, None) {
        cutaway.at = (at as i64).clamp(-WORLD_RADIUS, WORLD_RADIUS);
    }
    let help = "The side of the plane that stays";
    row(ui, "Keep", help, |ui, _| {
        let names = [["West", "East"], ["Below", "Above"], ["North", "South"]][cutaway.axis as usize];
        for (side, name) in [Side::Lower, Side::Higher].into_iter().zip(names) {
            ui.selectable_value(&mut cutaway.keep, side, name).on_hover_text(help);
        }
    });
    ui.horizontal(|ui| {
        let mut follows = cutaway.follows;
        let help = "Keeps the plane at this distance as you fly";
        if ui.checkbox(&mut follows, "Follow the camera").on_hover_text(help).changed() {
            *cutaway = cutaway.following(follows, &view.pose);
        }
        if ui.button("Face the cut").on_hover_text("Puts the camera in front of the cut face").clicked() {
            view.pose = cutaway.overlook(&view.pose, recipe);
        }
    });
}

fn is_ore(name: &str) -> bool {
    name.ends_with("_ore")
}

/// Without its namespace.
fn short_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// The order of the x-ray's list, which is sorted once for each world.
#[derive(Default)]
pub struct BlockOrder {
    world: Weak<CheckedWorld>,
    indices: Vec<usize>,
}

impl BlockOrder {
    /// Indices into the palette of every block but air: ores first, and then by name.
    fn of(&mut self, world: &Arc<CheckedWorld>) -> &[usize] {
        if self.world.as_ptr() != Arc::as_ptr(world) {
            let blocks = world.recipe.palette.blocks();
            self.world = Arc::downgrade(world);
            self.indices = (0..blocks.len()).filter(|&index| index != usize::from(BlockId::AIR.0)).collect();
            self.indices.sort_by_key(|&index| (!is_ore(&blocks[index].name), short_name(&blocks[index].name)));
        }
        &self.indices
    }
}

fn xray_mode(ui: &mut Ui, xray: &mut Option<Xray>, palette: &Palette) {
    let names = || palette.blocks().iter().map(|block| block.name.clone());
    row(ui, "X-ray", "Hides all but the caves or some blocks. It reaches as far as Detail", |ui, _| {
        ui.selectable_value(xray, None, "Off").on_hover_text("Shows everything");
        let help = "Shows the hollows under the ground as solid shapes, coloured by height or by their fluid";
        ui.selectable_value(xray, Some(Xray::Caves), "Caves").on_hover_text(help);
        let is_chosen = matches!(xray, Some(Xray::Blocks(_)));
        let button = ui.selectable_label(is_chosen, "Chosen").on_hover_text("Shows only the blocks that you tick");
        if button.clicked() && !is_chosen {
            let ores: BTreeSet<_> = names().filter(|name| is_ore(name)).collect();
            let fluids = || names().filter(|name| matches!(palette.find(name), Some(BlockId::WATER | BlockId::LAVA)));
            *xray = Some(Xray::Blocks(if ores.is_empty() { fluids().collect() } else { ores }));
        }
    });
    if xray.is_some() {
        ui.weak("It shows only what is near. Look down to see it.");
    }
}

/// A tick box for each block in `order`, in two columns.
fn block_list(ui: &mut Ui, chosen: &mut BTreeSet<String>, palette: &Palette, order: &[usize]) {
    let blocks = palette.blocks();
    ui.horizontal(|ui| {
        if ui.small_button("Tick all").on_hover_text("Then untick what is in the way").clicked() {
            chosen.extend(order.iter().map(|&index| blocks[index].name.clone()));
        }
        if ui.small_button("Tick none").on_hover_text("Then tick what you are looking for").clicked() {
            chosen.clear();
        }
    });
    // A name may have been written with or without its namespace, so blocks are compared by id.
    let ticked: HashSet<_> = chosen.iter().filter_map(|name| palette.find(name)).map(|id| usize::from(id.0)).collect();
    visible_rows(ui, order.len().div_ceil(2), |ui, row| {
        ui.columns(2, |columns| {
            for (ui, &index) in columns.iter_mut().zip(&order[2 * row..]) {
                let block = &blocks[index];
                let mut is_ticked = ticked.contains(&index);
                if block_checkbox(ui, block, &mut is_ticked) {
                    let id = palette.find(&block.name);
                    chosen.retain(|name| palette.find(name) != id);
                    if is_ticked {
                        chosen.insert(block.name.clone());
                    }
                }
            }
        });
    });
}

/// Says whether it was clicked.
fn block_checkbox(ui: &mut Ui, block: &Block, is_ticked: &mut bool) -> bool {
    let row = ui.horizontal(|ui| {
        let [red, green, blue] = block.colour;
        egui::color_picker::show_color(ui, egui::Color32::from_rgb(red, green, blue), egui::Vec2::splat(12.0));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.checkbox(is_ticked, title(short_name(&block.name))).on_hover_text(format!("Shows {}", block.name)).changed()
    });
    row.inner
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::app::testing::Driver;
    use crate::app::ui::testing::{Explorer, harness};
    use crate::lod::TileStyle;
    use crate::mesh::filters::cut::Cut;
    use crate::recipe::Document;

    fn shown_style(panel: &mut Explorer) -> TileStyle {
        let pose = panel.pose();
        panel.state_of::<ViewSettings>().with_pose(pose).style()
    }

    fn after_clicking(panel: &mut Explorer, labels: &[&str]) -> TileStyle {
        for label in labels {
            panel.get_by_label(label).click();
            panel.run_steps(8);
        }
        shown_style(panel)
    }

    #[test]
    fn the_controls_set_the_style_and_leave_the_recipe_alone() {
        let folder = tempfile::tempdir().unwrap();
        let view = View { pose: Pose { at: [10.0, 150.0, 0.0], yaw: 80.0, pitch: 0.0 }, ..View::default() };
        let builder = egui_kittest::Harness::builder().with_size([1280.0, 2400.0]);
        let panel = &mut harness(builder, &folder, Document::open("density").unwrap(), view);
        assert!(panel.query_by_label("Caves").is_none());
        assert_eq!(after_clicking(panel, &["View", "Smooth"]), TileStyle::Smooth);

        let cut = Cut { axis: Axis::X, at: -86, keep: Side::Lower };
        assert_eq!(after_clicking(panel, &["Cutaway and x-ray", "X"]).cut(), Some(cut));
        assert_eq!(after_clicking(panel, &["Follow the camera"]).cut(), Some(cut));
        panel.move_to([15.0, 150.0, 0.0]);
        assert_eq!(after_clicking(panel, &["East"]).cut(), Some(Cut { at: -81, keep: Side::Higher, ..cut }));
        after_clicking(panel, &["Follow the camera", "Face the cut"]);
        assert!(panel.pose().at[0] < -81.0 && panel.pose().axes()[2].x > 0.9);

        assert_eq!(after_clicking(panel, &["Caves"]).xray(), Some(&Xray::Caves));
        let style = after_clicking(panel, &["Chosen", "Tick none", "Dirt", "Sand", "Water", "Dirt"]);
        assert_eq!(style.xray(), Some(&Xray::Blocks(["sand".into(), "water".into()].into())));
        assert_eq!(after_clicking(panel, &["Off", "No cut"]), TileStyle::Smooth);
        assert!(!panel.workbench().is_edited());

        let smooth = folder.path().join("smooth.toml");
        std::fs::write(&smooth, "view.smooth = true\nfunctions.density = '70 - y'").unwrap();
        for (world, style) in [("density".as_ref(), TileStyle::PLAIN), (smooth.as_path(), TileStyle::Smooth)] {
            panel.open(world);
            assert_eq!(shown_style(panel), style);
        }
    }

    #[test]
    fn long_lists_of_blocks_lay_out_only_the_rows_in_sight() {
        let folder = tempfile::tempdir().unwrap();
        let blocks: String = (0..5000).map(|index| format!("kind{index} = '#102030'\n")).collect();
        let document = Document::new("many", &format!("functions.density = '70 - y'\n[blocks]\n{blocks}"));
        let builder = egui_kittest::Harness::builder().with_size([1280.0, 2400.0]);
        let panel = &mut harness(builder, &folder, document, View::default());
        for labels in [&["View", "Cutaway and x-ray", "Chosen"][..], &["World", "Colours"]] {
            for label in labels {
                panel.get_by_label(label).click_accesskit();
                panel.run_steps(3);
            }
            let rows = panel.query_all_by_label_contains("Kind").count();
            assert!((10..600).contains(&rows), "{rows} rows after {labels:?}");
        }
    }
}
