//! Calls as the game's types. One that the game cannot take as it stands is made of others.

use super::terms::{Form, Term, Terms};
use crate::density::Axis;
use crate::density::BinaryOp::{Add, Div, Max, Min, Mul, Sub};
use crate::density::formula::Rarity;
use crate::minecraft::function::{Role, WRITTEN_HEIGHTS, type_named};
use crate::minecraft::meta::Format;

impl Terms {
    /// A built-in function. The formula has been checked, so its arguments are of the right kinds.
    pub(super) fn call(&mut self, name: &str, arguments: &[Term]) -> Term {
        let are_limited = |terms: &[Term]| terms.iter().all(|&term| self.limited(term).is_some());
        match (name, arguments) {
            ("constant", &[a]) => a,
            ("add", &[a, b]) => self.binary(Add, a, b),
            ("mul", &[a, b]) => self.binary(Mul, a, b),
            ("invert", &[a]) => {
                let one = self.number(1.0);
                self.binary(Div, one, a)
            }
            ("clamp", &[input, min, max]) => self.clamp(input, min, max),
            ("lerp", &[t, a, b]) => self.lerp(t, a, b),
            ("smoothstep", &[from, to, input]) => {
                let (t, three, one) = (self.progress(from, to, input), self.number(3.0), self.number(1.0));
                let (square, factor) = (self.typed("square", &[t]), self.lerp(t, three, one));
                self.binary(Mul, square, factor)
            }
            ("y_clamped_gradient", &[from, to, a, b])
                if !(self.is_height(from) && self.is_height(to) && are_limited(&[a, b])) =>
            {
                let y = self.coordinate(Axis::Y);
                let t = self.progress(from, to, y);
                let blend = self.lerp(t, a, b);
                self.rounded(blend, true)
            }
            ("range_choice", &[input, min, max, inside, outside]) if !are_limited(&[min, max]) => {
                let from_min = self.if_below(input, max, inside, outside);
                self.if_below(input, min, outside, from_min)
            }
            ("interval_select", &[input, thresholds, functions]) => {
                let [thresholds, functions] = [thresholds, functions].map(|list| self.entries[list.0].within.clone());
                self.select(input, &thresholds, &functions)
            }
            ("spline", &[coordinate, points]) => self.spline(coordinate, points),
            ("weird_scaled_sampler", &[input, noise, mapper])
                if self.format >= Format::V26_2
                    && let Form::Text(name) = &self.entries[mapper.0].form
                    && let Some(rarity) = Rarity::named(name) =>
            {
                self.weird_scaled_sampler(input, noise, rarity)
            }
            ("find_top_surface", _) if self.format < Format::V1_21_9 => {
                self.lacking("before 1.21.9 the game has no `find_top_surface`", arguments)
            }
            _ => self.as_it_stands(name, arguments),
        }
    }

    /// Whether the game would take it in a field that holds a height.
    fn is_height(&self, term: Term) -> bool {
        self.value(term).is_some_and(|y| y.fract() == 0.0 && WRITTEN_HEIGHTS.contains(&y))
    }

    fn as_it_stands(&mut self, name: &str, arguments: &[Term]) -> Term {
        let Some((name, fields)) = type_named(name) else {
            return self.lacking(format!("the game has no `{name}`"), arguments);
        };
        for (&(field, role), &argument) in fields.iter().zip(arguments) {
            let wanted = match (role, self.value(argument)) {
                (Role::Scale, value) if !value.is_some_and(f64::is_finite) => "a number",
                (Role::Step, value) if !value.is_some_and(|step| step.fract() == 0.0) => "a whole number",
                (Role::Height, _) if !self.is_height(argument) => "a whole number from -4064 to 4062",
                _ => continue,
            };
            return self.lacking(format!("the game takes only {wanted} as the `{field}` of `{name}`"), arguments);
        }
        self.typed(name, arguments)
    }

    /// A noise that is called with its coordinates, as in `land(x / 4, z / 4)`.
    pub(super) fn sample(&mut self, noise: Term, at: &[Term]) -> Term {
        let zero = self.number(0.0);
        let at = [(Axis::X, at[0]), (Axis::Y, if at.len() == 3 { at[1] } else { zero }), (Axis::Z, at[at.len() - 1])];
        let [x, y, z] = at.map(|(axis, term)| match self.line(term).filter(|line| line.axis == axis) {
            Some(line) => (line.scale, line.shift.unwrap_or(zero), line.is_rounded),
            None => (0.0, term, false),
        });
        let fields = [noise, self.number(x.0), self.number(y.0), x.1, y.1, z.1];
        if x.0 != z.0 {
            return self.lacking("the game scales a noise's x and z only by one and the same number", &fields);
        }
        let term = match fields[3..].iter().all(|&shift| self.value(shift) == Some(0.0)) {
            true => self.as_it_stands("noise", &fields[..3]),
            false => self.as_it_stands("shifted_noise", &fields),
        };
        self.rounded(term, x.2 || y.2 || z.2)
    }

    fn clamp(&mut self, input: Term, min: Term, max: Term) -> Term {
        // Before 26.2 the input may not be an id.
        let is_id = matches!(self.entries[input.0].form, Form::Text(_) | Form::Named) && self.format < Format::V26_2;
        match self.limited(min).zip(self.limited(max)) {
            Some((lowest, highest)) if lowest > highest || !is_id => self.typed("clamp", &[input, min, max]),
            _ => {
                let raised = self.binary(Max, input, min);
                self.binary(Min, raised, max)
            }
        }
    }

    fn lerp(&mut self, t: Term, a: Term, b: Term) -> Term {
        let difference = self.binary(Sub, b, a);
        let part = self.binary(Mul, t, difference);
        self.binary(Add, a, part)
    }

    /// How far `input` has gone from `from` to `to`, clamped to 0…1.
    fn progress(&mut self, from: Term, to: Term, input: Term) -> Term {
        let (gone, whole) = (self.binary(Sub, input, from), self.binary(Sub, to, from));
        let (share, zero, one) = (self.binary(Div, gone, whole), self.number(0.0), self.number(1.0));
        self.clamp(share, zero, one)
    }

    fn select(&mut self, input: Term, thresholds: &[Term], branches: &[Term]) -> Term {
        let values: Option<Vec<_>> = thresholds.iter().map(|&threshold| self.limited(threshold)).collect();
        if self.format >= Format::V26_2 && values.is_some_and(|all| !all.is_empty() && all.is_sorted_by(|a, b| a < b)) {
            let fields = [input, self.push(Form::List, thresholds), self.push(Form::List, branches)];
            return self.typed("interval_select", &fields);
        }
        let choose = |otherwise, (&threshold, &branch)| self.if_below(input, threshold, branch, otherwise);
        thresholds.iter().zip(branches).rev().fold(branches[thresholds.len()], choose)
    }

    fn spline(&mut self, coordinate: Term, points: Term) -> Term {
        let points = self.entries[points.0].within.iter().flat_map(|point| &self.entries[point.0].within);
        let terms: Vec<_> = [coordinate].into_iter().chain(points.copied()).collect();
        match terms[1..].chunks(3).all(|point| self.value(point[0]).and(self.value(point[2])).is_some()) {
            true => self.push(Form::Spline, &terms),
            false => self.lacking("the game takes only numbers as a spline's locations and derivatives", &terms),
        }
    }

    /// The choice among scaled noises that took its place in 26.2.
    fn weird_scaled_sampler(&mut self, input: Term, noise: Term, Rarity { thresholds, scales }: Rarity) -> Term {
        let thresholds: Vec<_> = thresholds.iter().map(|&threshold| self.number(threshold)).collect();
        let branch = |&scale: &f64| {
            let [frequency, scale] = [1.0 / scale, scale].map(|value| self.number(value));
            let value = self.typed("noise", &[noise, frequency, frequency]);
            self.binary(Mul, scale, value)
        };
        let branches: Vec<_> = scales.iter().map(branch).collect();
        let chosen = self.select(input, &thresholds, &branches);
        let size = self.typed("abs", &[chosen]);
        self.rounded(size, true)
    }
}
