//! Progressive jittered sampling: evenly spread columns at any density, where a higher density only adds columns.
//!
//! Every cell of a quadtree has one point, which it hands down to a random one of its four children. A density takes the
//! points of all the cells of one size, and a share of the new points of the next smaller size.

use glam::I64Vec2;

use super::placement::Footprint;
use crate::noise::{CellRng, Seed};

/// The widest cells are 2²⁰ blocks wide. Densities too low for those have no points.
const MOST_DOUBLINGS: u32 = 20;

pub(super) struct ProgressiveGrid {
    seed: Seed,
    /// The cells that are searched are 2^`doublings` blocks wide.
    doublings: u32,
    /// The share of those that have their point, among the three in four that do not inherit it.
    share: f64,
}

impl ProgressiveGrid {
    /// `density` is the share of all columns that are picked.
    pub fn new(seed: Seed, density: f64) -> Option<Self> {
        let per_cell = |doublings: u32| density * (1u64 << (2 * doublings)) as f64;
        let doublings = (0..=MOST_DOUBLINGS).find(|&doublings| per_cell(doublings) > 0.25)?;
        Some(Self { seed, doublings, share: (per_cell(doublings) - 0.25) / 0.75 })
    }

    /// The points in `area`, and some near it, in an order that is the same for any area.
    #[inline(always)]
    pub fn points(&self, area: Footprint) -> Vec<I64Vec2> {
        let mut points = Vec::new();
        for parent in area.cells(2 << self.doublings) {
            let (heir, _) = self.draw(parent, self.doublings + 1);
            for corner in [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::ONE] {
                let mut cell = 2 * parent + corner;
                if cell == heir || self.draw(cell, self.doublings).1 < self.share {
                    for doublings in (1..=self.doublings).rev() {
                        (cell, _) = self.draw(cell, doublings);
                    }
                    points.push(cell);
                }
            }
        }
        points
    }

    /// The child that inherits a cell's point, and the share above which the cell has a point of its own.
    #[inline(always)]
    fn draw(&self, cell: I64Vec2, doublings: u32) -> (I64Vec2, f64) {
        // The seed differs in bits that neighbouring cells share, so the sizes are independent.
        let seed = Seed(self.seed.0 ^ i64::from(doublings + 1) << 58);
        let mut rng = CellRng::at(seed, cell.into());
        let child = rng.below(4);
        (2 * cell + I64Vec2::new(child & 1, child >> 1), rng.uniform())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_higher_density_keeps_every_point_and_has_the_right_count() {
        let area = Footprint { low: I64Vec2::splat(-256), high: I64Vec2::splat(255) };
        let mut sparser = BTreeSet::new();
        for density in [0.002, 0.0039, 0.004, 0.02, 0.0625, 0.08, 0.3, 1.0] {
            let grid = ProgressiveGrid::new(Seed(7), density).unwrap();
            let points = BTreeSet::from_iter(grid.points(area).into_iter().map(<[i64; 2]>::from));
            let share = points.len() as f64 / (512.0 * 512.0);
            assert!((share / density - 1.0).abs() < 0.06, "{share} for {density}");
            assert!(points.is_superset(&sparser), "{density}");
            sparser = points;
        }
        assert!(ProgressiveGrid::new(Seed(7), 0.0).is_none());
    }
}
