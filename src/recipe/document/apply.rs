//! Applies `KEY=VALUE` overrides, as given on the command line, and refuses those that have no effect.

use super::Document;
use super::overrides::{Override, Overrides, parse_setting};
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::model::Recipe;
use crate::recipe::warnings::warning::WarningKind;

/// The world that some settings gave.
pub(crate) struct Applied {
    pub recipe: Recipe,
    /// The settings that are right, but that this world does not read. See [`WarningKind::Inactive`].
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program reports these"))]
    pub inactive: Vec<Fault>,
}

#[cfg(any(feature = "cli", test))]
impl Applied {
    /// The world, if every setting has changed it. This suits whatever goes on to generate it.
    pub fn strict(self) -> Result<Recipe, RecipeError> {
        if self.inactive.is_empty() { Ok(self.recipe) } else { Err(RecipeError { faults: self.inactive }) }
    }
}

impl Document {
    /// Applies `settings` in order and checks the result. Each is a dotted key and a TOML value;
    /// a value that is not valid TOML is taken as text. A fault in a setting is blamed on it, and a
    /// [warning](Self::warnings) of a key that it sets counts as a fault.
    pub fn apply(&mut self, settings: &[String]) -> Result<Recipe, RecipeError> {
        self.apply_as("--set", settings).map(|applied| applied.recipe)
    }

    /// [`Self::apply`], for settings that the user gave with `option`.
    pub(crate) fn apply_as(&mut self, option: &str, texts: &[String]) -> Result<Applied, RecipeError> {
        if texts.is_empty() {
            return Ok(Applied { recipe: self.check()?, inactive: Vec::new() });
        }
        let original = self.clone();
        let mut parsed = Vec::new();
        for text in texts {
            let origin = format!("{option} {text}");
            let Some((key, value)) = parse_setting(text) else {
                return Err(RecipeError::plain(&origin, "expected KEY=VALUE, such as noises.land.octaves=6"));
            };
            parsed.push((Override { origin, key }, value));
        }
        // The other keys change the noise settings that `[source]` ends up choosing.
        parsed.sort_by_key(|(setting, _)| setting.key.first().is_none_or(|table| table != "source"));

        let before = self.with_short_keys().tree().unwrap_or_default();
        let mut settings = Overrides { list: Vec::new(), before, open_id: None };
        for (mut setting, value) in parsed {
            if setting.key == ["sea_level"] {
                setting.key.splice(..0, settings.table_of_sea_level().map(String::from));
            }
            let key: Vec<_> = setting.key.iter().map(String::as_str).collect();
            if let Err(mut error) = self.set(&key, value) {
                for fault in error.faults.iter_mut().filter(|fault| fault.place.is_none()) {
                    fault.origin.clone_from(&setting.origin);
                }
                return Err(error);
            }
            settings.list.push(setting);
        }
        settings.open_id = self.open_settings_id();

        let recipe = self.check().map_err(|error| settings.explain(error, &original))?;
        let mut refused = Vec::new();
        let mut inactive = Vec::new();
        // No lint concerns the seed, and most commands set nothing else.
        if settings.list.iter().any(|setting| setting.key != ["seed"]) {
            for mut warning in self.lint(&recipe, Some(&settings)) {
                settings.blame(&mut warning.fault);
                let faults = if warning.kind == WarningKind::Inactive { &mut inactive } else { &mut refused };
                // One fault for a setting is enough.
                if faults.iter().all(|fault: &Fault| fault.origin != warning.fault.origin) {
                    faults.push(warning.fault);
                }
            }
        }
        if refused.is_empty() { Ok(Applied { recipe, inactive }) } else { Err(RecipeError { faults: refused }) }
    }
}
