//! `[biomes]`: regions with their own soil, plants and values.
//!
//! They add no kind of node. The table is turned into syntax trees: `biome` picks one, and `biome_KEY`
//! blends what they give for `KEY`.

use std::collections::BTreeSet;

use super::surface::{SOIL_KEYS, index_of, read_soil};
use crate::density::BinaryOp;
use crate::formula::builtins::table::{INTERVAL_SELECT, LERP, SMOOTHSTEP, TABLE};
use crate::formula::{Formula, FormulaBuilder};
use crate::recipe::model::{
    BIOME_FUNCTION, Biome, BiomeSet, MAX_BIOMES, Palette, SurfaceRule, Tree, TreeMix, biome_value_function,
    parse_colour,
};
use crate::recipe::read::functions::{Derived, Functions};
use crate::recipe::toml::field::Field;

const DEFAULT_BLEND: f64 = 0.1;

/// The tables of the biomes, before their formulas can be read.
pub(crate) struct BiomeTables<'a> {
    whole: Option<Field<'a>>,
    tables: Vec<Field<'a>>,
    pub fixed: Option<usize>,
}

impl<'a> BiomeTables<'a> {
    pub fn new(root: &Field<'a>) -> Self {
        let whole = root.get("biomes");
        let mut tables: Vec<_> = whole.iter().flat_map(Field::entries).collect();
        if let Some(extra) = tables.get(MAX_BIOMES) {
            extra.fail_name(format!("a world may have at most {MAX_BIOMES} biomes"));
        }
        tables.truncate(MAX_BIOMES);
        let keys = [&SOIL_KEYS[..], &["when", "blend", "values", "colour", "trees"]].concat();
        tables.retain(|table| table.allow_only(&keys));
        let names: Vec<_> = tables.iter().map(|table| table.name).collect();
        let fixed = root.get("fixed_biome").and_then(|field| index_of(&field, &names));
        Self { whole, tables, fixed }
    }

    /// The formulas that the tables stand for. If the recipe has its own [`BIOME_FUNCTION`], values are looked up by it.
    pub fn formulas(&self, has_own_choice: bool) -> Vec<Derived<'a>> {
        let Some(whole) = self.whole.as_ref().filter(|_| !self.tables.is_empty()) else { return Vec::new() };
        let mut derived = Vec::new();
        // Each formula of a table becomes a function of its own, so that its faults are shown in place.
        let mut define = |field: Field<'a>, biome: &str| {
            let name = format!("biomes.{biome}.{}", field.name).replace('`', "'");
            derived.push(Derived { name: name.clone(), field, formula: None });
            name
        };
        let mut entries = Vec::new();
        let mut keys = BTreeSet::new();
        for table in &self.tables {
            let when = table.get("when").map(|field| define(field, table.name));
            let blend = table.get("blend").and_then(|field| field.number_in(1e-6..=1e6)).unwrap_or(DEFAULT_BLEND);
            let mut values = Vec::new();
            for field in table.entries_of("values") {
                keys.insert(field.name);
                values.push((field.name, define(field, table.name)));
            }
            entries.push(BiomeFunctions { when, blend, values });
        }

        let mut add = |name: String, formula: Formula| {
            derived.push(Derived { name, field: whole.clone(), formula: Some(formula) });
        };
        if let Some(index) = self.fixed {
            add(BIOME_FUNCTION.into(), Formula::of_number(index as f64));
        } else if !has_own_choice {
            add(BIOME_FUNCTION.into(), first_fit(&entries));
        }
        for key in keys {
            let mut builder = FormulaBuilder::default();
            let root = match self.fixed.and_then(|index| entries[index].value(key)) {
                Some(name) => builder.name(name),
                None if has_own_choice => looked_up(&mut builder, &entries, key),
                None => blended(&mut builder, &entries, key),
            };
            add(biome_value_function(key), builder.finish(root));
        }
        derived
    }

    /// The biomes, and the rules of those that have a soil.
    pub fn read(&self, palette: &mut Palette, functions: &mut Functions) -> (Vec<Biome>, Vec<SurfaceRule>) {
        let (mut biomes, mut rules) = (Vec::new(), Vec::new());
        for (index, table) in self.tables.iter().enumerate() {
            let has_soil = SOIL_KEYS.iter().any(|key| table.get(key).is_some());
            let soil = has_soil.then(|| read_soil(table, palette, functions)).flatten();
            let own_colour = table.get("colour").and_then(|field| field.parsed(parse_colour));
            let top = soil.as_ref().map(|soil| soil.top).unwrap_or_default();
            biomes.push(Biome {
                name: table.name.into(),
                colour: own_colour.unwrap_or(palette[top].colour),
                trees: table.get("trees").map(|table| read_tree_mix(&table)),
            });
            rules.extend(soil.map(|soil| SurfaceRule { biomes: BiomeSet(1 << index), is_fertile: true, ..soil }));
        }
        (biomes, rules)
    }
}

/// The names of the functions that hold one biome's formulas.
struct BiomeFunctions<'a> {
    when: Option<String>,
    blend: f64,
    /// By key.
    values: Vec<(&'a str, String)>,
}

impl BiomeFunctions<'_> {
    fn value(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(name, _)| *name == key).map(|(_, value)| value.as_str())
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

/// Each biome is laid over the later ones, and fades out across its border. So the value is continuous.
fn blended(builder: &mut FormulaBuilder, biomes: &[BiomeFunctions], key: &str) -> usize {
    let mut layers = Vec::new();
    let mut base = None;
    for biome in biomes {
        match (biome.value(key), &biome.when) {
            (Some(value), Some(when)) => layers.push((value, when, biome.blend)),
            // It is everywhere, so it hides all later biomes.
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
    let index = builder.binary(BinaryOp::Add, choice, half);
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

pub(super) fn read_tree_mix(table: &Field) -> TreeMix {
    table.allow_only(&Tree::NAMES);
    TreeMix(
        Tree::NAMES.map(|name| table.get(name).and_then(|field| field.number_in(0.0..=TreeMix::FULL)).unwrap_or(0.0)),
    )
}
