//! Jobs: long tasks that the user starts, such as a screenshot or an export, with progress and cancellation.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use anyhow::Context;
use bevy::prelude::*;

use super::task::{Pool, Task};
use crate::app::notices::Notifier;
use crate::lod::Pose;

pub fn plugin(app: &mut App) {
    app.add_message::<JobFinished>().init_resource::<Jobs>().add_systems(PreUpdate, collect_finished_jobs);
}

/// What a job has made. A job that fails sends a notice instead.
#[derive(Message)]
pub enum JobFinished {
    File(PathBuf),
    /// A file or a folder, and what its reader needs to know.
    Export {
        path: PathBuf,
        notes: Vec<String>,
    },
    /// The picture of a sweep, which is shown at once.
    ContactSheet(PathBuf),
    /// Where the camera should go.
    Place(Pose),
    /// Pictures that have been handed to their tool one by one.
    Thumbnails,
}

/// The progress of a job and its cancellation flag, shared between its thread and the interface.
#[derive(Default)]
pub struct JobControl {
    /// The bits of an `f32` from 0 to 1.
    progress_bits: AtomicU32,
    pub cancelled: AtomicBool,
}

impl JobControl {
    pub fn set_progress(&self, share: f32) {
        self.progress_bits.store(share.to_bits(), Relaxed);
    }

    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress_bits.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

pub struct Job {
    pub title: &'static str,
    pub control: Arc<JobControl>,
    task: Task<anyhow::Result<JobFinished>>,
}

#[derive(Resource, Default)]
pub struct Jobs(Vec<Job>);

impl Jobs {
    pub fn start(
        &mut self,
        title: &'static str,
        work: impl FnOnce(&JobControl) -> anyhow::Result<JobFinished> + Send + 'static,
    ) {
        let control = Arc::<JobControl>::default();
        let task_control = Arc::clone(&control);
        let task = Task::spawn(Pool::Jobs, move || work(&task_control));
        self.0.push(Job { title, control, task });
    }

    pub fn running(&self) -> &[Job] {
        &self.0
    }
}

impl Drop for Jobs {
    /// Cancels every job and waits for it. A screenshot ignores cancellation, so one that was taken just before the
    /// window closed is still saved.
    fn drop(&mut self) {
        for job in &self.0 {
            job.control.cancel();
        }
        for job in self.0.drain(..) {
            job.task.wait();
        }
    }
}

fn collect_finished_jobs(mut jobs: ResMut<Jobs>, mut finished: MessageWriter<JobFinished>, mut notifier: Notifier) {
    for job in &mut jobs.0 {
        let Some(result) = job.task.poll() else { continue };
        let result = result.with_context(|| format!("{} failed", job.title)).flatten();
        let Some(outcome) = notifier.report(result) else { continue };
        if let JobFinished::File(path) | JobFinished::ContactSheet(path) | JobFinished::Export { path, .. } = &outcome {
            notifier.info(format!("Saved {}", path.display()));
        }
        if let JobFinished::Export { notes, .. } = &outcome
            && !notes.is_empty()
        {
            notifier.info(notes.join("; "));
        }
        finished.write(outcome);
    }
    jobs.0.retain(|job| job.task.is_running());
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn closing_cancels_long_jobs_and_finishes_those_that_are_queued_behind_them() {
        let finished = Arc::new(AtomicUsize::new(0));
        let mut jobs = Jobs::default();
        for _ in 0..12 {
            let finished = Arc::clone(&finished);
            jobs.start("Test", move |control| {
                while !control.is_cancelled() {
                    std::thread::yield_now();
                }
                finished.fetch_add(1, Relaxed);
                Ok(JobFinished::Place(Pose::default()))
            });
        }
        drop(jobs);
        assert_eq!(finished.load(Relaxed), 12);
    }
}
