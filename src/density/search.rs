//! `find_top_surface`: a search down each column for the first height at which a density is solid.

use std::sync::Arc;

use super::evaluator::{Evaluator, MAX_ROWS};
use super::interval::Interval;
use super::program::Program;
use crate::lanes::{LANES, Lanes};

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

    fn first(self, upper_bound: f64) -> f64 {
        let limited = if upper_bound.is_nan() { 0.0 } else { upper_bound.min(CEILING) };
        (limited / f64::from(self.step)).floor() * f64::from(self.step)
    }

    fn heights(self, first: f64) -> impl Iterator<Item = f64> {
        (0..)
            .map(move |tried| first - f64::from(tried) * f64::from(self.step))
            .take_while(move |&y| y >= self.lowest.into())
    }

    /// How many heights it tries where nothing is solid, for an upper bound that may be unknown.
    pub(super) fn most_tries(self, upper_bound: Option<f64>) -> f64 {
        ((self.first(upper_bound.unwrap_or(CEILING)) - f64::from(self.lowest)) / f64::from(self.step) + 1.0).max(0.0)
    }

    pub(super) fn sample(self, upper_bound: f64, mut density: impl FnMut(f64) -> f64) -> f64 {
        self.heights(self.first(upper_bound)).find(|&y| density(y) > 0.0).unwrap_or(self.otherwise.into())
    }

    pub(super) fn bound(self) -> Interval {
        Interval::spanning([self.lowest.into(), self.otherwise.into(), CEILING])
    }

    /// [`Self::sample`] for every lane. `density` is the program of the density.
    pub(super) fn fill(
        self,
        evaluator: &mut Evaluator,
        density: &Arc<Program>,
        [x, z, upper_bound]: [&Lanes<f64>; 3],
        output: &mut Lanes<f32>,
    ) {
        evaluator.load(density);
        evaluator.set_columns(x, z);
        *output = Lanes::splat(self.otherwise as f32);
        // A lane that has found its height tries no more.
        let mut firsts = Lanes::from_fn(|lane| self.first(upper_bound[lane]) as f32);
        loop {
            let first = firsts.iter().copied().fold(f32::MIN, f32::max);
            let heights: Vec<_> = self.heights(first.into()).take(MAX_ROWS / 2).collect();
            let Some(&last) = heights.last() else { return };
            let range = evaluator.bound(Interval::new(last, heights[0]), &[]).next();
            if range.and_then(Interval::is_solid) != Some(false) {
                evaluator.run(&heights, &[]);
                for (row, y) in heights.iter().map(|&y| y as f32).enumerate() {
                    let values = evaluator.output(0, row);
                    for lane in 0..LANES {
                        let (is_found, so_far) =
                            ((y <= firsts[lane]) & (values[lane] > 0.0), (output[lane], firsts[lane]));
                        (output[lane], firsts[lane]) = if is_found { (y, f32::MIN) } else { so_far };
                    }
                }
            }
            firsts.iter_mut().for_each(|first| *first = first.min((last - f64::from(self.step)) as f32));
        }
    }
}
