//! `farlands check`.

use std::io::Write;

use super::options::WorldArguments;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (document, _) = self.world.load()?;
        Ok(writeln!(output, "{}: no faults", document.name())?)
    }
}
