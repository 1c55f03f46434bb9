//! The options that every benchmark takes, and their statistics.

use crate::cli::options::WorldArguments;

/// What every scenario takes.
#[derive(clap::Args)]
pub struct Common {
    /// Print the figures as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArguments,
}

#[cfg(feature = "app")]
pub fn milliseconds(since: std::time::Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// The nearest rank. There must be at least one sample.
#[cfg(feature = "app")]
pub fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    *samples.select_nth_unstable_by((samples.len() * percent).div_ceil(100) - 1, f64::total_cmp).1
}
