//! The panel's frame and its head: which world, its seed, and the buttons that are always in sight.

mod warnings;

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use super::keys::command_key;
use super::widgets::{row, section, text_box};
use super::{Interface, customized, pack, recipe, theme, view};
use crate::app::session::{Request, Session};
use crate::noise::Seed;

const WIDTH: f32 = 284.0;
const MARGIN: f32 = 10.0;

const KEYS: [(&str, &str); 14] = [
    ("W A S D", "Fly"),
    ("Space, Shift", "Up, down"),
    ("Drag", "Look"),
    ("Click, then Esc", "Look with the mouse held"),
    ("Wheel", "Speed"),
    ("R", "Regenerate"),
    ("], [", "Next seed, previous seed"),
    ("F1", "Hide the panel"),
    ("F2", "Screenshot"),
    ("P, then F", "Pin as A, flip A and B"),
    (concat!(command_key!(), "+Z, ", command_key!(), "+Y"), "Undo, redo"),
    (concat!(command_key!(), "+O, ", command_key!(), "+S"), "Open, save"),
    (concat!(command_key!(), "+V"), "Paste a 1.8 preset"),
    ("Right click", "Sweep a slider"),
];

pub fn show(context: &egui::Context, session: &mut Session, interface: &mut Interface) {
    let height = context.content_rect().height() - 4.0 * MARGIN;
    egui::Area::new("panel".into()).fixed_pos([MARGIN; 2]).constrain(false).show(context, |ui| {
        theme::plate(MARGIN.into()).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(height.max(100.0));
            head(ui, session, interface);
            ui.separator();
            egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
                warnings::show(ui, session);
                interface.comparison.show(ui, session);
                pack::source(ui, session, &mut interface.files);
                interface.wants_paste |= customized::controls(ui, session);
                recipe::sections(ui, session);
                view::sections(ui, session);
                interface.export.show(ui, session, &mut interface.files);
                section(ui, "Keys", false, |ui| {
                    KEYS.iter().for_each(|(keys, action)| _ = row(ui, keys, action, |ui, _| ui.weak(*action)));
                });
            });
        });
    });
}

fn head(ui: &mut Ui, session: &mut Session, interface: &mut Interface) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("Farlands").size(17.0).color(theme::ACCENT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let workbench = &mut session.workbench;
            let redo = ui.add_enabled(workbench.can_redo(), egui::Button::new("Redo"));
            if redo.on_hover_text(concat!(command_key!(), "+Y")).clicked() {
                workbench.redo();
            }
            let undo = ui.add_enabled(workbench.can_undo(), egui::Button::new("Undo"));
            if undo.on_hover_text(concat!(command_key!(), "+Z")).clicked() {
                workbench.undo();
            }
        });
    });
    interface.files.controls(ui, session);
    row(ui, "Seed", "A number or any text. Each seed gives a different world with the same character", |ui, label| {
        let typed = text_box(ui, label, &session.workbench.recipe().seed.0.to_string(), 136.0)
            .map(|text| Seed::from_text(&text));
        let rolled = ui
            .button("🎲")
            .on_hover_text("A random seed. ] and [ give the next and the previous one")
            .clicked()
            .then_some(None);
        if let Some(seed) = rolled.or(typed) {
            session.workbench.set(&["seed"], seed.unwrap_or_else(Seed::random).0);
        }
    });
    ui.horizontal(|ui| {
        let regenerate =
            egui::Button::new(RichText::new("Regenerate").color(egui::Color32::from_gray(20))).fill(theme::ACCENT);
        if ui.add(regenerate).on_hover_text("Make the world again from these settings (R)").clicked() {
            session.workbench.regenerate();
        }
        ui.checkbox(&mut session.workbench.is_live, "Live").on_hover_text("Regenerate at every change");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Screenshot").on_hover_text("Save the view, with its recipe inside (F2)").clicked() {
                session.requests.push(Request::Screenshot);
            }
        });
    });
    ui.horizontal(|ui| {
        if ui
            .button("Pin as A")
            .on_hover_text("Keep this world on screen, to compare with what you tune next (P)")
            .clicked()
        {
            session.pin();
        }
        interface.gallery.button(ui);
        interface.map.button(ui);
        interface.inspector.button(ui);
        interface.editor.button(ui);
    });
    if session.is_software {
        let help = "No graphics card was found, so the view starts at low quality and coarser, unless a screenshot \
            brings its own settings. You can change them under View";
        let is_light = session.view.quality == session.default_view.quality;
        let state = if is_light { "lighter view settings" } else { "low quality is quicker" };
        ui.weak(format!("Software rendering: {state}")).on_hover_text(help);
    }
}
