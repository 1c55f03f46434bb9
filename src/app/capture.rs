//! Screenshots and sweeps from the explorer. They are drawn by a [`SharedOffscreenRenderer`] in a job, from the
//! camera as it was when the key went down, so they are always finished and never stall a flight.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{PrimaryWindow, RequestRedraw, WindowCloseRequested};

use super::background::{JobFinished, Jobs};
use super::comparison::{Comparison, Split};
use super::document::Workbench;
use super::notices::Notifier;
use super::offscreen::{Layout, OffscreenWorld, SharedOffscreenRenderer, contact_sheet_size};
use super::schedule::ExplorerSystems;
use super::terrains::{LandscapeArea, Side, Terrains, pixels};
use super::view::CurrentView;
use crate::compare::{Sweep, Variation};
use crate::files;
use crate::lod::Enclosure;
use crate::picture::{Image, MAX_PICTURE_SIDE, Shot};
use crate::recipe::Document;
use crate::terrain::World as Terrain;

pub fn plugin(app: &mut App) {
    // A request waits at least one frame for `capture_window`, so that the interface can hide its notices first.
    let systems = (capture_window, take_screenshots, start_sweeps);
    app.init_resource::<SharedOffscreenRenderer>()
        .add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::Report));
}

/// Registers what the interface needs in order to ask for pictures. Serving the requests needs a window.
pub fn requests_plugin(app: &mut App) {
    app.add_message::<ScreenshotRequest>().add_message::<SweepRequest>().init_resource::<PendingWindowCaptures>();
}

#[derive(Message, Clone)]
pub struct ScreenshotRequest;

/// Asks for a contact sheet of the present view, with one setting varied.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct SweepRequest(pub Variation);

#[derive(Resource, Clone, PartialEq)]
pub struct CaptureSettings {
    pub folder: PathBuf,
    /// How many times the window's size a screenshot is.
    pub scale: u32,
    /// Whether a screenshot copies the window, panel and all.
    pub includes_panel: bool,
}

impl CaptureSettings {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, scale: 1, includes_panel: false }
    }
}

/// How many screenshots with the panel are waiting for the terrain to settle.
#[derive(Resource, Default)]
pub struct PendingWindowCaptures(pub usize);

/// What an off-screen screenshot is made from.
#[derive(SystemParam)]
struct ScreenshotSource<'w, 's> {
    terrains: Terrains<'w, 's>,
    view: CurrentView<'w>,
    comparison: Res<'w, Comparison>,
    area: Res<'w, LandscapeArea>,
    settings: Res<'w, CaptureSettings>,
    renderer: Res<'w, SharedOffscreenRenderer>,
}

fn take_screenshots(
    mut requests: MessageReader<ScreenshotRequest>,
    mut closing: MessageReader<WindowCloseRequested>,
    mut pending: ResMut<PendingWindowCaptures>,
    source: ScreenshotSource,
    window: Single<&Window, With<PrimaryWindow>>,
    mut jobs: ResMut<Jobs>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let is_closing = closing.read().count() > 0;
    let count = pending.0 + requests.read().count();
    if count == 0 {
        return;
    }
    redraw.write(RequestRedraw);
    // A window that is closing cannot wait for the terrain, so its pictures are drawn without the panel.
    if source.settings.includes_panel && !is_closing {
        pending.0 = count;
        return;
    }
    pending.0 = 0;
    for _ in 0..count {
        source.start_job(&mut jobs, pixels(&window));
    }
}

impl ScreenshotSource<'_, '_> {
    /// A world to draw off screen, which starts with the tiles that the window has.
    fn fork(&self, side: Side) -> Option<(Document, OffscreenWorld)> {
        let (state, world) = self.terrains.get(side)?;
        Some((world.portable.clone(), OffscreenWorld::new(state.stream.fork(), world.recipe.palette.clone())))
    }

    fn start_job(&self, jobs: &mut Jobs, window_size: [u32; 2]) {
        let scale = self.settings.scale.min(MAX_PICTURE_SIDE / window_size[0].max(window_size[1])).max(1);
        let size = window_size.map(|side| side * scale);
        let view = self.view.get();
        let folder = self.settings.folder.clone();
        let renderer = self.renderer.clone();
        let Comparison { split, wipe, .. } = *self.comparison;
        let wipe = self.area.share_of_picture(window_size.into(), wipe);
        let a = self.fork(Side::A);
        let b = self.fork(Side::B).expect("world B is spawned in the first frame, before any screenshot");
        jobs.start("Screenshot", move |_| {
            let (document, world) = match (a, split) {
                (Some(a), Split::Wipe | Split::Side) => {
                    let stem = format!("{}-compare", b.0.name());
                    let layout = if split == Split::Side { Layout::Side } else { Layout::Wipe };
                    let image =
                        renderer.with(|renderer| renderer.compare([a, b], layout, wipe, &view, size, |_| {}))?;
                    return save_png(&folder, &stem, &image.to_png(None)?).map(JobFinished::File);
                }
                (Some(a), Split::OnlyA) => a,
                _ => b,
            };
            let shot = Shot::new(&document, view.clone(), size)?;
            let image = renderer.with(|renderer| renderer.render(world, &view, size, |_| {}))?;
            save_png(&folder, document.name(), &shot.to_png(&image)?).map(JobFinished::File)
        });
    }
}

/// Copies the window for one pending screenshot, once the terrain has settled.
fn capture_window(
    mut pending: ResMut<PendingWindowCaptures>,
    in_progress: Query<(), With<Screenshot>>,
    source: ScreenshotSource,
    window: Single<&Window, With<PrimaryWindow>>,
    mut notifier: Notifier,
    mut commands: Commands,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if !in_progress.is_empty() {
        redraw.write(RequestRedraw);
        return;
    }
    if pending.0 == 0 || !source.terrains.are_settled() {
        return;
    }
    let Some((_, world)) = source.terrains.get(Side::B) else { return };
    pending.0 -= 1;
    redraw.write(RequestRedraw);
    let Some(shot) = notifier.report(Shot::new(&world.portable, source.view.get(), pixels(&window))) else { return };
    let folder = source.settings.folder.clone();
    commands.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>, mut jobs: ResMut<Jobs>| {
            save_window(&mut jobs, captured.image.clone(), shot.clone(), folder.clone());
        },
    );
}

fn save_window(jobs: &mut Jobs, captured: bevy::image::Image, shot: Shot, folder: PathBuf) {
    jobs.start("Screenshot", move |_| {
        let rgb = captured.try_into_dynamic()?.into_rgb8();
        let image = Image::from_fn(rgb.dimensions().into(), |x, y| rgb[(x, y)].0);
        save_png(&folder, shot.name(), &shot.to_png(&image)?).map(JobFinished::File)
    });
}

fn start_sweeps(
    mut requests: MessageReader<SweepRequest>,
    workbench: Res<Workbench>,
    view: CurrentView,
    settings: Res<CaptureSettings>,
    renderer: Res<SharedOffscreenRenderer>,
    mut jobs: ResMut<Jobs>,
) {
    for SweepRequest(variation) in requests.read().cloned() {
        let document = workbench.good().document.clone();
        let view = view.get();
        let folder = settings.folder.clone();
        let renderer = renderer.clone();
        jobs.start("Sweep", move |control| {
            let sweep = Sweep::new(&document, &[variation])?;
            let size = contact_sheet_size(&sweep);
            let limit = Enclosure::chosen(&[Terrain::new(document.check()?)], &view.pose);
            let should_continue = |share| {
                control.set_progress(share);
                !control.is_cancelled()
            };
            let image = renderer.with(|renderer| renderer.sweep(sweep, &view, limit, size, should_continue))?;
            save_png(&folder, &format!("{}-sweep", document.name()), &image.to_png(None)?)
                .map(JobFinished::ContactSheet)
        });
    }
}

fn save_png(folder: &Path, stem: &str, png: &[u8]) -> anyhow::Result<PathBuf> {
    files::create_numbered(folder, stem, "png", png)
        .with_context(|| format!("cannot save a picture in {}", folder.display()))
}
