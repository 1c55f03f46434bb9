//! Builds the game's JSON for one term, given the JSON of its children.

use serde_json::{Value, json};

use super::terms::{Term, TermKind};
use crate::datapack::limits::{LARGEST, LARGEST_POWER};
use crate::datapack::read::SPLINE_KEY;
use crate::datapack::types::{FunctionType, Meaning};
use crate::datapack::version::Format;
use crate::formula::Builtin;
use crate::formula::builtins::FieldType;
use crate::formula::builtins::table::{ADD, MUL, SPLINE_HOLDER};

pub(super) fn to_json(term: &Term, mut children: Vec<Value>, format: Format) -> Value {
    match &term.kind {
        TermKind::Number(bits) => number(f64::from_bits(*bits)),
        TermKind::Text(text) => text.as_str().into(),
        TermKind::List => children.into_iter().map(|item| as_function(item, format)).collect(),
        TermKind::Named | TermKind::Lacking(_) => children.pop().unwrap_or_default(),
        TermKind::Spline => {
            let mut children = children.into_iter();
            let coordinate = as_function(children.next().unwrap_or_default(), format);
            let mut points = Vec::new();
            while let (Some(location), Some(value), Some(derivative)) =
                (children.next(), children.next(), children.next())
            {
                let value = point_value(value);
                points.push(object([("location", location), ("value", value), ("derivative", derivative)]));
            }
            let spline = object([("coordinate", coordinate), ("points", points.into())]);
            of_game(&SPLINE_HOLDER, [spline], format)
        }
        TermKind::Typed(row) => typed(row, children, format),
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

/// An object of this type, with one of `values` for each field. Those that have their defaults are left out.
fn typed(row: &FunctionType, values: impl IntoIterator<Item = Value>, format: Format) -> Value {
    let mut json = object([("type", row.id.into())]);
    for (field, value) in row.fields(format).into_iter().zip(values) {
        if field.default.is_some() && field.default == value.as_f64() {
            continue;
        }
        let value = match field.parameter.field {
            FieldType::InlineFunction if !format.takes_id_in_clamp() => not_an_id(as_function(value, format), format),
            FieldType::Function | FieldType::InlineFunction => as_function(value, format),
            FieldType::Selections => selections(value),
            _ => value,
        };
        match field.key.split_once('.') {
            None => json[field.key] = value,
            Some((outer, inner)) if inner.parse::<usize>().is_err() => json[outer][inner] = value,
            Some((outer, _)) => match json[outer].as_array_mut() {
                Some(items) => items.push(value),
                None => json[outer] = vec![value].into(),
            },
        }
    }
    json
}

/// [`typed`], for a built-in function that every version of the game has a type for.
fn of_game<const N: usize>(builtin: &'static Builtin, values: [Value; N], format: Format) -> Value {
    let row = FunctionType::for_meaning(Meaning::Call(builtin), N, format, &Default::default());
    typed(row.expect("every version has this type"), values, format)
}

/// Lithostitched's selections, from a list of the lowest value, the highest and the function of each in turn.
fn selections(mut list: Value) -> Value {
    let items = list.as_array_mut().map_or(&mut [][..], Vec::as_mut_slice);
    let selection = |[lowest, highest, function]: &mut [Value; 3]| {
        // An end that is too large to have stayed a number is left open.
        let ends = [("min_inclusive", lowest.take()), ("max_inclusive", highest.take())];
        object([("range", object(ends.into_iter().filter(|(_, end)| end.is_number()))), ("function", function.take())])
    };
    items.as_chunks_mut().0.iter_mut().map(selection).collect()
}

/// Whole numbers have no point, as the fields that take only those expect.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// `value` for a field that takes a function. A number that is too large becomes an exact product.
pub(super) fn as_function(value: Value, format: Format) -> Value {
    match value.as_f64() {
        Some(large) if large.abs() > LARGEST => {
            of_game(&MUL, [number(large / LARGEST_POWER), number(LARGEST_POWER)], format)
        }
        _ => value,
    }
}

/// `value` for a place where the game takes no id, such as a whole file.
pub(super) fn not_an_id(value: Value, format: Format) -> Value {
    if value.is_string() { of_game(&ADD, [value, 0.into()], format) } else { value }
}

/// A point holds only a number or a spline, so any other function becomes the coordinate of a straight line.
fn point_value(mut value: Value) -> Value {
    match value.get_mut(SPLINE_KEY).map(Value::take) {
        Some(spline) => spline,
        None if value.is_number() => value,
        None => object([("coordinate", value), ("points", json!([{"location": 0, "value": 0, "derivative": 1}]))]),
    }
}
