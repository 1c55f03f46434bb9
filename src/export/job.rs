//! An ordered parallel map: tasks go to scoped threads round-robin, and their results are taken in order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use super::ExportError;

/// How many results a worker may have waiting. It bounds the memory when the disk is the slower side.
const BACKLOG: usize = 4;

/// How a long piece of work is run and watched.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// How many threads generate terrain.
    pub threads: usize,
    /// Called with the share that is done, from 0 to 1, on the thread that started the work.
    pub progress: &'a dyn Fn(f32),
    /// Set it, from any thread, to end the work with [`ExportError::Cancelled`].
    pub cancel: &'a AtomicBool,
}

impl Job<'_> {
    /// A job with no progress reports, which cannot be cancelled.
    pub fn new(threads: usize) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { threads, progress: &|_| {}, cancel: &NEVER }
    }

    pub(super) fn check_cancelled(self) -> Result<(), ExportError> {
        if self.cancel.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { Ok(()) }
    }

    /// Calls `make` for each task, with the buffers of its thread, and `take` for each result in the order of `tasks`.
    pub(crate) fn run<Task: Sync, Buffers: Default, Output: Send>(
        self,
        tasks: &[Task],
        make: impl Fn(&mut Buffers, &Task) -> Output + Sync,
        mut take: impl FnMut(&Task, Output) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let mut finish = |index: usize, output| {
            take(&tasks[index], output)?;
            (self.progress)((index + 1) as f32 / tasks.len() as f32);
            self.check_cancelled()
        };
        let workers = self.threads.min(tasks.len());
        if workers <= 1 {
            let mut buffers = Buffers::default();
            for (index, task) in tasks.iter().enumerate() {
                finish(index, make(&mut buffers, task))?;
            }
            return Ok(());
        }
        thread::scope(|scope| {
            // The tasks are dealt in turn, so reading the workers in turn restores the order.
            let mut results = Vec::new();
            for worker in 0..workers {
                let (sender, receiver) = mpsc::sync_channel(BACKLOG);
                let make = &make;
                thread::Builder::new().spawn_scoped(scope, move || {
                    let mut buffers = Buffers::default();
                    for task in tasks[worker..].iter().step_by(workers) {
                        // Sending fails once the job has failed or been cancelled.
                        if sender.send(make(&mut buffers, task)).is_err() {
                            break;
                        }
                    }
                })?;
                results.push(receiver);
            }
            let in_order = results.iter().cycle().map_while(|receiver| receiver.recv().ok());
            for (index, output) in in_order.enumerate() {
                finish(index, output)?;
            }
            Ok(())
        })
    }
}
