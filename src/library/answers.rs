//! The rules behind the answers of a [`Terrain`](super::Terrain). The plugin's queries share them, with another cache.

use std::cell::RefCell;

use fearless_simd::Level;

use super::Mesh;
use crate::density::{Evaluator, NodeId};
use crate::export::map::{Grid, GridFunction, Markers};
use crate::mesh::TileMesh;
use crate::recipe::{Biome, BlockId, Recipe};
use crate::terrain::{
    BiomeLookup, BlockPos, Generator, MAX_LEVEL, Stage, Tile, TileKey, WORLD_RADIUS, World, column_index, ground_y,
};

/// Why a function could not be sampled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FunctionError {
    /// The recipe has no function or parameter of that name. The text suggests a spelling.
    #[error("{0}")]
    Unknown(String),
    /// A coordinate is NaN, or beyond [`WORLD_RADIUS`].
    #[error("each coordinate must be a number within ±{WORLD_RADIUS}")]
    OutsideWorld,
}

/// The tile that holds a column. `None` beyond the world or above [`MAX_LEVEL`].
pub fn tile_at(column: [i64; 2], level: u8) -> Option<TileKey> {
    let is_in_world = column.iter().all(|blocks| (-WORLD_RADIUS..WORLD_RADIUS).contains(blocks));
    (is_in_world && level <= MAX_LEVEL).then(|| TileKey::containing(column, level))
}

/// The x and z of a column within the tile at full detail that holds it.
pub fn within_tile(key: TileKey, column: [i64; 2]) -> [usize; 2] {
    [0, 1].map(|axis| (column[axis] - key.origin()[axis]) as usize)
}

/// `None` if the column, which is counted [`within_tile`], has no ground.
pub fn ground(tile: &Tile, [x, z]: [usize; 2]) -> Option<f32> {
    ground_y(tile.min_y, tile.tops[column_index(x as isize, z as isize)])
}

pub fn block(tile: &Tile, position: BlockPos) -> BlockId {
    tile.block(position).unwrap_or(BlockId::AIR)
}

/// At the surface, unless `y` is given.
pub fn biome(world: &World, [x, z]: [i64; 2], y: Option<i32>) -> Option<&Biome> {
    thread_local! {
        static GENERATOR: RefCell<Generator> = RefCell::default();
    }
    let recipe = world.recipe();
    tile_at([x, z], 0)?;
    if recipe.game_cover.is_none() {
        return recipe.biome_at(x as f64, z as f64);
    }
    let lookup = BiomeLookup { y, level: 0 };
    let found = GENERATOR.with_borrow_mut(|generator| generator.biomes_of_columns(world, &[[x, z]], lookup));
    recipe.all_biomes().get(usize::from(found[0]))
}

pub fn function(recipe: &Recipe, name: &str, position: [f64; 3]) -> Result<f64, FunctionError> {
    Ok(recipe.graph.sample(checked_function(recipe, name, &position)?, position))
}

pub fn function_on_grid(recipe: &Recipe, name: &str, grid: &Grid) -> Result<Vec<f32>, FunctionError> {
    let function = checked_function(recipe, name, &grid.concat())?;
    if grid.iter().any(Vec::is_empty) {
        return Ok(Vec::new());
    }
    Ok(GridFunction::new(recipe, function, Markers::Ignored).sample_unclamped(&mut Evaluator::new(Level::new()), grid))
}

fn checked_function(recipe: &Recipe, name: &str, coordinates: &[f64]) -> Result<NodeId, FunctionError> {
    if !coordinates.iter().all(|blocks| blocks.abs() <= WORLD_RADIUS as f64) {
        return Err(FunctionError::OutsideWorld);
    }
    recipe.function(name).map_err(FunctionError::Unknown)
}

pub fn smooth_mesh(generator: &mut Generator, world: &World, key: TileKey) -> Mesh {
    Mesh::new(&TileMesh::smooth(generator.generate(world, key, Stage::Soil)), &world.recipe().palette)
}
