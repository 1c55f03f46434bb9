//! `[rivers]`: a river network on any height, as functions that formulas can read, and the water that it holds.

use crate::density::{DRY, NodeId, Op};
use crate::formula::builtins::RIVER_FUNCTIONS;
use crate::formula::builtins::table::{CLAMP, RIVERS};
use crate::formula::{FormulaBuilder, Parameter, ParameterType};
use crate::recipe::model::{BlockId, FluidBody, RiverBanks};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::functions::definitions::DerivedFunction;
use crate::recipe::toml::field::Field;

/// Nothing stands within this many blocks of a channel.
const CLEAR_BANK_BLOCKS: f32 = 3.5;

/// The keys of the table other than `height`: each with its default, its limits and its help.
pub(crate) fn river_settings() -> impl Iterator<Item = (&'static Parameter, f64, [f64; 2])> {
    RIVERS.parameters.iter().filter_map(|parameter| match &parameter.kind {
        ParameterType::Constant(Some(range)) => {
            Some((parameter, parameter.example.parse().ok()?, [*range.start(), *range.end()]))
        }
        _ => None,
    })
}

/// A function for each key of `[rivers]`, so that its faults are shown in place, and then [`RIVER_FUNCTIONS`].
pub(crate) fn river_functions<'a>(root: &Field<'a>) -> Option<Vec<DerivedFunction<'a>>> {
    let table = root.get("rivers")?;
    let keys: Vec<_> = std::iter::once("height").chain(river_settings().map(|(setting, ..)| setting.name)).collect();
    if !table.allow_only(&keys) {
        return None;
    }
    table.require("height")?;
    let name_of = |key: &str| format!("rivers.{key}");
    let own = |field: Field<'a>| DerivedFunction { name: name_of(field.name), field, formula: None };
    let mut derived: Vec<_> = keys.iter().filter_map(|key| table.get(key)).map(own).collect();
    for (setting, _, [low, high]) in river_settings() {
        table.get(setting.name).filter(|field| field.as_str().is_none()).and_then(|field| field.number_in(low..=high));
    }

    for (index, name) in RIVER_FUNCTIONS.into_iter().enumerate() {
        let mut builder = FormulaBuilder::default();
        let mut arguments =
            vec![builder.number(index as f64), builder.name(&name_of("height")), builder.name("sea_level")];
        for (setting, default, limits) in river_settings() {
            let value = match table.get(setting.name) {
                Some(_) => builder.name(&name_of(setting.name)),
                None => builder.number(default),
            };
            // A slider may take a formula anywhere.
            let [low, high] = limits.map(|limit| builder.number(limit));
            arguments.push(builder.call(&CLAMP, &[value, low, high]));
        }
        let root = builder.call(&RIVERS, &arguments);
        let formula = Some(builder.finish(root));
        derived.push(DerivedFunction { name: name.into(), field: table.clone(), formula });
    }
    Some(derived)
}

/// What `[rivers]` adds to a world.
pub(crate) struct RiverParts {
    pub water: FluidBody,
    pub banks: RiverBanks,
    /// Above any ground in and beside a channel, and elsewhere below it. It keeps trees and buildings off the banks.
    pub waterline: NodeId,
}

/// Reads the functions that [`river_functions`] has defined.
pub(crate) fn read_rivers(root: &Field, functions: &mut Functions) -> Option<RiverParts> {
    root.get("rivers")?;
    let [_, level, _, distance, bank, bed] = RIVER_FUNCTIONS.map(|name| functions.node(name));
    let graph = &mut functions.graph;
    let [margin, above_all, dry] = [CLEAR_BANK_BLOCKS, -DRY, DRY].map(|value| graph.constant(value.into()));
    Some(RiverParts {
        water: FluidBody { name: "rivers".into(), block: BlockId::WATER, level: level? },
        banks: RiverBanks { bank: bank?, bed: bed? },
        waterline: graph.add(Op::IfBelow, &[distance?, margin, above_all, dry]),
    })
}
