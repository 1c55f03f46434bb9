//! Slow work, such as a screenshot or an export, on threads of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use anyhow::Context;

use crate::bug::contain;
use crate::lod::Pose;

/// What a job made.
pub enum Outcome {
    File(PathBuf),
    /// A picture that the user will want to see at once.
    Sheet(PathBuf),
    /// Where the camera should go.
    Place(Pose),
}

/// What a job and the panel tell each other.
#[derive(Default)]
pub struct Signals {
    share_done: AtomicU32,
    pub cancelled: AtomicBool,
}

impl Signals {
    pub fn set_progress(&self, share: f32) {
        self.share_done.store(share.to_bits(), Relaxed);
    }

    pub fn progress(&self) -> f32 {
        f32::from_bits(self.share_done.load(Relaxed))
    }
}

pub struct Job {
    pub title: &'static str,
    pub signals: Arc<Signals>,
    thread: JoinHandle<anyhow::Result<Outcome>>,
}

#[derive(Default)]
pub struct Jobs(Vec<Job>);

impl Jobs {
    pub fn start(
        &mut self,
        title: &'static str,
        work: impl FnOnce(&Signals) -> anyhow::Result<Outcome> + Send + 'static,
    ) {
        let signals = Arc::<Signals>::default();
        let theirs = Arc::clone(&signals);
        let thread = thread::spawn(move || contain(|| work(&theirs)).with_context(|| format!("{title} failed"))?);
        self.0.push(Job { title, signals, thread });
    }

    pub fn running(&self) -> &[Job] {
        &self.0
    }

    /// The results of those that have ended.
    pub fn collect(&mut self) -> Vec<anyhow::Result<Outcome>> {
        let ended = self.0.extract_if(.., |job| job.thread.is_finished());
        ended.filter_map(|job| job.thread.join().ok()).collect()
    }
}

impl Drop for Jobs {
    /// Long jobs are cancelled, but a screenshot taken just before the window closes is still saved.
    fn drop(&mut self) {
        self.0.iter().for_each(|job| job.signals.cancelled.store(true, Relaxed));
        self.0.drain(..).for_each(|job| _ = job.thread.join());
    }
}
