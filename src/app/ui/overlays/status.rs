//! The progress bar, the status line, and the hint that the camera is inside the ground.

use bevy::prelude::{MessageWriter, Res};
use bevy_egui::egui::{self, Align2, Margin, RichText};

use crate::app::camera::{FlySpeed, InputCapture};
use crate::app::status::Status;
use crate::app::ui::common::{UiContext, theme};
use crate::app::view::{CameraPose, MoveCamera};

pub fn progress_bar(context: Res<UiContext>, status: Res<Status>) {
    if let Some(share) = status.progress {
        let ui = context.background_ui("progress");
        let size = egui::vec2(ui.max_rect().width() * share, 3.0);
        ui.painter().rect_filled(egui::Rect::from_min_size(ui.max_rect().min, size), 0, theme::ACCENT);
    }
}

pub fn status_line(
    context: Res<UiContext>,
    status: Res<Status>,
    pose: Res<CameraPose>,
    speed: Res<FlySpeed>,
    capture: Res<InputCapture>,
) {
    let [x, y, z] = pose.at.map(f64::floor);
    let mut parts = vec![
        format!("{x}, {y}, {z}"),
        format!("{:.0} blocks/s", speed.blocks_per_second),
        status.frames_per_second.map_or("– fps".into(), |rate| format!("{rate:.*} fps", usize::from(rate < 10.0))),
        format!("{} chunks pending", status.pending_chunks),
        format!("{:.0} chunks/s", status.chunks_per_second),
    ];
    if capture.holds_cursor {
        parts.push("Esc frees the mouse".into());
    }
    egui::Area::new("status".into()).anchor(Align2::RIGHT_BOTTOM, [-10.0; 2]).interactable(false).show(
        &context,
        |ui| {
            theme::card(Margin::symmetric(10, 4)).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                if status.coarsening > 1.0 {
                    let text = format!("Too much geometry for memory: shown {:.1} times coarser", status.coarsening);
                    ui.colored_label(theme::ACCENT, text);
                }
                ui.label(RichText::new(parts.join("   ·   ")).size(11.5));
            });
        },
    );
}

/// From inside the ground its far side shows through, which would be puzzling without an explanation.
pub fn buried_hint(context: Res<UiContext>, status: Res<Status>, mut camera: MessageWriter<MoveCamera>) {
    if !status.is_buried {
        return;
    }
    egui::Area::new("buried".into()).anchor(Align2::CENTER_TOP, [0.0, 56.0]).show(&context, |ui| {
        theme::card(Margin::symmetric(10, 6)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("The camera is inside the ground.");
                if ui.button("Rise above it").on_hover_text("Moves the camera to the open space over it").clicked() {
                    camera.write(MoveCamera::LeaveGround);
                }
            });
        });
    });
}
