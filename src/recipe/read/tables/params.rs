//! `[params]`: the named numbers that become a world's controls.

use std::ops::RangeInclusive;

use crate::recipe::model::{Param, ParamKind};
use crate::recipe::toml::field::Field;

/// A faulty one stands for 1, so that the formulas that use it are not blamed too.
pub(crate) fn read_param(field: &Field) -> Param {
    let mut value = Some(field.clone());
    if field.is_table() {
        field.allow_only(&["value", "min", "max", "help", "group", "whole", "choices"]);
        value = field.require("value");
    }
    let switch = value.as_ref().and_then(Field::as_bool);
    let value = switch.map(f64::from).or_else(|| value?.number()).unwrap_or(1.0);
    let name = |item: &Field| item.text().map(String::from);
    let choices = field.get("choices").and_then(|list| list.items()?.iter().map(name).collect());
    let kind = match (switch, choices, field.get("whole").and_then(|field| field.boolean())) {
        (Some(_), ..) => ParamKind::Switch,
        (_, Some(names), _) => ParamKind::Choice(names),
        (.., Some(true)) => ParamKind::Whole,
        _ => ParamKind::Real,
    };
    let (help, group) = (field.text_of("help"), field.text_of("group"));
    Param { name: field.name.into(), value, range: read_range(field, value), help, group, kind }
}

/// A missing end is put as far beyond `value` as the other is before it.
fn read_range(field: &Field, value: f64) -> Option<RangeInclusive<f64>> {
    match ["min", "max"].map(|end| field.get(end).and_then(|field| field.number())) {
        [Some(min), Some(max)] if min > max => field.fail(format!("`min` is {min}, which is above `max`")),
        [min, max] => {
            let reach = 2.0 * (value - min.or(max)?).abs().max(0.5);
            min.or(max.map(|max| max - reach)).map(|min| min..=max.unwrap_or(min + reach))
        }
    }
}
