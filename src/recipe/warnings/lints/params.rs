//! Lints of the top-level keys and of `[params]`.

use crate::recipe::model::ParamKind;
use crate::recipe::warnings::lint::{Lint, present_fields};
use crate::recipe::warnings::usage::Namespace;

pub(super) fn check(lint: &Lint) {
    check_sea_level(lint);
    check_cell(lint);
    for (table, param) in lint.root.entries_of("params").iter().zip(&lint.recipe.params) {
        match &param.kind {
            ParamKind::Switch => {
                for field in present_fields(table, &["min", "max", "whole", "choices"]) {
                    lint.no_effect(&field, "a value of true or false makes a switch, which has no use for this key");
                }
            }
            ParamKind::Choice(names) => {
                let first = param.range.as_ref().map_or(0.0, |range| range.start().trunc());
                let index = param.value - first;
                if index.fract() != 0.0 || !(0.0..names.len() as f64).contains(&index) {
                    let message =
                        format!("{} is none of the {} choices, which count from {first}", param.value, names.len());
                    lint.no_effect(&table.get("value").unwrap_or(table.clone()), message);
                }
                if let Some(field) = table.get("whole").filter(|field| field.as_bool() == Some(false)) {
                    lint.no_effect(&field, "`choices` makes a list, whose values are always whole");
                }
            }
            ParamKind::Real | ParamKind::Whole => {}
        }
    }
}

fn check_sea_level(lint: &Lint) {
    let recipe = lint.recipe;
    let in_table = ["params", "functions"].into_iter().find_map(|table| lint.root.get(table)?.get("sea_level"));
    if let Some(field) = in_table {
        let level = recipe.sea_level;
        let value = recipe.function("sea_level").ok().and_then(|node| recipe.graph.as_constant(node));
        if lint.root.get("sea_level").is_some() {
            let message = format!(
                "only formulas see this: the sea is at {level}, from the top-level `sea_level`. Keep one of the two"
            );
            lint.no_effect(&field, message);
        } else if !value.is_some_and(f64::is_finite) {
            let message = format!("only formulas see this: the sea is level, and stays at {level}. Use another name");
            lint.no_effect(&field, message);
        }
    }
}

fn check_cell(lint: &Lint) {
    if let Some(field) = lint.root.get("cell")
        && lint.packs.as_ref().is_none_or(|packs| packs.stack.format.is_from_26_3())
        && !lint.usage.is_reachable(Namespace::Calls, "interpolated")
    {
        lint.no_effect(&field, "only `interpolated` uses the cell; wrap the density in `interpolated(…)`");
    }
}
