//! `find_top_surface`: a search down each column for the first height at which a density is solid.

use super::interval::Interval;

/// No search starts above this, which is twice as high as any world of the game.
const CEILING: f64 = 4096.0;

/// The heights that a search tries: the multiples of `step`, from the upper bound down to `lowest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    /// The last height that may be tried.
    pub lowest: i32,
    /// At least 1.
    pub step: u32,
    /// The result where nothing is solid.
    pub otherwise: i32,
}

impl Search {
    /// How many searches and blends may lie within each other. Each multiplies the work.
    pub const MAX_NESTING: u8 = 2;

    /// The highest multiple of the step that is not above `upper_bound`.
    pub(crate) fn first_height(self, upper_bound: f64) -> f64 {
        let limited = if upper_bound.is_nan() { 0.0 } else { upper_bound.min(CEILING) };
        (limited / f64::from(self.step)).floor() * f64::from(self.step)
    }

    /// The heights to try, from `first` down.
    pub(crate) fn heights(self, first: f64) -> impl Iterator<Item = f64> {
        (0..)
            .map(move |tried| first - f64::from(tried) * f64::from(self.step))
            .take_while(move |&y| y >= self.lowest.into())
    }

    /// How many heights it tries where nothing is solid, for an upper bound that may be unknown.
    pub(crate) fn most_tries(self, upper_bound: Option<f64>) -> f64 {
        let first = self.first_height(upper_bound.unwrap_or(CEILING));
        ((first - f64::from(self.lowest)) / f64::from(self.step) + 1.0).max(0.0)
    }

    pub(crate) fn sample(self, upper_bound: f64, mut density: impl FnMut(f64) -> f64) -> f64 {
        self.heights(self.first_height(upper_bound)).find(|&y| density(y) > 0.0).unwrap_or(self.otherwise.into())
    }

    pub(crate) fn bound(self) -> Interval {
        Interval::spanning([self.lowest.into(), self.otherwise.into(), CEILING])
    }
}
