//! Work that a tool does off the main thread, for as long as it is in sight.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use bevy::tasks::{AsyncComputeTaskPool, TaskPool, TaskPoolBuilder};
use bevy_egui::egui;
use futures_lite::future;

use crate::app::session::Checked;
use crate::bug::{Bug, contain};
use crate::terrain::World;

/// The terrain's workers keep their threads until the horizon is finished, so a tool that shared those
/// would stand still while a slider is dragged.
static POOL: LazyLock<TaskPool> = LazyLock::new(|| {
    let threads = AsyncComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num());
    TaskPoolBuilder::new().num_threads(threads).thread_name("tools".into()).build()
});

/// Dropping it cancels it, unless it has begun. It holds nothing once it has ended.
pub struct Task<T>(Option<bevy::tasks::Task<Result<T, Bug>>>);

impl<T> Task<T> {
    /// False once [`poll`] has seen it end, with a result or without.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }
}

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    Task(Some(POOL.spawn(async { contain(work) })))
}

/// The task's result. While it runs, frames keep coming. One that fails never has a result, so it is
/// not started over and over.
pub fn poll<T>(context: &egui::Context, task: &mut Task<T>) -> Option<T> {
    let running = task.0.as_mut()?;
    context.request_repaint();
    let outcome = future::block_on(future::poll_once(running))?;
    task.0 = None;
    report(context, outcome)
}

/// Leaves the failure, if there is one, for [`take_failure`].
pub fn report<T>(context: &egui::Context, outcome: Result<T, Bug>) -> Option<T> {
    outcome.map_err(|bug| context.data_mut(|data| data.insert_temp(egui::Id::NULL, Some(bug)))).ok()
}

pub fn take_failure(context: &egui::Context) -> Option<anyhow::Error> {
    let bug = context.data_mut(|data| data.remove_temp::<Option<Bug>>(egui::Id::NULL))??;
    Some(anyhow::Error::new(bug).context("a tool could not finish"))
}

/// A shared value that equals only itself.
pub struct Same<T>(pub Arc<T>);

impl<T> Same<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Keeps a world, and what has been compiled for it, until its document changes.
#[derive(Default)]
pub struct WorldCache(Option<(Arc<Checked>, Same<World>)>);

impl WorldCache {
    pub fn of(&mut self, source: &Arc<Checked>) -> Same<World> {
        self.0.take_if(|(known, _)| !Arc::ptr_eq(known, source));
        self.0.get_or_insert_with(|| (Arc::clone(source), Same::new(World::new(source.recipe.clone())))).1.clone()
    }
}

/// The answer to a question that keeps changing. One is worked on at a time, and then only the newest,
/// so a drag gives a steady run of answers.
pub struct Latest<Question, Answer> {
    running: Option<Running<Question, Answer>>,
    pub answered: Option<(Question, Answer)>,
}

struct Running<Question, Answer> {
    question: Question,
    is_stale: Arc<AtomicBool>,
    task: Task<Option<Answer>>,
}

impl<Question, Answer> Drop for Running<Question, Answer> {
    fn drop(&mut self) {
        self.is_stale.store(true, Relaxed);
    }
}

impl<Question, Answer> Default for Latest<Question, Answer> {
    fn default() -> Self {
        Self { running: None, answered: None }
    }
}

impl<Question: Clone + PartialEq + Send + 'static, Answer: Send + 'static> Latest<Question, Answer> {
    /// Call it every frame. Says whether the answer at hand is to `question`. Slow `work` watches its
    /// flag, and gives up with `None` once that is set.
    pub fn ask(
        &mut self,
        context: &egui::Context,
        question: Question,
        work: fn(Question, &AtomicBool) -> Option<Answer>,
    ) -> bool {
        if let Some(running) = &mut self.running {
            running.is_stale.fetch_or(running.question != question, Relaxed);
            if let Some(outcome) = poll(context, &mut running.task) {
                self.answered = outcome.map(|answer| (running.question.clone(), answer)).or(self.answered.take());
                self.running = None;
            }
        }
        self.running.take_if(|running| !running.task.is_running() && running.question != question);
        let is_answered = self.answered.as_ref().is_some_and(|(answered, _)| *answered == question);
        if !is_answered && self.running.is_none() {
            let (is_stale, asked) = (Arc::<AtomicBool>::default(), question.clone());
            let flag = Arc::clone(&is_stale);
            self.running = Some(Running { question, is_stale, task: spawn(move || work(asked, &flag)) });
            context.request_repaint();
        }
        is_answered
    }

    /// The newest answer, which may be to an earlier question.
    pub fn answer(&self) -> Option<&Answer> {
        self.answered.as_ref().map(|(_, answer)| answer)
    }

    /// Gives up the work in hand.
    pub fn rest(&mut self) {
        self.running = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_work_is_told_to_stop_and_the_newest_question_is_answered() {
        let (context, mut latest) = (egui::Context::default(), Latest::default());
        let work = |question: u32, is_stale: &AtomicBool| {
            while question < 3 && !is_stale.load(Relaxed) {
                std::thread::yield_now();
            }
            (question == 3).then_some("three")
        };
        assert!(!latest.ask(&context, 1, work) && !latest.ask(&context, 2, work));
        while !latest.ask(&context, 3, work) {
            std::thread::yield_now();
        }
        assert_eq!(latest.answer(), Some(&"three"));
    }

    #[test]
    fn work_that_fails_is_reported_once_and_the_next_question_is_answered() {
        let (context, mut latest) = (egui::Context::default(), Latest::default());
        let work = |divisor: u32, _: &AtomicBool| Some(6 / divisor);
        while take_failure(&context).is_none() {
            assert!(!latest.ask(&context, 0, work));
        }
        assert!(!latest.ask(&context, 0, work) && !latest.running.as_ref().unwrap().task.is_running());
        while !latest.ask(&context, 2, work) {
            std::thread::yield_now();
        }
        assert!(latest.answer() == Some(&3) && take_failure(&context).is_none());
    }
}
