//! Films from the explorer. Each [`FilmRequest`] becomes a job, and [`FilmPath`] holds the views to pass through.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::background::{JobFinished, Jobs};
use super::camera::{OrbitRadius, frame_seconds};
use super::capture::CaptureSettings;
use super::document::Workbench;
use super::offscreen::{FilmJob, OffscreenRenderer, OffscreenWorld};
use super::schedule::ExplorerSystems;
use super::terrains::Panes;
use super::view::CurrentView;
use crate::compare::Variation;
use crate::files;
use crate::film::{CameraMotion, DEFAULT_FRAME_RATE, Film, Script, Timing, distance_to_pivot};
use crate::lod::Enclosure;
use crate::picture::View;
use crate::terrain::World as Terrain;

/// While a path is recorded, it gains a view after each stretch of this much movement.
const RECORDING_INTERVAL_SECONDS: f64 = 0.2;

pub fn plugin(app: &mut App) {
    app.add_message::<FilmRequest>()
        .init_resource::<FilmPath>()
        .add_systems(PostUpdate, (record_path, start_films).in_set(ExplorerSystems::Report));
}

/// The kinds of [`CameraMotion`]. Their details come from the explorer's own camera and from the [`FilmPath`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmCamera {
    Still,
    Orbit,
    Path,
}

/// Asks for a film of the present world, in the folder for screenshots.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct FilmRequest {
    pub camera: FilmCamera,
    pub variation: Option<Variation>,
    pub timing: Timing,
    /// Of a frame, in pixels.
    pub size: [u32; 2],
    pub is_sharp: bool,
    /// Whether it is a folder of numbered frames, and not an animated PNG.
    pub is_folder: bool,
}

/// The views that a film of a path passes through.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct FilmPath {
    pub views: Vec<View>,
    /// For how many seconds the camera has moved since the recording began. `None` unless one is under way.
    pub recorded_seconds: Option<f64>,
}

/// Adds views at even steps of time, but for the pauses. Slow frames each add one.
fn record_path(mut path: ResMut<FilmPath>, view: CurrentView, time: Res<Time<Real>>, mut was_moving: Local<bool>) {
    let seconds = frame_seconds(&time, *was_moving);
    *was_moving = view.is_changed();
    let Some(before) = path.recorded_seconds.filter(|_| *was_moving) else { return };
    let now = before + seconds;
    path.recorded_seconds = Some(now);
    if (now / RECORDING_INTERVAL_SECONDS).floor() > (before / RECORDING_INTERVAL_SECONDS).floor() {
        path.views.push(view.get());
    }
}

/// What the explorer's camera adds to a request.
#[derive(SystemParam)]
struct FilmCameras<'w> {
    view: CurrentView<'w>,
    path: Res<'w, FilmPath>,
    radius: Res<'w, OrbitRadius>,
    panes: Res<'w, Panes>,
}

impl FilmCameras<'_> {
    fn motion(&self, camera: FilmCamera) -> CameraMotion {
        let to_middle = || distance_to_pivot(&self.view.get().pose, self.panes.0.first().map(|pane| &*pane.tiles));
        match camera {
            FilmCamera::Still => CameraMotion::Still,
            FilmCamera::Orbit => CameraMotion::Orbit { radius: self.radius.0.unwrap_or_else(to_middle) },
            FilmCamera::Path => CameraMotion::Path(self.path.views.clone()),
        }
    }
}

fn start_films(
    mut requests: MessageReader<FilmRequest>,
    cameras: FilmCameras,
    workbench: Res<Workbench>,
    settings: Res<CaptureSettings>,
    mut jobs: ResMut<Jobs>,
) {
    for FilmRequest { camera, variation, timing, size, is_sharp, is_folder } in requests.read().cloned() {
        let document = workbench.good().document.clone();
        let recipe = workbench.good().recipe.clone();
        let script = Script { document, view: cameras.view.get(), camera: cameras.motion(camera), variation, timing };
        let folder = settings.folder.clone();
        jobs.start("Film", move |control| {
            let stem = format!("{}-film", script.document.name());
            // A cutaway or an x-ray is meant to be seen from inside the ground.
            let limit = if script.view.style().looks_inside() {
                Enclosure::ANY
            } else {
                Enclosure::chosen(&[Terrain::new(recipe.clone())], &script.view.pose)
            };
            let film = &Film::new(script, limit)?;
            let progress = &|share| {
                control.set_progress(share);
                !control.is_cancelled()
            };
            // The shared renderer would keep screenshots waiting for minutes.
            let renderer = &mut OffscreenRenderer::open()?;
            let job = FilmJob { renderer, world: OffscreenWorld::from(recipe), film, size, is_sharp, progress };
            let saved = save(job, &folder, &stem, is_folder);
            saved.map(JobFinished::File).with_context(|| format!("nothing was saved in {}", folder.display()))
        });
    }
}

fn save(job: FilmJob, folder: &Path, stem: &str, is_folder: bool) -> anyhow::Result<PathBuf> {
    if is_folder {
        let path = files::unused_numbered(folder, stem)?;
        return job.write_frames(&path).map(|()| path);
    }
    files::create_numbered_with(folder, stem, "png", |output| job.write_animation(output, DEFAULT_FRAME_RATE))
}
