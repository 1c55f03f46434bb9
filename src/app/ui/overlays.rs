//! What lies directly on the landscape: its gestures, the progress bar, the status line and notices.

use bevy_egui::egui::{self, Align2, Margin, RichText, Sense, Ui};

use super::theme;
use crate::app::camera::PIXELS_PER_NOTCH;
use crate::app::session::{Request, Session};

const NOTICE_SECONDS: u64 = 4;
const ERROR_SECONDS: u64 = 20;
const MOST_FAULTS: usize = 4;

/// The landscape is a widget under all the others, so a gesture that began on the panel never reaches it.
pub fn landscape(ui: &mut Ui, session: &mut Session) {
    let response = ui.interact(ui.max_rect(), "landscape".into(), Sense::CLICK | Sense::DRAG);
    session.look(response.drag_delta().into());
    session.holds_cursor |= response.clicked() && !egui::Popup::is_any_open(ui.ctx());
    if response.hovered() {
        for event in ui.input(|input| input.events.clone()) {
            if let egui::Event::MouseWheel { unit, delta, .. } = event {
                session
                    .change_speed(delta.y / if unit == egui::MouseWheelUnit::Point { PIXELS_PER_NOTCH } else { 1.0 });
            }
        }
    }
}

pub fn progress(ui: &mut Ui, session: &Session) {
    if let Some(share) = session.status.progress {
        let size = egui::vec2(ui.max_rect().width() * share, 3.0);
        ui.painter().rect_filled(egui::Rect::from_min_size(ui.max_rect().min, size), 0, theme::ACCENT);
    }
}

pub fn status(context: &egui::Context, session: &Session) {
    let ([x, y, z], status) = (session.view.pose.at.map(f64::floor), session.status);
    let mut parts = vec![
        format!("{x}, {y}, {z}"),
        format!("{:.0} blocks/s", session.blocks_per_second),
        status.frames_per_second.map_or("– fps".into(), |rate| format!("{rate:.*} fps", usize::from(rate < 10.0))),
        format!("{} chunks pending", status.pending_chunks),
        format!("{:.0} chunks/s", status.chunks_per_second),
    ];
    if session.holds_cursor {
        parts.push("Esc frees the mouse".into());
    }
    egui::Area::new("status".into()).anchor(Align2::RIGHT_BOTTOM, [-10.0; 2]).interactable(false).show(context, |ui| {
        theme::plate(Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if status.coarsening > 1.0 {
                let text = format!("Too much geometry for memory: shown {:.1} times coarser", status.coarsening);
                ui.colored_label(theme::ACCENT, text);
            }
            ui.label(RichText::new(parts.join("   ·   ")).size(11.5));
        });
    });
}

/// From inside the ground its far side shows through, which would be puzzling without a word.
pub fn buried(context: &egui::Context, session: &mut Session) {
    if !session.status.is_buried {
        return;
    }
    egui::Area::new("buried".into()).anchor(Align2::CENTER_TOP, [0.0, 56.0]).show(context, |ui| {
        theme::plate(Margin::symmetric(10, 6)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("The camera is inside the ground.");
                if ui.button("Rise above it").on_hover_text("Moves the camera to the open space over it").clicked() {
                    session.surface();
                }
            });
        });
    });
}

pub fn notices(context: &egui::Context, session: &mut Session, is_fault_explained: bool) {
    session.notices.retain(|notice| {
        notice.since.elapsed().as_secs() < if notice.is_error { ERROR_SECONDS } else { NOTICE_SECONDS }
    });
    let fault = session.workbench.error().filter(|_| !is_fault_explained);
    // Notices name folders, which must not get into a picture.
    let is_being_photographed = session.shot_has_panel && session.requests.contains(&Request::Screenshot);
    if (session.notices.is_empty() && session.jobs.running().is_empty() && fault.is_none()) || is_being_photographed {
        return;
    }
    let area =
        egui::Area::new("notices".into()).anchor(Align2::RIGHT_BOTTOM, [-10.0, -44.0]).order(egui::Order::Foreground);
    area.show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - 330.0).clamp(200.0, 700.0));
        ui.with_layout(egui::Layout::top_down(egui::Align::Max), |ui| {
            let mut line = |text: RichText| {
                let label = egui::Label::new(text).halign(egui::Align::Min);
                theme::plate(Margin::symmetric(10, 6)).show(ui, |ui| ui.add(label)).response.interact(Sense::CLICK)
            };
            if let Some(fault) = fault {
                let lines: Vec<_> = fault.faults.iter().take(MOST_FAULTS).map(ToString::to_string).collect();
                line(
                    RichText::new(lines.join("\n") + "\nThe last good world is on screen.")
                        .monospace()
                        .color(theme::ERROR),
                );
            }
            for job in session.jobs.running() {
                let percent = (job.signals.progress() * 100.0).ceil();
                let text = if percent > 0.0 {
                    format!("{}: {percent}%. Click to cancel", job.title)
                } else {
                    format!("{}…", job.title)
                };
                job.signals.cancelled.fetch_or(line(text.into()).clicked(), std::sync::atomic::Ordering::Relaxed);
            }
            session.notices.retain(|notice| {
                let text = RichText::new(&notice.text);
                !line(if notice.is_error { text.monospace().color(theme::ERROR) } else { text }).clicked()
            });
        });
    });
}
