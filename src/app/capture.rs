//! Screenshots and sweeps from the explorer. They are drawn by a [`SharedOffscreenRenderer`] on another thread, from
//! the camera as it was when the key went down, so they are always finished and never stall a flight.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{PrimaryWindow, RequestRedraw, WindowCloseRequested};

use super::ExplorerSystems;
use super::offscreen::{Layout, OffscreenWorld, SharedOffscreenRenderer, sheet_size};
use super::session::{Outcome, Request, Session, Split};
use super::terrains::{Side, Terrains, pixels};
use crate::compare::{Sweep, Variation};
use crate::files;
use crate::lod::Enclosure;
use crate::picture::{Image, MAX_PICTURE_SIDE, Shot};
use crate::recipe::Document;
use crate::terrain::World as Terrain;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, serve_requests.in_set(ExplorerSystems::Report));
}

fn serve_requests(
    mut session: ResMut<Session>,
    terrains: Terrains,
    (window, mut closing): (Single<&Window, With<PrimaryWindow>>, MessageReader<WindowCloseRequested>),
    in_progress: Query<(), With<Screenshot>>,
    studio: Local<SharedOffscreenRenderer>,
    mut commands: Commands,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let size = pixels(&window);
    // A picture with the panel waits for the view to settle. If the window closes first, it is drawn without.
    let is_closing = closing.read().count() > 0;
    let has_panel = session.shot_has_panel && !is_closing;
    if !session.requests.is_empty() || !in_progress.is_empty() {
        redraw.write(RequestRedraw);
    }
    for request in std::mem::take(&mut session.requests) {
        match request {
            Request::Sweep(variation) => sweep(&mut session, studio.clone(), variation),
            Request::Screenshot if !has_panel => photograph(&mut session, studio.clone(), &terrains, size),
            Request::Screenshot if terrains.are_settled() && in_progress.is_empty() => {
                let shot = Shot::new(&session.workbench.shown().portable, session.view.clone(), size);
                let Some(shot) = session.report(shot.map_err(Into::into)) else { continue };
                commands.spawn(Screenshot::primary_window()).observe(
                    move |captured: On<ScreenshotCaptured>, mut session: ResMut<Session>| {
                        save_window(&mut session, captured.image.clone(), shot.clone());
                    },
                );
            }
            Request::Screenshot => session.requests.push(request),
        }
    }
}

fn store(folder: &Path, stem: &str, png: &[u8]) -> anyhow::Result<PathBuf> {
    files::create_numbered(folder, stem, "png", png)
        .with_context(|| format!("cannot save a picture in {}", folder.display()))
}

/// A world to draw off screen, which starts with the tiles that the window has.
fn subject(terrains: &Terrains, side: Side) -> Option<(Document, OffscreenWorld)> {
    let (state, world) = terrains.get(side)?;
    Some((world.portable.clone(), OffscreenWorld::new(state.stream.fork(), world.recipe.palette.clone())))
}

fn photograph(session: &mut Session, studio: SharedOffscreenRenderer, terrains: &Terrains, window: [u32; 2]) {
    let scale = session.shot_scale.min(MAX_PICTURE_SIDE / window[0].max(window[1])).max(1);
    let (view, size, folder) = (session.view.clone(), window.map(|side| side * scale), session.shots_folder.clone());
    let b = subject(terrains, Side::B).expect("world B is spawned in the first frame, before any screenshot");
    let a = subject(terrains, Side::A);
    let (split, wipe) = (session.split, session.wipe);
    session.jobs.start("Screenshot", move |_| {
        let (document, subject) = match (a, split) {
            (Some(a), Split::Wipe | Split::Side) => {
                let (stem, layout) =
                    (format!("{}-compare", b.0.name()), if split == Split::Side { Layout::Side } else { Layout::Wipe });
                let image = studio.with(|studio| studio.compare([a, b], layout, wipe, &view, size, |_| {}))?;
                return store(&folder, &stem, &image.to_png(None)?).map(Outcome::File);
            }
            (Some(a), Split::OnlyA) => a,
            _ => b,
        };
        let shot = Shot::new(&document, view.clone(), size)?;
        let image = studio.with(|studio| studio.photograph(subject, &view, size, |_| {}))?;
        store(&folder, document.name(), &shot.to_png(&image)?).map(Outcome::File)
    });
}

fn save_window(session: &mut Session, captured: bevy::image::Image, shot: Shot) {
    let folder = session.shots_folder.clone();
    session.jobs.start("Screenshot", move |_| {
        let rgb = captured.try_into_dynamic()?.into_rgb8();
        let image = Image::from_fn(rgb.dimensions().into(), |x, y| rgb[(x, y)].0);
        store(&folder, shot.name(), &shot.to_png(&image)?).map(Outcome::File)
    });
}

fn sweep(session: &mut Session, studio: SharedOffscreenRenderer, variation: Variation) {
    let (document, view, folder) =
        (session.workbench.good().document.clone(), session.view.clone(), session.shots_folder.clone());
    session.jobs.start("Sweep", move |signals| {
        let sweep = Sweep::new(&document, &[variation])?;
        let size = sheet_size(&sweep);
        let limit = Enclosure::chosen(&[Terrain::new(document.check()?)], &view.pose);
        let go_on = |share| {
            signals.set_progress(share);
            !signals.cancelled.load(Relaxed)
        };
        let image = studio.with(|studio| studio.sweep(sweep, &view, limit, size, go_on))?;
        store(&folder, &format!("{}-sweep", document.name()), &image.to_png(None)?).map(Outcome::Sheet)
    });
}
