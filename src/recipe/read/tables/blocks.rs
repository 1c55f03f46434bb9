//! `[blocks]`: the colours of blocks, and new kinds of block.

use crate::recipe::model::{BlockId, Palette, parse_colour};
use crate::recipe::toml::field::Field;

/// Reads `[blocks]` into the palette.
pub(crate) fn read_blocks(root: &Field, palette: &mut Palette) {
    for field in root.entries_of("blocks") {
        field.parsed(|text| palette.define(field.name, parse_colour(text)?));
    }
}

/// The block that `field` names, which must not be air or a fluid.
pub(super) fn solid_block(field: &Field, palette: &mut Palette) -> Option<BlockId> {
    match palette.find_or_add(field.text()?) {
        Ok(BlockId::AIR | BlockId::WATER | BlockId::LAVA) => field.fail("this must be a solid block"),
        Ok(id) => Some(id),
        Err(message) => field.fail(message),
    }
}
