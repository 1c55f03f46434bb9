//! Lints of `[bands]`: bands that are off or have no layers, and soil that they hide.

use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, plain_number, present_fields};

pub(super) fn check(lint: &Lint) {
    let Some(table) = lint.root.get("bands") else { return };
    if lint.recipe.bands.strata.is_empty() {
        for field in table.entries().iter().filter(|field| field.name != "enabled") {
            lint.inactive(field, "the bands are off; set `bands.enabled` to true");
        }
        return;
    }
    check_hidden_soil(lint);
    check_range(lint, &table);
    check_empty_bands(lint, &table);
}

fn check_hidden_soil(lint: &Lint) {
    let bands = &lint.recipe.bands;
    let reaches_ceiling = bands.strata.iter().any(|stratum| stratum.below >= lint.recipe.ceiling());
    if bands.keeps_soil || !reaches_ceiling {
        return;
    }
    for table in lint.root.items_of("surface").iter().chain(&lint.root.entries_of("biomes")) {
        for field in present_fields(table, &["top", "under", "depth"]) {
            lint.inactive(&field, "the bands replace all soil; set `bands.keep_soil` to true");
        }
    }
}

fn check_range(lint: &Lint, table: &Field) {
    let Some(from) = plain_number(table, "from") else { return };
    let Some(to) = plain_number(table, "to") else { return };
    if from < to {
        return;
    }
    let message = if from == to {
        "`from` and `to` are equal, so only the first and the last band show"
    } else {
        "`from` is above `to`, but the colours still run from the lowest band up; swap the two"
    };
    for field in present_fields(table, &["from", "to"]) {
        if lint.is_overridden(&field) || field.name == "from" {
            lint.no_effect(&field, message);
        }
    }
}

fn check_empty_bands(lint: &Lint, table: &Field) {
    let floor = f64::from(lint.recipe.min_y);
    let ceiling = f64::from(lint.recipe.ceiling());
    // The y from which the next band starts, if numbers alone decide it.
    let mut start = Some(floor);
    for item in table.items_of("list") {
        let end = plain_number(&item, "below").map(|y| y.ceil().clamp(floor, ceiling));
        if end == start
            && let Some(y) = end
        {
            lint.no_effect(&item, format!("this band has no layers: within this world it starts and ends at y = {y}"));
        }
        start = end;
    }
}
