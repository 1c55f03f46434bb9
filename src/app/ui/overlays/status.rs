//! The progress bar, the status line, and hints: how to fly, and that the camera is inside the ground.

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, Align2, Key, Margin, RichText};

use super::Overlay;
use crate::app::camera::{CameraMode, FlySpeed, InputCapture};
use crate::app::status::Status;
use crate::app::ui::common::theme;
use crate::app::ui::workspace::Workspace;
use crate::app::view::{CameraPose, MoveCamera};

pub(super) fn progress_bar(overlay: Overlay, status: Res<Status>) {
    if let Some(share) = status.progress {
        let ui = overlay.ui("progress");
        let size = egui::vec2(ui.max_rect().width() * share, 3.0);
        ui.painter().rect_filled(egui::Rect::from_min_size(ui.max_rect().min, size), 0, theme::ACCENT);
    }
}

pub(super) fn status_line(
    overlay: Overlay,
    status: Res<Status>,
    pose: Res<CameraPose>,
    speed: Res<FlySpeed>,
    mode: Res<CameraMode>,
    capture: Res<InputCapture>,
) {
    let [x, y, z] = pose.at.map(f64::floor);
    let mut parts = vec![
        format!("{x}, {y}, {z}"),
        match *mode {
            CameraMode::Fly => format!("{:.0} blocks/s", speed.blocks_per_second),
            CameraMode::Walk => "Walking: G flies".into(),
            CameraMode::Orbit => "Orbiting: O flies".into(),
        },
        status.frames_per_second.map_or("– fps".into(), |rate| format!("{rate:.*} fps", usize::from(rate < 10.0))),
        format!("{} chunks pending", status.pending_chunks),
        format!("{:.0} chunks/s", status.chunks_per_second),
    ];
    if capture.holds_cursor {
        parts.push("Esc frees the mouse".into());
    }
    overlay.show(egui::Area::new("status".into()).interactable(false), Align2::RIGHT_BOTTOM, 0.0, |ui| {
        theme::card(Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            if status.coarsening > 1.0 {
                let text = format!("Too much geometry for memory: shown {:.1} times coarser", status.coarsening);
                ui.colored_label(theme::ACCENT, text);
            }
            ui.label(RichText::new(parts.join("   ·   ")).size(11.5));
        });
    });
}

/// It goes for good once the user has flown.
pub(super) fn flying_hint(overlay: Overlay, mut workspace: ResMut<Workspace>, capture: Res<InputCapture>) {
    if workspace.has_flown() {
        return;
    }
    let is_flying_key = |event: &egui::Event| match event {
        egui::Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            !modifiers.command && [Key::W, Key::A, Key::S, Key::D].contains(&physical_key.unwrap_or(*key))
        }
        _ => false,
    };
    if !capture.is_typing && overlay.context.input(|input| input.events.iter().any(is_flying_key)) {
        workspace.note_flight();
    }
    // Notices lie at the bottom, and the letters of A and B at the top.
    overlay.show(egui::Area::new("flying hint".into()).interactable(false), Align2::CENTER_TOP, 40.0, |ui| {
        theme::card(Margin::symmetric(12, 6)).show(ui, |ui| {
            ui.label("Fly with W, A, S and D. Drag to look around, and scroll to change speed.");
        });
    });
}

/// From inside the ground its far side shows through, which would be puzzling without an explanation.
pub(super) fn buried_hint(overlay: Overlay, status: Res<Status>, mut camera: MessageWriter<MoveCamera>) {
    if !status.is_buried {
        return;
    }
    overlay.show(egui::Area::new("buried".into()), Align2::CENTER_CENTER, 0.0, |ui| {
        theme::card(Margin::symmetric(10, 6)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label("The camera is inside the ground.");
                if ui.button("Rise above it").on_hover_text("Moves the camera to the open space over it").clicked() {
                    camera.write(MoveCamera::LeaveGround);
                }
            });
        });
    });
}
