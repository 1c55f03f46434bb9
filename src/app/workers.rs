//! Runs a stream's work on Bevy's async compute pool.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPoolBuilder};
use futures_lite::future;

use crate::horizon::{Demand, Pose, Stream};

/// Gives the pool its size. Bevy's default is a quarter of the cores, and at most four threads.
pub fn start_pool(threads: usize) {
    AsyncComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new().num_threads(threads).thread_name("terrain".into()).build()
    });
}

/// A stream, and the tasks that make its tiles.
pub struct Streamer {
    pub stream: Stream,
    workers: Vec<Task<()>>,
}

impl From<Stream> for Streamer {
    fn from(stream: Stream) -> Self {
        Self { stream, workers: Vec::new() }
    }
}

impl Streamer {
    /// One frame's worth of streaming. It never waits.
    pub fn update(&mut self, pose: &Pose, demand: &Demand) {
        self.stream.update(pose, demand);
        self.workers.retain_mut(|worker| future::block_on(future::poll_once(worker)).is_none());
        let (pool, queue) = (AsyncComputeTaskPool::get(), self.stream.queue());
        for _ in self.workers.len()..pool.thread_num().min(self.workers.len() + queue.waiting()) {
            let queue = Arc::clone(queue);
            self.workers.push(pool.spawn(async move { queue.work() }));
        }
    }

    /// Fails if a tile could not be made.
    pub fn check(&self) -> anyhow::Result<()> {
        self.stream.failure().map_or(Ok(()), Err).context("part of the landscape could not be made")
    }

    /// Streams, with no frames to draw, until the stream `is_ready` or a tile fails.
    pub fn run_until(
        &mut self,
        pose: &Pose,
        demand: &Demand,
        is_ready: impl Fn(&Stream) -> bool,
    ) -> anyhow::Result<()> {
        loop {
            self.update(pose, demand);
            self.check()?;
            if is_ready(&self.stream) {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(3));
        }
    }
}
