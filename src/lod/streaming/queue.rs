//! A priority queue of tile requests, shared between a stream and its workers.
//!
//! A tile takes far less time than a frame. So a worker does not wait for the next frame to hand it another: it takes
//! one from here, and stops when there are none.

use std::mem;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};

use super::residency::LoadedTile;
use super::style::{TileRequest, TileStyle};
use crate::bug::Bug;
use crate::density::NoiseMemo;
use crate::mesh::TileMesh;
use crate::terrain::{TileKey, World};

/// Workers stop when this much is waiting to be collected, so that one slow frame cannot fill memory.
const MAX_UNCOLLECTED_BYTES: usize = 32 << 20;

/// At most this many tiles keep their noise samples, at up to a megabyte each.
const MAX_MEMOS: usize = 128;

/// A defect in the tiles that are drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A tile could not be made, and was left empty.
    #[error("part of the landscape could not be made: {0}")]
    Hole(Bug),
    /// One tile shows more kinds of block than its quads can index, so the rest are drawn as stone.
    #[error("one tile of 64×64 columns shows more than 256 kinds of block, which cannot all be drawn")]
    TooManyBlocks,
}

/// The requested and the finished tiles of a stream. Any number of threads may serve it.
#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    became_idle: Condvar,
}

/// What all the tiles are made from, until the next restart.
pub(super) struct TileSource {
    pub world: Arc<World>,
    pub style: TileStyle,
}

#[derive(Default)]
struct State {
    source: Option<Arc<TileSource>>,
    /// The highest priority is last.
    requests: Vec<TileRequest>,
    /// The tiles that a worker has begun, and that have not been collected.
    started: HashSet<TileKey>,
    finished: Vec<LoadedTile>,
    finished_bytes: usize,
    /// The first flaw that any tile has had.
    flaw: Option<Flaw>,
    /// When the first tile was begun, and when the last was finished.
    busy: Option<Range<Instant>>,
    /// Whether tiles keep their noise samples for the next world.
    keeps_memos: bool,
    memos: HashMap<TileKey, NoiseMemo>,
    /// Those of the last world's tiles.
    old_memos: HashMap<TileKey, NoiseMemo>,
}

impl State {
    fn is_idle(&self) -> bool {
        let can_start = !self.requests.is_empty() && self.finished_bytes < MAX_UNCOLLECTED_BYTES;
        !can_start && self.started.len() == self.finished.len()
    }
}

impl Queue {
    /// Makes the tile with the highest priority, and says whether there was one to make.
    pub fn make_next_tile(&self) -> bool {
        let Some((source, request, mut memo)) = self.start_next() else { return false };
        // An empty tile stands in for one that fails, so that nothing waits for it or tries it again.
        let (mesh, flaw) = match request.make(&source.world, &source.style, &mut memo) {
            Ok(mesh) if mesh.palette_overflow().is_empty() => (mesh, None),
            Ok(mesh) => (mesh, Some(Flaw::TooManyBlocks)),
            Err(bug) => (TileMesh::empty(request.key, source.world.recipe().min_y), Some(Flaw::Hole(bug))),
        };
        let mut state = self.state();
        // After a restart, the tile is of no use.
        if state.source.as_ref().is_some_and(|current| Arc::ptr_eq(current, &source)) {
            state.finished_bytes += mesh.bytes();
            state.finished.push(LoadedTile { request, mesh: Arc::new(mesh) });
            state.flaw = state.flaw.take().or(flaw);
            if let Some(busy) = &mut state.busy {
                busy.end = Instant::now();
            }
            state.memos.extend(memo.map(|memo| (request.key, memo)));
        }
        if state.is_idle() {
            self.became_idle.notify_all();
        }
        true
    }

    /// Blocks until the workers have nothing more to do before the next update, or for `limit` at most.
    pub fn wait_until_idle(&self, limit: Duration) {
        drop(self.became_idle.wait_timeout_while(self.state(), limit, |state| !state.is_idle()));
    }

    /// How long the tiles since the last restart took, whenever they were collected.
    pub(super) fn busy_time(&self) -> Duration {
        self.state().busy.as_ref().map_or(Duration::ZERO, |busy| busy.end - busy.start)
    }

    pub(super) fn drop_memos(&self) {
        self.state().memos.clear();
    }

    /// How many tiles no worker has begun.
    pub fn waiting(&self) -> usize {
        self.state().requests.len()
    }

    pub(super) fn flaw(&self) -> Option<Flaw> {
        self.state().flaw.clone()
    }

    fn start_next(&self) -> Option<(Arc<TileSource>, TileRequest, Option<NoiseMemo>)> {
        let mut state = self.state();
        if state.finished_bytes >= MAX_UNCOLLECTED_BYTES {
            return None;
        }
        let source = state.source.clone()?;
        let request = state.requests.pop()?;
        state.started.insert(request.key);
        state.busy.get_or_insert_with(|| Instant::now()..Instant::now());
        let has_room = state.keeps_memos && state.memos.len() < MAX_MEMOS;
        let memo = has_room.then(|| state.old_memos.remove(&request.key).unwrap_or_default());
        Some((source, request, memo))
    }

    /// Drops all work, finished or not. Later tiles are made from `source`.
    pub(super) fn restart(&self, source: Option<TileSource>) {
        let mut state = self.state();
        let old_memos = mem::take(&mut state.memos);
        *state = State { source: source.map(Arc::new), old_memos, ..State::default() };
    }

    /// Sets whether the tiles that are begun from now on keep their noise samples until the next restart.
    pub(super) fn keep_memos(&self, keeps_memos: bool) {
        let mut state = self.state();
        state.keeps_memos = keeps_memos;
        if !keeps_memos {
            state.old_memos.clear();
        }
    }

    /// Replaces the requests that have not been begun. The highest priority is last.
    pub(super) fn set_requests(&self, mut requests: Vec<TileRequest>) {
        let mut state = self.state();
        requests.retain(|request| !state.started.contains(&request.key));
        state.requests = requests;
    }

    /// Takes out the finished tiles.
    pub(super) fn collect(&self) -> Vec<LoadedTile> {
        let mut state = self.state();
        let finished = mem::take(&mut state.finished);
        for tile in &finished {
            state.started.remove(&tile.request.key);
        }
        state.finished_bytes = 0;
        finished
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // No code that holds the lock leaves the state half changed.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
