//! A value for each tile, which is made in the background and kept for as long as it is asked for.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bevy::tasks::{AsyncComputeTaskPool, Task};
use foldhash::HashMap;

use super::QueryError;
use crate::bug::{Bug, contain};
use crate::terrain::{Generator, TileKey, World};

/// A value that no query has needed for this long is dropped.
const LIFETIME: Duration = Duration::from_secs(5);

type Make<T> = fn(&mut Generator, &World, TileKey) -> T;

pub struct BackgroundCache<T> {
    world: Arc<World>,
    make: Make<T>,
    entries: Mutex<HashMap<TileKey, Entry<T>>>,
}

/// The place of one value, which may not be there yet.
pub struct Slot<T>(Arc<OnceLock<Result<T, Bug>>>);

struct Entry<T> {
    slot: Slot<T>,
    /// Dropping it cancels the work. It is taken out in the frame after it has finished.
    task: Option<Task<()>>,
    last_used: Instant,
}

impl<T: Send + Sync + 'static> BackgroundCache<T> {
    pub fn new(world: &Arc<World>, make: Make<T>) -> Self {
        Self { world: Arc::clone(world), make, entries: Mutex::default() }
    }

    /// Starts making the tile's value, unless that has been done.
    pub fn slot(&self, key: TileKey) -> Slot<T> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(key).or_insert_with(|| {
            let slot = Slot(Arc::default());
            let destination = Arc::clone(&slot.0);
            let world = Arc::clone(&self.world);
            let make = self.make;
            let task = AsyncComputeTaskPool::get().spawn(async move {
                destination.get_or_init(|| contain(|| make(&mut Generator::default(), &world, key)));
            });
            Entry { slot, task: Some(task), last_used: Instant::now() }
        });
        entry.last_used = Instant::now();
        Slot(Arc::clone(&entry.slot.0))
    }

    /// Drops the values that are no longer used. Returns whether one is still on its way, or has only just come.
    pub fn maintain(&mut self) -> bool {
        let entries = self.entries.get_mut().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|_, entry| entry.last_used.elapsed() < LIFETIME);
        let mut is_awaited = false;
        for entry in entries.values_mut() {
            is_awaited |= entry.task.is_some();
            entry.task.take_if(|task| task.is_finished());
        }
        is_awaited
    }
}

impl<T> Slot<T> {
    pub fn get(&self) -> Result<&T, QueryError> {
        match self.0.get() {
            Some(Ok(value)) => Ok(value),
            Some(Err(bug)) => Err(bug.clone().into()),
            None => Err(QueryError::Pending),
        }
    }
}
