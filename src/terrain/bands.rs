//! Colours the ground by its height, through and through, so that cliffs show the bands too.

use super::mask::{Mask, bits_below};
use super::tile::Tile;
use crate::recipe::Bands;

/// Gives each solid block its band's id. The soil must already be laid.
#[inline(always)]
pub(super) fn paint(bands: &Bands, tile: &mut Tile) {
    let Some(highest_id) = bands.strata.iter().map(|(_, block)| block.0).max() else { return };
    let id_bits = tile.materials.len().max((u8::BITS - highest_id.leading_zeros()) as usize);
    tile.materials.resize_with(id_bits, Mask::default);
    tile.materials.iter_mut().for_each(|mask| mask.grow(tile.height));
    for (plane, solid) in tile.solid.planes().iter().enumerate() {
        // The plane's layers that are in some band, and those whose id has each bit.
        let (mut banded, mut ids) = (0, [0; u8::BITS as usize]);
        for &(below, block) in &bands.strata {
            let layers = bits_below(below.saturating_sub(tile.min_y).max(0), plane) & !banded;
            banded |= layers;
            for (bit, word) in ids.iter_mut().enumerate() {
                *word |= if block.0 >> bit & 1 == 1 { layers } else { 0 };
            }
        }
        let mut painted = *solid;
        painted.iter_mut().for_each(|word| *word &= banded);
        for soil in tile.materials.iter().filter(|_| bands.keeps_soil) {
            painted.iter_mut().zip(soil.plane(plane)).for_each(|(word, soil)| *word &= !soil);
        }
        for (mask, id) in tile.materials.iter_mut().zip(ids) {
            for (word, painted) in mask.planes_mut()[plane].iter_mut().zip(&painted) {
                *word = *word & !painted | id & painted;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::recipe::Document;
    use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};

    /// The blocks of one column at some heights, in a world whose top block is at y = 39.
    fn column(options: &str, level: u8, stage: Stage) -> String {
        let text = format!(
            "min_y = -16\nsea_level = 0\nfunctions.density = '39.5 - y'\nsurface = [{{ top = 'grass', depth = 0 }}]\n\
             [bands]\nlist = [{{ below = 16, colour = '#000000' }}, {{ below = 'top', colour = '#ffffff' }}]\n{options}"
        );
        let (world, mut generator) = (World::new(Document::new("", &text).check().unwrap()), Generator::default());
        let tile = generator.generate(&world, TileKey::containing([5, -5], level), stage);
        let name = |y| {
            let block = tile.block(BlockPos { x: 5, y, z: -5 }).unwrap();
            world.recipe().palette.blocks()[usize::from(block.0)].name.as_str()
        };
        [-16, 15, 16, 30, 39, 40].map(name).join(" ")
    }

    #[test]
    fn bands_replace_rock_and_soil_up_to_the_last_height() {
        for level in [0, 2] {
            assert_eq!(column("[params]\ntop = 1e12", level, Stage::Full), "band_1 band_1 band_2 band_2 band_2 air");
            assert_eq!(column("[params]\ntop = 30", level, Stage::Full), "band_1 band_1 band_2 stone grass air");
            assert_eq!(column("[params]\ntop = -1e12", level, Stage::Full), "band_1 band_1 stone stone grass air");
        }
    }

    #[test]
    fn soil_can_be_kept_and_bare_terrain_has_no_bands() {
        let kept = "keep_soil = true\n[params]\ntop = 99";
        assert_eq!(column(kept, 0, Stage::Full), "band_1 band_1 band_2 band_2 grass air");
        assert_eq!(column(kept, 0, Stage::Terrain), "stone stone stone stone stone air");
    }
}
