//! States that must not go unnoticed, with the editor open or not.

use bevy_egui::egui::{self, Margin, Ui};

use super::{shortest, theme};
use crate::app::session::Session;
use crate::app::ui::difference;

const PLACE: [f32; 2] = [324.0, 10.0];
const WIDTH: f32 = 310.0;

pub fn show(context: &egui::Context, session: &mut Session) {
    let (alone, clashes) = (session.workbench.solo().map(|solo| solo.title().to_owned()), session.workbench.clashes());
    if alone.is_none() && clashes.is_empty() {
        return;
    }
    egui::Area::new("banners".into()).fixed_pos(PLACE).order(egui::Order::Foreground).show(context, |ui| {
        ui.set_max_width(WIDTH);
        let plate = theme::plate(Margin::symmetric(10, 6)).stroke((1.0, theme::ACCENT));
        if let Some(title) = alone {
            plate.show(ui, |ui| solo(ui, session, &title));
        }
        if !clashes.is_empty() {
            plate.show(ui, |ui| clash(ui, session));
        }
    });
}

fn solo(ui: &mut Ui, session: &mut Session, title: &str) {
    ui.colored_label(theme::ACCENT, format!("Only {} is shown as the terrain.", shortest(title)));
    if ui.button("Show the whole world").on_hover_text("The recipe has not changed").clicked() {
        session.workbench.show_alone(None);
    }
}

fn clash(ui: &mut Ui, session: &mut Session) {
    ui.colored_label(theme::ACCENT, "The file changed what you had edited. Its version is in use.");
    egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for clash in session.workbench.clashes() {
            ui.strong(clash.name());
            difference::sides(ui, &clash, ["Yours", "File"]);
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Use mine").on_hover_text("The file keeps its version until you save").clicked() {
            session.take_back_clashes();
        }
        let keep = ui.button("Keep the file's").on_hover_text("Yours stays under Unsaved edits, in the list of worlds");
        if keep.clicked() {
            session.workbench.take_clashes();
        }
    });
}
