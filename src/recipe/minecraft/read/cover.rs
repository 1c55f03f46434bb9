//! The stand-in soil of a world made from packs, whose own surface rules are not read.

use std::sync::LazyLock;

use crate::recipe::model::{Palette, SurfaceRule};
use crate::recipe::read::functions::Functions;
use crate::recipe::read::tables::blocks::read_blocks;
use crate::recipe::read::tables::surface::read_surface;
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::text::TomlText;

const PACK_COVER: &str = include_str!("../../../../assets/pack-cover.toml");

/// The soil of a pack's world. It is left bare if the functions that the rules read are faulty.
pub(crate) fn pack_cover(palette: &mut Palette, functions: &mut Functions) -> Option<Vec<SurfaceRule>> {
    static COVER: LazyLock<TomlText> = LazyLock::new(|| TomlText::new(PACK_COVER));
    let tree = COVER.parsed().ok()?;
    let diagnostics = Diagnostics::new("", PACK_COVER);
    read_blocks(&diagnostics.root(tree.as_table()), palette);
    diagnostics.conclude(Some(read_surface(&diagnostics.root(tree.as_table()), &[], palette, functions))).ok()
}
