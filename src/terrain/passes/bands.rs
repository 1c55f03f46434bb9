//! Colour bands: gives the ground a block by its height, all the way through, so that cliffs show the bands too.

use fearless_simd::{Level, dispatch};

use crate::recipe::{Bands, Recipe, Stratum};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{Plane, Slot, Tile, bits_below, set_bits};

/// Recolours the soil. It runs before ores and features are painted, so those keep their own blocks.
pub(crate) const SOIL_PASS: PassInfo = PassInfo {
    name: "soil bands",
    reads: &[Data::Solid, Data::Soil],
    writes: &[Data::Soil],
    compile: |recipe, _| compile(recipe, Target::Soil),
};

/// Recolours the remaining stone. It runs after the ores, since ores replace only stone.
pub(crate) const ROCK_PASS: PassInfo = PassInfo {
    name: "rock bands",
    reads: &[Data::Solid, Data::Soil, Data::Ores, Data::Features],
    writes: &[Data::Soil],
    compile: |recipe, _| compile(recipe, Target::Stone),
};

/// The blocks that a pass replaces.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// Every solid block but stone.
    Soil,
    Stone,
}

fn compile(recipe: &Recipe, target_kind: Target) -> Option<Box<dyn Pass>> {
    if recipe.bands.strata.is_empty() || (target_kind == Target::Soil && recipe.bands.keeps_soil) {
        return None;
    }
    Some(Box::new(target_kind))
}

impl Pass for Target {
    fn run(&self, context: Context, work: &mut Workspace) {
        paint(work.simd, &context.world.recipe().bands, *self, &mut work.tile);
    }
}

/// Replaces each block of the target kind with the block of its band. Where bands overlap, the first wins.
fn paint(simd: Level, bands: &Bands, target_kind: Target, tile: &mut Tile) {
    let stone = if target_kind == Target::Stone { u32::MAX } else { 0 };
    dispatch!(simd, _simd => {
        for (plane, solid) in tile.solid.planes().iter().enumerate() {
            let mut unbanded = solid.iter().fold(0, |any, word| any | word);
            let mut banded = 0;
            // For each bit of a slot, the layers whose band has that bit.
            let mut ones = [0; Slot::BITS as usize];
            for &Stratum { below, block } in &bands.strata {
                let layers = unbanded & bits_below(below.saturating_sub(tile.min_y).max(0), plane);
                if layers != 0 {
                    for bit in set_bits(tile.materials.intern(block).into()) {
                        ones[bit] |= layers;
                    }
                    banded |= layers;
                    unbanded &= !layers;
                }
            }
            if banded == 0 {
                continue;
            }
            let mut targets: Plane = [0; _];
            for mask in tile.materials.masks() {
                for (target, word) in targets.iter_mut().zip(mask.plane(plane)) {
                    *target |= word;
                }
            }
            for (target, solid) in targets.iter_mut().zip(solid) {
                *target = (*target ^ stone) & solid & banded;
            }
            for (mask, ones) in tile.materials.masks_mut().iter_mut().zip(ones) {
                for (word, target) in mask.planes_mut()[plane].iter_mut().zip(&targets) {
                    *word = *word & !target | ones & target;
                }
            }
        }
    });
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
        let world = World::new(Document::new("", &text).check().unwrap());
        let mut generator = Generator::default();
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
