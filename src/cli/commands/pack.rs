//! `farlands pack`: writes a world, or the changes to a pack's world, as a Minecraft data pack or into one.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::cli::messages::remark;
use crate::cli::options::{Purpose, WorldArguments};
use crate::recipe::{Document, PackFormat};

/// The unchanged lines on each side of a change in a diff.
const CONTEXT_LINES: usize = 3;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("destination").required(true).args(["output", "into"])))]
pub struct Arguments {
    /// A new .zip, or with any other name a new folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Your own unpacked pack, in whose files only what you have edited changes
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
    /// With --into: print the changes as a diff, and write nothing
    #[arg(long, conflicts_with = "output")]
    dry_run: bool,
    /// Write for this version of the game. A pack for 26.2 or earlier is converted whole, with your edits
    #[arg(long, value_name = "26.3|26.4", conflicts_with = "into", value_parser = pack_format)]
    format: Option<PackFormat>,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    /// Lists the files that were written.
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let document = self.world.load_for(Purpose::Convert)?.document;
        match (&self.output, &self.into) {
            (Some(path), _) => self.save_new_pack(&document, path, output),
            (None, Some(folder)) => self.save_into(&document, folder, output),
            (None, None) => unreachable!("clap requires a destination"),
        }
    }

    fn save_new_pack(&self, document: &Document, path: &Path, output: &mut impl Write) -> anyhow::Result<()> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let pack = match self.format {
            Some(format) => document.to_pack_for(&name, format)?,
            None => document.to_pack(&name)?,
        };
        pack.save(path).with_context(|| format!("cannot write {}", path.display()))?;
        print_notes(&pack.notes);
        for name in pack.files.keys() {
            writeln!(output, "{name}")?;
        }
        Ok(())
    }

    fn save_into(&self, document: &Document, folder: &Path, output: &mut impl Write) -> anyhow::Result<()> {
        let update = document.to_pack_update(folder)?;
        if !self.dry_run {
            update.save().with_context(|| format!("cannot save into {}", folder.display()))?;
        }
        print_notes(&update.notes);
        for file in &update.files {
            if self.dry_run {
                let before = match &file.overrides {
                    Some(pack) => format!("{} in {pack}", file.name),
                    None if file.is_new() => "/dev/null".into(),
                    None => file.name.clone(),
                };
                write!(output, "--- {before}\n+++ {}\n{}", file.name, file.diff(CONTEXT_LINES))?;
            } else {
                writeln!(output, "{}", file.name)?;
            }
        }
        Ok(())
    }
}

fn pack_format(text: &str) -> Result<PackFormat, &'static str> {
    let found = PackFormat::NAMED.into_iter().find(|(name, _)| *name == text);
    found.map(|(_, format)| format).ok_or("expected 26.3 or 26.4. For an older version, give its jar with --game")
}

fn print_notes(notes: &[String]) {
    for note in notes {
        remark(format_args!("note: {note}"));
    }
}
