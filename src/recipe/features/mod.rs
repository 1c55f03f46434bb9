//! `[features]` and `[ores]`: what is added to the terrain, and what is cut out of it.

mod kinds;
mod trees;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use kinds::{About, Amount, FeatureKind, ORE_AMOUNTS};
pub use trees::{Tree, TreeMix};

use super::biomes::BiomeSet;
use super::fields::Field;
use super::functions::Functions;
use super::surface::solid_block;
use super::{Biome, BlockId, Palette};
use crate::density::{Graph, NodeId};
use crate::formula::{Formula, Scope};
use crate::noise::{Noise, NoiseKind, NoiseSettings, Seed};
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

/// A number or a switch of a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// For a switch, 1 or 0.
    pub value: f64,
    /// Whether parameters decide it. Then their controls stand in for its own.
    pub is_formula: bool,
}

/// One kind of feature, on or off.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// Which it is.
    pub kind: FeatureKind,
    /// Its switch.
    pub enabled: Setting,
    /// One for each of [`About::amounts`].
    pub amounts: Vec<Setting>,
    /// Where it may stand.
    pub biomes: BiomeSet,
}

/// One kind of vein.
#[derive(Clone, Debug, PartialEq)]
pub struct Ore {
    /// Its table in `[ores]`.
    pub name: String,
    /// What it is made of.
    pub block: BlockId,
    /// One for each of [`ORE_AMOUNTS`].
    pub amounts: [Setting; 4],
    /// Whether veins are commonest halfway between its levels, rather than evenly spread.
    pub is_peaked: bool,
}

/// Every feature of a world.
#[derive(Clone, Debug)]
pub struct Features {
    /// One for each of [`FeatureKind::ALL`].
    pub all: Vec<Feature>,
    /// Empty while ores are off.
    pub ores: Vec<Ore>,
    /// For each biome, or just one if there are none. Empty while trees are off.
    pub(crate) groves: Vec<TreeMix>,
    /// From 0 in a clearing to 1 in full forest.
    pub(crate) forest: NodeId,
}

impl Feature {
    /// Whether it is in the world.
    pub fn is_on(&self) -> bool {
        self.enabled.value > 0.0
    }

    /// Its first `N` amounts.
    pub(crate) fn values<const N: usize>(&self) -> [f64; N] {
        std::array::from_fn(|index| self.amounts[index].value)
    }
}

impl Features {
    /// The settings of one kind.
    pub fn get(&self, kind: FeatureKind) -> &Feature {
        &self.all[kind as usize]
    }

    /// The settings of one kind, if it is on.
    pub fn on(&self, kind: FeatureKind) -> Option<&Feature> {
        Some(self.get(kind)).filter(|feature| feature.is_on())
    }

    pub(super) fn read(root: &Field, biomes: &[Biome], palette: &mut Palette, functions: &mut Functions) -> Self {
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
        let kinds = trees.as_ref().and_then(|trees| trees.get("kinds")).map(|kinds| TreeMix::read(&kinds));
        let elsewhere = kinds.unwrap_or(if has_trees { TreeMix::default() } else { TreeMix::MIXED });
        let grove = |index| biomes.get(index).and_then(|biome: &Biome| biome.trees).unwrap_or(elsewhere);
        let groves: Vec<_> = (0..biomes.len().max(1)).filter(|_| is_on(FeatureKind::Trees)).map(grove).collect();
        let own_forest = trees.and_then(|trees| functions.lower(&trees.get("forest")?));
        let forest = is_on(FeatureKind::Trees).then(|| own_forest.or_else(|| usual_forest(functions))).flatten();

        // Blocks join the palette only when they are needed: the fewer it has, the less a tile stores.
        let of_trees = groves.iter().flat_map(|grove| grove.kinds()).flat_map(|(tree, _)| tree.blocks());
        let of_sites = all.iter().filter(|feature| feature.is_on()).flat_map(|feature| feature.kind.about().blocks);
        if let Some(Err(message)) =
            of_trees.chain(of_sites.copied()).map(|name| palette.named(name)).find(Result::is_err)
        {
            root.report().add("features", None, message);
        }
        let ores = match is_on(FeatureKind::Ores) {
            true => read_ores(root, palette, functions),
            false => {
                // They are still checked, but their blocks stay out of the palette.
                read_ores(root, &mut palette.clone(), functions);
                Vec::new()
            }
        };
        Self { all, ores, groves, forest: forest.unwrap_or_else(|| functions.graph.constant(0.0)) }
    }

    /// Feeds `hasher` all that decides blocks.
    pub(super) fn digest(&self, graph: &Graph, palette: &Palette, seed: Seed, hasher: &mut impl Hasher) {
        if !self.all.iter().any(Feature::is_on) {
            return;
        }
        let bits = |settings: &[Setting]| settings.iter().map(|setting| setting.value.to_bits()).collect::<Vec<_>>();
        (seed, graph.digest(self.forest)).hash(hasher);
        self.all.iter().for_each(|feature| (feature.is_on(), bits(&feature.amounts), feature.biomes).hash(hasher));
        self.ores.iter().for_each(|ore| (&ore.name, ore.block, bits(&ore.amounts), ore.is_peaked).hash(hasher));
        self.groves.iter().for_each(|grove| grove.0.map(f64::to_bits).hash(hasher));
        palette.blocks().iter().for_each(|block| block.name.hash(hasher));
    }
}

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
        biomes: table.map_or(BiomeSet::ALL, |table| BiomeSet::read(table, biomes)),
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
