//! The bar along the top of the window: files, undo, and the buttons that open the tools. It wraps in a narrow window.

use bevy::prelude::{InMut, MessageWriter, Res, ResMut, World};
use bevy_egui::egui::{self, RichText, Ui};

use super::{Tool, Workspace, world_list};
use crate::app::capture::ScreenshotRequest;
use crate::app::comparison::Comparison;
use crate::app::document::Workbench;
use crate::app::ui::common::keys::command_key;
use crate::app::ui::common::{draw, theme};

const GROUP_GAP: f32 = 10.0;

pub fn show(ecs: &mut World, ui: &mut Ui) {
    let frame = egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(egui::Margin::symmetric(10, 5));
    egui::Panel::top("toolbar").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.label(RichText::new("Farlands").size(15.0).color(theme::ACCENT));
            ui.add_space(GROUP_GAP);
            draw(ecs, ui, world_list::show);
            ui.add_space(GROUP_GAP);
            draw(ecs, ui, history);
            ui.add_space(GROUP_GAP);
            draw(ecs, ui, pictures);
            ui.add_space(GROUP_GAP);
            draw(ecs, ui, tools);
        });
    });
}

fn history(InMut(ui): InMut<Ui>, mut workbench: ResMut<Workbench>) {
    let undo = ui.add_enabled(workbench.can_undo(), egui::Button::new("Undo"));
    if undo.on_hover_text(concat!(command_key!(), "+Z")).clicked() {
        workbench.undo();
    }
    let redo = ui.add_enabled(workbench.can_redo(), egui::Button::new("Redo"));
    if redo.on_hover_text(concat!(command_key!(), "+Y")).clicked() {
        workbench.redo();
    }
}

fn pictures(
    InMut(ui): InMut<Ui>,
    workbench: Res<Workbench>,
    mut comparison: ResMut<Comparison>,
    mut screenshots: MessageWriter<ScreenshotRequest>,
) {
    let help = "Keep this world on screen, to compare with what you tune next (P)";
    if ui.button("Pin as A").on_hover_text(help).clicked() {
        comparison.pin(&workbench);
    }
    if ui.button("Screenshot").on_hover_text("Save the view, with its recipe inside (F2)").clicked() {
        screenshots.write(ScreenshotRequest);
    }
}

fn tools(InMut(ui): InMut<Ui>, mut workspace: ResMut<Workspace>) {
    for (tool, name, help) in Tool::BUTTONS {
        let is_in_sight = workspace.is_in_sight(tool);
        if ui.add(egui::Button::new(name).selected(is_in_sight)).on_hover_text(help).clicked() {
            if is_in_sight {
                workspace.close(tool);
            } else {
                workspace.open(tool);
            }
        }
    }
    ui.add_space(GROUP_GAP);
    let help = "Close the tools, and put every tab back in its first place. Drag a tab to move it";
    if ui.add(egui::Button::new("Reset layout").frame_when_inactive(false)).on_hover_text(help).clicked() {
        workspace.reset_layout();
    }
}
