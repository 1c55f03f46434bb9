//! Colours the ground by its height, through and through, so that cliffs show the bands too.

use fearless_simd::{Level, dispatch};

use super::mask::{Plane, bits_below};
use super::tile::Tile;
use crate::recipe::{Bands, BlockId};

/// What a coat of bands goes over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Over {
    /// Every solid block but stone. This coat comes before the features, so that it spares them.
    Soil,
    /// This one comes after them, since ores are laid only in stone.
    Stone,
}

/// Gives those blocks the id of their band.
pub(super) fn paint(level: Level, bands: &Bands, over: Over, tile: &mut Tile) {
    let highest_id = bands.strata.iter().map(|&(_, block)| block).max();
    let Some(highest_id) = highest_id.filter(|_| over == Over::Stone || !bands.keeps_soil) else { return };
    tile.make_room_for(highest_id);
    let stone = if over == Over::Stone { u32::MAX } else { 0 };
    dispatch!(level, _simd => {
        for (plane, solid) in tile.solid.planes().iter().enumerate() {
            let banded = layers(bands, tile.min_y, plane, |_| true);
            if solid.iter().fold(0, |any, word| any | word) & banded == 0 {
                continue;
            }
            let mut coat: Plane = [0; _];
            for mask in &tile.materials {
                coat.iter_mut().zip(mask.plane(plane)).for_each(|(coat, word)| *coat |= word);
            }
            coat.iter_mut().zip(solid).for_each(|(coat, solid)| *coat = (*coat ^ stone) & solid & banded);
            for (bit, mask) in tile.materials.iter_mut().enumerate() {
                let ones = layers(bands, tile.min_y, plane, |block| block.0 >> bit & 1 == 1);
                let words = mask.planes_mut()[plane].iter_mut();
                words.zip(&coat).for_each(|(word, coat)| *word = *word & !coat | ones & coat);
            }
        }
    });
}

/// The layers of a plane that are in a band whose block `is_wanted`.
fn layers(bands: &Bands, min_y: i32, plane: usize, is_wanted: impl Fn(BlockId) -> bool) -> u32 {
    // Backwards, so that the first band that has a layer is written last.
    bands.strata.iter().rev().fold(0, |layers, &(below, block)| {
        let own = bits_below(below.saturating_sub(min_y).max(0), plane);
        if is_wanted(block) { layers | own } else { layers & !own }
    })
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
            world.recipe().palette[block].name.as_str()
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

    #[test]
    fn bands_leave_the_ores_and_trees_as_they_are() {
        let [plain, banded] = ["", "bands = { count = 9, from = 0, to = 90, colours = ['#123456'] }"].map(|bands| {
            let text = "functions.density = '70 - y'\nsurface = [{ top = 'grass' }]\n\
                        features = { ores = {}, trees = { forest = 1 } }";
            let world = World::new(Document::new("", &format!("{text}\n{bands}")).check().unwrap());
            let tile = Generator::default().generate(&world, TileKey::containing([0, 0], 0), Stage::Full).clone();
            let positions =
                (0..32 * 32 * 90).map(|index| BlockPos { x: index % 32, y: index as i32 / 1024, z: index / 32 % 32 });
            let name = |position| world.recipe().palette[tile.block(position).unwrap()].name.clone();
            positions.map(name).collect::<Vec<_>>()
        });
        assert!(["coal", "leaves"].iter().all(|kind| plain.iter().any(|name| name.contains(kind))));
        for (plain, banded) in plain.iter().zip(&banded) {
            assert!(if plain == "stone" || plain == "grass" { banded.starts_with("band_") } else { plain == banded });
        }
    }
}
