//! Banners for states that must not go unnoticed: a node that is shown alone, and merge conflicts.

use bevy_egui::egui::{self, Align2, Margin, Ui};

use super::Overlay;
use crate::app::document::Workbench;
use crate::app::tracked::Tracked;
use crate::app::ui::common::{difference, theme};
use crate::app::ui::editor::last_segment;

const WIDTH: f32 = 310.0;

pub(super) fn show(overlay: Overlay, mut workbench: Tracked<Workbench>) {
    let alone = workbench.solo().map(|solo| solo.title().to_owned());
    let conflicts = workbench.conflicts();
    if alone.is_none() && conflicts.is_empty() {
        return;
    }
    overlay.show(egui::Area::new("banners".into()).order(egui::Order::Foreground), Align2::LEFT_TOP, 0.0, |ui| {
        ui.set_max_width(WIDTH);
        let card = theme::card(Margin::symmetric(10, 6)).stroke((1.0, theme::ACCENT));
        if let Some(title) = alone {
            card.show(ui, |ui| solo(ui, &mut workbench, &title));
        }
        if !conflicts.is_empty() {
            card.show(ui, |ui| conflict(ui, &mut workbench));
        }
    });
}

fn solo(ui: &mut Ui, workbench: &mut Workbench, title: &str) {
    ui.colored_label(theme::ACCENT, format!("Only {} is shown as the terrain.", last_segment(title)));
    if ui.button("Show the whole world").on_hover_text("The recipe has not changed").clicked() {
        workbench.show_alone(None);
    }
}

fn conflict(ui: &mut Ui, workbench: &mut Workbench) {
    ui.colored_label(theme::ACCENT, "The file changed what you had edited. Its version is in use.");
    egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for conflict in workbench.conflicts() {
            ui.strong(conflict.name());
            difference::sides(ui, &conflict, ["Yours", "File"]);
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Use mine").on_hover_text("The file keeps its version until you save").clicked() {
            workbench.restore_conflicting_edits();
        }
        let keep = ui.button("Keep the file's").on_hover_text("Yours stays under Unsaved edits, in the list of worlds");
        if keep.clicked() {
            workbench.take_conflicts();
        }
    });
}
