//! Runs a stream's work on Bevy's async compute pool.

use std::sync::Arc;

use bevy::tasks::{AsyncComputeTaskPool, Task};
use futures_lite::future;

use crate::lod::Queue;

/// The tasks that serve one queue. Dropping it cancels them.
#[derive(Default)]
pub struct Workers(Vec<Task<()>>);

impl Workers {
    /// Starts tasks for the tiles that wait in `queue`, up to one for each thread of the pool. It never blocks.
    ///
    /// A tile takes far less time than a frame, so a task for each tile would leave the threads idle.
    pub fn serve(&mut self, queue: &Arc<Queue>) {
        self.0.retain(|task| !task.is_finished());
        let pool = AsyncComputeTaskPool::get();
        let idle_threads = pool.thread_num().max(1).saturating_sub(self.0.len());
        for _ in 0..idle_threads.min(queue.waiting()) {
            let queue = Arc::clone(queue);
            self.0.push(pool.spawn(async move {
                while queue.make_next_tile() {
                    // Other tasks on the pool get their turn between tiles.
                    future::yield_now().await;
                }
            }));
        }
    }
}
