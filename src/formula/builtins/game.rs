//! How a built-in function appears in Minecraft's JSON: its fields, and its fallback.

use std::ops::RangeInclusive;

/// The values that the game accepts in a [`FieldType::Height`].
pub(crate) const GAME_HEIGHTS: RangeInclusive<f64> = -4064.0..=4062.0;

/// What the game takes in a field of a density function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FieldType {
    /// A number, an id or an object.
    Function,
    /// A function that may not be an id before 26.2.
    InlineFunction,
    /// A list of functions.
    Functions,
    /// Any finite number.
    Number,
    /// A number within ±1,000,000.
    Bounded,
    /// A list of bounded numbers, in ascending order.
    Thresholds,
    /// A whole number that is a y.
    Height,
    /// A whole number along any axis. From 26.4, one along y may be relative to the world's ends or to its sea.
    Coordinate,
    /// A whole number from 1.
    Step,
    /// The id of a noise.
    Noise,
    /// A string.
    Word,
    /// A number, or an object with a coordinate and points.
    Spline,
    /// The points of a spline.
    Points,
    /// A list of objects with a `range` and a `function`. Each gives three values: both ends, and the function.
    Selections,
}

/// A way to make a call out of other types of the game. The pack writer has the code for each.
#[derive(Clone, Copy)]
pub(crate) enum Rewrite {
    /// As `min` of `max`.
    Clamp,
    /// As a `gradient` along y, or else as a blend by a clamped y.
    YGradient,
    /// As a `y_clamped_gradient`, if that is what it is.
    Gradient,
    /// With the world's cell size, or as an `upscale`.
    Interpolated,
    /// As a `slice` at y = 0, within an `upscale` if the game has that.
    FlatCache,
    /// As the game's own function of that name.
    EndIslands,
    /// As a `slice` for each coordinate that is a number.
    At,
    /// As its one argument.
    Argument,
    /// As two comparisons.
    RangeChoice,
    /// As a chain of comparisons.
    IntervalSelect,
    /// With a straight spline round each value that is neither a number nor a spline.
    Spline,
    /// As a choice among scaled noises.
    ScaledSampler,
    /// As a product, if the exponent is a small whole number.
    Power,
}
