//! `farlands check`.

use std::io::Write;

use super::options::WorldArguments;
use crate::recipe::RecipeError;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (document, recipe) = self.world.load()?;
        // Loading has listed them.
        let has_misspellings = !document.misspellings(&recipe).is_empty();
        let source = recipe.source.unwrap_or_default();
        source.notes.iter().try_for_each(|note| writeln!(output, "note: {note}"))?;
        if !source.unused_faults.is_empty() {
            return Err(RecipeError { faults: source.unused_faults }.into());
        }
        anyhow::ensure!(!has_misspellings, "{}: correct or remove the misspelt keys above", document.name());
        Ok(writeln!(output, "{}: no faults", document.name())?)
    }
}
