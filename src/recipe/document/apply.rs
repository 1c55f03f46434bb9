//! Applies `KEY=VALUE` overrides, as given on the command line, and refuses those that have no effect.

use super::Document;
use super::overrides::Overrides;
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::model::Recipe;
use crate::recipe::warnings::warning::{Warning, WarningKind};

/// The world that some overrides gave.
pub(crate) struct AppliedOverrides {
    pub recipe: Recipe,
    /// The overrides that are valid, but that this world does not read. See [`WarningKind::Inactive`].
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program reports these"))]
    pub inactive: Vec<Fault>,
}

#[cfg(any(feature = "cli", test))]
impl AppliedOverrides {
    /// The world, unless an override is inactive. Commands that go on to generate the world use this.
    pub fn strict(self) -> Result<Recipe, RecipeError> {
        if self.inactive.is_empty() { Ok(self.recipe) } else { Err(RecipeError { faults: self.inactive }) }
    }
}

impl Document {
    /// Applies `overrides` in order and checks the result. Each is `KEY=VALUE`, with a dotted key and a TOML value;
    /// a value that is not valid TOML is taken as text. A fault in an override is blamed on it, and a
    /// [warning](Self::warnings) of a key that it sets counts as a fault.
    pub fn apply(&mut self, overrides: &[String]) -> Result<Recipe, RecipeError> {
        self.apply_as("--set", overrides).map(|applied| applied.recipe)
    }

    /// [`Self::apply`], for overrides that the user gave with the command-line option `option`.
    pub(crate) fn apply_as(&mut self, option: &str, texts: &[String]) -> Result<AppliedOverrides, RecipeError> {
        if texts.is_empty() {
            return Ok(AppliedOverrides { recipe: self.check()?, inactive: Vec::new() });
        }
        let original = self.clone();
        let overrides = Overrides::set_in(self, option, texts)?;
        let recipe = self.check().map_err(|error| overrides.explain(error, &original))?;
        // No lint concerns the seed, and most commands set nothing else.
        let warnings = if overrides.set_only_the_seed() { Vec::new() } else { self.lint(&recipe, Some(&overrides)) };

        let mut refused = Vec::new();
        let mut inactive = Vec::new();
        for Warning { kind, mut fault, .. } in warnings {
            overrides.blame(&mut fault);
            let faults: &mut Vec<Fault> = if kind == WarningKind::Inactive { &mut inactive } else { &mut refused };
            // One fault for an override is enough.
            if faults.iter().all(|earlier| earlier.origin != fault.origin) {
                faults.push(fault);
            }
        }
        if refused.is_empty() {
            Ok(AppliedOverrides { recipe, inactive })
        } else {
            Err(RecipeError { faults: refused })
        }
    }
}
