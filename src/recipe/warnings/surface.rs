//! Lints of `[[surface]]`, the biomes' soils and `[bands]`: rules that can never fit, or that earlier ones shadow.

use super::lint::{Lint, plain_number, present_fields};
use crate::recipe::read::tables::surface::SOIL_KEYS;
use crate::recipe::toml::field::Field;

/// Slopes that no ground has, and that make sense as angles.
const LIKELY_DEGREES: std::ops::RangeInclusive<f64> = 15.0..=90.0;

pub(super) fn check(lint: &Lint) {
    let tables = lint.root.items_of("surface");
    let rules: Vec<_> = tables.iter().map(Rule::of).collect();
    for (index, (table, rule)) in tables.iter().zip(&rules).enumerate() {
        soil(lint, table);
        if rule.biomes.as_ref().is_some_and(Vec::is_empty) {
            lint.no_effect(table, "this rule never fits, as its `biomes` is empty; leave that out to mean all");
        } else if let Some(earlier) = rules[..index].iter().position(|earlier| earlier.shadows(rule)) {
            lint.no_effect(table, shadowed_message(earlier, "Put this rule before it"));
        }
    }
    for table in lint.root.entries_of("biomes") {
        let Some(top) = table.get("top") else { continue };
        soil(lint, &table);
        let rule = Rule { when: Limit::Open, biomes: Some(vec![table.name]), ..Rule::of(&table) };
        if let Some(earlier) = rules.iter().position(|earlier| earlier.shadows(&rule)) {
            lint.no_effect(&top, shadowed_message(earlier, "Those rules come before the biomes' soils"));
        }
    }
    bands(lint, &tables);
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
    /// `above` and `steeper_than`.
    lower: [Limit<'a>; 2],
    /// `below` and `flatter_than`.
    upper: [Limit<'a>; 2],
    when: Limit<'a>,
    biomes: Option<Vec<&'a str>>,
}

impl<'a> Rule<'a> {
    fn of(table: &Field<'a>) -> Self {
        let biomes = table.get("biomes").and_then(|list| list.items());
        Self {
            lower: ["above", "steeper_than"].map(|key| Limit::of(table, key)),
            upper: ["below", "flatter_than"].map(|key| Limit::of(table, key)),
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
        (0..2).all(|index| self.lower[index].includes(later.lower[index], f64::le))
            && (0..2).all(|index| self.upper[index].includes(later.upper[index], f64::ge))
            && (is_always_on || self.when.includes(later.when, f64::eq))
            && has_biomes()
    }
}

/// The keys that rules and biomes share.
fn soil(lint: &Lint, table: &Field) {
    let (floor, ceiling) = (f64::from(lint.recipe.min_y), f64::from(lint.recipe.ceiling()));
    let never = |key: &str, why: String| {
        if let Some(field) = table.get(key) {
            lint.no_effect(&field, format!("this soil is never used: {why}"));
        }
    };
    for [lower, upper] in [["above", "below"], ["steeper_than", "flatter_than"]] {
        if let Some((from, to)) =
            plain_number(table, lower).zip(plain_number(table, upper)).filter(|(from, to)| from >= to)
        {
            let why = format!("nothing is both `{lower} = {from}` and `{upper} = {to}`. Are the two swapped?");
            lint.no_effect(table, format!("this soil is never used: {why}"));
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
    if let Some(field) = table.get("under").filter(|_| plain_number(table, "depth") == Some(0.0)) {
        lint.no_effect(&field, "with a `depth` of 0 there are no blocks under the top one");
    }
}

fn bands(lint: &Lint, rules: &[Field]) {
    let Some(table) = lint.root.get("bands") else { return };
    let (recipe, bands) = (lint.recipe, &lint.recipe.bands);
    if bands.strata.is_empty() {
        for field in table.entries().iter().filter(|field| field.name != "enabled") {
            lint.inactive(field, "the bands are off; set `bands.enabled` to true");
        }
        return;
    }
    if !bands.keeps_soil && bands.strata.iter().any(|&(below, _)| below >= recipe.ceiling()) {
        let biomes = lint.root.entries_of("biomes");
        for field in rules.iter().chain(&biomes).flat_map(|rule| present_fields(rule, &SOIL_KEYS[..3])) {
            lint.inactive(&field, "the bands replace all soil; set `bands.keep_soil` to true");
        }
    }
    if let Some((from, to)) =
        plain_number(&table, "from").zip(plain_number(&table, "to")).filter(|(from, to)| from >= to)
    {
        let message = if from == to {
            "`from` and `to` are equal, so only the first and the last band show"
        } else {
            "`from` is above `to`, but the colours still run from the lowest band up; swap the two"
        };
        for field in present_fields(&table, &["from", "to"]) {
            if lint.is_set(&field) || field.name == "from" {
                lint.no_effect(&field, message);
            }
        }
    }
    // The y from which the next band starts, if numbers alone decide it.
    let mut start = Some(f64::from(recipe.min_y));
    for item in table.items_of("list") {
        let end = plain_number(&item, "below").map(|y| y.ceil().clamp(recipe.min_y.into(), recipe.ceiling().into()));
        if let Some(y) = end.filter(|_| end == start) {
            lint.no_effect(&item, format!("this band has no layers: within this world it starts and ends at y = {y}"));
        }
        start = end;
    }
}
