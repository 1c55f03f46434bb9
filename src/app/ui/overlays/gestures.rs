//! Mouse gestures on the landscape: drag to look, click to hold the cursor, scroll to change speed or zoom.

use bevy::prelude::*;
use bevy_egui::egui::{self, MouseWheelUnit, Sense};

use super::Overlay;
use crate::app::camera::{InputCapture, PIXELS_PER_NOTCH, ScrollCamera, TurnCamera};

/// The landscape is a widget under all the others, so a gesture that began on the panel never reaches it.
pub(super) fn steer_camera(
    overlay: Overlay,
    mut turns: MessageWriter<TurnCamera>,
    mut scrolls: MessageWriter<ScrollCamera>,
    mut capture: ResMut<InputCapture>,
) {
    let ui = overlay.ui("gestures");
    let response = ui.interact(ui.max_rect(), "landscape".into(), Sense::CLICK | Sense::DRAG);
    if response.dragged() {
        turns.write(TurnCamera(Vec2::from_array(response.drag_delta().into())));
    }
    if response.clicked() && !egui::Popup::is_any_open(ui.ctx()) {
        capture.holds_cursor = true;
    }
    if response.hovered() {
        for event in ui.input(|input| input.events.clone()) {
            if let egui::Event::MouseWheel { unit, delta, .. } = event {
                scrolls
                    .write(ScrollCamera(delta.y / if unit == MouseWheelUnit::Point { PIXELS_PER_NOTCH } else { 1.0 }));
            }
        }
    }
}
