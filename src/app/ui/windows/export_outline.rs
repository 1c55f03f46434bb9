//! The area of the next export, drawn on the map with a handle to move it and one to resize it.

use bevy::math::{DVec2, I64Vec2};
use bevy_egui::egui::{self, Color32, CursorIcon, Rect, StrokeKind, Ui};

use super::plane_view::PlaneFrame;
use crate::app::export::ExportArea;
use crate::app::ui::common::theme;

/// In points.
const HANDLE_SIDE: f32 = 9.0;

/// Returns the area as this frame's drag leaves it.
pub fn show(ui: &Ui, frame: &PlaneFrame, mut area: ExportArea, camera: [f64; 3]) -> ExportArea {
    let corner = I64Vec2::from(area.corner(camera));
    let [near, far] = [corner, corner + I64Vec2::from(area.size)].map(|place| frame.on_screen(place.as_dvec2()));
    let outline = Rect::from_min_max(near, far);
    frame.painter.rect_stroke(outline, 0, (3.5, Color32::from_black_alpha(160)), StrokeKind::Middle);
    frame.painter.rect(outline, 0, theme::ACCENT.gamma_multiply(0.15), (1.5, theme::ACCENT), StrokeKind::Middle);
    if let Some(place) = handle(ui, frame, near, "Move the export area", CursorIcon::Move) {
        area.corner = Some(place.round().as_i64vec2().into());
    }
    if let Some(place) = handle(ui, frame, far, "Resize the export area", CursorIcon::ResizeNwSe) {
        area.corner = Some(corner.into());
        area.size = (place.round().as_i64vec2() - corner).max(I64Vec2::ONE).into();
    }
    area
}

/// Returns the place that it is being dragged to.
fn handle(ui: &Ui, frame: &PlaneFrame, centre: egui::Pos2, name: &str, cursor: CursorIcon) -> Option<DVec2> {
    let square = Rect::from_center_size(centre, egui::Vec2::splat(HANDLE_SIDE));
    frame.painter.rect(square, 1, theme::ACCENT, (1.0, Color32::BLACK), StrokeKind::Outside);
    let picture = frame.response.rect;
    if !picture.intersects(square) {
        return None;
    }
    let response = ui.interact(square.intersect(picture), frame.response.id.with(name), egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, name));
    let response = response.on_hover_and_drag_cursor(cursor).on_hover_text(name);
    let has_moved = response.drag_delta() != egui::Vec2::ZERO;
    Some(frame.place_at(picture.clamp(response.interact_pointer_pos().filter(|_| has_moved)?)))
}
