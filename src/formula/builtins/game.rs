//! How a built-in function appears in Minecraft's JSON: its versions, its fields, and its fallback.

use std::ops::RangeInclusive;

/// The values that the game accepts in a [`FieldType::Height`].
pub(crate) const GAME_HEIGHTS: RangeInclusive<f64> = -4064.0..=4062.0;

/// The versions of the game that have a type of density function.
#[derive(Clone, Copy)]
pub(crate) struct GameType {
    pub added_in: Option<GameVersion>,
    pub removed_in: Option<GameVersion>,
}

/// A version of the game that changed the types of density function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameVersion {
    V1_21_9,
    V26_2,
}

/// What the game takes in a field of a density function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FieldType {
    /// A number, an id or an object.
    Function,
    /// A function that may not be an id before this version.
    InlineFunctionBefore(GameVersion),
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
    /// A whole number from 1.
    Step,
    /// The id of a noise.
    Noise,
    /// A string.
    Word,
    /// The points of a spline.
    Points,
}

/// A way to make a call out of other types of the game. The pack writer has the code for each.
#[derive(Clone, Copy)]
pub(crate) enum Rewrite {
    /// As `min` of `max`.
    Clamp,
    /// As a blend by a clamped y.
    Gradient,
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
