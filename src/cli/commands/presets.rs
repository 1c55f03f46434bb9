//! `farlands presets`: lists the built-in worlds.

use std::io::Write;

use crate::cli::messages::remark;
use crate::cli::options::WorldOptions;
use crate::recipe::PRESETS;

#[derive(clap::Args)]
pub struct Arguments {
    /// Accepted, as on every command, so that a script can pass the same options to each.
    #[command(flatten)]
    options: WorldOptions,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        if self.options.changes_world() {
            remark("note: `presets` opens no world, so the options for one have no effect");
        }
        let width = PRESETS.iter().map(|preset| preset.name.len()).max().unwrap_or(0);
        for preset in PRESETS {
            writeln!(output, "{:width$}  {}", preset.name, preset.description())?;
        }
        Ok(())
    }
}
