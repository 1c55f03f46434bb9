//! Builds the game's JSON for one term, given the JSON of its children.

use serde_json::{Value, json};

use super::terms::{Term, TermKind};
use crate::datapack::limits::LARGEST;
use crate::datapack::read::SPLINE_KEY;
use crate::datapack::version::Format;
use crate::formula::Builtin;
use crate::formula::builtins::FieldType;
use crate::formula::builtins::table::{ADD, MUL, SPLINE};

pub(super) fn to_json(term: &Term, mut children: Vec<Value>, format: Format) -> Value {
    match &term.kind {
        TermKind::Number(bits) => number(f64::from_bits(*bits)),
        TermKind::Text(text) => text.as_str().into(),
        TermKind::List => children.into_iter().map(as_function).collect(),
        TermKind::Named | TermKind::Lacking(_) => children.pop().unwrap_or_default(),
        TermKind::Spline => {
            let mut children = children.into_iter();
            let coordinate = as_function(children.next().unwrap_or_default());
            let mut points = Vec::new();
            while let (Some(location), Some(value), Some(derivative)) =
                (children.next(), children.next(), children.next())
            {
                let value = point_value(value);
                points.push(object([("location", location), ("value", value), ("derivative", derivative)]));
            }
            let spline = object([("coordinate", coordinate), ("points", points.into())]);
            object([type_field(&SPLINE), (SPLINE_KEY, spline)])
        }
        TermKind::Typed(builtin) => {
            let mut fields = Vec::new();
            for (parameter, value) in builtin.parameters.iter().zip(children) {
                fields.push(match parameter.field {
                    field if format.refuses_id_in(field) => not_an_id(as_function(value)),
                    FieldType::Function | FieldType::InlineFunctionBefore(_) => as_function(value),
                    _ => value,
                });
            }
            typed(builtin, fields)
        }
    }
}

/// How many levels of JSON a term puts round its children, at most.
pub(super) fn levels(term: &Term) -> usize {
    match term.kind {
        TermKind::Spline => 4,
        TermKind::Typed(_) | TermKind::List => 1,
        _ => 0,
    }
}

/// Unlike `json!`, this moves the values.
fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::from_iter(fields)
}

fn type_field(builtin: &Builtin) -> (&'static str, Value) {
    ("type", format!("minecraft:{}", builtin.name).into())
}

/// An object of this type, with one of `values` for each parameter.
fn typed(builtin: &Builtin, values: impl IntoIterator<Item = Value>) -> Value {
    let keys = builtin.parameters.iter().map(|parameter| parameter.key);
    object([type_field(builtin)].into_iter().chain(keys.zip(values)))
}

/// Whole numbers have no point, as the fields that take only those expect.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// `value` for a field that takes a function. A number that is too large becomes an exact product.
pub(super) fn as_function(value: Value) -> Value {
    const FACTOR: f64 = 524_288.0;
    match value.as_f64() {
        Some(large) if large.abs() > LARGEST => typed(&MUL, [as_function(number(large / FACTOR)), number(FACTOR)]),
        _ => value,
    }
}

/// `value` for a place where the game takes no id, such as a whole file.
pub(super) fn not_an_id(value: Value) -> Value {
    if value.is_string() { typed(&ADD, [value, 0.into()]) } else { value }
}

/// A point holds only a number or a spline, so any other function becomes the coordinate of a straight line.
fn point_value(mut value: Value) -> Value {
    match value.get_mut(SPLINE_KEY).map(Value::take) {
        Some(spline) => spline,
        None if value.is_number() => value,
        None => object([("coordinate", value), ("points", json!([{"location": 0, "value": 0, "derivative": 1}]))]),
    }
}
