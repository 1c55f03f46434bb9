//! The controls that look inside the ground: the cutaway and the x-ray.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Ui};

use super::widgets::{Dial, row, section, title};
use crate::app::session::Session;
use crate::lod::Pose;
use crate::mesh::filters::cut::{Axis, Side};
use crate::mesh::filters::xray::Xray;
use crate::picture::{Cutaway, View};
use crate::recipe::{BlockId, Palette, Recipe};
use crate::terrain::WORLD_RADIUS;

/// How far from the camera the slider takes a plane, in blocks.
const SLIDER_BLOCKS: f64 = 256.0;
/// A new upright plane is this far ahead of the camera, and a level one this far below the sea.
const AHEAD_BLOCKS: i64 = 96;
const BELOW_SEA_BLOCKS: i32 = 20;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (view, recipe) = (&mut session.view, &session.workbench.shown().recipe);
    section(ui, "Cutaway and x-ray", view.style().looks_inside(), |ui| {
        cutaway(ui, view, recipe);
        ui.add_space(4.0);
        xray(ui, &mut view.xray, &recipe.palette);
    });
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

    let (name, help, middle) = match cutaway.follows {
        true => ("From camera", "Larger moves the plane east, up or south of the camera, in blocks", 0),
        false => ("Plane at", "Larger moves the plane east, up or south", cutaway.camera_block(&view.pose)),
    };
    let range = match (cutaway.axis, cutaway.follows) {
        (Axis::Y, false) => f64::from(recipe.min_y)..=f64::from(recipe.ceiling() - 1),
        _ => middle as f64 - SLIDER_BLOCKS..=middle as f64 + SLIDER_BLOCKS,
    };
    let default = first_plane(cutaway.axis, &view.pose, recipe).following(cutaway.follows, &view.pose).at as f64;
    let mut at = cutaway.at as f64;
    if (Dial { name, help, range, default, is_whole: true }).show(ui, &mut at, None) {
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
        let (mut follows, help) = (cutaway.follows, "Keeps the plane at this distance as you fly");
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

fn xray(ui: &mut Ui, xray: &mut Option<Xray>, palette: &Palette) {
    let mut blocks: Vec<_> = palette.blocks().iter().collect();
    blocks.remove(BlockId::AIR.0.into());
    blocks.sort_by_key(|block| (!is_ore(&block.name), short_name(&block.name)));
    let names = || blocks.iter().map(|block| block.name.clone());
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
    let Some(Xray::Blocks(chosen)) = xray else { return };
    ui.horizontal(|ui| {
        if ui.small_button("Tick all").on_hover_text("Then untick what is in the way").clicked() {
            chosen.extend(names());
        }
        if ui.small_button("Tick none").on_hover_text("Then tick what you are looking for").clicked() {
            chosen.clear();
        }
    });
    egui::Grid::new("x-ray blocks").min_col_width(136.0).max_col_width(136.0).show(ui, |ui| {
        for (index, block) in blocks.iter().enumerate() {
            ui.horizontal(|ui| {
                let [red, green, blue] = block.colour;
                egui::color_picker::show_color(ui, egui::Color32::from_rgb(red, green, blue), egui::Vec2::splat(12.0));
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                // A name may have been written with or without its namespace.
                let is_it = |name: &String| palette.find(name) == palette.find(&block.name);
                let mut is_shown = chosen.iter().any(is_it);
                let name = title(short_name(&block.name));
                if ui.checkbox(&mut is_shown, name).on_hover_text(format!("Shows {}", block.name)).changed() {
                    chosen.retain(|name| !is_it(name));
                    chosen.extend(is_shown.then(|| block.name.clone()));
                }
            });
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::app::session::{Memory, Workbench};
    use crate::lod::TileStyle;
    use crate::mesh::filters::cut::Cut;
    use crate::recipe::Document;

    fn after_clicking(harness: &mut Harness<Session>, labels: &[&str]) -> TileStyle {
        for label in labels {
            harness.get_by_label(label).click();
            harness.run_steps(8);
        }
        harness.state().view.style()
    }

    #[test]
    fn the_controls_set_the_style_and_leave_the_recipe_alone() {
        let folder = tempfile::tempdir().unwrap();
        let view = View { pose: Pose { at: [10.0, 150.0, 0.0], yaw: 80.0, pitch: 0.0 }, ..View::default() };
        let workbench = Workbench::new(Document::open("density").unwrap()).unwrap();
        let session = Session::new(workbench, view, folder.path().into(), Memory::open(folder.path().into()));
        let panel =
            &mut Harness::builder().with_size([300.0, 2400.0]).build_ui_state(super::super::view::sections, session);
        assert!(panel.query_by_label("Caves").is_none());
        assert_eq!(after_clicking(panel, &["Smooth"]), TileStyle::Smooth);

        let cut = Cut { axis: Axis::X, at: -86, keep: Side::Lower };
        assert_eq!(after_clicking(panel, &["Cutaway and x-ray", "X"]).cut(), Some(cut));
        assert_eq!(after_clicking(panel, &["Follow the camera"]).cut(), Some(cut));
        panel.state_mut().view.pose.at[0] += 5.0;
        assert_eq!(after_clicking(panel, &["East"]).cut(), Some(Cut { at: -81, keep: Side::Higher, ..cut }));
        after_clicking(panel, &["Follow the camera", "Face the cut"]);
        assert!(panel.state().view.pose.at[0] < -81.0 && panel.state().view.pose.axes()[2].x > 0.9);

        assert_eq!(after_clicking(panel, &["Caves"]).xray(), Some(&Xray::Caves));
        let style = after_clicking(panel, &["Chosen", "Tick none", "Dirt", "Sand", "Water", "Dirt"]);
        assert_eq!(style.xray(), Some(&Xray::Blocks(["sand".into(), "water".into()].into())));
        assert_eq!(after_clicking(panel, &["Off", "No cut"]), TileStyle::Smooth);
        assert!(!panel.state().workbench.is_edited());

        let smooth = folder.path().join("smooth.toml");
        std::fs::write(&smooth, "view.smooth = true\nfunctions.density = '70 - y'").unwrap();
        for (world, style) in [("density".as_ref(), TileStyle::PLAIN), (smooth.as_path(), TileStyle::Smooth)] {
            panel.state_mut().open(world);
            assert_eq!(panel.state().view.style(), style);
        }
    }
}
