//! `farlands check`.

use std::io::Write;

use super::options::{Purpose, WorldArguments, print_warnings};
use crate::recipe::RecipeError;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (document, recipe, _) = self.world.options.open_without_warnings(Purpose::Generate, self.world.path())?;
        let warnings = print_warnings(&document, &recipe);
        let source = recipe.source.unwrap_or_default();
        source.notes.iter().try_for_each(|note| writeln!(output, "note: {note}"))?;
        if !source.unused_faults.is_empty() {
            return Err(RecipeError { faults: source.unused_faults }.into());
        }
        anyhow::ensure!(warnings == 0, "{}: the world opens, but has the faults above", document.name());
        Ok(writeln!(output, "{}: no faults", document.name())?)
    }
}
