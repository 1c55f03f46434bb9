//! Measures what the status line shows, and reports flaws in the picture.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::notices::Notifier;
use super::schedule::ExplorerSystems;
use super::terrains::{Side, Terrains};
use super::view::CurrentView;
use crate::lod::Medium;
use crate::mesh::CHUNKS_IN_TILE;
use crate::plugin::TerrainStream;

/// Rates are averaged over this long.
const MEASURING_TIME: Duration = Duration::from_millis(500);
/// The frame that finds the work done, and two more in which egui lays out and shows the final status.
const FRAMES_AFTER_WORK: u8 = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Status>()
        .add_systems(PostUpdate, (report_flaws, update_status).in_set(ExplorerSystems::Report));
}

/// What the status line shows.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct Status {
    /// Over the last run of frames. `None` before the first.
    pub frames_per_second: Option<f32>,
    pub pending_chunks: usize,
    pub chunks_per_second: f32,
    /// From 0 to 1, or `None` when the terrain has settled.
    pub progress: Option<f32>,
    /// How many times wider than asked for the columns are, so that they fit in memory.
    pub coarsening: f32,
    /// Whether the camera is inside the ground.
    pub is_buried: bool,
}

/// Reports each flaw once, when it appears.
fn report_flaws(terrains: Terrains, mut notifier: Notifier, mut was_flawed: Local<bool>) {
    let flaw = terrains.streams().find_map(TerrainStream::flaw);
    let is_flawed = flaw.is_some();
    if let Some(flaw) = flaw
        && !*was_flawed
    {
        notifier.error(flaw);
    }
    *was_flawed = is_flawed;
}

/// A run of frames that follow each other without a rest.
struct Measurement {
    start: Instant,
    tiles_made_before: u64,
    frames: u32,
}

#[derive(Default)]
struct RateMeter {
    measurement: Option<Measurement>,
    frames_to_draw: u8,
}

fn update_status(
    mut shown: ResMut<Status>,
    view: CurrentView,
    terrains: Terrains,
    mut meter: Local<RateMeter>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Some((tuned, _)) = terrains.get(Side::B) else { return };
    let is_busy = view.is_changed() || !terrains.are_settled();
    let unsettled = terrains.streams().filter(|stream| !stream.is_settled());
    let mut status = Status {
        pending_chunks: terrains.streams().map(TerrainStream::pending_tiles).sum::<usize>() * CHUNKS_IN_TILE,
        progress: unsettled.map(TerrainStream::progress).reduce(f32::min),
        coarsening: tuned.coarsening(),
        is_buried: tuned.stream.shown().is_some_and(|tiles| tiles.medium(view.get().pose.eye()) == Medium::Ground),
        ..*shown
    };

    // The rates stay on show after the work is done.
    if let Some(measurement) = &mut meter.measurement {
        measurement.frames += 1;
        let elapsed = measurement.start.elapsed();
        if elapsed > MEASURING_TIME || !is_busy {
            status.frames_per_second = Some(measurement.frames as f32 / elapsed.as_secs_f32());
            let tiles = tuned.stream.made_tiles() - measurement.tiles_made_before;
            if tiles > 0 {
                status.chunks_per_second = (tiles as usize * CHUNKS_IN_TILE) as f32 / elapsed.as_secs_f32();
            }
            meter.measurement = None;
        }
    }
    if is_busy && meter.measurement.is_none() {
        let tiles_made_before = tuned.stream.made_tiles();
        meter.measurement = Some(Measurement { start: Instant::now(), tiles_made_before, frames: 0 });
    }

    meter.frames_to_draw = if is_busy { FRAMES_AFTER_WORK } else { meter.frames_to_draw.saturating_sub(1) };
    if meter.frames_to_draw > 0 {
        redraw.write(RequestRedraw);
    }
    shown.set_if_neq(status);
}
