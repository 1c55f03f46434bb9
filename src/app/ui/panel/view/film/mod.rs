//! The section "Film": what moves, and for how long.

mod path;
mod setting;
#[cfg(test)]
mod tests;

use bevy::prelude::{InMut, Local, MessageWriter, Res};
use bevy_egui::egui::{self, Ui};

use self::path::PathControls;
use self::setting::VariedSetting;
use crate::app::document::Workbench;
use crate::app::film::{FilmCamera, FilmRequest};
use crate::app::ui::common::widgets::{SliderRow, choice_row, row, section};
use crate::film::{DEFAULT_FRAME_RATE, FRAME_COUNTS, Timing};

const CAMERAS: [(FilmCamera, &str, &str); 3] = [
    (FilmCamera::Still, "Still", "The camera stays, and only a setting moves"),
    (FilmCamera::Orbit, "Circle", "One orbit round what is in the middle of the view"),
    (FilmCamera::Path, "Path", "Through views that you add, or along a walk or a flight that you record"),
];
const SIZES: [[u32; 2]; 5] = [[480, 270], [640, 360], [1280, 720], [1920, 1080], [3840, 2160]];
const DEFAULT_SECONDS: f64 = 4.0;

pub struct FilmForm {
    camera: FilmCamera,
    setting: Option<VariedSetting>,
    bounces: bool,
    seconds: f64,
    size: [u32; 2],
    is_sharp: bool,
    is_folder: bool,
}

impl Default for FilmForm {
    fn default() -> Self {
        Self {
            camera: FilmCamera::Orbit,
            setting: None,
            bounces: false,
            seconds: DEFAULT_SECONDS,
            size: SIZES[1],
            is_sharp: false,
            is_folder: false,
        }
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut form: Local<FilmForm>,
    mut path: PathControls,
    workbench: Res<Workbench>,
    mut requests: MessageWriter<FilmRequest>,
) {
    section(ui, "Film", true, |ui| {
        // A recording must be stopped before its controls are hidden.
        ui.add_enabled_ui(!path.is_recording(), |ui| form.choose_camera(ui));
        if form.camera == FilmCamera::Path
            && let Some(seconds) = path.show(ui)
        {
            form.seconds = seconds;
        }
        setting::choose(ui, &mut form.setting, &workbench.good().recipe);
        form.choose_output(ui);

        let obstacle = match form.camera {
            FilmCamera::Still if form.setting.is_none() => Some("Choose a setting, or a camera that moves"),
            FilmCamera::Path => path.obstacle(),
            _ => None,
        };
        let button = ui.add_enabled(obstacle.is_none(), egui::Button::new("Make the film"));
        let button = button.on_hover_text("Draws it in the background, and saves it with the screenshots");
        if button.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
            requests.write(form.request());
        }
    });
}

impl FilmForm {
    fn choose_camera(&mut self, ui: &mut Ui) {
        row(ui, "Motion", "How the camera moves in the film", |ui, _| {
            for (camera, name, help) in CAMERAS {
                ui.selectable_value(&mut self.camera, camera, name).on_hover_text(help);
            }
        });
    }

    fn choose_output(&mut self, ui: &mut Ui) {
        let help = &format!("The length of the film, at {DEFAULT_FRAME_RATE} frames a second");
        SliderRow { name: "Seconds", help, range: 1.0..=60.0, default: DEFAULT_SECONDS, is_whole: false }.show(
            ui,
            &mut self.seconds,
            None,
        );
        self.seconds = self.frames() as f64 / f64::from(DEFAULT_FRAME_RATE);

        let name = |[width, height]: [u32; 2]| format!("{width}×{height}");
        choice_row(ui, "Frame size", "In pixels", &name(self.size), |ui| {
            for size in SIZES {
                ui.selectable_value(&mut self.size, size, name(size));
            }
        });
        row(ui, "Output", "A browser plays an animated PNG. A video editor takes numbered frames", |ui, _| {
            ui.selectable_value(&mut self.is_folder, false, "Animated PNG");
            ui.selectable_value(&mut self.is_folder, true, "Frames");
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_sharp, "Sharp")
                .on_hover_text("Draws every frame as a screenshot, which is slower");
            if self.camera == FilmCamera::Path || self.setting.is_some() {
                ui.checkbox(&mut self.bounces, "There and back").on_hover_text("Ends where it began, so that it loops");
            }
        });
    }

    fn frames(&self) -> usize {
        let frames = (self.seconds * f64::from(DEFAULT_FRAME_RATE)).round() as usize;
        frames.clamp(*FRAME_COUNTS.start(), *FRAME_COUNTS.end())
    }

    fn request(&self) -> FilmRequest {
        let Self { camera, size, is_sharp, is_folder, .. } = *self;
        let timing = Timing { frames: self.frames(), bounces: self.bounces };
        let variation = self.setting.as_ref().map(|setting| setting.variation(timing.steps()));
        FilmRequest { camera, variation, timing, size, is_sharp, is_folder }
    }
}
