//! Cross-sections: the blocks that a plane cuts.

use super::colour::Rgb;
use super::drawing::{Drawing, Reading};
use super::plane::Plane;
use super::view::View;
use crate::recipe::BlockId;
use crate::terrain::{BlockPos, Generator, Stage, TileKey, World};

/// Air that has no ground above it.
const SKY: Rgb = [198, 222, 242];
/// Air that is under the ground.
const CAVE: Rgb = [20, 22, 28];

/// Each pixel shows the block at its centre, in the level of detail that suits the scale.
pub(super) fn draw(generator: &mut Generator, world: &World, plane: Plane, view: View) -> Drawing {
    let [width, height] = view.size().map(|pixels| pixels as usize);
    let level = view.level();
    let block_at = |column: usize, row: usize| {
        let place = [view.position(0, column as f64 + 0.5), view.position(1, row as f64 + 0.5)];
        let [x, y, z] = plane.position(place).map(f64::floor);
        BlockPos { x: x as i64, y: y as i32, z: z as i64 }
    };
    let tile_of = |block: BlockPos| TileKey::containing([block.x, block.z], level);
    let [columns, rows] = [width, height].map(|count| Vec::from_iter(0..count));
    let mut drawing =
        Drawing { pixels: vec![SKY; width * height], readings: vec![Reading::Block(BlockId::AIR); width * height] };
    // Pixels are grouped by tile, so that each tile is generated once.
    for rows in rows.chunk_by(|&a, &b| tile_of(block_at(0, a)) == tile_of(block_at(0, b))) {
        for columns in columns.chunk_by(|&a, &b| tile_of(block_at(a, 0)) == tile_of(block_at(b, 0))) {
            let tile = generator.generate(world, tile_of(block_at(columns[0], rows[0])), Stage::Full);
            for (column, row) in rows.iter().flat_map(|&row| columns.iter().map(move |&column| (column, row))) {
                let position = block_at(column, row);
                let block = tile.block(position).unwrap_or(BlockId::AIR);
                let is_covered = || tile.ground_y([position.x, position.z]).is_some_and(|top| top > position.y as f32);
                drawing.readings[row * width + column] = Reading::Block(block);
                drawing.pixels[row * width + column] = match block {
                    BlockId::AIR if is_covered() => CAVE,
                    BlockId::AIR => SKY,
                    _ => world.recipe().palette[block].colour,
                };
            }
        }
    }
    drawing
}
