//! The stand-in soil of a world made from packs, for when there are no biomes for its own surface rules to go by.

use std::sync::LazyLock;

use super::source::LoadedPacks;
use crate::recipe::model::{Palette, SurfaceRule};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::tables::blocks::read_blocks;
use crate::recipe::read::tables::surface::read_surface;
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;
use crate::recipe::toml::text::TomlText;

const PACK_COVER: &str = include_str!("../../../../assets/pack-cover.toml");

/// The rock of the Nether and of the End, which have no soil.
const BARE_ROCKS: [&str; 2] = ["minecraft:netherrack", "minecraft:end_stone"];

/// The surface rules for a world made from `packs`. `None` if the recipe has its own, the land has no soil, or the
/// functions that the rules read are faulty.
pub(crate) fn pack_cover(
    root: &Field,
    packs: &LoadedPacks,
    palette: &mut Palette,
    functions: &mut Functions,
) -> Option<Vec<SurfaceRule>> {
    static COVER: LazyLock<TomlText> = LazyLock::new(|| TomlText::new(PACK_COVER));
    let has_own_soil = root.get("surface").is_some() || root.get("biomes").is_some();
    if has_own_soil || BARE_ROCKS.contains(&packs.settings.block.as_str()) {
        return None;
    }
    let diagnostics = Diagnostics::new("", PACK_COVER);
    let cover = diagnostics.root(COVER.parsed().ok()?.as_table());
    read_blocks(&cover, palette);
    let rules = read_surface(&cover, &[], palette, functions);
    diagnostics.finish(Some(rules)).ok()
}
