//! Background tasks for the interface's tools: polling from an egui pass, and latest-wins requests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::prelude::Res;
use bevy_egui::egui;

use super::context::UiContext;
use crate::address::ByAddress;
use crate::app::background::{Pool, Task};
use crate::app::document::CheckedWorld;
use crate::app::notices::Notifier;
use crate::bug::Bug;
use crate::terrain::World;

/// Returns the task's result once it has ended, and keeps frames coming until then. A task that panics becomes a
/// notice and never gives a result, so a caller that keeps it does not start the same work again.
pub fn poll<T>(context: &egui::Context, task: &mut Task<T>) -> Option<T> {
    if task.is_running() {
        context.request_repaint();
    }
    report(context, task.poll()?)
}

/// Returns the value of `result`, or leaves its error in the context for [`report_failure`].
pub fn report<T>(context: &egui::Context, result: Result<T, Bug>) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err(bug) => {
            context.data_mut(|data| data.insert_temp(egui::Id::NULL, Some(bug)));
            None
        }
    }
}

fn take_failure(context: &egui::Context) -> Option<Bug> {
    context.data_mut(|data| data.remove_temp::<Option<Bug>>(egui::Id::NULL)).flatten()
}

pub fn report_failure(context: Res<UiContext>, mut notifier: Notifier) {
    if let Some(bug) = take_failure(&context) {
        notifier.error(anyhow::Error::new(bug).context("a tool could not finish"));
    }
}

/// Keeps a world, and what has been compiled for it, until its document changes.
#[derive(Default)]
pub struct WorldCache(Option<(Arc<CheckedWorld>, ByAddress<World>)>);

impl WorldCache {
    pub fn of(&mut self, source: &Arc<CheckedWorld>) -> ByAddress<World> {
        if let Some((cached_source, world)) = &self.0
            && Arc::ptr_eq(cached_source, source)
        {
            return world.clone();
        }
        let world = ByAddress::new(World::new(source.recipe.clone()));
        self.0 = Some((Arc::clone(source), world.clone()));
        world
    }
}

/// The result of a computation whose input keeps changing. One task runs at a time, and the next takes the newest
/// input, so a drag gives a steady run of results.
pub struct LatestResult<Input, Output> {
    running: Option<Running<Input, Output>>,
    /// The newest output, with its input.
    pub finished: Option<(Input, Output)>,
}

struct Running<Input, Output> {
    input: Input,
    is_stale: Arc<AtomicBool>,
    task: Task<Option<Output>>,
}

impl<Input, Output> Drop for Running<Input, Output> {
    fn drop(&mut self) {
        self.is_stale.store(true, Relaxed);
    }
}

impl<Input, Output> Default for LatestResult<Input, Output> {
    fn default() -> Self {
        Self { running: None, finished: None }
    }
}

impl<Input: Clone + PartialEq + Send + 'static, Output: Send + 'static> LatestResult<Input, Output> {
    /// Call it in every frame. Says whether the stored result is for `input`. Slow `work` should watch its flag,
    /// and return `None` once that is set.
    pub fn request(
        &mut self,
        context: &egui::Context,
        input: Input,
        work: fn(Input, &AtomicBool) -> Option<Output>,
    ) -> bool {
        if let Some(running) = &mut self.running {
            running.is_stale.fetch_or(running.input != input, Relaxed);
            if let Some(outcome) = poll(context, &mut running.task) {
                if let Some(output) = outcome {
                    self.finished = Some((running.input.clone(), output));
                }
                self.running = None;
            }
        }
        // A task that failed is kept until the input changes, so that it is not run again.
        if self.running.as_ref().is_some_and(|running| !running.task.is_running() && running.input != input) {
            self.running = None;
        }
        let is_current = self.finished.as_ref().is_some_and(|(finished, _)| *finished == input);
        if !is_current && self.running.is_none() {
            let is_stale = Arc::<AtomicBool>::default();
            let task_input = input.clone();
            let flag = Arc::clone(&is_stale);
            self.running =
                Some(Running { input, is_stale, task: Task::spawn(Pool::Compute, move || work(task_input, &flag)) });
            context.request_repaint();
        }
        is_current
    }

    /// The newest output, which may be for an earlier input.
    pub fn output(&self) -> Option<&Output> {
        self.finished.as_ref().map(|(_, output)| output)
    }

    /// Cancels the running task.
    pub fn cancel(&mut self) {
        self.running = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_work_is_told_to_stop_and_the_newest_input_gets_a_result() {
        let context = egui::Context::default();
        let mut latest = LatestResult::default();
        let work = |input: u32, is_stale: &AtomicBool| {
            while input < 3 && !is_stale.load(Relaxed) {
                std::thread::yield_now();
            }
            (input == 3).then_some("three")
        };
        assert!(!latest.request(&context, 1, work) && !latest.request(&context, 2, work));
        while !latest.request(&context, 3, work) {
            std::thread::yield_now();
        }
        assert_eq!(latest.output(), Some(&"three"));
    }

    #[test]
    fn work_that_fails_is_reported_once_and_the_next_input_gets_a_result() {
        let context = egui::Context::default();
        let mut latest = LatestResult::default();
        let work = |divisor: u32, _: &AtomicBool| Some(6 / divisor);
        while take_failure(&context).is_none() {
            assert!(!latest.request(&context, 0, work));
        }
        assert!(!latest.request(&context, 0, work) && !latest.running.as_ref().unwrap().task.is_running());
        while !latest.request(&context, 2, work) {
            std::thread::yield_now();
        }
        assert!(latest.output() == Some(&3) && take_failure(&context).is_none());
    }
}
