//! How worlds differ, and the series of worlds that a sweep shows.

mod differences;
mod sweep;

pub use differences::{Difference, carry_edits, differences, lost_edits};
pub use sweep::{MAX_SWEEP_CELLS, Sweep, Variation};

use crate::recipe::{Document, Recipe, RecipeError};

/// [`Document::apply`], for settings that the user gave with `option` rather than with `--set`.
pub(crate) fn apply_as(option: &str, document: &mut Document, settings: &[String]) -> Result<Recipe, RecipeError> {
    document.apply(settings).map_err(|mut error| {
        for fault in &mut error.faults {
            if let Some(setting) = fault.origin.strip_prefix("--set ") {
                fault.origin = format!("{option} {setting}");
            }
        }
        error
    })
}
