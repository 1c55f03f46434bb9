//! Measures what the status line shows, and reports flaws in the picture.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::ExplorerSystems;
use super::session::{Session, Status};
use super::terrains::{Side, Terrains};
use crate::lod::Medium;
use crate::mesh::CHUNKS_IN_TILE;
use crate::picture::View;
use crate::plugin::TerrainStream;

/// Rates are averaged over this long.
const MEASURING_TIME: Duration = Duration::from_millis(500);
/// The frame that finds the work done, and two more in which egui lays out and shows the final status.
const FRAMES_AFTER_WORK: u8 = 3;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (report_flaws, update_status).in_set(ExplorerSystems::Report));
}

/// Tells of each flaw once, when it appears.
pub(super) fn report_flaws(mut session: ResMut<Session>, terrains: Terrains, mut was_flawed: Local<bool>) {
    let flaw = terrains.streams().find_map(TerrainStream::flaw);
    let is_new = !*was_flawed;
    *was_flawed = flaw.is_some();
    if let Some(flaw) = flaw.filter(|_| is_new) {
        session.report::<()>(Err(flaw.into()));
    }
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
    last_view: Option<View>,
}

fn update_status(
    mut session: ResMut<Session>,
    terrains: Terrains,
    mut meter: Local<RateMeter>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Some((tuned, _)) = terrains.get(Side::B) else { return };
    let has_view_changed = meter.last_view.replace(session.view.clone()).as_ref() != Some(&session.view);
    let is_busy = has_view_changed || !terrains.are_settled();
    let unsettled = terrains.streams().filter(|stream| !stream.is_settled());
    let mut status = Status {
        pending_chunks: terrains.streams().map(TerrainStream::pending_tiles).sum::<usize>() * CHUNKS_IN_TILE,
        progress: unsettled.map(TerrainStream::progress).reduce(f32::min),
        coarsening: tuned.coarsening(),
        is_buried: tuned.stream.shown().is_some_and(|tiles| tiles.medium(session.view.pose.eye()) == Medium::Ground),
        ..session.status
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
    session.status = status;
}
