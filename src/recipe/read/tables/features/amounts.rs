//! The numbers and switches of features, each given as a plain value or as a formula over parameters.

use std::ops::RangeInclusive;

use crate::recipe::model::{Amount, FeatureValue};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

pub(super) fn read_switch(field: &Field, functions: &mut Functions) -> Option<FeatureValue> {
    let is_formula = field.as_str().is_some();
    let value = if is_formula { read_constant(field, functions)? } else { field.boolean()?.into() };
    Some(FeatureValue { value, is_formula })
}

/// The entry of `table` for `amount`, or `default` if that is missing or faulty.
pub(super) fn read_amount(
    table: Option<&Field>,
    amount: &Amount,
    default: f64,
    functions: &mut Functions,
) -> FeatureValue {
    let own = table.and_then(|table| read_limited(&table.get(amount.key)?, &amount.limits, functions));
    own.unwrap_or(FeatureValue { value: default, is_formula: false })
}

/// A number outside `limits` is a fault. A formula's value is clamped to them, since a slider may take it anywhere.
pub(crate) fn read_limited(
    field: &Field,
    limits: &RangeInclusive<f64>,
    functions: &mut Functions,
) -> Option<FeatureValue> {
    let is_formula = field.as_str().is_some();
    let value = if is_formula {
        read_constant(field, functions)?.max(*limits.start()).min(*limits.end())
    } else {
        field.number_in(limits.clone())?
    };
    Some(FeatureValue { value, is_formula })
}

fn read_constant(field: &Field, functions: &mut Functions) -> Option<f64> {
    let node = functions.lower(field)?;
    let value = functions.graph.as_constant(node);
    value.or_else(|| field.fail("this must be the same everywhere: use only numbers and parameters"))
}
