//! Hands freed memory back to the system while the explorer rests.
//!
//! glibc keeps what each thread has freed, for that thread's own use. Tiles and pictures come and go on many threads,
//! so in a long run it would come to hold more than the explorer does.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::background::{Jobs, Pool, Task};
use super::terrains::Terrains;
use super::view::CurrentView;

/// PersistentState that was handed back is slow to touch again, so this is not done at each pause of a drag.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(5);

#[expect(unsafe_code, reason = "`malloc_trim` touches only free memory, and any thread may call it at any time")]
unsafe extern "C" {
    safe fn malloc_trim(spare_bytes: usize) -> std::ffi::c_int;
}

pub fn plugin(app: &mut App) {
    app.add_systems(Last, trim_at_rest);
}

fn trim_at_rest(
    view: CurrentView,
    terrains: Terrains,
    jobs: Res<Jobs>,
    mut last_trim: Local<Option<Instant>>,
    mut trim: Local<Option<Task<std::ffi::c_int>>>,
) {
    let is_due = last_trim.get_or_insert_with(Instant::now).elapsed() >= SHORTEST_INTERVAL;
    if is_due && !view.is_changed() && terrains.are_settled() && jobs.running().is_empty() {
        *last_trim = Some(Instant::now());
        // The task is kept, because dropping it would cancel it.
        *trim = Some(Task::spawn(Pool::Io, || malloc_trim(0)));
    }
}
