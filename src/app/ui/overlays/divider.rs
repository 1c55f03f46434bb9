//! The divider between worlds A and B, and the letters that say which is where.

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Sense};

use super::Overlay;
use crate::app::comparison::{Comparison, Split};
use crate::app::tracked::Tracked;

pub(super) fn show(overlay: Overlay, mut comparison: Tracked<Comparison>) {
    if comparison.pinned.is_none() {
        return;
    }
    let ui = overlay.ui("divider");
    let landscape = ui.max_rect();
    let mut x = landscape.center().x;
    if comparison.split == Split::Wipe {
        x = egui::lerp(landscape.x_range(), comparison.wipe);
        let grip =
            ui.interact(Rect::from_x_y_ranges(x - 12.0..=x + 12.0, landscape.y_range()), "wipe".into(), Sense::DRAG);
        if let Some(pointer) = grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            comparison.wipe = ((pointer.x - landscape.left()) / landscape.width().max(1.0)).clamp(0.0, 1.0);
            x = egui::lerp(landscape.x_range(), comparison.wipe);
        }
        ui.painter().circle(
            egui::pos2(x, landscape.center().y),
            9.0,
            Color32::WHITE,
            (1.0, Color32::from_black_alpha(90)),
        );
    }
    let letters: &[_] = match comparison.split {
        Split::OnlyA => &[("A", 0.0)],
        Split::OnlyB => &[("B", 0.0)],
        Split::Wipe | Split::Side => {
            ui.painter().vline(x, landscape.y_range(), (2.0, Color32::WHITE));
            &[("A", -24.0), ("B", 24.0)]
        }
    };
    for &(letter, offset) in letters {
        let centre = egui::pos2(x + offset, landscape.top() + 28.0);
        ui.painter().circle_filled(centre, 14.0, Color32::from_black_alpha(200));
        ui.painter().text(centre, Align2::CENTER_CENTER, letter, FontId::proportional(16.0), Color32::WHITE);
    }
}
