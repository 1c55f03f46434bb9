//! The biome overlay: repaints a tile's land and water with the blocks that stand for their biomes.

use super::generator::Generator;
use super::voxel::{BlockPos, SPAN, Tile, bits_below};
use super::world::World;
use crate::density::QUART;

impl Generator {
    /// `tile` is a copy of the last one that was generated, of a world with
    /// [the overlay](crate::recipe::Recipe::with_biome_overlay). Its water becomes solid, so that seas show their biomes.
    pub(crate) fn paint_biomes(&mut self, world: &World, tile: &mut Tile) {
        let recipe = world.recipe();
        let own_biomes = recipe.game_cover.is_none().then(|| {
            let block = |[x, z]: [i32; 2]| BlockPos { x: x.into(), y: 0, z: z.into() };
            self.biomes_of_blocks(
                world,
                &Vec::from_iter((0..SPAN * SPAN).map(|column| block(tile.column_position(column)))),
            )
        });
        // Each run of this many layers takes the biome of its highest block.
        let run = if tile.key.level == 0 && recipe.has_biomes_by_height() { QUART as usize } else { 32 };
        let water = std::mem::take(&mut tile.water);
        let water_heights = water.heights();
        tile.materials.reset(tile.height);
        for column in 0..SPAN * SPAN {
            let [x, z] = tile.column_position(column);
            for plane in 0..tile.solid.planes().len() {
                let solid = tile.solid.plane(plane)[column];
                let mut unpainted = (solid | water.plane(plane)[column]) & bits_below(tile.height as i32, plane);
                let floor = tile.min_y + 32 * plane as i32;
                let biome_of_top = |bits: u32| match &own_biomes {
                    Some(biomes) => biomes[column].into(),
                    None => self.workspace.game_biomes.at(column, [x, floor + bits.ilog2() as i32, z]).index(),
                };
                while unpainted != 0 {
                    let biome = biome_of_top(unpainted);
                    let before = unpainted;
                    while unpainted != 0 && (unpainted == before || biome_of_top(unpainted) == biome) {
                        unpainted &= bits_below((unpainted.ilog2() as usize / run * run) as i32, 0);
                    }
                    let blocks = recipe.biome_overlay[biome];
                    for (bits, block) in [(solid, blocks.land), (!solid, blocks.water)] {
                        if before & !unpainted & bits != 0 {
                            tile.solidify(plane, column, before & !unpainted & bits, block);
                        }
                    }
                }
            }
            tile.tops[column] = tile.tops[column].max(water_heights[column].min(tile.height as i32) as f32 - 0.5);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::{BlockId, Document};
    use crate::terrain::tests::small_world;
    use crate::terrain::{Stage, TileKey};

    #[test]
    fn land_and_water_take_the_blocks_of_their_biomes_and_air_stays() {
        let own = small_world("biomes = { a.when = 'fine(x, z)', b = {} }", "20 + 9 * fine(x, y, z) - y", "");
        let mut pack = Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packs/climates.toml")).unwrap();
        for recipe in [own.recipe().clone(), pack.apply(&["params.border=30".into()]).unwrap()] {
            let world = World::new(recipe.with_biome_overlay());
            let recipe = world.recipe();
            let mut generator = Generator::default();
            let plain = generator.generate(&world, TileKey { level: 0, x: 0, z: 0 }, Stage::Full).clone();
            let mut painted = plain.clone();
            generator.paint_biomes(&world, &mut painted);
            // The highest block of each run of layers.
            let block = |index: i64| BlockPos { x: index % 64, y: 4 * (index % 23) as i32 - 13, z: index * 7 % 61 };
            let blocks = Vec::from_iter((0..2000).map(block));
            let mut seen = std::collections::BTreeSet::new();
            for (&block, biome) in blocks.iter().zip(generator.biomes_of_blocks(&world, &blocks)) {
                let expected = match plain.block(block).unwrap() {
                    open @ (BlockId::AIR | BlockId::LAVA) => open,
                    BlockId::WATER => recipe.biome_overlay[usize::from(biome)].water,
                    _ => recipe.biome_overlay[usize::from(biome)].land,
                };
                assert_eq!(painted.block(block), Some(expected), "{block:?}");
                seen.insert(expected);
            }
            assert!(seen.len() >= 4, "{seen:?}");
        }
    }
}
