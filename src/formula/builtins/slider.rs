//! How a number that a pack gives for a parameter is offered as a slider.

use std::ops::RangeInclusive;

use super::game::GAME_HEIGHTS;

/// The texts and the range of a parameter's slider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SliderHint {
    /// Shown in place of the parameter's key, if present.
    pub label: Option<&'static str>,
    /// What a larger value does.
    pub help: &'static str,
    pub range: SliderRange,
}

impl SliderHint {
    pub(super) const DEFAULT: Self =
        Self { label: None, help: "Larger raises this part of the function", range: SliderRange::Centred };
}

/// How the ends of a slider follow from the value that the pack has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SliderRange {
    /// Twice the value's magnitude to either side.
    Centred,
    /// 128 blocks up and down, within the heights that the game accepts.
    Height,
    /// 128 blocks or half the value to either side.
    Coordinate,
    /// From 0, or from a negative value, to four times the value's magnitude.
    Scale,
    /// From a quarter of the value to four times the value, within these limits.
    Ratio {
        min: f64,
        max: f64,
    },
    /// From 1 to twice the value.
    Step,
    Fixed {
        min: f64,
        max: f64,
    },
}

impl SliderRange {
    /// The ends of the slider for a number that is `value` in the pack.
    pub fn around(self, value: f64) -> RangeInclusive<f64> {
        let reach = if value == 0.0 { 1.0 } else { 2.0 * value.abs() };
        match self {
            Self::Centred => value - reach..=value + reach,
            Self::Height => (value - 128.0).max(*GAME_HEIGHTS.start())..=(value + 128.0).min(*GAME_HEIGHTS.end()),
            Self::Coordinate => value - (reach / 4.0).max(128.0)..=value + (reach / 4.0).max(128.0),
            Self::Scale => value.min(0.0)..=2.0 * reach,
            Self::Ratio { min, max } => (value / 4.0).max(min)..=(value * 4.0).min(max),
            Self::Step => 1.0..=reach,
            Self::Fixed { min, max } => min..=max,
        }
    }
}
