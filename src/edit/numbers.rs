//! Dragging a number, so that it stays short enough to read.

/// The smallest change that a drag makes to `value`: about a hundredth of it, and a power of ten.
pub fn drag_step(value: f64) -> f64 {
    let is_count = value.fract() == 0.0 && value.abs() >= 10.0;
    let step = if value == 0.0 { 0.01 } else { 10f64.powf((value.abs() / 30.0).log10().floor()) };
    if is_count { step.max(1.0) } else { step }
}

/// `value` with no digit finer than the first of `step`.
pub fn rounded(value: f64, step: f64) -> f64 {
    let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 300.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dragged_number_stays_short() {
        let dragged =
            [96.0, 0.006, 0.0, -2.1, 7919.0].map(|value| rounded(value + 3.2 * drag_step(value), drag_step(value)));
        assert_eq!(dragged, [99.0, 0.0063, 0.03, -2.07, 8239.0]);
    }
}
