//! Lowering of the built-in functions that take a weighted mean over other columns.

use super::call::{ArgumentError, Call};
use crate::density::{Blend, NodeId, Search};

pub(super) fn nearby(call: &mut Call) -> Result<NodeId, ArgumentError> {
    // The entry in `table.rs` allows only small whole numbers, so the casts are exact.
    let offsets = [call.number(1) as i32, call.number(2) as i32];
    unweighted(call, Blend::offset(offsets))
}

pub(super) fn smoothed(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let passes = call.number(1) as usize;
    unweighted(call, Blend::smoothing(passes))
}

pub(super) fn biome_blend(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let fields = call.values_from(0);
    add_blend(call, Blend::of_biomes(), fields)
}

/// Blends the first argument, with the same weight and rank for every column.
fn unweighted(call: &mut Call, blend: Blend) -> Result<NodeId, ArgumentError> {
    let one = call.graph.constant(1.0);
    let fields = [call.value(0), one, one];
    add_blend(call, blend, fields)
}

fn add_blend(call: &mut Call, blend: Blend, fields: [NodeId; Blend::FIELDS]) -> Result<NodeId, ArgumentError> {
    call.graph.blend(blend, fields).ok_or_else(|| {
        let message = format!("functions that read other columns may nest only {} deep", Search::MAX_NESTING);
        ArgumentError { index: 0, message }
    })
}
