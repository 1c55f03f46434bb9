//! Keeps the streams of worlds A and B in step with the session, and tells the renderer what to draw.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RequestRedraw};

use super::ExplorerSystems;
use super::render::{Pane, Rectangle, Scene, WindowScene};
use super::session::{Session, Split, Status};
use super::workers::Streamer;
use crate::horizon::{Medium, Stream};
use crate::picture::{Quality, View};
use crate::terrain::{CHUNK_WIDTH, TILE_WIDTH, World as Terrain};

const CHUNKS_PER_TILE: usize = (TILE_WIDTH / CHUNK_WIDTH).pow(2);

/// A camera that rests longer than this gets a still picture.
const PAUSE_IN_FLIGHT: Duration = Duration::from_millis(120);

pub fn plugin(app: &mut App) {
    let systems = (follow_edits, stream_tiles, report_holes, compose_scene, update_status);
    app.init_resource::<Streams>().add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::Stream));
}

#[derive(Resource)]
pub struct Streams {
    /// World B: the one being tuned.
    pub tuned: Streamer,
    /// World A.
    pub pinned: Option<Streamer>,
}

impl FromWorld for Streams {
    fn from_world(world: &mut World) -> Self {
        let recipe = world.resource::<Session>().workbench.recipe().clone();
        Self { tuned: Stream::new(Arc::new(Terrain::new(recipe))).into(), pinned: None }
    }
}

impl Streams {
    fn all(&self) -> impl Iterator<Item = &Stream> {
        self.pinned.iter().chain([&self.tuned]).map(|streamer| &streamer.stream)
    }

    pub fn is_settled(&self) -> bool {
        self.all().all(Stream::is_settled)
    }
}

fn follow_edits(mut session: ResMut<Session>, streams: ResMut<Streams>) {
    let Streams { tuned, pinned } = streams.into_inner();
    match &session.pinned {
        None => *pinned = None,
        Some(a) => {
            let stream = &mut pinned.get_or_insert_with(|| tuned.stream.fork().into()).stream;
            if stream.world().recipe().terrain_digest() != a.recipe.terrain_digest() {
                stream.set_world(Terrain::new(a.recipe.clone()));
            }
        }
    }
    if session.workbench.take_regeneration() {
        tuned.stream.set_world(Terrain::new(session.workbench.shown().recipe.clone()));
    }
}

/// The window's size in pixels. A minimised window may report none.
pub fn pixels(window: &Window) -> [u32; 2] {
    window.physical_size().max(UVec2::splat(2)).into()
}

fn stream_tiles(session: Res<Session>, streams: ResMut<Streams>, window: Single<&Window, With<PrimaryWindow>>) {
    let Streams { tuned, pinned } = streams.into_inner();
    for streamer in [tuned].into_iter().chain(pinned) {
        streamer.update(&session.view.pose, &session.view.demand(pixels(&window)));
    }
}

fn report_holes(mut session: ResMut<Session>, streams: Res<Streams>, mut had_holes: Local<bool>) {
    let outcome = streams.pinned.iter().chain([&streams.tuned]).try_for_each(Streamer::check);
    if !std::mem::replace(&mut *had_holes, outcome.is_err()) {
        session.report(outcome);
    }
}

/// The viewport and scissor of A and of B.
fn layout(split: Split, wipe: f32, [width, height]: [u32; 2]) -> [[Rectangle; 2]; 2] {
    let edge = match split {
        Split::Wipe => ((wipe * width as f32) as u32).min(width),
        Split::Side => width / 2,
        Split::OnlyA => width,
        Split::OnlyB => 0,
    };
    [[0, 0, edge, height], [edge, 0, width - edge, height]]
        .map(|part| [if split == Split::Side { part } else { [0, 0, width, height] }, part])
}

fn compose_scene(
    session: Res<Session>,
    streams: Res<Streams>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut scene: ResMut<WindowScene>,
    mut last_moved: Local<Option<Instant>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if scene.0.as_ref().is_some_and(|before| before.view.pose != session.view.pose) {
        *last_moved = Some(Instant::now());
    }
    // At low quality a still frame is no better than one in flight, so none need follow.
    let is_in_flight =
        last_moved.is_some_and(|time| time.elapsed() < PAUSE_IN_FLIGHT) && session.view.quality != Quality::Low;
    if is_in_flight {
        redraw.write(RequestRedraw);
    }
    let a = streams.pinned.as_ref().zip(session.pinned.as_ref());
    let a = a.filter(|(streamer, _)| streamer.stream.landscape().is_some());
    let size = pixels(&window);
    let [part_a, part_b] = layout(if a.is_some() { session.split } else { Split::OnlyB }, session.wipe, size);
    let pane_a = a.and_then(|(streamer, pinned)| Pane::new(&streamer.stream, &pinned.recipe, part_a[0], part_a[1]));
    let pane_b = Pane::new(&streams.tuned.stream, &session.workbench.shown().recipe, part_b[0], part_b[1]);
    scene.0 = pane_b.map(|b| Scene {
        size,
        is_in_flight,
        view: session.view.clone(),
        panes: [b].into_iter().chain(pane_a).collect(),
    });
}

/// Counts over the last stretch of frames.
#[derive(Default)]
struct Meter {
    /// When it began, and how many tiles had been made by then.
    start: Option<(Instant, u64)>,
    frames: u32,
    frames_owed: u8,
    last_view: Option<View>,
}

fn update_status(
    mut session: ResMut<Session>,
    streams: Res<Streams>,
    mut meter: Local<Meter>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (tuned, before) = (&streams.tuned.stream, session.status);
    let is_busy =
        !streams.is_settled() || meter.last_view.replace(session.view.clone()).as_ref() != Some(&session.view);
    let mut status = Status {
        pending_chunks: streams.all().map(Stream::pending_tiles).sum::<usize>() * CHUNKS_PER_TILE,
        progress: streams.all().filter(|stream| !stream.is_settled()).map(Stream::progress).reduce(f32::min),
        coarsening: tuned.coarsening(),
        is_buried: tuned
            .landscape()
            .is_some_and(|landscape| landscape.medium(session.view.pose.eye()) == Medium::Ground),
        ..before
    };
    // Rates are measured only while frames follow each other, and stay on show afterwards.
    if let Some((start, made)) = meter.start {
        meter.frames += 1;
        let (elapsed, tiles) = (start.elapsed(), tuned.made_tiles() - made);
        if elapsed > Duration::from_millis(500) || !is_busy {
            status.frames_per_second = Some(meter.frames as f32 / elapsed.as_secs_f32());
            if tiles > 0 {
                status.chunks_per_second = (tiles as usize * CHUNKS_PER_TILE) as f32 / elapsed.as_secs_f32();
            }
            meter.start = None;
        }
    }
    // The final status takes two more frames to be laid out and shown.
    meter.frames_owed = if is_busy { 3 } else { meter.frames_owed.saturating_sub(1) };
    if meter.frames_owed > 0 {
        redraw.write(RequestRedraw);
    }
    if !is_busy || meter.start.is_none() {
        (meter.start, meter.frames) = (is_busy.then(|| (Instant::now(), tuned.made_tiles())), 0);
    }
    session.status = status;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::session::{Memory, Workbench};
    use crate::app::workers::start_pool;
    use crate::recipe::Document;
    use crate::terrain::tests::unsound_recipe;

    #[test]
    fn a_tile_that_fails_is_reported_once_and_regenerating_mends_it() {
        start_pool(2);
        let folder = tempfile::tempdir().unwrap();
        let workbench = Workbench::new(Document::open("density").unwrap()).unwrap();
        let view = View { distance: 200.0, detail: 32.0, ..View::default() };
        let mut app = App::new();
        app.insert_resource(Session::new(workbench, view, folder.path().into(), Memory::open(folder.path().into())))
            .init_resource::<Streams>()
            .add_systems(Update, (follow_edits, stream_tiles, report_holes).chain());
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        let settles_whole = |app: &mut App| {
            app.update();
            while !app.world().resource::<Streams>().is_settled() {
                app.update();
            }
            app.world().resource::<Streams>().tuned.check().is_ok()
        };
        assert!(settles_whole(&mut app));
        app.world_mut().resource_mut::<Streams>().tuned.stream.set_world(Terrain::new(unsound_recipe()));
        assert!(!settles_whole(&mut app));

        let mut session = app.world_mut().resource_mut::<Session>();
        assert!(session.notices.pop().unwrap().text.starts_with("part of the landscape could not be made: a bug"));
        app.update();
        app.world_mut().resource_mut::<Session>().workbench.regenerate();
        assert!(settles_whole(&mut app) && app.world().resource::<Session>().notices.is_empty());
    }
}
