//! The tiles to be made, shared between a stream and its workers.
//!
//! A tile takes far less time than a frame, so a worker does not go back to the frame for its next
//! one: it takes it from here, and stops when there are none.

use std::collections::HashSet;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cover::Made;
use super::style::{Order, Style};
use crate::bug::Bug;
use crate::mesh::TileMesh;
use crate::terrain::{TileKey, World};

/// Workers stop when this much is waiting to be collected, so that one slow frame cannot fill memory.
const MAX_WAITING_BYTES: usize = 32 << 20;

/// Work for any number of threads.
#[derive(Default)]
pub struct Queue(Mutex<State>);

/// What all the tiles are of, until the next restart.
type Subject = (Arc<World>, Style);

#[derive(Default)]
struct State {
    subject: Option<Arc<Subject>>,
    /// The most urgent is last.
    jobs: Vec<Order>,
    /// Begun, and not collected yet.
    taken: HashSet<TileKey>,
    finished: Vec<Made>,
    finished_bytes: usize,
    /// Why a tile was left empty, for the first such tile.
    failure: Option<Bug>,
}

impl Queue {
    /// Makes tiles, the most urgent first, until there is none to make.
    pub fn work(&self) {
        while self.work_once() {}
    }

    /// Makes one tile, and says whether there was one to make.
    pub(super) fn work_once(&self) -> bool {
        let Some((subject, order)) = self.take() else { return false };
        // An empty tile stands in for one that fails, so that nothing waits for it or tries it again.
        let (mesh, failure) = match order.try_make(&subject.0, &subject.1) {
            Ok(mesh) => (mesh, None),
            Err(bug) => (TileMesh::empty(order.key, subject.0.recipe().min_y), Some(bug)),
        };
        let mut state = self.state();
        // If the subject was changed meanwhile, the tile is of no use.
        if state.subject.as_ref().is_some_and(|current| Arc::ptr_eq(current, &subject)) {
            state.finished_bytes += mesh.bytes();
            state.finished.push(Made { order, mesh: Arc::new(mesh) });
            state.failure = state.failure.take().or(failure);
        }
        true
    }

    /// How many tiles no worker has begun.
    pub fn waiting(&self) -> usize {
        self.state().jobs.len()
    }

    pub(super) fn failure(&self) -> Option<Bug> {
        self.state().failure.clone()
    }

    fn take(&self) -> Option<(Arc<Subject>, Order)> {
        let mut state = self.state();
        let subject = state.subject.clone().filter(|_| state.finished_bytes < MAX_WAITING_BYTES)?;
        let order = state.jobs.pop()?;
        state.taken.insert(order.key);
        Some((subject, order))
    }

    /// Drops all work, done or not, and turns to `subject`.
    pub(super) fn restart(&self, subject: Option<Subject>) {
        *self.state() = State { subject: subject.map(Arc::new), ..State::default() };
    }

    /// Replaces the jobs that have not been begun. The most urgent is last.
    pub(super) fn assign(&self, mut jobs: Vec<Order>) {
        let mut state = self.state();
        jobs.retain(|order| !state.taken.contains(&order.key));
        state.jobs = jobs;
    }

    pub(super) fn collect(&self) -> Vec<Made> {
        let mut state = self.state();
        let finished = mem::take(&mut state.finished);
        finished.iter().for_each(|made| _ = state.taken.remove(&made.order.key));
        state.finished_bytes = 0;
        finished
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // No code that holds the lock leaves the state half changed.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
