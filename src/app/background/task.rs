//! A closure that runs on one of Bevy's task pools, with a panic turned into an error.

use std::sync::LazyLock;

use bevy::tasks::{AsyncComputeTaskPool, IoTaskPool, TaskPool, TaskPoolBuilder};
use futures_lite::future::{block_on, poll_once};

use crate::bug::{Bug, contain};

/// How many jobs can run at once. Further jobs wait their turn.
const JOB_THREADS: usize = 4;
const IO_THREADS: usize = 2;

static JOB_POOL: LazyLock<TaskPool> = LazyLock::new(|| named_pool("jobs", JOB_THREADS));

/// Where a task runs. Choose by what it waits for.
#[derive(Clone, Copy)]
pub enum Pool {
    /// Work that never waits. It takes turns with the terrain's tiles on the async compute pool.
    Compute,
    /// Short work that waits for the disk or the operating system.
    Io,
    /// Long work that may wait for tiles or for the GPU. On the compute pool it could take the only thread from the
    /// tiles that it waits for, and on the I/O pool it would hold up the saving of drafts.
    Jobs,
}

impl Pool {
    fn get(self) -> &'static TaskPool {
        match self {
            Self::Compute => AsyncComputeTaskPool::get_or_init(TaskPool::default),
            Self::Io => IoTaskPool::get_or_init(|| named_pool("io", IO_THREADS)),
            Self::Jobs => &JOB_POOL,
        }
    }
}

fn named_pool(name: &str, threads: usize) -> TaskPool {
    TaskPoolBuilder::new().num_threads(threads).thread_name(name.into()).build()
}

/// Dropping a task cancels it, unless it has already begun.
pub struct Task<T>(Option<bevy::tasks::Task<Result<T, Bug>>>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(pool: Pool, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(pool.get().spawn(async { contain(work) })))
    }
}

impl<T> Task<T> {
    /// True until [`Self::poll`] has returned the result.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the result, once, when the task has ended. It never blocks.
    pub fn poll(&mut self) -> Option<Result<T, Bug>> {
        let result = block_on(poll_once(self.0.as_mut()?))?;
        self.0 = None;
        Some(result)
    }

    /// Blocks until the task has ended, and discards its result.
    pub fn wait(self) {
        if let Some(task) = self.0 {
            let _ = block_on(task);
        }
    }
}
