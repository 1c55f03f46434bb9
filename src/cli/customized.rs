//! `farlands customized`.

use std::io::Write;

use anyhow::Context;

use super::options::WorldArguments;
use crate::recipe::Customized;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (document, recipe) = self.world.load()?;
        let preset = Customized::of(&recipe).with_context(|| {
            format!("{} does not have the settings of Minecraft 1.8; start from `classic`", document.name())
        })?;
        Ok(writeln!(output, "{}", preset.to_json())?)
    }
}
