//! Lints of `[[surface]]` and the biomes' soils: rules that can never fit, or that earlier ones shadow.

use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, plain_number, present_fields};

/// Slopes that no ground has, and that make sense as angles.
const LIKELY_DEGREES: std::ops::RangeInclusive<f64> = 15.0..=90.0;

pub(super) fn check(lint: &Lint) {
    let tables = lint.root.items_of("surface");
    let rules: Vec<_> = tables.iter().map(Rule::of).collect();
    for (index, (table, rule)) in tables.iter().zip(&rules).enumerate() {
        check_soil(lint, table);
        if rule.biomes.as_ref().is_some_and(Vec::is_empty) {
            lint.no_effect(table, "this rule never fits, as its `biomes` is empty; leave that out to mean all");
        } else if let Some(earlier) = rules[..index].iter().position(|earlier| earlier.shadows(rule)) {
            lint.no_effect(table, shadowed_message(earlier, "Put this rule before it"));
        }
    }
    for table in lint.root.entries_of("biomes") {
        let Some(top) = table.get("top") else { continue };
        check_soil(lint, &table);
        let rule = Rule { when: Limit::Open, biomes: Some(vec![table.name]), ..Rule::of(&table) };
        if let Some(earlier) = rules.iter().position(|earlier| earlier.shadows(&rule)) {
            lint.no_effect(&top, shadowed_message(earlier, "Those rules come before the biomes' soils"));
        }
    }
}

fn shadowed_message(earlier: usize, advice: &str) -> String {
    format!(
        "this soil is never used: `surface.{earlier}` fits wherever it does, and the first that fits wins. {advice}"
    )
}

/// One condition of a rule, as it is written.
#[derive(Clone, Copy, PartialEq)]
enum Limit<'a> {
    Open,
    Number(f64),
    Formula(&'a str),
}

impl<'a> Limit<'a> {
    fn of(table: &Field<'a>, key: &str) -> Self {
        let formula = table.get(key).and_then(|field| field.as_str()).map(Self::Formula);
        formula.or(plain_number(table, key).map(Self::Number)).unwrap_or(Self::Open)
    }

    /// Whether it surely lets through all that `other` does. `is_wider` compares two numbers.
    fn includes(self, other: Self, is_wider: fn(&f64, &f64) -> bool) -> bool {
        match (self, other) {
            (Self::Open, _) => true,
            (Self::Number(own), Self::Number(other)) => is_wider(&own, &other),
            _ => self == other,
        }
    }
}

/// The conditions of a rule.
struct Rule<'a> {
    above: Limit<'a>,
    below: Limit<'a>,
    steeper_than: Limit<'a>,
    flatter_than: Limit<'a>,
    when: Limit<'a>,
    biomes: Option<Vec<&'a str>>,
}

impl<'a> Rule<'a> {
    fn of(table: &Field<'a>) -> Self {
        let biomes = table.get("biomes").and_then(|list| list.items());
        Self {
            above: Limit::of(table, "above"),
            below: Limit::of(table, "below"),
            steeper_than: Limit::of(table, "steeper_than"),
            flatter_than: Limit::of(table, "flatter_than"),
            when: Limit::of(table, "when"),
            biomes: biomes.map(|items| items.iter().filter_map(Field::as_str).collect()),
        }
    }

    /// Whether it fits every column that `later` does.
    fn shadows(&self, later: &Self) -> bool {
        let has_biomes = || match (&self.biomes, &later.biomes) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(own), Some(others)) => others.iter().all(|biome| own.contains(biome)),
        };
        let is_always_on = matches!(self.when, Limit::Number(value) if value > 0.0);
        self.above.includes(later.above, f64::le)
            && self.below.includes(later.below, f64::ge)
            && self.steeper_than.includes(later.steeper_than, f64::le)
            && self.flatter_than.includes(later.flatter_than, f64::ge)
            && (is_always_on || self.when.includes(later.when, f64::eq))
            && has_biomes()
    }
}

/// The keys that rules and biomes share.
fn check_soil(lint: &Lint, table: &Field) {
    check_limits(lint, table, "this soil is never used");
    if let Some(field) = table.get("under").filter(|_| plain_number(table, "depth") == Some(0.0)) {
        lint.no_effect(&field, "with a `depth` of 0 there are no blocks under the top one");
    }
}

/// Limits of height and slope that no ground is within. Each message starts with `outcome`.
pub(super) fn check_limits(lint: &Lint, table: &Field, outcome: &str) {
    let floor = f64::from(lint.recipe.min_y);
    let ceiling = f64::from(lint.recipe.ceiling());
    let never = |key: &str, why: String| {
        if let Some(field) = table.get(key) {
            lint.no_effect(&field, format!("{outcome}: {why}"));
        }
    };
    for [lower, upper] in [["above", "below"], ["steeper_than", "flatter_than"]] {
        if let Some((from, to)) =
            plain_number(table, lower).zip(plain_number(table, upper)).filter(|(from, to)| from >= to)
        {
            let why = format!("nothing is both `{lower} = {from}` and `{upper} = {to}`. Are the two swapped?");
            lint.no_effect(table, format!("{outcome}: {why}"));
        }
    }
    if plain_number(table, "above").is_some_and(|y| y >= ceiling - 1.0) {
        never("above", format!("the world's top layer is y = {}", ceiling - 1.0));
    }
    if plain_number(table, "below").is_some_and(|y| y <= floor) {
        never("below", format!("the world's lowest layer is y = {floor}"));
    }
    if plain_number(table, "flatter_than").is_some_and(|slope| slope <= 0.0) {
        never("flatter_than", "no slope is less than 0".into());
    }
    for field in present_fields(table, &["steeper_than", "flatter_than"]) {
        if let Some(degrees) = plain_number(table, field.name).filter(|slope| LIKELY_DEGREES.contains(slope)) {
            let slope = degrees.min(89.0).to_radians().tan();
            lint.no_effect(&field, format!("a slope is rise over run, not an angle; for {degrees}°, write {slope:.2}"));
        }
    }
}
