//! Value parsers for clap: named choices, lists of numbers, ranges and sizes.

#[cfg(feature = "app")]
use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::export::ValueRange;
use crate::export::map::ColourScale;

/// One value of an enum, as the command line names and describes it.
pub struct Choice<T> {
    pub name: &'static str,
    pub value: T,
    pub help: &'static str,
}

/// Reads the name of one of `choices`. `--help` and completions list them.
pub fn one_of<T: Copy + Send + Sync>(choices: &'static [Choice<T>]) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|choice| PossibleValue::new(choice.name).help(choice.help));
    PossibleValuesParser::new(names).map(move |name| {
        choices.iter().find(|choice| choice.name == name).expect("clap accepts only the listed names").value
    })
}

/// Reads a number in `range`.
#[cfg(feature = "app")]
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Clone + std::fmt::Display,
{
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// Reads `N` numbers with commas between them, none of which is farther from zero than `limit`.
pub fn numbers<T, const N: usize>(text: &str, form: &str, limit: f64) -> Result<[T; N], String>
where
    T: FromStr + Copy + Into<f64>,
{
    let parts: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let parts: [T; N] = parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| format!("expected {form}"))?;
    if !parts.iter().all(|&part| part.into().abs() <= limit) {
        return Err(format!("each number must be within ±{limit}"));
    }
    Ok(parts)
}

/// Reads `WxH`, in pixels.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok();
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "expected WxH, such as 1920x1080".into())
}

/// Reads `LOW,HIGH`.
pub fn colour_scale(text: &str) -> Result<ColourScale, String> {
    let [low, high] = numbers(text, "two numbers, LOW,HIGH", 1e30)?;
    if low < high { Ok(ColourScale { low, high }) } else { Err("LOW must be below HIGH".into()) }
}

/// Reads `LOW,HIGH`, for the greys of an image.
pub fn value_range(text: &str) -> Result<ValueRange, String> {
    let ColourScale { low, high } = colour_scale(text)?;
    ValueRange::new(low, high).map_err(|error| error.to_string())
}
