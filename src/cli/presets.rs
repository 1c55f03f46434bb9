//! `farlands presets`.

use std::io::Write;

use super::options::WorldOptions;
use crate::recipe::PRESETS;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Accepted, as on every command, so that a script can pass the same options to each.
    #[command(flatten)]
    _options: WorldOptions,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let width = PRESETS.iter().map(|preset| preset.name.len()).max().unwrap_or(0);
        for preset in PRESETS {
            writeln!(output, "{:width$}  {}", preset.name, preset.description())?;
        }
        Ok(())
    }
}
