//! The controls of a film's path: views are added one by one, or recorded.

use std::fs;
use std::path::{Path, PathBuf};

use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;
use bevy_egui::egui::{self, Ui};

use crate::app::capture::CaptureSettings;
use crate::app::document::PersistentState;
use crate::app::film::FilmPath;
use crate::app::notices::Notifier;
use crate::app::tracked::Tracked;
use crate::app::ui::common::widgets::{choice_row, row};
use crate::app::view::CurrentView;
use crate::picture::{Shot, View};

#[derive(SystemParam)]
pub struct PathControls<'w, 's> {
    path: Tracked<'w, 's, FilmPath>,
    view: CurrentView<'w>,
    state: Res<'w, PersistentState>,
    capture: Res<'w, CaptureSettings>,
    notifier: Notifier<'w>,
}

impl PathControls<'_, '_> {
    pub fn is_recording(&self) -> bool {
        self.path.recorded_seconds.is_some()
    }

    /// Why the path cannot be filmed yet.
    pub fn obstacle(&self) -> Option<&'static str> {
        if self.is_recording() {
            return Some("Stop the recording first");
        }
        (self.path.views.len() < 2).then_some("Add two views or more, or record a path")
    }

    /// Returns the length of a recording that has just been stopped, in seconds.
    pub fn show(&mut self, ui: &mut Ui) -> Option<f64> {
        if let Some(seconds) = self.path.recorded_seconds {
            let help = "Walk or fly. Pauses are left out";
            let stop = row(ui, "Recording", help, |ui, _| ui.button(format!("Stop at {seconds:.1} s")));
            if stop.clicked() {
                self.path.recorded_seconds = None;
                self.path.views.push(self.view.get());
            }
            return stop.clicked().then_some(seconds.max(1.0));
        }
        let count = self.path.views.len();
        let name = format!("{count} {}", if count == 1 { "view" } else { "views" });
        row(ui, &name, "The film takes the same time from each view to the next", |ui, _| {
            if ui.button("Record").on_hover_text("Starts a new path, which follows you as you walk or fly").clicked() {
                *self.path = FilmPath { views: vec![self.view.get()], recorded_seconds: Some(0.0) };
            }
            if ui.add_enabled(count > 0, egui::Button::new("Drop last")).clicked() {
                self.path.views.pop();
            }
            if ui.add_enabled(count > 0, egui::Button::new("Clear")).clicked() {
                self.path.views.clear();
            }
        });
        choice_row(ui, "Add a view", "To the end of the path", "Choose…", |ui| self.offer_views(ui));
        None
    }

    fn offer_views(&mut self, ui: &mut Ui) {
        let present = self.view.get();
        if ui.selectable_label(false, "The present view").clicked() {
            self.path.views.push(present.clone());
        }
        for bookmark in self.state.bookmarks() {
            if ui.selectable_label(false, &bookmark.name).clicked() {
                self.path.views.push(View { pose: bookmark.pose.confined(), ..present.clone() });
            }
        }
        for file in screenshots(&self.capture.folder) {
            if ui.selectable_label(false, file.file_name().unwrap_or_default().to_string_lossy()).clicked()
                && let Some(shot) = self.notifier.report(Shot::read(&file))
            {
                self.path.views.push(shot.view);
            }
        }
    }
}

fn screenshots(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| Shot::is_named(file)).collect();
    files.sort();
    files
}
