//! `source.resource_packs`, and the colours and textures that a world takes from them and from the game.

use super::source::LoadedPacks;
use crate::datapack::resources::{BiomeColours, BiomeStyles, Sky};
use crate::recipe::model::{GameCover, Palette, Scenery};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

pub(crate) const RESOURCE_PACKS: &str = "resource_packs";
/// The key of an entry that a screenshot has recorded, and that has yet to be found.
pub(crate) const RECORDED_NAME: &str = "name";

/// The entries of `resource_packs`.
#[derive(Default)]
pub(crate) struct ResourcePackList {
    /// As they are written, lowest first.
    pub paths: Vec<String>,
    /// The names of those that are only recorded.
    pub absent: Vec<String>,
}

impl ResourcePackList {
    /// `table` is `[source]`.
    pub fn read(table: &Field) -> Self {
        let mut list = Self::default();
        for entry in table.items_of(RESOURCE_PACKS) {
            if !entry.is_table() {
                list.paths.extend(entry.text().map(String::from));
            } else if entry.allow_only(&[RECORDED_NAME]) {
                list.absent.extend(entry.require(RECORDED_NAME).and_then(|name| name.text()).map(String::from));
            }
        }
        list
    }
}

impl LoadedPacks {
    /// Gives the palette the colours of the biomes, the sky and the textures. `sky` takes the place of the dimension's.
    pub fn colour(
        &self,
        cover: Option<&GameCover>,
        sky: Option<Sky>,
        palette: &mut Palette,
        functions: &mut Functions,
    ) {
        let Self { stack, settings, resources, .. } = self;
        let styles = cover.map_or_else(|| BiomeStyles::read(stack, settings, &[]), |cover| cover.styles.clone());
        functions.tolerate(styles.faults.iter().chain(&resources.faults));
        palette.scenery = Scenery { styles: styles.colours(&resources.colour_maps), ..Scenery::plain(styles.sky) };
        if let Some(sky) = sky.filter(|&sky| sky != styles.sky) {
            palette.scenery.sky = sky;
            for colours in &mut palette.scenery.styles {
                *colours = BiomeColours { tints: colours.tints, ..BiomeColours::usual(sky) };
            }
        }
        let (blocks, ids) = palette.textured_ids();
        for (block, textures) in blocks.into_iter().zip(resources.textures(&ids)) {
            match textures {
                Ok(Some(textures)) => palette.set_textures(block, textures),
                Ok(None) => {}
                Err(fault) => functions.tolerate([&fault]),
            }
        }
    }
}
