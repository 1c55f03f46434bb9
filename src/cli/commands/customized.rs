//! `farlands customized`: prints a world's settings as a Customized preset of Minecraft 1.8.

use std::io::Write;

use anyhow::Context;

use crate::cli::messages::remark;
use crate::cli::options::{OpenedWorld, Purpose, WorldArguments};
use crate::recipe::Customized;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        if let Some(stray) = self.world.options.assignments().iter().find(|option| !option.is_of_customized()) {
            remark(format_args!("note: '{stray}' has no effect: a 1.8 preset holds only `sea_level` and [params]"));
        }
        let OpenedWorld { document, recipe, .. } = self.world.load_for(Purpose::Convert)?;
        let preset = Customized::of(&recipe).with_context(|| {
            format!("{} does not have the settings of Minecraft 1.8; start from `classic`", document.name())
        })?;
        Ok(writeln!(output, "{}", preset.to_json())?)
    }
}
