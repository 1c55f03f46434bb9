//! Finds the gradients and limits on y that still end at the old top or floor, in a world that has been made taller.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use crate::datapack::{Settings, listed};
use crate::formula::builtins::Definition;
use crate::formula::builtins::table::{
    AT_LEAST, AT_MOST, CACHE, CLAMP, FIND_TOP_SURFACE, GRADIENT, GREATER, INTERVAL_SELECT, LESS, MAX, MIN,
    RANGE_CHOICE, SPLINE, Y_CLAMPED_GRADIENT,
};
use crate::formula::{Builtin, ExprKind, Formula, by_name_or_id};
use crate::recipe::document::Document;
use crate::recipe::fault::Fault;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::Recipe;
use crate::recipe::toml::diagnostics::MAX_FAULTS;
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::warning::{Warning, WarningKind};

/// The share of a world's height, from its top, in which the land may be faded out. The game's overworld ends its
/// land at y = 256, which is that far below 320.
const FADE_SHARE: i32 = 6;
/// How far above the floor a limit still counts as the floor's. The game keeps its caves out of the bedrock.
const FLOOR_MARGIN: i32 = 8;
/// The longest chain of names and markers that is followed to see whether a value is y.
const MAX_STEPS: usize = 16;

/// A number in a function that ends a gradient or limits y, at or near an end that the world no longer has.
#[derive(Clone, Debug)]
pub(crate) struct OldLimit {
    pub function: String,
    /// Which child to take at each step, from the root of the function's formula to the number.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the editor goes there"))]
    pub path: Vec<usize>,
    pub fault: Fault,
}

pub(super) fn check(lint: &Lint) {
    let Some(packs) = &lint.packs else { return };
    let limits = old_limits(lint.recipe, packs, &packs.settings.heights);
    let warning = |limit: OldLimit| Warning { kind: WarningKind::OldHeight, fault: limit.fault, fix: None };
    lint.found.borrow_mut().extend(limits.into_iter().map(warning));
}

impl Document {
    /// What its warnings of the kind [`WarningKind::OldHeight`] are about, or else its
    /// [note](Self::note_on_old_limits). `recipe` is this document's.
    #[cfg(feature = "app")]
    pub(crate) fn old_limits(&self, recipe: &Recipe) -> Vec<OldLimit> {
        let Some(packs) = self.loaded_packs() else { return Vec::new() };
        old_limits(recipe, &packs, &overridden_heights(recipe, &packs).unwrap_or(packs.settings.heights.clone()))
    }

    /// The same list for a pack that is itself taller than the noise settings that it overrides. Its author may well
    /// mean that, so it is only a note.
    pub(super) fn note_on_old_limits(&self, recipe: &Recipe) -> Option<String> {
        let packs = self.loaded_packs()?;
        let old = overridden_heights(recipe, &packs)?;
        let place = |limit: OldLimit| {
            let line = limit.fault.place.map_or(String::new(), |place| format!(":{}", place.line));
            format!("`{}` ({}{line})", limit.function, limit.fault.origin)
        };
        let places: Vec<_> = old_limits(recipe, &packs, &old).into_iter().map(place).collect();
        let Range { start, end } = old;
        (!places.is_empty()).then(|| {
            format!(
                "the world is taller than the y = {start} to {end} that it overrides, and gradients or limits still \
                 end there in {}",
                listed(&places)
            )
        })
    }
}

/// The heights of the lowest noise settings that the world's own override, unless the recipe has changed its heights.
fn overridden_heights(recipe: &Recipe, packs: &LoadedPacks) -> Option<Range<i32>> {
    let is_unedited = (recipe.min_y..recipe.ceiling()) == packs.settings.heights;
    let lowest = *packs.stack.overridden_by(&packs.settings.files[0]).first().filter(|_| is_unedited)?;
    Some(Settings::read(lowest.root().ok()?, packs.stack.format).ok()?.heights)
}

/// One end of the world that has moved outwards.
struct MovedEnd {
    is_top: bool,
    old: i32,
    new: i32,
    /// The limits that count as being at the old end.
    near: RangeInclusive<f64>,
}

impl MovedEnd {
    fn both(old: &Range<i32>, new: &Range<i32>) -> Vec<Self> {
        let below_top = f64::from(old.end - (old.end - old.start) / FADE_SHARE)..=f64::from(old.end + 1);
        let above_floor = f64::from(old.start - 1)..=f64::from(old.start + FLOOR_MARGIN);
        let top = Self { is_top: true, old: old.end, new: new.end, near: below_top };
        let floor = Self { is_top: false, old: old.start, new: new.start, near: above_floor };
        [(new.end > old.end).then_some(top), (new.start < old.start).then_some(floor)].into_iter().flatten().collect()
    }

    fn message(&self, function: &str, limit: &Limit) -> String {
        let Limit { noun, y, .. } = limit;
        let (end, moved) = if self.is_top { ("top", "raised") } else { ("floor", "lowered") };
        format!(
            "{noun} in `{function}` still ends at y = {y}, though the world's {end} is {moved} from {} to {}",
            self.old, self.new
        )
    }
}

/// A height that a formula names.
struct Limit {
    noun: &'static str,
    /// The index of the number.
    expr: usize,
    y: f64,
}

/// The limits near the ends of `old` that the world uses, and that are still as the packs have them.
fn old_limits(recipe: &Recipe, packs: &LoadedPacks, old: &Range<i32>) -> Vec<OldLimit> {
    let ends = MovedEnd::both(old, &(recipe.min_y..recipe.ceiling()));
    if ends.is_empty() {
        return Vec::new();
    }
    let finder = Finder { formulas: recipe.formulas.iter().map(|named| (&*named.name, &named.formula)).collect() };
    let mut found = Vec::new();
    for named in recipe.formulas.iter().filter(|named| named.is_used) {
        let Some(original) = packs.function(if named.name == "density" { "final_density" } else { &named.name }) else {
            continue;
        };
        for end in &ends {
            let mut in_pack = finder.limits(&original.formula, end);
            for limit in finder.limits(&named.formula, end) {
                let span = |formula: &Formula, expr: usize| formula.exprs()[expr].span.clone();
                // A formula from the recipe has other spans, so its limits are matched by their values, in order.
                let is_same = |other: &Limit| (named.is_own || other.expr == limit.expr) && other.y == limit.y;
                let Some(position) = in_pack.iter().position(is_same).filter(|_| found.len() < MAX_FAULTS) else {
                    continue;
                };
                let span = span(&original.formula, in_pack.remove(position).expr);
                let fault = original.fault(&span, end.message(&named.name, &limit)).into();
                found.push(OldLimit { function: named.name.clone(), path: named.formula.path_to(limit.expr), fault });
            }
        }
    }
    found
}

/// Finds limits, and knows which names stand for y.
struct Finder<'a> {
    formulas: HashMap<&'a str, &'a Formula>,
}

impl<'a> Finder<'a> {
    /// The limits of `formula` that are near the old `end`, from left to right.
    fn limits(&self, formula: &'a Formula, end: &MovedEnd) -> Vec<Limit> {
        let mut limits = Vec::new();
        let mut waiting = vec![formula.exprs().len() - 1];
        while let Some(index) = waiting.pop() {
            waiting.extend(formula.exprs()[index].kind.children().into_iter().rev());
            let Some((noun, heights)) = self.heights_in(formula, index) else { continue };
            let numbers = heights.into_iter().filter_map(|expr| Some(Limit { noun, expr, y: number(formula, expr)? }));
            let by_height = |a: &Limit, b: &Limit| a.y.total_cmp(&b.y);
            let outermost = if end.is_top { numbers.max_by(by_height) } else { numbers.min_by(by_height) };
            limits.extend(outermost.filter(|limit| end.near.contains(&limit.y)));
        }
        limits
    }

    /// What to call the expression at `index`, and the expressions in it that are heights, if it has any.
    fn heights_in(&self, formula: &'a Formula, index: usize) -> Option<(&'static str, Vec<usize>)> {
        let children = |index: usize| formula.exprs()[index].kind.children();
        let builtin = Builtin::named(formula.exprs()[index].kind.callee()?)?;
        let arguments = children(index);
        let (&input, rest) = arguments.split_first().filter(|_| builtin.takes(arguments.len()))?;
        let is_one_of = |builtins: &[&Builtin]| builtins.contains(&builtin);
        if builtin == &FIND_TOP_SURFACE {
            // Its upper bound is often a `clamp`.
            let bounds = rest[..2].iter().copied().chain(children(rest[0]).into_iter().skip(1));
            Some(("the search for the surface", bounds.collect()))
        } else if let Some([from_y, to_y, ..]) = gradient_on_y(formula, index) {
            Some(("a gradient", vec![from_y, to_y]))
        } else if is_one_of(&[&MIN, &MAX, &LESS, &AT_MOST, &GREATER, &AT_LEAST]) {
            arguments.iter().any(|&expr| self.is_y(formula, expr)).then(|| ("a limit on y", arguments.clone()))
        } else if !self.is_y(formula, input) {
            None
        } else if is_one_of(&[&CLAMP, &RANGE_CHOICE]) {
            Some(("a range of y", rest[..2].to_vec()))
        } else if builtin == &INTERVAL_SELECT {
            Some(("a range of y", children(rest[0])))
        } else if builtin == &SPLINE {
            Some((
                "a spline of y",
                children(rest[0]).into_iter().filter_map(|point| children(point).first().copied()).collect(),
            ))
        } else {
            None
        }
    }

    /// Whether an expression is the coordinate, or a gradient that equals it, behind any names and markers.
    fn is_y(&self, mut formula: &'a Formula, mut index: usize) -> bool {
        for _ in 0..MAX_STEPS {
            let kind = &formula.exprs()[index].kind;
            let builtin = kind.callee().and_then(Builtin::named);
            match (kind, builtin, &kind.children()[..]) {
                (ExprKind::Name(name), ..) if name == "y" => return true,
                (ExprKind::Name(name), ..) if let Some(named) = by_name_or_id(name, |name| self.formulas.get(name)) => {
                    formula = named;
                    index = formula.exprs().len() - 1;
                }
                _ if let Some([from_y, to_y, from_value, to_value]) = gradient_on_y(formula, index) => {
                    let are_equal = |a, b| number(formula, a).is_some() && number(formula, a) == number(formula, b);
                    return are_equal(from_y, from_value) && are_equal(to_y, to_value);
                }
                (_, Some(builtin), &[inner, ..])
                    if builtin == &CACHE || matches!(builtin.definition, Definition::Cache(_)) =>
                {
                    index = inner
                }
                _ => return false,
            }
        }
        false
    }
}

/// The two heights and the two values of a gradient along y that does not repeat.
fn gradient_on_y(formula: &Formula, index: usize) -> Option<[usize; 4]> {
    let (name, arguments) = formula.exprs()[index].kind.as_call()?;
    let is_word = |expr: usize, wanted: &str| matches!(&formula.exprs()[expr].kind, ExprKind::Name(word) | ExprKind::Text(word) if word == wanted);
    let ends = match arguments {
        _ if name == Y_CLAMPED_GRADIENT.name => arguments,
        [axis, ends @ ..] if name == GRADIENT.name && is_word(*axis, "y") => match ends {
            [ends @ .., tiling] if is_word(*tiling, "clamp_to_edge") => ends,
            _ => ends,
        },
        _ => return None,
    };
    ends.try_into().ok()
}

/// The value of an expression that is written as a number.
fn number(formula: &Formula, index: usize) -> Option<f64> {
    let (index, sign) =
        if let ExprKind::Negate(inner) = formula.exprs()[index].kind { (inner, -1.0) } else { (index, 1.0) };
    if let ExprKind::Number(value) = formula.exprs()[index].kind { Some(sign * value) } else { None }
}
