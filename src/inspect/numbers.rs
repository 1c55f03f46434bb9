//! Number formatting and axis ticks, for labels and tables.

use std::ops::Range;

/// `value` to `digits` significant digits, with an exponent only if it is very large or small.
pub fn brief(value: f64, digits: usize) -> String {
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// Whole, round coordinates within `blocks` to mark on an axis, at least `least_gap` apart.
pub fn ticks(blocks: Range<f64>, least_gap: f64) -> impl Iterator<Item = f64> {
    let gap = least_gap.max(1.0).log2().ceil().exp2();
    ((blocks.start / gap).ceil() as i64..=(blocks.end / gap).floor() as i64).map(move |tick| tick as f64 * gap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_ticks_are_round() {
        let numbers = [0.458_333, -0.0, 12_345.6, -2.5e-9, 1e30, f64::NAN];
        assert_eq!(numbers.map(|value| brief(value, 3)), ["0.458", "0", "12300", "-2.5e-9", "1e30", "NaN"]);
        assert_eq!(ticks(-70.0..128.0, 50.0).collect::<Vec<_>>(), [-64.0, 0.0, 64.0, 128.0]);
    }
}
