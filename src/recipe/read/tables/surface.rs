//! `[[surface]]`: the soil of the ground that is open to the sky.

use super::blocks::solid_block;
use crate::recipe::model::{Biome, BiomeSet, BlockId, MAX_HEIGHT, Palette, SurfaceRule};
use crate::recipe::read::functions::Functions;
use crate::recipe::toml::field::Field;
use crate::suggest;

/// The keys that a biome shares with a rule.
pub(crate) const SOIL_KEYS: [&str; 7] = ["top", "under", "depth", "above", "below", "steeper_than", "flatter_than"];

pub(crate) fn read_surface(
    root: &Field,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Vec<SurfaceRule> {
    let rule = |field: &Field| {
        field.allow_only(&[&SOIL_KEYS[..], &["when", "biomes", "trees"]].concat()).then_some(())?;
        let when = field.get("when").and_then(|field| functions.lower(&field));
        let trees = field.get("trees").and_then(|field| field.boolean());
        let soil = read_soil(field, palette, functions)?;
        Some(SurfaceRule {
            when: when.unwrap_or(soil.when),
            biomes: read_biome_set(field, biomes),
            is_fertile: trees.unwrap_or(soil.is_fertile),
            ..soil
        })
    };
    root.get("surface").and_then(|field| field.items()).unwrap_or_default().iter().filter_map(rule).collect()
}

/// A rule from the [`SOIL_KEYS`] of a table.
pub(super) fn read_soil(field: &Field, palette: &mut Palette, functions: &mut Functions) -> Option<SurfaceRule> {
    let [top, under] = [field.require("top"), field.get("under")].map(|field| solid_block(&field?, palette));
    let depth = field.get("depth").and_then(|field| field.integer(0..=MAX_HEIGHT.into())).unwrap_or(3) as u32;
    let mut limits = |lower, upper| {
        [(lower, f64::MIN), (upper, f64::MAX)].map(|(name, open)| {
            field.get(name).and_then(|field| functions.lower(&field)).unwrap_or_else(|| functions.graph.constant(open))
        })
    };
    let (heights, slopes) = (limits("above", "below"), limits("steeper_than", "flatter_than"));
    let (top, under) = (top?, under.or(top)?);
    let (when, is_fertile) = (functions.graph.constant(1.0), top == BlockId::GRASS || under == BlockId::DIRT);
    Some(SurfaceRule { top, under, depth, heights, slopes, when, biomes: BiomeSet::ALL, is_fertile })
}

/// Those that the table lists under `biomes`, or else all.
pub(super) fn read_biome_set(table: &Field, biomes: &[Biome]) -> BiomeSet {
    let Some(items) = table.get("biomes").and_then(|field| field.items()) else { return BiomeSet::ALL };
    let names: Vec<_> = biomes.iter().map(|biome| biome.name.as_str()).collect();
    BiomeSet(items.iter().filter_map(|item| index_of(item, &names)).fold(0, |set, index| set | 1 << index))
}

pub(super) fn index_of(field: &Field, names: &[&str]) -> Option<usize> {
    let name = field.text()?;
    let found = names.iter().position(|&known| known == name);
    found.or_else(|| field.fail(suggest::unknown("biome", name, names.iter().copied())))
}
