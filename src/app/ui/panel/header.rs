//! The rows at the top of the panel, which never scroll out of sight.

use bevy::prelude::{InMut, MessageWriter, NonSendMut, Res, ResMut};
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use crate::app::capture::ScreenshotRequest;
use crate::app::comparison::Comparison;
use crate::app::document::{DocumentRequest, Workbench};
use crate::app::tracked::Tracked;
use crate::app::ui::common::keys::command_key;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::{self, row, text_box};
use crate::app::ui::editor::Editor;
use crate::app::ui::windows::{Gallery, Inspector, Map};
use crate::app::view::{CurrentView, Hardware};
use crate::noise::Seed;
use crate::recipe::STARTERS;

/// The program's name, with New, Undo and Redo.
pub fn title(InMut(ui): InMut<Ui>, mut workbench: ResMut<Workbench>, mut requests: MessageWriter<DocumentRequest>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("Farlands").size(17.0).color(theme::ACCENT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let redo = ui.add_enabled(workbench.can_redo(), egui::Button::new("Redo"));
            if redo.on_hover_text(concat!(command_key!(), "+Y")).clicked() {
                workbench.redo();
            }
            let undo = ui.add_enabled(workbench.can_undo(), egui::Button::new("Undo"));
            if undo.on_hover_text(concat!(command_key!(), "+Z")).clicked() {
                workbench.undo();
            }
            let new = ui.menu_button("New", |ui| {
                for starter in STARTERS {
                    if ui.button(widgets::title(starter.name)).on_hover_text(starter.description()).clicked() {
                        requests.write(DocumentRequest::New(starter));
                    }
                }
            });
            new.response.on_hover_text("Start a world of your own from a short recipe");
        });
    });
}

pub fn seed(InMut(ui): InMut<Ui>, mut workbench: ResMut<Workbench>) {
    row(ui, "Seed", "A number or any text. Each seed gives a different world with the same character", |ui, label| {
        let typed = text_box(ui, label, &workbench.recipe().seed.0.to_string(), 136.0);
        let random_button = ui.button("🎲").on_hover_text("A random seed. ] and [ give the next and the previous one");
        if random_button.clicked() {
            workbench.set(&["seed"], Seed::random().0);
        } else if let Some(text) = typed {
            workbench.set(&["seed"], Seed::from_text(&text).unwrap_or_else(Seed::random).0);
        }
    });
}

/// Regenerate, Live and Screenshot.
pub fn actions(
    InMut(ui): InMut<Ui>,
    mut workbench: Tracked<Workbench>,
    mut screenshots: MessageWriter<ScreenshotRequest>,
) {
    ui.horizontal(|ui| {
        let regenerate =
            egui::Button::new(RichText::new("Regenerate").color(egui::Color32::from_gray(20))).fill(theme::ACCENT);
        if ui.add(regenerate).on_hover_text("Make the world again from these settings (R)").clicked() {
            workbench.regenerate();
        }
        ui.checkbox(&mut workbench.is_live, "Live").on_hover_text("Regenerate at every change");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Screenshot").on_hover_text("Save the view, with its recipe inside (F2)").clicked() {
                screenshots.write(ScreenshotRequest);
            }
        });
    });
}

/// The buttons that start a comparison and open the windows.
pub fn tools(
    InMut(ui): InMut<Ui>,
    workbench: Res<Workbench>,
    mut comparison: ResMut<Comparison>,
    mut gallery: ResMut<Gallery>,
    mut map: ResMut<Map>,
    mut inspector: ResMut<Inspector>,
    mut editor: NonSendMut<Editor>,
) {
    ui.horizontal(|ui| {
        if ui
            .button("Pin as A")
            .on_hover_text("Keep this world on screen, to compare with what you tune next (P)")
            .clicked()
        {
            comparison.pin(&workbench);
        }
        gallery.button(ui);
        map.button(ui);
        inspector.button(ui);
        editor.button(ui);
    });
}

pub fn software_hint(InMut(ui): InMut<Ui>, hardware: Res<Hardware>, view: CurrentView) {
    if hardware.is_software {
        let help = "No graphics card was found, so the view starts at low quality and coarser, unless a screenshot \
            brings its own settings. You can change them under View";
        let is_light = view.get().quality == hardware.default_view().quality;
        let state = if is_light { "lighter view settings" } else { "low quality is quicker" };
        ui.weak(format!("Software rendering: {state}")).on_hover_text(help);
    }
}
