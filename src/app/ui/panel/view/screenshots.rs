//! The section "Screenshots".

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;

use crate::app::capture::CaptureSettings;
use crate::app::tracked::Tracked;
use crate::app::ui::common::widgets::{row, section};

pub fn show(InMut(ui): InMut<Ui>, mut settings: Tracked<CaptureSettings>) {
    section(ui, "Screenshots", true, |ui| {
        row(ui, "Size", "Larger saves more pixels than the window has", |ui, _| {
            ui.add_enabled_ui(!settings.includes_panel, |ui| {
                for scale in 1..=4 {
                    ui.selectable_value(&mut settings.scale, scale, format!("{scale}×"));
                }
            });
        });
        ui.checkbox(&mut settings.includes_panel, "Include the panel").on_hover_text("Saves the window just as it is");
        ui.weak("Where they go").on_hover_text(settings.folder.display().to_string());
    });
}
