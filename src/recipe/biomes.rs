//! `[biomes]`: regions with their own soil, plants and values.
//!
//! They add no kind of node. The table is turned into formulas: `biome` picks one, and `biome_KEY`
//! blends what they give for `KEY`.

use std::collections::BTreeSet;

use super::features::Grove;
use super::fields::Field;
use super::functions::{Derived, Functions};
use super::surface::{SOIL_KEYS, read_soil};
use super::{Palette, SurfaceRule, blocks};
use crate::suggest;

/// The most biomes in a world.
pub const MAX_BIOMES: usize = 64;
/// The function that gives each column's biome, as an index.
pub(super) const CHOICE: &str = "biome";
const DEFAULT_BLEND: f64 = 0.1;

/// One entry of `[biomes]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Biome {
    /// Its name in the recipe.
    pub name: String,
    /// On the map's biome layer, in sRGB.
    pub colour: [u8; 3],
    /// What grows in it, if it says.
    pub trees: Option<Grove>,
}

/// Some of a world's biomes, by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BiomeSet(pub(crate) u64);

impl BiomeSet {
    /// Every biome. In a world that has none, every column counts as being in the first.
    pub const ALL: Self = Self(u64::MAX);

    /// Whether it holds the biome at `index`.
    #[inline(always)]
    pub fn contains(self, index: u8) -> bool {
        self.0.wrapping_shr(index.into()) & 1 == 1
    }

    /// Those that the table lists under `biomes`, or else all.
    pub(super) fn read(table: &Field, biomes: &[Biome]) -> Self {
        let Some(items) = table.get("biomes").and_then(|field| field.items()) else { return Self::ALL };
        let names: Vec<_> = biomes.iter().map(|biome| biome.name.as_str()).collect();
        Self(items.iter().filter_map(|item| index_of(item, &names)).fold(0, |set, index| set | 1 << index))
    }
}

/// The name of the function that blends what the biomes' `values` give for `key`.
pub(super) fn function_of(key: &str) -> String {
    format!("{CHOICE}_{key}")
}

fn index_of(field: &Field, names: &[&str]) -> Option<usize> {
    let name = field.text()?;
    let found = names.iter().position(|&known| known == name);
    found.or_else(|| field.fail(suggest::unknown("biome", name, names.iter().copied())))
}

/// The tables of the biomes, before their formulas can be read.
pub(super) struct BiomeTables<'a> {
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

    /// The formulas that the tables stand for. If the recipe has its own [`CHOICE`], values are looked up by it.
    pub fn formulas(&self, has_own_choice: bool) -> Vec<Derived<'a>> {
        let Some(whole) = self.whole.as_ref().filter(|_| !self.tables.is_empty()) else { return Vec::new() };
        let mut derived = Vec::new();
        // Each formula of a table becomes a function of its own, so that its faults are shown in place.
        let mut name_of = |field: Field<'a>, name: String| {
            let name = name.replace('`', "'");
            derived.push(Derived { name: name.clone(), field, text: None });
            format!("`{name}`")
        };
        let (mut parts, mut keys) = (Vec::new(), BTreeSet::new());
        for table in &self.tables {
            let when = table.get("when").map(|field| name_of(field, format!("biomes.{}.when", table.name)));
            let blend = table.get("blend").and_then(|field| field.number_in(1e-6..=1e6)).unwrap_or(DEFAULT_BLEND);
            let values = table.entries_of("values").into_iter();
            let value = |field: Field<'a>| {
                let key = field.name;
                keys.insert(key);
                (key, name_of(field, format!("biomes.{}.{key}", table.name)))
            };
            parts.push(Part { when, blend, values: values.map(value).collect() });
        }
        let choice = self.fixed.map(|index| index.to_string()).or_else(|| (!has_own_choice).then(|| first_fit(&parts)));
        let value = |key| match self.fixed.and_then(|index| parts[index].value(key)) {
            Some(value) => value.into(),
            None if has_own_choice => looked_up(&parts, key),
            None => blended(&parts, key),
        };
        let values = keys.into_iter().map(|key| (function_of(key), value(key)));
        let texts = choice.map(|text| (CHOICE.into(), text)).into_iter().chain(values);
        derived.extend(texts.map(|(name, text)| Derived { name, field: whole.clone(), text: Some(text) }));
        derived
    }

    /// The biomes, and the rules of those that have a soil.
    pub fn read(&self, palette: &mut Palette, functions: &mut Functions) -> (Vec<Biome>, Vec<SurfaceRule>) {
        let (mut biomes, mut rules) = (Vec::new(), Vec::new());
        for (index, table) in self.tables.iter().enumerate() {
            let has_soil = SOIL_KEYS.iter().any(|key| table.get(key).is_some());
            let soil = has_soil.then(|| read_soil(table, palette, functions)).flatten();
            let own_colour = table.get("colour").and_then(|field| field.parsed(blocks::parse_colour));
            let top = soil.as_ref().map(|soil| soil.top).unwrap_or_default();
            biomes.push(Biome {
                name: table.name.into(),
                colour: own_colour.unwrap_or(palette[top].colour),
                trees: table.get("trees").map(|table| Grove::read(&table)),
            });
            rules.extend(soil.map(|soil| SurfaceRule { biomes: BiomeSet(1 << index), is_fertile: true, ..soil }));
        }
        (biomes, rules)
    }
}

/// One biome's formulas, as the quoted names of their functions.
struct Part<'a> {
    when: Option<String>,
    blend: f64,
    values: Vec<(&'a str, String)>,
}

impl Part<'_> {
    fn value(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(name, _)| *name == key).map(|(_, value)| value.as_str())
    }
}

fn first_fit(parts: &[Part]) -> String {
    let choose = |rest, (index, part): (usize, &Part)| match &part.when {
        Some(when) => format!("interval_select(0, [{when}], [{index}, {rest}])"),
        None => index.to_string(),
    };
    parts.iter().enumerate().rev().fold((parts.len() - 1).to_string(), choose)
}

/// Each biome is laid over the later ones, and fades out across its border. So the value is continuous.
fn blended(parts: &[Part], key: &str) -> String {
    parts.iter().rev().fold("0".into(), |rest, part| match (part.value(key), &part.when, part.blend) {
        (None, ..) => rest,
        (Some(value), None, _) => value.into(),
        (Some(value), Some(when), blend) => format!("lerp(smoothstep(-{blend}, {blend}, {when}), {rest}, {value})"),
    })
}

fn looked_up(parts: &[Part], key: &str) -> String {
    let values: Vec<_> = parts.iter().map(|part| part.value(key).unwrap_or("0")).collect();
    format!("table({CHOICE} + 0.5, [{}])", values.join(", "))
}
