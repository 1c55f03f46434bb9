//! Calls of built-in functions as the game's types. A call that the game cannot take is rewritten in other types.

use super::terms::{Term, TermId, TermKind, Terms};
use crate::density::{Axis, BinaryOp, Graph};
use crate::formula::builtins::table::{
    ABS, CLAMP, GRADIENT, INTERVAL_SELECT, LERP, NOISE, SHIFTED_NOISE, Y_CLAMPED_GRADIENT,
};
use crate::formula::builtins::{Definition, FieldType, GAME_HEIGHTS, Rarity, Rewrite};
use crate::formula::{Builtin, ExprKind, Formula, FormulaBuilder, Scope};

/// One coordinate of a noise, as `coordinate × scale + shift`.
struct NoiseCoordinate {
    scale: f64,
    shift: TermId,
    is_rounded: bool,
}

impl Terms {
    /// A built-in function. The formula has been checked, so its arguments are of the right types.
    pub(super) fn call(&mut self, builtin: &'static Builtin, arguments: &[TermId]) -> TermId {
        if let Some(value) = self.folded(builtin, arguments) {
            return self.number(value);
        }
        match builtin.definition {
            Definition::Identity => arguments[0],
            Definition::Binary(op) => {
                arguments[1..].iter().fold(arguments[0], |so_far, &next| self.binary(op, so_far, next))
            }
            Definition::Formula(text) if self.obstacle(builtin, arguments).is_some() => {
                let first = self.all.len();
                let term = self.expand(builtin, Formula::of_definition(text), arguments);
                // A message should name what the user wrote, and not what that is made of.
                let lacks =
                    |term: &Term| matches!(&term.kind, TermKind::Lacking(why) if why.contains("the game has no"));
                if self.all[first..].iter().any(lacks) {
                    self.lacking(self.why_lacking(builtin), arguments)
                } else {
                    term
                }
            }
            _ => match builtin.rewrite {
                Some(rewrite) => self.rewritten(builtin, rewrite, arguments),
                None => self.without_rewrite(builtin, arguments),
            },
        }
    }

    /// The value of a call whose arguments are all numbers, if it is the same everywhere and in every world.
    fn folded(&self, builtin: &'static Builtin, arguments: &[TermId]) -> Option<f64> {
        if builtin.depends_on_world {
            return None;
        }
        let mut builder = FormulaBuilder::default();
        let mut exprs = Vec::new();
        for &argument in arguments {
            exprs.push(builder.number(self.value(argument)?));
        }
        let call = builder.call(builtin, &exprs);
        let mut graph = Graph::default();
        let node = builder.finish(call).lower(&mut graph, &Scope::default()).ok()?;
        graph.as_constant(node)
    }

    /// The formula that defines `builtin`, with `arguments` in place of its parameters.
    fn expand(&mut self, builtin: &Builtin, formula: &Formula, arguments: &[TermId]) -> TermId {
        let mut terms: Vec<TermId> = Vec::new();
        for expr in formula.exprs() {
            let term = match &expr.kind {
                ExprKind::Name(name) if let Some(axis) = Axis::from_letter(name) => self.coordinate(axis),
                ExprKind::Name(name) => {
                    let index = builtin.parameters.iter().position(|parameter| parameter.name == name);
                    arguments[index.expect("a definition names only its parameters")]
                }
                ExprKind::Call { name, arguments, .. } => {
                    let callee = Builtin::named(name).expect("a definition calls only built-in functions");
                    let arguments: Vec<_> = arguments.iter().map(|&index| terms[index]).collect();
                    self.call(callee, &arguments)
                }
                kind => self.operation(kind, &terms),
            };
            terms.push(term);
        }
        terms[terms.len() - 1]
    }

    /// An expression that is neither a name nor a call. `earlier` has the term of each expression before it.
    pub(super) fn operation(&mut self, kind: &ExprKind, earlier: &[TermId]) -> TermId {
        match kind {
            ExprKind::Number(value) => self.number(*value),
            ExprKind::Text(text) => self.word(text),
            ExprKind::List(items) => {
                let items: Vec<_> = items.iter().map(|&item| earlier[item]).collect();
                self.push(TermKind::List, &items)
            }
            ExprKind::Negate(a) => self.negate(earlier[*a]),
            ExprKind::Binary(op, a, b) => self.call(op.function(), &[earlier[*a], earlier[*b]]),
            ExprKind::Name(_) | ExprKind::Call { .. } | ExprKind::Builtin { .. } => {
                unreachable!("{kind:?} needs a scope")
            }
        }
    }

    fn rewritten(&mut self, builtin: &'static Builtin, rewrite: Rewrite, arguments: &[TermId]) -> TermId {
        let fits = self.obstacle(builtin, arguments).is_none();
        match (rewrite, arguments) {
            (Rewrite::Clamp, &[input, min, max]) => self.clamp(input, min, max),
            (Rewrite::Power, &[base, exponent])
                if !fits
                    && let Some(factors) =
                        self.value(exponent).filter(|n| n.fract() == 0.0 && (0.0..=16.0).contains(n)) =>
            {
                let one = self.number(1.0);
                let first = if factors == 0.0 { one } else { base };
                let product = (1..factors as u32).fold(first, |product, _| self.binary(BinaryOp::Mul, product, base));
                self.rounded(product, factors > 3.0)
            }
            (Rewrite::Spline, &[coordinate, points]) => self.spline(coordinate, points),
            (Rewrite::IntervalSelect, &[input, thresholds, functions]) => {
                let thresholds = self[thresholds].children.clone();
                let functions = self[functions].children.clone();
                self.select(input, &thresholds, &functions)
            }
            (Rewrite::Argument, &[argument]) if !fits => argument,
            (Rewrite::At, &[input, x, y, z]) => self.at(input, [x, y, z]),
            (Rewrite::Interpolated, [input, size @ ..]) if self.format.is_from_26_3() => {
                self.interpolated(*input, size)
            }
            (Rewrite::FlatCache, &[input]) if !fits => self.flat_cache(input),
            (Rewrite::EndIslands, []) if !fits => {
                let islands = self.word("minecraft:end/islands");
                let caveat = "`end_islands` becomes the game's `minecraft:end/islands`, which is the same only where x \
                              and z are multiples of 8, and has no empty rings far out";
                self.inexact(islands, caveat)
            }
            (Rewrite::Gradient, &[axis, from, to, from_value, to_value])
                if !fits && matches!(&self[axis].kind, TermKind::Text(name) if name == "y") =>
            {
                self.call(&Y_CLAMPED_GRADIENT, &[from, to, from_value, to_value])
            }
            (Rewrite::YGradient, &[from_y, to_y, from_value, to_value]) if !fits => {
                let along_y = [self.word("y"), from_y, to_y, from_value, to_value];
                if self.obstacle(&GRADIENT, &along_y).is_none() && self.value(from_y) != self.value(to_y) {
                    return self.typed(&GRADIENT, &along_y);
                }
                let y = self.coordinate(Axis::Y);
                let risen = self.binary(BinaryOp::Sub, y, from_y);
                let length = self.binary(BinaryOp::Sub, to_y, from_y);
                let share = self.binary(BinaryOp::Div, risen, length);
                let zero = self.number(0.0);
                let one = self.number(1.0);
                let t = self.clamp(share, zero, one);
                let blend = self.call(&LERP, &[t, from_value, to_value]);
                self.rounded(blend, true)
            }
            (Rewrite::RangeChoice, &[input, min, max, inside, outside]) if !fits => {
                let from_min = self.if_below(input, max, inside, outside);
                self.if_below(input, min, outside, from_min)
            }
            (Rewrite::ScaledSampler, &[input, noise, mapper])
                if !fits && let TermKind::Text(name) = &self[mapper].kind =>
            {
                self.choice_of_scales(input, noise, Rarity::named(name))
            }
            _ => self.without_rewrite(builtin, arguments),
        }
    }

    fn without_rewrite(&mut self, builtin: &'static Builtin, arguments: &[TermId]) -> TermId {
        match self.obstacle(builtin, arguments) {
            Some(why) => self.lacking(why, arguments),
            None => self.typed(builtin, arguments),
        }
    }

    /// Why the game cannot take this call as it stands, if it cannot.
    fn obstacle(&self, builtin: &'static Builtin, arguments: &[TermId]) -> Option<String> {
        let Some(row) = self.type_for(builtin, arguments.len()) else {
            let fewer = builtin.parameters.len();
            return Some(match self.type_for(builtin, fewer) {
                Some(_) => format!("in the game, `{}` takes only {fewer} argument", builtin.name),
                None => self.why_lacking(builtin),
            });
        };
        for (field, &argument) in row.fields(self.format).into_iter().zip(arguments) {
            let value = self.value(argument);
            let whole = value.filter(|value| value.fract() == 0.0);
            let wanted = match field.parameter.field {
                FieldType::Number if !value.is_some_and(f64::is_finite) => "a number",
                FieldType::Bounded if self.limited(argument).is_none() => "a number within ±1000000",
                FieldType::Step | FieldType::Coordinate if whole.is_none() => "a whole number",
                FieldType::Height if !whole.is_some_and(|y| GAME_HEIGHTS.contains(&y)) => {
                    "a whole number from -4064 to 4062"
                }
                _ => continue,
            };
            return Some(format!("the game takes only {wanted} as the `{}` of `{}`", field.key, row.short_id()));
        }
        None
    }

    /// A noise that is called with its coordinates, as in `land(x / 4, z / 4)`.
    pub(super) fn sample(&mut self, noise: TermId, at: &[TermId]) -> TermId {
        let zero = self.number(0.0);
        let x = self.noise_coordinate(Axis::X, at[0], zero);
        let y = self.noise_coordinate(Axis::Y, if at.len() == 3 { at[1] } else { zero }, zero);
        let z = self.noise_coordinate(Axis::Z, at[at.len() - 1], zero);
        let arguments = [noise, self.number(x.scale), self.number(y.scale), x.shift, y.shift, z.shift];
        if x.scale != z.scale {
            return self.lacking("the game scales a noise's x and z only by one and the same number", &arguments);
        }
        let is_shifted = [x.shift, y.shift, z.shift].iter().any(|&shift| self.value(shift) != Some(0.0));
        let builtin = if is_shifted { &SHIFTED_NOISE } else { &NOISE };
        let term = self.without_rewrite(builtin, &arguments[..builtin.parameters.len()]);
        self.rounded(term, x.is_rounded || y.is_rounded || z.is_rounded)
    }

    fn noise_coordinate(&self, axis: Axis, term: TermId, zero: TermId) -> NoiseCoordinate {
        match self.affine(term).filter(|affine| affine.axis == axis) {
            Some(affine) => NoiseCoordinate {
                scale: affine.scale,
                shift: affine.shift.unwrap_or(zero),
                is_rounded: affine.is_rounded,
            },
            None => NoiseCoordinate { scale: 0.0, shift: term, is_rounded: false },
        }
    }

    fn clamp(&mut self, input: TermId, min: TermId, max: TermId) -> TermId {
        let is_id = matches!(self[input].kind, TermKind::Text(_) | TermKind::Named);
        let is_refused = is_id && !self.format.takes_id_in_clamp();
        match self.limited(min).zip(self.limited(max)) {
            // Reversed limits make a step in the game, which `min` of `max` would not reproduce.
            Some((lowest, highest)) if lowest > highest || !is_refused => self.typed(&CLAMP, &[input, min, max]),
            _ => {
                let raised = self.binary(BinaryOp::Max, input, min);
                self.binary(BinaryOp::Min, raised, max)
            }
        }
    }

    fn select(&mut self, input: TermId, thresholds: &[TermId], branches: &[TermId]) -> TermId {
        let values: Option<Vec<_>> = thresholds.iter().map(|&threshold| self.limited(threshold)).collect();
        let are_ascending = values.is_some_and(|all| !all.is_empty() && all.is_sorted_by(|a, b| a < b));
        if are_ascending && self.game_has(&INTERVAL_SELECT) {
            let arguments = [input, self.push(TermKind::List, thresholds), self.push(TermKind::List, branches)];
            return self.typed(&INTERVAL_SELECT, &arguments);
        }
        let mut chosen = branches[thresholds.len()];
        for (&threshold, &branch) in thresholds.iter().zip(branches).rev() {
            chosen = self.if_below(input, threshold, branch, chosen);
        }
        chosen
    }

    fn spline(&mut self, coordinate: TermId, points: TermId) -> TermId {
        let mut terms = vec![coordinate];
        let mut has_only_numbers = true;
        for &point in &self[points].children {
            let fields = &self[point].children;
            has_only_numbers &= self.value(fields[0]).is_some() && self.value(fields[2]).is_some();
            terms.extend(fields);
        }
        if has_only_numbers {
            self.push(TermKind::Spline, &terms)
        } else {
            self.lacking("the game takes only numbers as a spline's locations and derivatives", &terms)
        }
    }

    /// Writes `weird_scaled_sampler` as a choice among scaled noises, as the game does from 26.2.
    fn choice_of_scales(&mut self, input: TermId, noise: TermId, rarity: Rarity) -> TermId {
        let thresholds: Vec<_> = rarity.thresholds.iter().map(|&threshold| self.number(threshold)).collect();
        let mut branches = Vec::new();
        for &scale in rarity.scales {
            let frequency = self.number(1.0 / scale);
            let scale = self.number(scale);
            let value = self.typed(&NOISE, &[noise, frequency, frequency]);
            branches.push(self.binary(BinaryOp::Mul, scale, value));
        }
        let chosen = self.select(input, &thresholds, &branches);
        let size = self.typed(&ABS, &[chosen]);
        self.rounded(size, true)
    }
}
