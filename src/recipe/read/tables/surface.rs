//! `[[surface]]`: the soil of the ground that is open to the sky.

use super::biome_names::read_biome_set;
use super::blocks::solid_block;
use crate::density::NodeId;
use crate::recipe::model::{Biome, BiomeSet, BlockId, MAX_HEIGHT, Palette, SurfaceRule};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

/// The keys that a biome shares with a rule.
pub(crate) const SOIL_KEYS: [&str; 7] = ["top", "under", "depth", "above", "below", "steeper_than", "flatter_than"];

/// The rules that have no faults, in the order of the file.
pub(crate) fn read_surface(
    root: &Field,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Vec<SurfaceRule> {
    let mut rules = Vec::new();
    for table in root.items_of("surface") {
        rules.extend(read_rule(&table, biomes, palette, functions));
    }
    rules
}

fn read_rule(table: &Field, biomes: &[Biome], palette: &mut Palette, functions: &mut Functions) -> Option<SurfaceRule> {
    if !table.allow_only(&[&SOIL_KEYS[..], &["when", "biomes", "trees"]].concat()) {
        return None;
    }
    let when = table.get("when").and_then(|field| functions.lower(&field));
    let trees = table.get("trees").and_then(|field| field.boolean());
    let soil = read_soil(table, palette, functions)?;
    Some(SurfaceRule {
        when: when.unwrap_or(soil.when),
        biomes: read_biome_set(table, biomes),
        is_fertile: trees.unwrap_or(soil.is_fertile),
        ..soil
    })
}

/// A rule from the [`SOIL_KEYS`] of a table.
pub(super) fn read_soil(table: &Field, palette: &mut Palette, functions: &mut Functions) -> Option<SurfaceRule> {
    let top = table.require("top").and_then(|field| solid_block(&field, palette));
    let under = table.get("under").and_then(|field| solid_block(&field, palette));
    let depth = table.get("depth").and_then(|field| field.integer(0..=MAX_HEIGHT.into())).unwrap_or(3) as u32;
    let [above, below, steeper_than, flatter_than] = read_ground_limits(table, functions);
    let top = top?;
    let under = under.unwrap_or(top);
    Some(SurfaceRule {
        top,
        under,
        depth,
        above,
        below,
        steeper_than,
        flatter_than,
        when: functions.graph.constant(1.0),
        biomes: BiomeSet::ALL,
        is_fertile: top == BlockId::GRASS || under == BlockId::DIRT,
        key: table.key().into(),
    })
}

/// `above`, `below`, `steeper_than` and `flatter_than`. One that is missing lets everything through.
pub(super) fn read_ground_limits(table: &Field, functions: &mut Functions) -> [NodeId; 4] {
    let defaults = [("above", f64::MIN), ("below", f64::MAX), ("steeper_than", f64::MIN), ("flatter_than", f64::MAX)];
    defaults.map(|(key, default)| read_limit(table, key, default, functions))
}

pub(super) fn read_limit(table: &Field, key: &str, default: f64, functions: &mut Functions) -> NodeId {
    let own = table.get(key).and_then(|field| functions.lower(&field));
    own.unwrap_or_else(|| functions.graph.constant(default))
}
