//! Lints of `[fluids]`: those that fill nothing. And of `[rivers]`: those that have no valleys.

use crate::recipe::warnings::lint::{Lint, plain_number};
use crate::recipe::warnings::usage::Namespace;

pub(super) fn check(lint: &Lint) {
    check_rivers(lint);
    let floor = lint.recipe.min_y;
    for table in lint.root.entries_of("fluids") {
        if plain_number(&table, "level").is_some_and(|level| level <= floor.into()) {
            lint.no_effect(&table, format!("this fills nothing: the world's lowest layer is y = {floor}"));
        } else if plain_number(&table, "when").is_some_and(|when| when <= 0.0) {
            lint.no_effect(&table, "this fills nothing: its `when` is never above 0");
        }
    }
}

fn check_rivers(lint: &Lint) {
    let Some(table) = lint.root.get("rivers") else { return };
    if !lint.usage.is_reachable(Namespace::Values, "river_ground") {
        let message = "`density` does not read `river_ground`, so the rivers run in slots with no valleys";
        lint.no_effect(&table, message);
    }
}
