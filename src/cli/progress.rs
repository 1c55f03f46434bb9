//! A progress bar for work that turns out to be slow.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// How long work runs before the bar appears.
const DELAY: Duration = Duration::from_secs(1);
const STEPS: u64 = 10_000;

/// Runs `work`, which reports the share that it has done, from 0 to 1. If standard error is a
/// terminal, a bar appears there after a second and is wiped at the end.
pub(super) fn watch<T>(label: &'static str, work: impl FnOnce(&(dyn Fn(f32) + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
        .with_style(style.expect("the template is valid"))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear);
    work(&|done| {
        if bar.is_hidden() && bar.elapsed() >= DELAY {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position((done * STEPS as f32) as u64);
    })
}
