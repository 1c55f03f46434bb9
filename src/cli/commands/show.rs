//! `farlands show`: prints a world as a recipe, or one function as a formula.

use std::io::Write;

use crate::cli::messages::remark;
use crate::cli::options::{OpenedWorld, Purpose, WorldArguments};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print only this: a function of the recipe, the id of a pack's function, or a field of its noise router
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print that function as the game's JSON
    #[arg(long, requires = "function")]
    json: bool,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let OpenedWorld { document, recipe, .. } = self.world.load_for(Purpose::Convert)?;
        let text = match &self.function {
            Some(name) if self.json => document.function_json(name)?,
            Some(name) => recipe.show_function(name).map_err(anyhow::Error::msg)?,
            None => document.spelled_out()?,
        };
        if let Some(Ok(named)) =
            self.function.as_ref().filter(|_| document.has_source()).map(|name| recipe.named_formula(name))
        {
            for (index, definition) in document.definitions_of(&named.name).iter().enumerate() {
                let relation = if index == 0 { "is in" } else { "overrides" };
                remark(format_args!("note: `{}` {relation} {definition}", named.name));
            }
        }
        if let Some(game) = document.game()
            && self.function.is_none()
            && document.has_source()
        {
            remark(format_args!(
                "note: a recipe does not name the game, so open this one with --game {}",
                game.display()
            ));
        }
        Ok(writeln!(output, "{}", text.trim_end())?)
    }
}
