//! `farlands check`.

use std::io::Write;

use crate::cli::messages::print_warnings;
use crate::cli::options::{OpenedWorld, Purpose, WorldArguments};
use crate::recipe::RecipeError;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let OpenedWorld { document, recipe, .. } =
            self.world.options.open_without_warnings(Purpose::View, self.world.path())?;
        let warnings = print_warnings(self.world.path(), &document, &recipe);
        let on_checking = document.notes_on_checking(&recipe);
        let source = recipe.source.unwrap_or_default();
        for note in source.notes.iter().chain(&on_checking) {
            writeln!(output, "note: {note}")?;
        }
        if !source.unused_faults.is_empty() {
            return Err(RecipeError { faults: source.unused_faults }.into());
        }
        anyhow::ensure!(warnings == 0, "{}: the world opens, but has the faults above", document.name());
        Ok(writeln!(output, "{}: no faults", document.name())?)
    }
}
