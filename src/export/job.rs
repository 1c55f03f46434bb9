//! Spreads work over threads, and takes the results in order.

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
    /// Is told the share that is done, from 0 to 1, on the thread that started the work.
    pub progress: &'a dyn Fn(f32),
    /// Set it, from any thread, to end the work with [`ExportError::Cancelled`].
    pub cancel: &'a AtomicBool,
}

impl Job<'_> {
    /// A job that nobody watches.
    pub fn new(threads: usize) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { threads, progress: &|_| {}, cancel: &NEVER }
    }

    /// Calls `make` for each task, with the buffers of its thread, and `take` for each result in the order of `tasks`.
    pub(crate) fn run<Task: Sync, Buffers: Default, Made: Send>(
        self,
        tasks: &[Task],
        make: impl Fn(&mut Buffers, &Task) -> Made + Sync,
        mut take: impl FnMut(&Task, Made) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let mut finish = |index: usize, made| {
            take(&tasks[index], made)?;
            (self.progress)((index + 1) as f32 / tasks.len() as f32);
            if self.cancel.load(Ordering::Relaxed) { Err(ExportError::Cancelled) } else { Ok(()) }
        };
        let workers = self.threads.min(tasks.len());
        if workers <= 1 {
            let mut buffers = Buffers::default();
            return tasks.iter().enumerate().try_for_each(|(index, task)| finish(index, make(&mut buffers, task)));
        }
        thread::scope(|scope| {
            // The tasks are dealt in turn, so reading the workers in turn restores the order.
            let mut results = Vec::new();
            for worker in 0..workers {
                let ((sender, receiver), make) = (mpsc::sync_channel(BACKLOG), &make);
                thread::Builder::new().spawn_scoped(scope, move || {
                    let (mut buffers, mut share) = (Buffers::default(), tasks[worker..].iter().step_by(workers));
                    // Sending fails once the job has been given up.
                    share.all(|task| sender.send(make(&mut buffers, task)).is_ok());
                })?;
                results.push(receiver);
            }
            let in_order = results.iter().cycle().map_while(|receiver| receiver.recv().ok());
            in_order.enumerate().try_for_each(|(index, made)| finish(index, made))
        })
    }
}
