//! `sky`, and the tints and textures that a world's blocks take.

use crate::datapack::resources::Sky;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::{BiomeSet, GameCover, Palette, Scenery, SurfaceRule};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

/// Call it once all blocks have been added to the palette.
pub(crate) fn read_scenery(
    root: &Field,
    packs: Option<&LoadedPacks>,
    cover: Option<&GameCover>,
    surface: &[SurfaceRule],
    palette: &mut Palette,
    functions: &mut Functions,
) {
    let sky = root.get("sky").and_then(|field| field.one_of("sky", &Sky::NAMES));
    match packs {
        Some(packs) => packs.colour(cover, sky, palette, functions),
        None => palette.scenery = Scenery::plain(sky.unwrap_or_default()),
    }
    if cover.is_none() {
        let of_biomes = surface.iter().filter(|rule| rule.is_fertile && rule.biomes != BiomeSet::ALL);
        palette.blend_soils(of_biomes.map(|rule| rule.top));
    }
}
