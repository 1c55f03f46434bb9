//! `[params]`: the named numbers that become a world's controls.

use std::ops::RangeInclusive;

use crate::recipe::model::{Param, ParamKind};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

/// Reads the table, and defines each parameter in `functions`.
pub(crate) fn read_params(root: &Field, functions: &mut Functions) -> Vec<Param> {
    let mut params = Vec::new();
    for field in root.entries_of("params") {
        let param = read_param(&field);
        functions.define_param(&field, param.value);
        params.push(param);
    }
    params
}

/// A faulty parameter has the value 1, so that the formulas that use it are not blamed too.
fn read_param(field: &Field) -> Param {
    // `name = 3` is short for `name = { value = 3 }`.
    let value_field = if field.is_table() {
        field.allow_only(&["value", "min", "max", "help", "group", "whole", "choices"]);
        field.require("value")
    } else {
        Some(field.clone())
    };
    let switch = value_field.as_ref().and_then(Field::as_bool);
    let value = switch.map(f64::from).or_else(|| value_field?.number()).unwrap_or(1.0);
    let choices = field.get("choices").and_then(|list| read_choices(&list));
    let is_whole = field.get("whole").and_then(|field| field.boolean()).unwrap_or(false);
    let kind = if switch.is_some() {
        ParamKind::Switch
    } else if let Some(names) = choices {
        ParamKind::Choice(names)
    } else if is_whole {
        ParamKind::Whole
    } else {
        ParamKind::Real
    };
    let help = field.text_of("help");
    let group = field.text_of("group");
    Param { name: field.name.into(), value, range: read_range(field, value), help, group, kind }
}

fn read_choices(list: &Field) -> Option<Vec<String>> {
    list.items()?.iter().map(|item| item.text().map(String::from)).collect()
}

/// If only one end is given, the other is put so that `value` is in the middle.
fn read_range(field: &Field, value: f64) -> Option<RangeInclusive<f64>> {
    let min = field.get("min").and_then(|field| field.number());
    let max = field.get("max").and_then(|field| field.number());
    let width_from = |end: f64| 2.0 * (value - end).abs().max(0.5);
    match (min, max) {
        (Some(min), Some(max)) if min > max => field.fail(format!("`min` is {min}, which is above `max`")),
        (Some(min), Some(max)) => Some(min..=max),
        (Some(min), None) => Some(min..=min + width_from(min)),
        (None, Some(max)) => Some(max - width_from(max)..=max),
        (None, None) => None,
    }
}
