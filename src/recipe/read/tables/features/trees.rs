//! Which trees grow in each biome, and where the forests are.

use std::sync::Arc;

use crate::density::NodeId;
use crate::formula::{Formula, Scope};
use crate::noise::{Noise, NoiseKind, NoiseSettings};
use crate::recipe::model::{Biome, Tree, TreeMix};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

/// A table that gives the number in a chunk for each kind of tree.
pub(crate) fn read_tree_mix(table: &Field) -> TreeMix {
    table.allow_only(&Tree::NAMES);
    let count = |name| table.get(name).and_then(|field| field.number_in(0.0..=TreeMix::FULL)).unwrap_or(0.0);
    TreeMix(Tree::NAMES.map(count))
}

/// The trees of each biome, or of the whole world if it has no biomes. `table` is `[features.trees]`.
pub(super) fn read_tree_mixes(table: Option<&Field>, biomes: &[Biome]) -> Vec<TreeMix> {
    let default = match table.and_then(|table| table.get("kinds")) {
        Some(kinds) => read_tree_mix(&kinds),
        // Once any biome names its trees, the others have none.
        None if biomes.iter().any(|biome| biome.trees.is_some()) => TreeMix::default(),
        None => TreeMix::MIXED,
    };
    if biomes.is_empty() {
        return vec![default];
    }
    biomes.iter().map(|biome| biome.trees.unwrap_or(default)).collect()
}

/// The forests of a recipe that gives no `forest`: a low-frequency noise, cut off at a threshold.
pub(super) fn default_forest(functions: &mut Functions) -> Option<NodeId> {
    let seed = functions.scope.seeding.seed.derive("features.trees");
    let settings = NoiseSettings {
        kind: NoiseKind::Gradient,
        seed,
        wavelength: 210.0,
        octaves: 3,
        persistence: 0.5,
        lacunarity: 2.0,
    };
    let values = ["x", "z"].into_iter().filter_map(|name| Some((name.into(), functions.node(name)?)));
    let noises = [("woods".into(), Arc::new(Noise::new(&settings)))].into();
    let scope = Scope { values: values.collect(), noises, ..Scope::default() };
    Formula::parse("smoothstep(-0.12, 0.08, woods(x, z))").ok()?.lower(&mut functions.graph, &scope).ok()
}
