//! The splines of a written formula: their shapes, and edits to their points.

use std::ops::RangeInclusive;

use super::words::spliced;
use super::written::{Written, WrittenExpr};
use crate::density::{Knot, Spline};
use crate::formula::builtins::table::SPLINE;
use crate::formula::error::Span;
use crate::formula::tree::ExprKind;

/// A `spline(…)` whose points all have three fields. Each edit returns the whole formula's new text.
#[derive(Clone)]
pub struct Curve<'a> {
    /// The call.
    pub expr: WrittenExpr<'a>,
    /// The spline's input: its first argument.
    pub coordinate: WrittenExpr<'a>,
    /// As written, which may be out of order. Never empty.
    pub points: Vec<CurvePoint<'a>>,
}

/// `[location, value, derivative]`.
#[derive(Clone, Copy)]
pub struct CurvePoint<'a> {
    list: WrittenExpr<'a>,
    pub location: WrittenExpr<'a>,
    pub value: WrittenExpr<'a>,
    pub slope: WrittenExpr<'a>,
}

/// The fields of a point as numbers, or offsets to them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointNumbers {
    pub location: f64,
    pub value: f64,
    pub slope: f64,
}

/// Scales points about the origin, and then moves them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointTransform {
    /// The factor for locations. It is above 0.
    pub across: f64,
    /// The factor for values.
    pub up: f64,
    pub offsets: PointNumbers,
}

impl PointTransform {
    pub fn shift(offsets: PointNumbers) -> Self {
        Self { across: 1.0, up: 1.0, offsets }
    }

    /// Leaves `pivot` where it is.
    pub fn scale(across: f64, up: f64, pivot: PointNumbers) -> Self {
        let offsets =
            PointNumbers { location: pivot.location * (1.0 - across), value: pivot.value * (1.0 - up), slope: 0.0 };
        Self { across, up, offsets }
    }
}

/// A formula that the values of a curve's points depend on.
#[derive(Debug, PartialEq)]
pub struct CurveInput<'a> {
    pub formula: &'a str,
    /// The locations of the nested splines that have it as their coordinate, if there are any.
    pub range: Option<RangeInclusive<f64>>,
}

/// Gives a number for a formula that is neither a number nor a spline.
type Inputs<'i> = &'i mut dyn FnMut(&str) -> f64;

impl Written {
    /// The paths of its splines, except those that are a point's value in another.
    pub fn curves(&self) -> Vec<Vec<usize>> {
        let mut found = Vec::new();
        let mut path = Vec::new();
        let mut nested = Vec::new();
        // Depth first. Each entry has the length of its parent's path, and its own step from there.
        let mut stack = vec![(self.root(), 0, None)];
        while let Some((expr, depth, step)) = stack.pop() {
            path.truncate(depth);
            path.extend(step);
            if let Some(curve) = Curve::of(expr) {
                if !nested.contains(&expr.span()) {
                    found.push(path.clone());
                }
                nested.extend(curve.nested().map(|inner| inner.expr.span()));
            }
            let children = expr.children().into_iter().enumerate().rev();
            stack.extend(children.map(|(step, child)| (child, path.len(), Some(step))));
        }
        found
    }
}

impl<'a> Curve<'a> {
    /// The spline that `expr` is, if it is one.
    pub fn of(expr: WrittenExpr<'a>) -> Option<Self> {
        let (name, _) = expr.kind().as_call()?;
        if name != SPLINE.name {
            return None;
        }
        let [coordinate, points] = expr.children()[..] else { return None };
        let items = |list: WrittenExpr<'a>| matches!(list.kind(), ExprKind::List(_)).then(|| list.children());
        let point = |list| {
            let [location, value, slope] = items(list)?[..] else { return None };
            Some(CurvePoint { list, location, value, slope })
        };
        let points: Vec<_> = items(points)?.into_iter().map(point).collect::<Option<_>>()?;
        (!points.is_empty()).then_some(Self { expr, coordinate, points })
    }

    /// The path from a spline to the value of its point `index`.
    pub fn path_to_value(index: usize) -> [usize; 3] {
        [1, index, 1]
    }

    fn nested(&self) -> impl Iterator<Item = Self> {
        self.points.iter().filter_map(|point| Self::of(point.value))
    }

    /// The location, value and slope of each point. A nested spline is read where `inputs` puts its coordinate.
    pub fn numbers(&self, inputs: Inputs) -> Vec<PointNumbers> {
        let mut number = |expr: WrittenExpr| match Curve::of(expr) {
            Some(inner) => {
                let at = inner.coordinate.number().unwrap_or_else(|| inputs(inner.coordinate.text()));
                Self::function(&inner.numbers(inputs))(at)
            }
            None => expr.number().unwrap_or_else(|| inputs(expr.text())),
        };
        let numbers = |point: &CurvePoint| PointNumbers {
            location: number(point.location),
            value: number(point.value),
            slope: number(point.slope),
        };
        self.points.iter().map(numbers).collect()
    }

    /// The spline through `numbers`, in the order given. It gives NaN if they form no valid spline.
    pub fn function(numbers: &[PointNumbers]) -> impl Fn(f64) -> f64 + use<> {
        let points = numbers.to_vec();
        let knot = |point: &PointNumbers| Knot { location: point.location as f32, derivative: point.slope as f32 };
        let spline = Spline::new(points.iter().map(knot).collect());
        move |at| match &spline {
            Ok(spline) => spline.sample(at as f32, |index| points[index].value as f32).into(),
            Err(_) => f64::NAN,
        }
    }

    /// The formulas that the points' values depend on, at any depth.
    pub fn inputs(&self) -> Vec<CurveInput<'a>> {
        let mut inputs: Vec<CurveInput> = Vec::new();
        let mut stack = self.points.clone();
        while let Some(point) = stack.pop() {
            let (expr, inner_points) = match Self::of(point.value) {
                Some(inner) => (inner.coordinate, inner.points),
                None => (point.value, Vec::new()),
            };
            if expr.number().is_none() {
                let input = match inputs.iter().position(|input| input.formula == expr.text()) {
                    Some(index) => &mut inputs[index],
                    None => inputs.push_mut(CurveInput { formula: expr.text(), range: None }),
                };
                for at in inner_points.iter().filter_map(|point| point.location.number()) {
                    let range = input.range.clone().unwrap_or(at..=at);
                    input.range = Some(range.start().min(at)..=range.end().max(at));
                }
            }
            stack.extend(inner_points);
        }
        inputs
    }

    /// Adds `offsets` to the fields of a point that are numbers. A nested spline rises as a whole.
    pub fn moved(&self, index: usize, offsets: PointNumbers) -> String {
        self.transformed([index], PointTransform::shift(offsets))
    }

    /// Changes the fields that are numbers of the points with these indices, which ascend. Slopes keep the shape, and a
    /// nested spline rises and stretches as a whole.
    pub fn transformed(&self, indices: impl IntoIterator<Item = usize>, transform: PointTransform) -> String {
        let PointTransform { across, up, offsets } = transform;
        let mut changes = Vec::new();
        for point in indices.into_iter().filter_map(|index| self.points.get(index)) {
            // Each with its factor and its offset. In reverse, so that the changes come in the order of the text.
            let mut stack = vec![
                (point.slope, up / across, offsets.slope),
                (point.value, up, offsets.value),
                (point.location, across, offsets.location),
            ];
            while let Some((expr, factor, offset)) = stack.pop() {
                let inner = Self::of(expr).into_iter().flat_map(|inner| inner.points);
                stack.extend(inner.rev().flat_map(|point| [(point.slope, factor, 0.0), (point.value, factor, offset)]));
                if let Some(old) = expr.number().filter(|old| old * factor + offset != *old) {
                    changes.push((expr.span(), short(old * factor + offset)));
                }
            }
        }
        spliced(self.expr.whole(), changes)
    }

    /// Adds a point before the one at `index`, or after the last, laid out like its neighbour.
    pub fn with_point(&self, index: usize, numbers: PointNumbers) -> String {
        let text = self.expr.whole();
        let point = format!("[{}]", [numbers.location, numbers.value, numbers.slope].map(short).join(", "));
        let neighbour = self.points[index.min(self.points.len() - 1)].list.span();
        let lead = &text[text[..neighbour.start].trim_end().len()..neighbour.start];
        let gap = lead.rfind('\n').map_or(" ", |line| &lead[line..]);
        let change = if index < self.points.len() {
            (neighbour.start..neighbour.start, format!("{point},{gap}"))
        } else {
            (neighbour.end..neighbour.end, format!(",{gap}{point}"))
        };
        spliced(text, [change])
    }

    /// Removes a point, with any comment between it and the next. The only point cannot be removed.
    pub fn without_point(&self, index: usize) -> Option<String> {
        let span = |index: usize| self.points.get(index).map(|point| point.list.span());
        let gone: Span = match span(index + 1) {
            Some(next) => span(index)?.start..next.start,
            None => span(index.checked_sub(1)?)?.end..span(index)?.end,
        };
        Some(spliced(self.expr.whole(), [(gone, "")]))
    }

    /// Puts the points in the order of their locations, which are given by [`Self::numbers`].
    pub fn sorted(&self, numbers: &[PointNumbers]) -> String {
        let mut order: Vec<_> = self.points.iter().zip(numbers).collect();
        order.sort_by(|(_, a), (_, b)| a.location.total_cmp(&b.location));
        let places = self.points.iter().map(|point| point.list.span());
        spliced(self.expr.whole(), places.zip(order.iter().map(|(point, _)| point.list.text())))
    }
}

/// The fewest digits that give a spline the same number: it works in `f32`.
fn short(value: f64) -> String {
    (value as f32 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::density::tests::lowered;

    const NESTED: &str = "2 * spline(x, [\n  [0, 0.1, 0], # low\n  [1, spline(z, [[-1, 0, 0], [2, y, 1]]), 0.5]\n])";

    fn point(location: f64, value: f64, slope: f64) -> PointNumbers {
        PointNumbers { location, value, slope }
    }

    fn edited(text: &str, edit: impl Fn(&Curve) -> String) -> String {
        let written = Written::parse(text).unwrap();
        edit(&Curve::of(written.at(&written.curves()[0]).unwrap()).unwrap())
    }

    #[test]
    fn the_curve_is_the_one_that_the_world_uses() {
        let written = Written::parse(NESTED).unwrap();
        let (graph, node) = lowered(NESTED).unwrap();
        assert_eq!(written.curves(), [[1]]);
        let curve = Curve::of(written.at(&[1]).unwrap()).unwrap();
        assert_eq!(
            curve.inputs(),
            [CurveInput { formula: "z", range: Some(-1.0..=2.0) }, CurveInput { formula: "y", range: None }]
        );
        let function = Curve::function(&curve.numbers(&mut |name| if name == "y" { 3.0 } else { 0.5 }));
        for x in [-1.0, 0.3, 0.9, 4.0] {
            assert_eq!(2.0 * function(x), graph.sample(node, [x, 3.0, 0.5]));
        }
    }

    #[test]
    fn scaling_keeps_the_shape_at_every_depth() {
        let text = "spline(x, [[1, 2, 0.5], [3, spline(z, [[-1, 0, 2], [2, 5, 1]]), -1]])";
        let scaled =
            edited(text, |curve| curve.transformed(0..2, PointTransform::scale(2.0, 3.0, point(1.0, 2.0, 0.0))));
        let [before, after] = [text, &scaled].map(|text| lowered(text).unwrap());
        for (x, z) in [(0.0, 0.0), (1.5, -3.0), (2.7, 1.0), (4.0, 0.5)] {
            let expected = 2.0 + 3.0 * (before.0.sample(before.1, [x, 0.0, z]) - 2.0);
            assert!((after.0.sample(after.1, [1.0 + 2.0 * (x - 1.0), 0.0, z]) - expected).abs() < 1e-4, "{scaled}");
        }
    }

    #[test]
    fn edits_change_only_their_own_points() {
        assert_eq!(
            edited(NESTED, |curve| curve.moved(0, point(-0.5, 0.2, 0.0))),
            NESTED.replace("0, 0.1", "-0.5, 0.3")
        );
        assert_eq!(edited(NESTED, |curve| curve.moved(1, point(0.0, 4.0, 0.0))), NESTED.replace("-1, 0", "-1, 4"));
        for (index, before, after) in [(1, "low\n", "low\n  [1, 2, 3],\n"), (2, "0.5]", "0.5],\n  [1, 2, 3]")] {
            let added = edited(NESTED, |curve| curve.with_point(index, point(1.0, 2.0, 3.0)));
            assert_eq!(added, NESTED.replace(before, after));
            assert_eq!(edited(&added, |curve| curve.without_point(index).unwrap()), NESTED);
        }
        let sorted = edited("spline(x, [[2, a, 0],  [1, b, 0]])", |curve| curve.sorted(&curve.numbers(&mut |_| 0.0)));
        assert_eq!(sorted, "spline(x, [[1, b, 0],  [2, a, 0]])");
    }
}
