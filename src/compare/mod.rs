//! How worlds differ, and the series of worlds that a sweep shows.

mod differences;
mod sweep;

pub use differences::{Difference, carry_edits, differences, lost_edits};
pub use sweep::{MAX_SWEEP_CELLS, Sweep, Variation};

#[cfg(feature = "app")]
use crate::recipe::{Document, Recipe, RecipeError};

/// [`Document::apply`], for settings that the user gave with `option` rather than with `--set`.
#[cfg(feature = "app")]
pub(crate) fn apply_as(option: &str, document: &mut Document, settings: &[String]) -> Result<Recipe, RecipeError> {
    document.apply_as(option, settings)?.strict()
}
