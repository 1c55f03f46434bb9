//! The built-in functions that read other columns.

use super::FormulaError;
use super::builtins::Lowered;
use super::lower::Lowering;
use crate::density::{Blend, Search};

/// The most passes of `smoothed`, which then reads 17×17 columns.
const MAX_PASSES: i32 = 8;
/// The farthest that `nearby` looks, in blocks.
const MAX_OFFSET: i32 = 1 << 20;

pub(super) fn nearby(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let offset = |part| whole(lowering, part, -MAX_OFFSET, MAX_OFFSET);
    let offsets = [offset(parts[1])?, offset(parts[2])?];
    blend(lowering, Blend::offset(offsets), &parts[..1])
}

pub(super) fn smoothed(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let passes = whole(lowering, parts[1], 0, MAX_PASSES)?;
    blend(lowering, Blend::smoothing(passes as usize), &parts[..1])
}

pub(super) fn biome_blend(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    blend(lowering, Blend::of_biomes(), parts)
}

fn whole(lowering: &Lowering, part: usize, lowest: i32, highest: i32) -> Result<i32, FormulaError> {
    let value = lowering.constant_in(part, lowest.into()..=highest.into())?;
    let wrong = || lowering.error(part, format!("expected a whole number, but found {value}"));
    (value.fract() == 0.0).then_some(value as i32).ok_or_else(wrong)
}

/// The fields that `parts` leaves out are 1.
fn blend(lowering: &mut Lowering, blend: Blend, parts: &[usize]) -> Lowered {
    let mut fields = [lowering.graph.constant(1.0); Blend::FIELDS];
    for (field, &part) in fields.iter_mut().zip(parts) {
        *field = lowering.node(part)?;
        if lowering.graph.is_tall(*field) {
            return Err(lowering.error(part, "this is read at other columns, so it must not depend on y"));
        }
    }
    lowering.graph.blend(blend, fields).ok_or_else(|| {
        let message = format!("functions that read other columns may nest only {} deep", Search::MAX_NESTING);
        lowering.error(parts[0], message)
    })
}
