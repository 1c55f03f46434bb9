//! Samples all that an engine needs of the bare ground, from one pass over its tiles.

use crate::export::Area;
use crate::export::raster::columns::ColumnGrid;
use crate::export::raster::ground::Measure;
use crate::mesh::{fluid_level, top_block};
use crate::recipe::BlockId;
use crate::terrain::{Generator, Stage, World, column_index};

#[derive(Clone, Copy)]
pub struct SurfaceSample {
    /// NaN where there is no ground.
    pub ground_y: f32,
    /// The top block of the nearest column, or the lava over it. Air where there is no ground.
    pub block: BlockId,
    /// That of the block, with its tint.
    pub colour: [u8; 3],
    pub is_under_water: bool,
}

impl Default for SurfaceSample {
    fn default() -> Self {
        Self { ground_y: f32::NAN, block: BlockId::AIR, colour: [0; 3], is_under_water: false }
    }
}

/// The samples of `piece`, row by row. `columns` are the nearest to them.
pub fn sample(generator: &mut Generator, world: &World, columns: &ColumnGrid, piece: Area) -> Vec<SurfaceSample> {
    columns.sample_tiles(piece, |samples| {
        let tile = generator.generate(world, samples.key, Stage::Soil);
        samples.fill(|[x, z], offset| {
            let column = column_index(x as isize, z as isize);
            let ground_y = Measure::Y.in_tile(tile, column, offset);
            let block = if ground_y.is_nan() { BlockId::AIR } else { top_block(tile, column) };
            SurfaceSample {
                ground_y,
                block,
                colour: world.recipe().palette.exported_colour(block, tile.tint_at([x, z])),
                is_under_water: fluid_level(tile, &tile.water, column).is_some(),
            }
        });
    })
}
