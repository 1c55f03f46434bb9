//! Finds what a spline's values mean as heights, by numerically inverting the outermost expression that is linear in both
//! the spline and y.

use crate::density::NodeId;
use crate::recipe::Recipe;

/// The most expressions that are tried.
const MAX_CANDIDATES: usize = 24;
/// How far from linear an expression may be, as a share of its change over one step.
const TOLERANCE: f64 = 2e-3;
/// From one place to another at which the scale must be the same, along x and z.
const ELSEWHERE: f64 = 1237.0;

/// The y at which the ground lies for each value of a spline, at one column and before any noise in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightScale {
    y_at_zero: f64,
    blocks_per_unit: f64,
}

impl HeightScale {
    /// At the column of `position`. `None` if the ground does not simply rise and fall with `spline`.
    pub fn of(recipe: &Recipe, spline: NodeId, [x, y, z]: [f64; 3]) -> Option<Self> {
        let graph = &recipe.graph;
        let mut reads_spline = vec![false; graph.len()];
        let mut candidates = Vec::new();
        for id in graph.dependencies(&[recipe.density], true) {
            reads_spline[id.0] = id == spline || graph.node(id).inputs.iter().any(|input| reads_spline[input.0]);
            candidates.extend((reads_spline[id.0] && graph.varies_y(id)).then_some(id));
        }
        candidates.into_iter().take(MAX_CANDIDATES).rev().find_map(|expression| {
            let here = Self::solve(recipe, expression, spline, [x, y, z])?;
            let there = Self::solve(recipe, expression, spline, [x + ELSEWHERE, y, z - ELSEWHERE])?;
            ((there.blocks_per_unit / here.blocks_per_unit - 1.0).abs() < TOLERANCE).then_some(here)
        })
    }

    /// Where `expression` is 0, if it is linear in the spline and in y over the middle half of the world's heights.
    fn solve(recipe: &Recipe, expression: NodeId, spline: NodeId, [x, y, z]: [f64; 3]) -> Option<Self> {
        let middle_value = recipe.graph.sample(spline, [x, y, z]);
        let middle_y = f64::from(recipe.min_y).midpoint(recipe.ceiling().into());
        let value_step = middle_value.abs().max(1.0) / 4.0;
        let y_step = f64::from(recipe.height) / 4.0;
        let sample = |value_steps: f64, y_steps: f64| {
            let position = [x, middle_y + y_steps * y_step, z];
            recipe.graph.sample_with(expression, position, spline, middle_value + value_steps * value_step)
        };
        let middle = sample(0.0, 0.0);
        let by_value = sample(1.0, 0.0) - middle;
        let by_y = sample(0.0, 1.0) - middle;
        let is_linear = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [0.5, 0.3]].into_iter().all(|[a, b]| {
            (sample(a, b) - middle - a * by_value - b * by_y).abs() < TOLERANCE * by_value.abs().min(by_y.abs())
        });
        let blocks_per_unit = -(by_value / value_step) / (by_y / y_step);
        let y_at_middle = middle_y - middle / by_y * y_step;
        is_linear.then_some(Self { y_at_zero: y_at_middle - middle_value * blocks_per_unit, blocks_per_unit })
    }

    pub fn y_of(self, value: f64) -> f64 {
        self.y_at_zero + value * self.blocks_per_unit
    }

    pub fn value_at(self, y: f64) -> f64 {
        (y - self.y_at_zero) / self.blocks_per_unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::tests::small_world;

    #[test]
    fn a_spline_has_a_scale_only_if_the_ground_follows_it() {
        for (density, expected) in [
            ("30 + 8 * curve - y", Some([30.0, 38.0])),
            (
                "(y_clamped_gradient(-16, 64, 1, -1) + curve - 0.5) * (2 + land(x, z)) + fine(x, y, z)",
                Some([4.0, 44.0]),
            ),
            ("(30 - y) * curve", None),
            ("30 + curve * (2 + land(x, z)) - y", None),
            ("30 + cube(curve) - y", None),
            ("30 - y", None),
        ] {
            let world = small_world("", density, "curve = 'spline(land(x, z), [[-1, 0.2, 0], [1, 0.9, 0]])'");
            let scale = HeightScale::of(world.recipe(), world.recipe().function("curve").unwrap(), [7.0, 0.0, 33.0]);
            assert_eq!(scale.map(|scale| [0.0, 1.0].map(|value| scale.y_of(value).round())), expected, "{density}");
        }
    }
}
