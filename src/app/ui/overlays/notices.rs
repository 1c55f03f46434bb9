//! The stack in the bottom right corner: the document's faults, running jobs, and notices.

use bevy::prelude::{NonSend, Res, ResMut};
use bevy_egui::egui::{self, Align2, Margin, RichText, Sense, Ui};

use super::Overlay;
use crate::app::background::Jobs;
use crate::app::capture::PendingWindowCaptures;
use crate::app::document::Workbench;
use crate::app::notices::Notices;
use crate::app::ui::common::theme;
use crate::app::ui::editor::Editor;
use crate::app::ui::workspace::{Tool, Workspace};

const MAX_FAULTS_SHOWN: usize = 4;

pub(super) fn show(
    overlay: Overlay,
    mut notices: ResMut<Notices>,
    jobs: Res<Jobs>,
    workbench: Res<Workbench>,
    editor: NonSend<Editor>,
    workspace: Res<Workspace>,
    captures: Res<PendingWindowCaptures>,
) {
    // Notices name folders, which must not get into a screenshot.
    if captures.0 > 0 {
        return;
    }
    let is_shown_in_editor = workspace.is_in_sight(Tool::Editor) && editor.explains_fault(&workbench);
    let error = workbench.error().filter(|_| !is_shown_in_editor);
    if notices.is_empty() && jobs.running().is_empty() && error.is_none() {
        return;
    }
    let area = egui::Area::new("notices".into()).order(egui::Order::Foreground);
    overlay.show(area, Align2::RIGHT_BOTTOM, 34.0, |ui| {
        ui.with_layout(egui::Layout::top_down(egui::Align::Max), |ui| {
            if let Some(error) = error {
                let lines: Vec<_> = error.faults.iter().take(MAX_FAULTS_SHOWN).map(ToString::to_string).collect();
                card(ui, error_text(&(lines.join("\n") + "\nThe last good world is on screen.")));
            }
            job_cards(ui, &jobs);
            notice_cards(ui, &mut notices);
        });
    });
}

fn job_cards(ui: &mut Ui, jobs: &Jobs) {
    for job in jobs.running() {
        let percent = (job.control.progress() * 100.0).ceil();
        let text = if percent > 0.0 {
            format!("{}: {percent}%. Click to cancel", job.title)
        } else {
            format!("{}…", job.title)
        };
        if card(ui, text.into()).clicked() {
            job.control.cancel();
        }
    }
}

/// A click dismisses a notice.
fn notice_cards(ui: &mut Ui, notices: &mut Notices) {
    let mut dismissed = None;
    for (index, notice) in notices.iter().enumerate() {
        let text = if notice.is_error { error_text(&notice.text) } else { RichText::new(&notice.text) };
        if card(ui, text).clicked() {
            dismissed = Some(index);
        }
    }
    if let Some(index) = dismissed {
        notices.remove(index);
    }
}

fn error_text(text: &str) -> RichText {
    RichText::new(text).monospace().color(theme::ERROR)
}

fn card(ui: &mut Ui, text: RichText) -> egui::Response {
    let label = egui::Label::new(text).halign(egui::Align::Min);
    theme::card(Margin::symmetric(10, 6)).show(ui, |ui| ui.add(label)).response.interact(Sense::CLICK)
}
