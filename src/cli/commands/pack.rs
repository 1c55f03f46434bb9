//! `farlands pack`: writes a world, or the changes to a pack's world, as a Minecraft data pack.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use crate::cli::messages::remark;
use crate::cli::options::{Purpose, WorldArguments};

#[derive(clap::Args)]
pub struct Arguments {
    /// A new .zip, or with any other name a new folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    /// Lists the files that were written.
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let document = self.world.load_for(Purpose::Convert)?.document;
        let pack = document.to_pack(&self.output.file_stem().unwrap_or_default().to_string_lossy())?;
        pack.save(&self.output).with_context(|| format!("cannot write {}", self.output.display()))?;
        for note in &pack.notes {
            remark(format_args!("note: {note}"));
        }
        for name in pack.files.keys() {
            writeln!(output, "{name}")?;
        }
        Ok(())
    }
}
