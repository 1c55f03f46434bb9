//! The divider between worlds A and B, and the letters that say which is where.

use bevy::prelude::Res;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Sense};

use crate::app::comparison::{Comparison, Split};
use crate::app::tracked::Tracked;
use crate::app::ui::common::UiContext;

pub fn show(context: Res<UiContext>, mut comparison: Tracked<Comparison>) {
    if comparison.pinned.is_none() {
        return;
    }
    let ui = context.background_ui("divider");
    let window = ui.max_rect();
    let mut x = window.center().x;
    if comparison.split == Split::Wipe {
        x = window.width() * comparison.wipe;
        let grip =
            ui.interact(Rect::from_x_y_ranges(x - 12.0..=x + 12.0, window.y_range()), "wipe".into(), Sense::DRAG);
        if let Some(pointer) = grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            comparison.wipe = (pointer.x / window.width()).clamp(0.0, 1.0);
            x = window.width() * comparison.wipe;
        }
        ui.painter().circle(
            egui::pos2(x, window.center().y),
            9.0,
            Color32::WHITE,
            (1.0, Color32::from_black_alpha(90)),
        );
    }
    let letters: &[_] = match comparison.split {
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
