//! `[features]` and `[ores]`: what is added to the terrain, and what is cut out of it.

use std::sync::Arc;

use super::biomes::read_tree_mix;
use super::blocks::solid_block;
use super::surface::read_biome_set;
use crate::density::NodeId;
use crate::formula::{Formula, Scope};
use crate::noise::{Noise, NoiseKind, NoiseSettings};
use crate::recipe::model::{
    Amount, Biome, BiomeSet, Feature, FeatureKind, Features, ORE_AMOUNTS, Ore, Palette, Setting, TreeMix,
};
use crate::recipe::read::functions::Functions;
use crate::recipe::toml::field::Field;
use crate::suggest;

/// Each standard ore's name, block and [`ORE_AMOUNTS`].
const STANDARD_ORES: [(&str, &str, [f64; 4]); 11] = [
    ("dirt", "dirt", [33.0, 10.0, 0.0, 256.0]),
    ("gravel", "gravel", [33.0, 8.0, 0.0, 256.0]),
    ("granite", "granite", [33.0, 10.0, 0.0, 80.0]),
    ("diorite", "diorite", [33.0, 10.0, 0.0, 80.0]),
    ("andesite", "andesite", [33.0, 10.0, 0.0, 80.0]),
    ("coal", "coal_ore", [17.0, 20.0, 0.0, 128.0]),
    ("iron", "iron_ore", [9.0, 20.0, 0.0, 64.0]),
    ("gold", "gold_ore", [9.0, 2.0, 0.0, 32.0]),
    ("redstone", "redstone_ore", [8.0, 8.0, 0.0, 16.0]),
    ("diamond", "diamond_ore", [8.0, 1.0, 0.0, 16.0]),
    ("lapis", "lapis_ore", [7.0, 1.0, 0.0, 32.0]),
];

fn read_feature(
    kind: FeatureKind,
    table: Option<&Field>,
    is_implied: bool,
    biomes: &[Biome],
    functions: &mut Functions,
) -> Feature {
    let about = kind.about();
    let mut keys: Vec<_> = about.amounts.iter().map(|amount| amount.key).chain(["enabled"]).collect();
    keys.extend(about.has_sites.then_some("biomes"));
    keys.extend(["kinds", "forest"].iter().filter(|_| kind == FeatureKind::Trees));
    table.inspect(|table| _ = table.allow_only(&keys));
    let enabled = table.and_then(|table| table.get("enabled")).and_then(|field| match field.as_str() {
        Some(_) => Some(Setting { value: constant(&field, functions)?, is_formula: true }),
        None => Some(Setting { value: field.boolean()?.into(), is_formula: false }),
    });
    Feature {
        kind,
        enabled: enabled.unwrap_or(Setting { value: (table.is_some() || is_implied).into(), is_formula: false }),
        amounts: about.amounts.iter().map(|amount| read_amount(table, amount, amount.default, functions)).collect(),
        biomes: table.map_or(BiomeSet::ALL, |table| read_biome_set(table, biomes)),
    }
}

/// A number past the limits is a fault. A formula's value is brought within them, as its slider may go anywhere.
fn read_amount(table: Option<&Field>, amount: &Amount, default: f64, functions: &mut Functions) -> Setting {
    let read = |field: Field| match field.as_str() {
        Some(_) => {
            let value = constant(&field, functions)?.max(*amount.limits.start()).min(*amount.limits.end());
            Some(Setting { value, is_formula: true })
        }
        None => Some(Setting { value: field.number_in(amount.limits.clone())?, is_formula: false }),
    };
    table
        .and_then(|table| table.get(amount.key))
        .and_then(read)
        .unwrap_or(Setting { value: default, is_formula: false })
}

fn constant(field: &Field, functions: &mut Functions) -> Option<f64> {
    let node = functions.lower(field)?;
    let value = functions.graph.as_constant(node);
    value.or_else(|| field.fail("this must be the same everywhere: use only numbers and parameters"))
}

/// The standard ores, as `[ores]` changes them, and then those that it adds.
fn read_ores(root: &Field, palette: &mut Palette, functions: &mut Functions) -> Vec<Ore> {
    let tables = root.entries_of("ores");
    let standard = |name| STANDARD_ORES.iter().find(|ore| ore.0 == name);
    let added = tables.iter().map(|table| table.name).filter(|&name| standard(name).is_none());
    let ore = |name| {
        let table = tables.iter().find(|table| table.name == name);
        table.inspect(|table| _ = table.allow_only(&["size", "tries", "lowest", "highest", "peaked", "block"]));
        let block = match (table.and_then(|table| table.get("block")), standard(name)) {
            (None, Some((_, block, _))) => palette.named(block).ok(),
            (None, None) => table?.fail(format!(
                "{}; an ore of your own needs a `block`",
                suggest::unknown("ore", name, STANDARD_ORES.map(|ore| ore.0))
            )),
            (Some(field), _) => solid_block(&field, palette),
        };
        let defaults = standard(name).map_or(ORE_AMOUNTS.map(|amount| amount.default), |ore| ore.2);
        let amounts = std::array::from_fn(|index| read_amount(table, &ORE_AMOUNTS[index], defaults[index], functions));
        let is_peaked = table.and_then(|table| table.get("peaked")?.boolean()).unwrap_or(name == "lapis");
        Some(Ore { name: name.into(), block: block?, amounts, is_peaked })
    };
    STANDARD_ORES.iter().map(|ore| ore.0).chain(added).filter_map(ore).collect()
}

/// A slow noise, cut off at a threshold.
fn usual_forest(functions: &mut Functions) -> Option<NodeId> {
    let seed = functions.scope.seeding.seed.derive("features.trees");
    let settings = NoiseSettings {
        kind: NoiseKind::Gradient,
        seed,
        wavelength: 210.0,
        octaves: 3,
        persistence: 0.5,
        lacunarity: 2.0,
    };
    let values = ["x", "z"].into_iter().filter_map(|name| Some((name.into(), *functions.scope.values.get(name)?)));
    let noises = [("woods".into(), Arc::new(Noise::new(&settings)))].into();
    let scope = Scope { values: values.collect(), noises, ..Scope::default() };
    Formula::parse("smoothstep(-0.12, 0.08, woods(x, z))").ok()?.lower(&mut functions.graph, &scope).ok()
}

pub(crate) fn read_features(
    root: &Field,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Features {
    let tables = root.get("features");
    tables.iter().for_each(|tables| _ = tables.allow_only(&FeatureKind::ALL.map(|kind| kind.about().name)));
    let table = |kind: FeatureKind| tables.as_ref()?.get(kind.about().name);
    let has_trees = biomes.iter().any(|biome| biome.trees.is_some());
    let feature = |kind| {
        let is_implied = match kind {
            FeatureKind::Ores => !root.entries_of("ores").is_empty(),
            kind => kind == FeatureKind::Trees && has_trees,
        };
        read_feature(kind, table(kind).as_ref(), is_implied, biomes, functions)
    };
    let all: Vec<_> = FeatureKind::ALL.map(feature).into();
    let is_on = |kind: FeatureKind| all[kind as usize].is_on();

    let trees = table(FeatureKind::Trees);
    let kinds = trees.as_ref().and_then(|trees| trees.get("kinds")).map(|kinds| read_tree_mix(&kinds));
    let elsewhere = kinds.unwrap_or(if has_trees { TreeMix::default() } else { TreeMix::MIXED });
    let grove = |index| biomes.get(index).and_then(|biome: &Biome| biome.trees).unwrap_or(elsewhere);
    let groves: Vec<_> = (0..biomes.len().max(1)).filter(|_| is_on(FeatureKind::Trees)).map(grove).collect();
    let own_forest = trees.and_then(|trees| functions.lower(&trees.get("forest")?));
    let forest = is_on(FeatureKind::Trees).then(|| own_forest.or_else(|| usual_forest(functions))).flatten();

    // Blocks join the palette only when they are needed: the fewer it has, the less a tile stores.
    let of_trees = groves.iter().flat_map(|grove| grove.kinds()).flat_map(|(tree, _)| tree.blocks());
    let of_sites = all.iter().filter(|feature| feature.is_on()).flat_map(|feature| feature.kind.about().blocks);
    if let Some(Err(message)) = of_trees.chain(of_sites.copied()).map(|name| palette.named(name)).find(Result::is_err) {
        root.diagnostics().add("features", None, message);
    }
    let ores = match is_on(FeatureKind::Ores) {
        true => read_ores(root, palette, functions),
        false => {
            // They are still checked, but their blocks stay out of the palette.
            read_ores(root, &mut palette.clone(), functions);
            Vec::new()
        }
    };
    Features { all, ores, groves, forest: forest.unwrap_or_else(|| functions.graph.constant(0.0)) }
}
