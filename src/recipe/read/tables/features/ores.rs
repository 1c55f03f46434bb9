//! `[ores]`: changes to the standard ores, and ores of the recipe's own.

use super::amounts::read_amount;
use crate::recipe::model::{ORE_AMOUNTS, Ore, Palette};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::tables::blocks::solid_block;
use crate::recipe::toml::field::Field;
use crate::suggest;

/// An ore that every world with ores has.
struct StandardOre {
    name: &'static str,
    block: &'static str,
    /// One for each of [`ORE_AMOUNTS`].
    amounts: [f64; 4],
}

const STANDARD_ORES: [StandardOre; 11] = [
    StandardOre { name: "dirt", block: "dirt", amounts: [33.0, 10.0, 0.0, 256.0] },
    StandardOre { name: "gravel", block: "gravel", amounts: [33.0, 8.0, 0.0, 256.0] },
    StandardOre { name: "granite", block: "granite", amounts: [33.0, 10.0, 0.0, 80.0] },
    StandardOre { name: "diorite", block: "diorite", amounts: [33.0, 10.0, 0.0, 80.0] },
    StandardOre { name: "andesite", block: "andesite", amounts: [33.0, 10.0, 0.0, 80.0] },
    StandardOre { name: "coal", block: "coal_ore", amounts: [17.0, 20.0, 0.0, 128.0] },
    StandardOre { name: "iron", block: "iron_ore", amounts: [9.0, 20.0, 0.0, 64.0] },
    StandardOre { name: "gold", block: "gold_ore", amounts: [9.0, 2.0, 0.0, 32.0] },
    StandardOre { name: "redstone", block: "redstone_ore", amounts: [8.0, 8.0, 0.0, 16.0] },
    StandardOre { name: "diamond", block: "diamond_ore", amounts: [8.0, 1.0, 0.0, 16.0] },
    StandardOre { name: "lapis", block: "lapis_ore", amounts: [7.0, 1.0, 0.0, 32.0] },
];

/// The standard ores, as `[ores]` changes them, and then those that it adds.
pub(super) fn read_ores(root: &Field, palette: &mut Palette, functions: &mut Functions) -> Vec<Ore> {
    let tables = root.entries_of("ores");
    let added = tables.iter().map(|table| table.name).filter(|name| standard_ore(name).is_none());
    let mut ores = Vec::new();
    for name in STANDARD_ORES.iter().map(|ore| ore.name).chain(added) {
        let table = tables.iter().find(|table| table.name == name);
        ores.extend(read_ore(name, table, palette, functions));
    }
    ores
}

fn standard_ore(name: &str) -> Option<&'static StandardOre> {
    STANDARD_ORES.iter().find(|ore| ore.name == name)
}

fn read_ore(name: &str, table: Option<&Field>, palette: &mut Palette, functions: &mut Functions) -> Option<Ore> {
    if let Some(table) = table {
        table.allow_only(&["size", "tries", "lowest", "highest", "peaked", "block"]);
    }
    let standard = standard_ore(name);
    let block = if let Some(field) = table.and_then(|table| table.get("block")) {
        solid_block(&field, palette)
    } else if let Some(standard) = standard {
        palette.find_or_add(standard.block).ok()
    } else {
        let unknown = suggest::unknown("ore", name, STANDARD_ORES.map(|ore| ore.name));
        table?.fail(format!("{unknown}; an ore of your own needs a `block`"))
    };
    let defaults = standard.map_or(ORE_AMOUNTS.map(|amount| amount.default), |ore| ore.amounts);
    let amounts = std::array::from_fn(|index| read_amount(table, &ORE_AMOUNTS[index], defaults[index], functions));
    let is_peaked = table.and_then(|table| table.get("peaked")?.boolean()).unwrap_or(name == "lapis");
    Some(Ore { name: name.into(), block: block?, amounts, is_peaked })
}
