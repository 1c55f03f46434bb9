//! `[fluids]`: water and lava at any height.

use crate::density::{BinaryOp, DRY, Graph, NodeId, Op};
use crate::recipe::model::{BlockId, FluidBody};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;
use crate::suggest;

pub(crate) const FLUID_BLOCKS: [(&str, BlockId); 2] = [("water", BlockId::WATER), ("lava", BlockId::LAVA)];

/// The fluids that have no faults, in the order of the file.
pub(crate) fn read_fluids(root: &Field, functions: &mut Functions) -> Vec<FluidBody> {
    root.entries_of("fluids").iter().filter_map(|table| read_fluid(table, functions)).collect()
}

fn read_fluid(table: &Field, functions: &mut Functions) -> Option<FluidBody> {
    if !table.allow_only(&["block", "level", "when"]) {
        return None;
    }
    let block = table.get("block").map_or(Some(BlockId::WATER), |field| field.parsed(fluid_block));
    let level = table.require("level").and_then(|field| flat_function(&field, functions));
    let when = table.get("when").and_then(|field| flat_function(&field, functions));
    let level = level?;

    let graph = &mut functions.graph;
    let [zero, dry] = [0.0, DRY.into()].map(|value| graph.constant(value));
    // A level that is not a number fills nothing.
    let mut level = graph.add(Op::IfBelow, &[dry, level, level, dry]);
    if let Some(when) = when {
        level = graph.add(Op::IfBelow, &[zero, when, level, dry]);
    }
    Some(FluidBody { name: table.name.into(), block: block?, level })
}

fn fluid_block(name: &str) -> Result<BlockId, String> {
    let known = FLUID_BLOCKS.iter().find(|(known, _)| *known == name);
    known.map(|&(_, block)| block).ok_or_else(|| suggest::unknown("fluid", name, FLUID_BLOCKS.map(|(known, _)| known)))
}

fn flat_function(field: &Field, functions: &mut Functions) -> Option<NodeId> {
    let node = functions.lower(field)?;
    if functions.graph.varies_y(node) {
        return field.fail("this has one value for each column, so it may read x and z, but not y");
    }
    Some(node)
}

/// The function that [`Recipe::waterline`](crate::recipe::Recipe) describes.
pub(crate) fn waterline(graph: &mut Graph, lowest: i32, levels: impl Iterator<Item = NodeId>) -> NodeId {
    let lowest = graph.constant(lowest.into());
    levels.fold(lowest, |highest, level| graph.binary(BinaryOp::Max, highest, level))
}
