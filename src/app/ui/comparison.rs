//! Live A/B: how the two worlds share the window, and the settings in which they differ.

use anyhow::Context;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Sense, Ui};

use super::widgets::{section, tail};
use crate::app::session::{Session, Split};
use crate::compare::{Difference, differences};

pub fn settings(ui: &mut Ui, session: &mut Session) {
    let Some(a) = session.pinned.clone() else { return };
    section(ui, "A against B", true, |ui| {
        let found = differences(&a.document, session.workbench.document());
        ui.horizontal(|ui| {
            for (split, name, help) in [
                (Split::Wipe, "Wipe", "One view, with a divider that you can drag"),
                (Split::Side, "Side", "The whole view twice"),
                (Split::OnlyA, "A", "Only the pinned world. F flips between the two"),
                (Split::OnlyB, "B", "Only the world being tuned. F flips between the two"),
            ] {
                ui.selectable_value(&mut session.split, split, name).on_hover_text(help);
            }
            if ui.button("Take all").on_hover_text("Give B every one of A's settings").clicked() {
                take(session, &found);
            }
            if ui.button("Unpin").on_hover_text("Stop comparing").clicked() {
                session.pinned = None;
            }
        });
        // Of a fixed height, or the sliders beneath would move while one of them is dragged.
        egui::ScrollArea::vertical().max_height(88.0).auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                let is_same =
                    a.portable.text() == session.workbench.good().portable.text() || a.recipe.source.is_none();
                ui.weak(if is_same {
                    "Nothing differs yet. Move a slider."
                } else {
                    "No setting differs, but a pack's files may."
                });
            }
            for difference in &found {
                ui.horizontal(|ui| {
                    if ui.small_button("Take A").on_hover_text(format!("Set it to {}", difference.shown(0))).clicked() {
                        take(session, std::slice::from_ref(difference));
                    }
                    let (name, values) =
                        (difference.name(), format!("A {},  B {}", difference.shown(0), difference.shown(1)));
                    let label = egui::Label::new(format!("{}:  {values}", tail(&name, 20)))
                        .truncate()
                        .show_tooltip_when_elided(false);
                    ui.add(label).on_hover_text(format!("{name}\n{values}"));
                });
            }
        });
    });
}

/// Gives B these values of A, unless that would break it, as removing a parameter that is in use does.
fn take(session: &mut Session, taken: &[Difference]) {
    let mut document = session.workbench.document().clone();
    let outcome =
        taken.iter().try_for_each(|difference| difference.take_a(&mut document)).and_then(|()| document.check());
    if session.report(outcome.context("this cannot be taken without the settings that depend on it")).is_some() {
        session.workbench.replace(&document);
    }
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
