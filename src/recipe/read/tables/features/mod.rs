//! `[features]`: what is added to the terrain, and what is cut out of it.

pub(super) mod amounts;
mod ores;
pub(super) mod trees;

use self::amounts::{read_amount, read_switch};
use self::ores::read_ores;
use self::trees::{default_forest, read_tree_mixes};
use super::biome_names::read_biome_set;
use crate::recipe::model::{Biome, BiomeSet, Feature, FeatureKind, FeatureValue, Features, Palette, TreeMix};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

pub(crate) fn read_features(
    root: &Field,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Features {
    if let Some(tables) = root.get("features") {
        tables.allow_only(&FeatureKind::ALL.map(|kind| kind.info().name));
    }
    let mut all = Vec::new();
    for kind in FeatureKind::ALL {
        all.push(read_feature(root, kind, biomes, functions));
    }
    let is_on = |kind: FeatureKind| all[kind as usize].is_on();

    // The keys of what is off are still checked.
    let tree_table = feature_table(root, FeatureKind::Trees);
    let mut tree_mixes = read_tree_mixes(tree_table.as_ref(), biomes);
    let mut forest = tree_table.and_then(|table| functions.lower(&table.get("forest")?));
    if !is_on(FeatureKind::Trees) {
        tree_mixes.clear();
        forest = None;
    } else if forest.is_none() {
        forest = default_forest(functions);
    }

    if let Err(message) = add_blocks(&all, &tree_mixes, palette) {
        root.diagnostics().add("features", message);
    }
    let ores = if is_on(FeatureKind::Ores) {
        read_ores(root, palette, functions)
    } else {
        read_ores(root, &mut palette.clone(), functions);
        Vec::new()
    };
    let forest = forest.unwrap_or_else(|| functions.graph.constant(0.0));
    Features { all, ores, tree_mixes, forest }
}

fn feature_table<'a>(root: &Field<'a>, kind: FeatureKind) -> Option<Field<'a>> {
    root.get("features")?.get(kind.info().name)
}

fn read_feature(root: &Field, kind: FeatureKind, biomes: &[Biome], functions: &mut Functions) -> Feature {
    let is_implied = match kind {
        FeatureKind::Ores => !root.entries_of("ores").is_empty(),
        FeatureKind::Trees => biomes.iter().any(|biome| biome.trees.is_some()),
        _ => false,
    };
    let table = feature_table(root, kind);
    let table = table.as_ref();
    if let Some(table) = table {
        table.allow_only(&keys_of(kind));
    }
    let enabled = table.and_then(|table| read_switch(&table.get("enabled")?, functions));
    let mut amounts = Vec::new();
    for amount in kind.info().amounts {
        amounts.push(read_amount(table, amount, amount.default, functions));
    }
    Feature {
        kind,
        enabled: enabled.unwrap_or(FeatureValue { value: (table.is_some() || is_implied).into(), is_formula: false }),
        amounts,
        biomes: table.map_or(BiomeSet::ALL, |table| read_biome_set(table, biomes)),
    }
}

/// The keys that the table of a feature may have.
fn keys_of(kind: FeatureKind) -> Vec<&'static str> {
    let mut keys: Vec<_> = kind.info().amounts.iter().map(|amount| amount.key).collect();
    keys.push("enabled");
    if kind.info().has_sites {
        keys.push("biomes");
    }
    if kind == FeatureKind::Trees {
        keys.extend(["kinds", "forest"]);
    }
    keys
}

/// Adds the blocks of the trees, and of the features that are on, to `palette`.
fn add_blocks(features: &[Feature], tree_mixes: &[TreeMix], palette: &mut Palette) -> Result<(), String> {
    for (tree, _) in tree_mixes.iter().flat_map(|mix| mix.kinds()) {
        for name in tree.blocks() {
            palette.find_or_add(name)?;
        }
    }
    for feature in features.iter().filter(|feature| feature.is_on()) {
        for name in feature.kind.info().blocks {
            palette.find_or_add(name)?;
        }
    }
    Ok(())
}
