//! The row that chooses between flying, walking and orbiting.

use bevy_egui::egui::Ui;

use crate::app::camera::CameraMode;
use crate::app::ui::common::widgets::row;

const MODES: [(CameraMode, &str, &str); 3] = [
    (CameraMode::Fly, "Fly", "Move freely, also through the ground"),
    (CameraMode::Walk, "Walk", "G. Drop to the ground. Space jumps, and Shift runs or dives"),
    (CameraMode::Orbit, "Orbit", "O. Drag to go round what is in the middle of the view. The wheel zooms"),
];

pub fn choose(ui: &mut Ui, chosen: &mut CameraMode) {
    row(ui, "Movement", "How the keys and the mouse move the camera", |ui, _| {
        for (mode, name, help) in MODES {
            ui.selectable_value(chosen, mode, name).on_hover_text(help);
        }
    });
}
