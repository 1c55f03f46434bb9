//! Lints of `[biomes]`: biomes that are never chosen, and y in formulas that are read once for a column.

use crate::density::{NodeId, SampleContext};
use crate::recipe::model::BIOME_FUNCTION;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, REFERENCE_SLOWDOWN, plain_number, present_fields};

/// Scattered columns, as x and z.
const COLUMNS: [[f64; 2]; 4] = [[0.0, 0.0], [312.0, -176.0], [-1400.0, 2268.0], [5204.0, 3916.0]];

pub(super) fn check(lint: &Lint) {
    let tables = lint.root.entries_of("biomes");
    let own_choice =
        lint.root.get("functions").and_then(|table| table.get(BIOME_FUNCTION)).filter(|_| !tables.is_empty());
    if let Some(fixed) = lint.recipe.fixed_biome {
        let message = format!("`fixed_biome` puts `{}` everywhere", tables[fixed].name);
        for table in tables.iter().filter(|table| table.name != tables[fixed].name).chain(&own_choice) {
            lint.inactive(table, &message);
        }
        for field in present_fields(&tables[fixed], &["when", "blend"]) {
            lint.inactive(&field, &message);
        }
    } else if let Some(choice) = &own_choice {
        for field in tables.iter().flat_map(|table| present_fields(table, &["when", "blend"])) {
            lint.no_effect(
                &field,
                format!("the recipe's own function `{BIOME_FUNCTION}` chooses the biomes, unblended"),
            );
        }
        check_reads_y(lint, choice, lint.recipe.biome);
    } else {
        check_first_fit(lint, &tables);
    }
    if let Some(field) = lint.root.get("features").and_then(|table| table.get("trees")?.get("forest")) {
        check_reads_y(lint, &field, lint.recipe.features.forest);
    }
}

/// A column is in the first biome whose `when` is above 0, or else in the last.
fn check_first_fit(lint: &Lint, tables: &[Field]) {
    let mut catch_all = None;
    for (index, table) in tables.iter().enumerate() {
        if let Some(earlier) = catch_all {
            let message = format!("this biome is never chosen: `{earlier}` comes before it and fits everywhere");
            lint.no_effect(table, message);
            continue;
        }
        let has_values = !table.entries_of("values").is_empty();
        let when = table.get("when");
        if let Some(field) = table.get("blend").filter(|_| !has_values || when.is_none()) {
            lint.no_effect(&field, "`blend` fades a biome's `values` across the border of its `when`, and needs both");
        }
        let Some(when) = when else {
            catch_all = Some(table.name);
            continue;
        };
        if plain_number(table, "when").is_some_and(|value| value > 0.0) {
            catch_all = Some(table.name);
        } else if index + 1 == tables.len() && !has_values {
            let message = "the last biome takes every column that is left, whatever its `when`; add a biome after it";
            lint.no_effect(&when, message);
        } else if let Ok(node) = lint.recipe.function(&format!("biomes.{}.when", table.name)) {
            check_reads_y(lint, &when, node);
        }
    }
}

/// Warns if `node` differs from one height to another. The game's flat noises multiply y by 0, so it takes samples.
fn check_reads_y(lint: &Lint, field: &Field, node: NodeId) {
    let recipe = lint.recipe;
    if !lint.wants(field)
        || !recipe.graph.varies_y(node)
        || !lint.can_afford(&[node], REFERENCE_SLOWDOWN * COLUMNS.len(), 4)
    {
        return;
    }
    let (graph, outputs) = recipe.graph.resolve_markers(&[(node, SampleContext::Quart)], recipe.cell.width);
    let heights = [recipe.min_y, recipe.sea_level, recipe.ceiling() - 1].map(f64::from);
    let varies = |&[x, z]: &[f64; 2]| {
        let at_zero = graph.sample(outputs[0], [x, 0.0, z]);
        heights.iter().any(|&y| (graph.sample(outputs[0], [x, y, z]) - at_zero).abs() > 0.0)
    };
    if COLUMNS.iter().any(varies) {
        let message = "this is read once for each column, at y = 0, so it cannot follow y; \
                       use the function that gives the ground's height, or sample noises with (x, z)";
        lint.no_effect(field, message);
    }
}
