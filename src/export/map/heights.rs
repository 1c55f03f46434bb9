//! The heights that a map of the layer `Height` shows.

use crate::export::Area;
use crate::export::area::within_tile;
use crate::terrain::{Generator, Stage, TILE_WIDTH, Tile, World};

/// Row by row, the layers that `highest` finds, where `area` counts columns of `level`.
pub fn heights(
    generator: &mut Generator,
    world: &World,
    area: Area,
    level: u8,
    highest: impl Fn(&Tile) -> [[i16; TILE_WIDTH]; TILE_WIDTH],
) -> Vec<i16> {
    let mut heights = vec![0; area.count()];
    for (key, part) in area.tiles(level) {
        let layers = highest(generator.generate(world, key, Stage::Outline));
        let [x, zs] = part.ranges();
        let columns = &layers[within_tile(x.start)..][..part.width()];
        for z in zs {
            let row = &mut heights[area.index([x.start, z])..][..part.width()];
            for (height, column) in row.iter_mut().zip(columns) {
                *height = column[within_tile(z)];
            }
        }
    }
    heights
}
