//! The tiles to be made, shared between a stream and its workers.
//!
//! A tile takes far less time than a frame, so a worker does not go back to the frame for its next
//! one: it takes it from here, and stops when there are none.

use std::cell::RefCell;
use std::collections::HashSet;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::mesh::{Mesher, TileMesh};
use crate::terrain::{Generator, Stage, TileKey, World};

/// Workers stop when this much is waiting to be collected, so that one slow frame cannot fill memory.
const MAX_WAITING_BYTES: usize = 32 << 20;

/// Work for any number of threads.
#[derive(Default)]
pub struct Queue(Mutex<State>);

#[derive(Default)]
struct State {
    world: Option<Arc<World>>,
    /// The most urgent is last.
    jobs: Vec<TileKey>,
    /// Begun, and not collected yet.
    taken: HashSet<TileKey>,
    finished: Vec<TileMesh>,
    finished_bytes: usize,
}

thread_local! {
    static TOOLS: RefCell<(Generator, Mesher)> = RefCell::default();
}

impl Queue {
    /// Makes tiles, the most urgent first, until there is none to make.
    pub fn work(&self) {
        while self.work_once() {}
    }

    /// Makes one tile, and says whether there was one to make.
    pub(super) fn work_once(&self) -> bool {
        let Some((world, key)) = self.take() else { return false };
        // Only near tiles can be flown into before they are replaced.
        let stage = if key.level == 0 { Stage::Full } else { Stage::Exterior };
        let mesh = TOOLS.with_borrow_mut(|(generator, mesher)| mesher.mesh(generator.generate(&world, key, stage)));
        let mut state = self.state();
        // If the world was changed meanwhile, the tile is of no use.
        if state.world.as_ref().is_some_and(|current| Arc::ptr_eq(current, &world)) {
            state.finished_bytes += mesh.bytes();
            state.finished.push(mesh);
        }
        true
    }

    /// How many tiles no worker has begun.
    pub fn waiting(&self) -> usize {
        self.state().jobs.len()
    }

    fn take(&self) -> Option<(Arc<World>, TileKey)> {
        let mut state = self.state();
        let world = state.world.clone().filter(|_| state.finished_bytes < MAX_WAITING_BYTES)?;
        let key = state.jobs.pop()?;
        state.taken.insert(key);
        Some((world, key))
    }

    /// Drops all work, done or not, and turns to `world`.
    pub(super) fn restart(&self, world: Option<Arc<World>>) {
        *self.state() = State { world, ..State::default() };
    }

    /// Replaces the jobs that have not been begun. The most urgent is last.
    pub(super) fn assign(&self, mut jobs: Vec<TileKey>) {
        let mut state = self.state();
        jobs.retain(|key| !state.taken.contains(key));
        state.jobs = jobs;
    }

    pub(super) fn collect(&self) -> Vec<TileMesh> {
        let mut state = self.state();
        let finished = mem::take(&mut state.finished);
        finished.iter().for_each(|mesh| _ = state.taken.remove(&mesh.key));
        state.finished_bytes = 0;
        finished
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // No code that holds the lock leaves the state half changed.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
