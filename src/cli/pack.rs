//! `farlands pack`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::options::{Purpose, WorldArguments};
use super::remark;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A new .zip, or with any other name a new folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    /// Lists the files that were written.
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (document, _) = self.world.load_for(Purpose::Convert)?;
        let pack = document.to_pack(&self.output.file_stem().unwrap_or_default().to_string_lossy())?;
        pack.save(&self.output).with_context(|| format!("cannot write {}", self.output.display()))?;
        pack.notes.iter().for_each(|note| remark(format_args!("note: {note}")));
        Ok(pack.files.keys().try_for_each(|name| writeln!(output, "{name}"))?)
    }
}
