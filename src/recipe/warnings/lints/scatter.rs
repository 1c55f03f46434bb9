//! Lints of `[scatter]`: entries that never place anything, and keys that do not apply.

use super::surface::check_limits;
use crate::recipe::model::Scatter;
use crate::recipe::read::tables::scatter::SCATTER_LIMIT_KEYS;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, plain_number, present_fields};

const NEVER: &str = "nothing is scattered";

pub(super) fn check(lint: &Lint) {
    for (table, scatter) in lint.root.entries_of("scatter").iter().zip(&lint.recipe.scatters) {
        if table.get("per_chunk").is_some() {
            check_scattered(lint, table, scatter);
        } else if scatter.places.is_empty() {
            lint.no_effect(table, "this places nothing: give it `per_chunk`, or places as in `at = [[120, -40]]`");
        } else {
            for field in present_fields(table, &SCATTER_LIMIT_KEYS) {
                lint.no_effect(&field, "this applies only to `per_chunk`: objects at the places in `at` always stand");
            }
        }
        let tallest = scatter.models.iter().map(|model| model.shape.height).max().unwrap_or(0);
        if let Some(field) = table.get("sink").filter(|_| scatter.sink_layers >= tallest) {
            lint.no_effect(&field, format!("this buries every object: the tallest model is {tallest} blocks high"));
        }
    }
}

fn check_scattered(lint: &Lint, table: &Field, scatter: &Scatter) {
    check_limits(lint, table, NEVER);
    let sea_level = lint.recipe.sea_level;
    let is_below_sea = plain_number(table, "below").is_some_and(|y| y <= sea_level.into());
    if plain_number(table, "when").is_some_and(|when| when <= 0.0) {
        lint.no_effect(table, format!("{NEVER}: its `when` is never above 0"));
    } else if scatter.biomes.0 == 0 {
        lint.no_effect(table, format!("{NEVER}, as its `biomes` is empty; leave that out to mean all"));
    } else if is_below_sea && !scatter.is_underwater_allowed {
        lint.no_effect(table, format!("{NEVER}: ground below y = {sea_level} is in the sea. Add `underwater = true`"));
    }
}
