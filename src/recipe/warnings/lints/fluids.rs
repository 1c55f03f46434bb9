//! Lints of `[fluids]`: those that fill nothing.

use crate::recipe::warnings::lint::{Lint, plain_number};

pub(super) fn check(lint: &Lint) {
    let floor = lint.recipe.min_y;
    for table in lint.root.entries_of("fluids") {
        if plain_number(&table, "level").is_some_and(|level| level <= floor.into()) {
            lint.no_effect(&table, format!("this fills nothing: the world's lowest layer is y = {floor}"));
        } else if plain_number(&table, "when").is_some_and(|when| when <= 0.0) {
            lint.no_effect(&table, "this fills nothing: its `when` is never above 0");
        }
    }
}
