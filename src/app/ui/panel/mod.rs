//! The tabs of the panel, each a scrolling list of sections.
//!
//! To add a section, write a system that takes `InMut<Ui>` and the state that it needs, as `view/screenshots.rs` does.
//! Declare its module, and add it to a tab. Sections in `view` change only the picture. Those in `world` read
//! and edit the recipe through a `form::RecipeForm`, as `world/constants.rs` does.
//!
//! The compiler does not check that a section's resources exist: add a new one with `init_resource` in [`plugin`].

mod export;
mod header;
mod keys;
mod view;
mod world;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};

use super::common::{InterfaceSystems, draw};
use super::form;
use super::workspace::{Tool, is_out_of_sight};

/// What its rows need, with its margins, in points.
pub const WIDTH: f32 = 304.0;
const MARGIN: egui::Margin = egui::Margin::symmetric(10, 8);

pub fn plugin(app: &mut App) {
    let hide_export_area = export::hide_area.run_if(is_out_of_sight(Tool::Export));
    app.add_systems(EguiPrimaryContextPass, hide_export_area.in_set(InterfaceSystems::Windows));
}

pub fn world_tab(ecs: &mut World, ui: &mut Ui) {
    egui::Frame::new().inner_margin(egui::Margin { bottom: 0, ..MARGIN }).show(ui, |ui| {
        draw(ecs, ui, header::offer_newest_draft);
        draw(ecs, ui, header::seed);
        draw(ecs, ui, header::regenerate);
        draw(ecs, ui, header::software_hint);
    });
    draw(ecs, ui, world::warnings::show);
    scroll(ui, |ui| world_sections(ecs, ui));
}

/// From top to bottom. A section that does not apply to the open world draws nothing.
fn world_sections(ecs: &mut World, ui: &mut Ui) {
    draw(ecs, ui, view::comparison::show);
    draw(ecs, ui, world::minecraft::show);
    draw(ecs, ui, world::mods::show);
    draw(ecs, ui, world::customized::show);
    draw(ecs, ui, world::terrain::show);
    draw(ecs, ui, world::rivers::show);
    draw(ecs, ui, form::entries::show);
    draw(ecs, ui, world::features::show);
    draw(ecs, ui, form::noises::show);
    draw(ecs, ui, world::constants::show);
    // The edits are beneath the sliders, so that no slider moves when its edit joins the list.
    draw(ecs, ui, world::pack_edits::show);
    draw(ecs, ui, world::bands::show);
    draw(ecs, ui, world::colours::show);
}

pub fn view_tab(ecs: &mut World, ui: &mut Ui) {
    scroll(ui, |ui| {
        draw(ecs, ui, view::settings::show);
        draw(ecs, ui, view::cutaway::show);
        draw(ecs, ui, view::screenshots::show);
    });
}

pub fn camera_tab(ecs: &mut World, ui: &mut Ui) {
    scroll(ui, |ui| {
        draw(ecs, ui, view::camera::show);
        draw(ecs, ui, view::film::show);
    });
}

pub fn export_tab(ecs: &mut World, ui: &mut Ui) {
    scroll(ui, |ui| draw(ecs, ui, export::show));
}

pub fn keys_tab(ecs: &mut World, ui: &mut Ui) {
    scroll(ui, |ui| draw(ecs, ui, keys::show));
}

/// The scroll bar lies in the margin, where it covers no control.
fn scroll(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| egui::Frame::new().inner_margin(MARGIN).show(ui, add));
}
