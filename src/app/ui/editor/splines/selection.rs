//! The selected points of a spline, and how far they may move together.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::formula::PointNumbers;

/// It is never empty.
#[derive(Clone)]
pub struct Selection {
    /// The point whose numbers and slope are on show.
    active: usize,
    points: BTreeSet<usize>,
}

impl Default for Selection {
    fn default() -> Self {
        Self::only(0)
    }
}

impl Selection {
    pub fn only(point: usize) -> Self {
        Self { active: point, points: BTreeSet::from([point]) }
    }

    /// `None` if there are no points.
    pub fn of(points: impl Iterator<Item = usize>) -> Option<Self> {
        let points = BTreeSet::from_iter(points);
        Some(Self { active: *points.first()?, points })
    }

    pub fn active(&self) -> usize {
        self.active
    }

    pub fn points(&self) -> &BTreeSet<usize> {
        &self.points
    }

    /// Drops the points that a curve of `count` points lacks.
    pub fn limit(&mut self, count: usize) {
        if self.points.last().is_some_and(|&last| last >= count) {
            *self = Self::only(self.active.min(count - 1));
        }
    }

    /// A point that is selected already keeps the others with it.
    pub fn activate(&mut self, point: usize) {
        if self.points.contains(&point) { self.active = point } else { *self = Self::only(point) }
    }

    pub fn toggle(&mut self, point: usize) {
        if self.points.insert(point) {
            self.active = point;
        } else if let Some(others) = Self::of(self.points.iter().copied().filter(|&other| other != point)) {
            *self = others;
        }
    }

    /// The least and the greatest of one field of the selected points.
    pub fn extent(&self, points: &[PointNumbers], field: fn(&PointNumbers) -> f64) -> RangeInclusive<f64> {
        let numbers = self.points.iter().filter_map(|&index| points.get(index)).map(field);
        numbers.clone().fold(f64::INFINITY, f64::min)..=numbers.fold(f64::NEG_INFINITY, f64::max)
    }

    /// Limits `amount`, where each selected point moves across by `amount` times its `rate`, so that no point comes
    /// nearer than `gap` to its neighbour.
    pub fn limited(&self, points: &[PointNumbers], rate: impl Fn(f64) -> f64, gap: f64, mut amount: f64) -> f64 {
        let rate_of = |index: usize| if self.points.contains(&index) { rate(points[index].location) } else { 0.0 };
        for right in 1..points.len() {
            let room = (points[right].location - points[right - 1].location - gap).max(0.0);
            let closing = rate_of(right - 1) - rate_of(right);
            if amount * closing > room {
                amount = room / closing;
            }
        }
        amount
    }
}
