//! Turns `[biomes]` into syntax trees, so that biomes need no kind of node of their own.
//!
//! The function `biome` picks a biome, and `biome_KEY` blends what the biomes give for `KEY`.

use std::collections::{BTreeSet, HashMap};

use super::biomes::BiomeTables;
use crate::formula::Operator;
use crate::formula::builtins::table::{INTERVAL_SELECT, LERP, SMOOTHSTEP, TABLE};
use crate::formula::{Formula, FormulaBuilder};
use crate::recipe::model::{BIOME_FUNCTION, biome_value_function};
use crate::recipe::read::functions::definitions::DerivedFunction;
use crate::recipe::toml::field::Field;

const DEFAULT_BLEND: f64 = 0.1;

/// The functions that `[biomes]` defines. If the recipe has its own [`BIOME_FUNCTION`], values are looked up by it.
pub(crate) fn biome_functions<'a>(tables: &BiomeTables<'a>, has_own_choice: bool) -> Vec<DerivedFunction<'a>> {
    let mut derived = Vec::new();
    let Some(parent) = tables.parent.as_ref().filter(|_| !tables.entries.is_empty()) else { return derived };
    let mut biomes = Vec::new();
    for table in &tables.entries {
        biomes.push(BiomeFunctions::read(table, &mut derived));
    }

    let function = |name: String, formula| DerivedFunction { name, field: parent.clone(), formula: Some(formula) };
    if let Some(index) = tables.fixed {
        derived.push(function(BIOME_FUNCTION.into(), Formula::of_number(index as f64)));
    } else if !has_own_choice {
        derived.push(function(BIOME_FUNCTION.into(), first_fit(&biomes)));
    }
    let keys: BTreeSet<_> = biomes.iter().flat_map(|biome| biome.values.keys().copied()).collect();
    for key in keys {
        let mut builder = FormulaBuilder::default();
        let root = match tables.fixed.and_then(|index| biomes[index].value(key)) {
            Some(name) => builder.name(name),
            None if has_own_choice => looked_up(&mut builder, &biomes, key),
            None => blended(&mut builder, &biomes, key),
        };
        derived.push(function(biome_value_function(key), builder.finish(root)));
    }
    derived
}

/// The names of the functions that hold one biome's formulas.
struct BiomeFunctions<'a> {
    when: Option<String>,
    /// Half the width of its border, in units of `when`.
    blend: f64,
    /// By their keys in `values`.
    values: HashMap<&'a str, String>,
}

impl<'a> BiomeFunctions<'a> {
    /// Makes each formula of `table` a function of its own in `derived`, so that its faults are shown in place.
    fn read(table: &Field<'a>, derived: &mut Vec<DerivedFunction<'a>>) -> Self {
        let mut define = |field: Field<'a>| {
            let name = format!("biomes.{}.{}", table.name, field.name).replace('`', "'");
            derived.push(DerivedFunction { name: name.clone(), field, formula: None });
            name
        };
        let when = table.get("when").map(&mut define);
        let blend = table.get("blend").and_then(|field| field.number_in(1e-6..=1e6)).unwrap_or(DEFAULT_BLEND);
        let mut values = HashMap::new();
        for field in table.entries_of("values") {
            values.insert(field.name, define(field));
        }
        Self { when, blend, values }
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }
}

/// The index of the first biome whose `when` is above 0 or missing, or else of the last.
fn first_fit(biomes: &[BiomeFunctions]) -> Formula {
    let conditions: Vec<_> = biomes.iter().map_while(|biome| biome.when.as_deref()).collect();
    let mut builder = FormulaBuilder::default();
    let mut rest = builder.number(conditions.len().min(biomes.len() - 1) as f64);
    for (index, when) in conditions.into_iter().enumerate().rev() {
        let zero = builder.number(0.0);
        let when = builder.name(when);
        let thresholds = builder.list(&[when]);
        let index = builder.number(index as f64);
        let branches = builder.list(&[index, rest]);
        rest = builder.call(&INTERVAL_SELECT, &[zero, thresholds, branches]);
    }
    builder.finish(rest)
}

/// Alpha blending: each biome's value is laid over those of the later ones, and fades out across its border.
fn blended(builder: &mut FormulaBuilder, biomes: &[BiomeFunctions], key: &str) -> usize {
    let mut layers = Vec::new();
    let mut base = None;
    for biome in biomes {
        match (biome.value(key), &biome.when) {
            (Some(value), Some(when)) => layers.push((value, when, biome.blend)),
            // A biome with no `when` is everywhere, so it hides all later biomes.
            (Some(value), None) => {
                base = Some(value);
                break;
            }
            (None, _) => {}
        }
    }
    let mut rest = match base {
        Some(value) => builder.name(value),
        None => builder.number(0.0),
    };
    for (value, when, blend) in layers.into_iter().rev() {
        let border = [builder.number(-blend), builder.number(blend), builder.name(when)];
        let share = builder.call(&SMOOTHSTEP, &border);
        let value = builder.name(value);
        rest = builder.call(&LERP, &[share, rest, value]);
    }
    rest
}

/// The value of the biome that the recipe's own [`BIOME_FUNCTION`] is nearest to.
fn looked_up(builder: &mut FormulaBuilder, biomes: &[BiomeFunctions], key: &str) -> usize {
    let choice = builder.name(BIOME_FUNCTION);
    let half = builder.number(0.5);
    let index = builder.binary(Operator::Add, choice, half);
    let mut values = Vec::new();
    for biome in biomes {
        values.push(match biome.value(key) {
            Some(value) => builder.name(value),
            None => builder.number(0.0),
        });
    }
    let values = builder.list(&values);
    builder.call(&TABLE, &[index, values])
}
