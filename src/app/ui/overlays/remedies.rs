//! Buttons for the ways past a fault: one for each of several packs, or one that gives unknown types their stand-ins.

use bevy::prelude::{MessageWriter, ResMut};
use bevy_egui::egui::{self, Align2, Margin};

use super::Overlay;
use crate::app::document::{DocumentRequest, Remedies, Workbench};
use crate::app::tracked::Tracked;
use crate::app::ui::common::theme;

pub(super) fn show(
    overlay: Overlay,
    mut remedies: ResMut<Remedies>,
    mut workbench: Tracked<Workbench>,
    mut requests: MessageWriter<DocumentRequest>,
) {
    if remedies.to_open.is_empty() && remedies.to_edit.is_empty() {
        return;
    }
    let area = egui::Area::new("remedies".into()).order(egui::Order::Foreground);
    overlay.show(area, Align2::CENTER_TOP, 50.0, |ui| {
        theme::card(Margin::symmetric(10, 6)).stroke((1.0, theme::ACCENT)).show(ui, |ui| {
            ui.colored_label(theme::ACCENT, "This world cannot open as it is.");
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for remedy in &remedies.to_open {
                    if ui.button(&remedy.label).clicked() {
                        requests.write(DocumentRequest::OpenOffered(Box::new(remedy.document.clone())));
                    }
                }
                for remedy in &remedies.to_edit {
                    if ui.button(&remedy.label).clicked() {
                        workbench.replace(&remedy.document);
                    }
                }
            });
            if ui.button("Not now").clicked() {
                *remedies = Remedies::default();
            }
        });
    });
}
