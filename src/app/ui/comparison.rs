//! Live A/B: how the two worlds share the window, and the settings in which they differ.

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Sense, Ui};

use super::widgets::section;
use crate::app::session::{Session, Split};
use crate::compare::differences;

pub fn settings(ui: &mut Ui, session: &mut Session) {
    let Some(a) = session.pinned.clone() else { return };
    section(ui, "A against B", true, |ui| {
        ui.horizontal(|ui| {
            for (split, name, help) in [
                (Split::Wipe, "Wipe", "One view, with a divider that you can drag"),
                (Split::Side, "Side", "The whole view twice"),
                (Split::OnlyA, "A", "Only the pinned world. F flips between the two"),
                (Split::OnlyB, "B", "Only the world being tuned. F flips between the two"),
            ] {
                ui.selectable_value(&mut session.split, split, name).on_hover_text(help);
            }
            if ui.button("Unpin").on_hover_text("Stop comparing").clicked() {
                session.pinned = None;
            }
        });
        let found = differences(&a.document, session.workbench.document());
        // Of a fixed height, or the sliders beneath would move while one of them is dragged.
        egui::ScrollArea::vertical().max_height(88.0).auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                ui.weak("Nothing differs yet. Move a slider.");
            }
            for difference in found {
                ui.horizontal(|ui| {
                    if ui.small_button("Take A").on_hover_text(format!("Set it to {}", difference.shown(0))).clicked() {
                        session.workbench.change(|document| difference.take_a(document));
                    }
                    let text = format!("{}:  A {},  B {}", difference.name(), difference.shown(0), difference.shown(1));
                    ui.add(egui::Label::new(text).truncate());
                });
            }
        });
    });
}

/// The divider, and the letters that say which world is where.
pub fn overlay(ui: &mut Ui, session: &mut Session) {
    if session.pinned.is_none() {
        return;
    }
    let window = ui.max_rect();
    let mut x = window.center().x;
    if session.split == Split::Wipe {
        x = window.width() * session.wipe;
        let grip =
            ui.interact(Rect::from_x_y_ranges(x - 12.0..=x + 12.0, window.y_range()), "wipe".into(), Sense::DRAG);
        if let Some(pointer) = grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            session.wipe = (pointer.x / window.width()).clamp(0.0, 1.0);
            x = window.width() * session.wipe;
        }
        ui.painter().circle(
            egui::pos2(x, window.center().y),
            9.0,
            Color32::WHITE,
            (1.0, Color32::from_black_alpha(90)),
        );
    }
    let letters: &[_] = match session.split {
        Split::OnlyA => &[("A", 0.0)],
        Split::OnlyB => &[("B", 0.0)],
        Split::Wipe | Split::Side => {
            ui.painter().vline(x, window.y_range(), (2.0, Color32::WHITE));
            &[("A", -24.0), ("B", 24.0)]
        }
    };
    for &(letter, offset) in letters {
        let centre = egui::pos2(x + offset, 28.0);
        ui.painter().circle_filled(centre, 14.0, Color32::from_black_alpha(200));
        ui.painter().text(centre, Align2::CENTER_CENTER, letter, FontId::proportional(16.0), Color32::WHITE);
    }
}
