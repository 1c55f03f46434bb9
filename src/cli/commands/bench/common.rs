//! The options that every benchmark takes.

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
