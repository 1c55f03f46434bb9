//! What a game calls: a [`Terrain`] gives heights, blocks and meshes, and looks after the tiles behind them.

mod cache;
#[cfg(test)]
mod tests;
mod triangles;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::cache::Cache;
pub use self::triangles::{Mesh, Triangles};
use crate::mesh::Mesher;
use crate::recipe::{BlockId, Document, Recipe, RecipeError};
use crate::terrain::{
    BlockPos, CHUNK_WIDTH, ChunkPos, Generator, MAX_LEVEL, Stage, TILE_WIDTH, Tile, TileKey, WORLD_RADIUS, World,
    highest_layers,
};

/// A tile's memory grows with its height, so by default a cache holds this many layers in all.
const CACHED_LAYERS: u32 = 64 * 256;

/// A world's heights, blocks and meshes, generated as they are asked for.
///
/// Share one between threads, by reference or in an `Arc`. It starts no threads of its own: a call that needs a new
/// tile of 64×64 columns generates it on the calling thread, while other threads go on with theirs. The tiles used
/// last are kept: see [`Self::with_cache`].
///
/// Any coordinate is allowed. Beyond [`WORLD_RADIUS`], and above and below the world, there is only air.
pub struct Terrain {
    world: World,
    tiles: Cache<TileKey, Generated>,
    idle_tools: Mutex<Vec<Tools>>,
}

/// The buffers that a thread borrows for one tile.
type Tools = Box<(Generator, Mesher)>;

/// A tile at full detail.
struct Generated {
    tile: Tile,
    highest_layers: [[i16; TILE_WIDTH]; TILE_WIDTH],
}

impl Terrain {
    /// The preset with this name, or else the recipe or data pack at this path.
    pub fn open(world: impl AsRef<Path>) -> Result<Self, RecipeError> {
        Document::open(world)?.check().map(Self::new)
    }

    /// The world of a checked [`Document`], which is the way to change its seed or to embed its text.
    pub fn new(recipe: Recipe) -> Self {
        let tiles = Cache::new((CACHED_LAYERS / recipe.height).clamp(16, 64) as usize);
        Self { world: World::new(recipe), tiles, idle_tools: Mutex::default() }
    }

    /// Keeps this many tiles. The default is 64, falling to 16 for worlds that are more than 256 blocks high.
    pub fn with_cache(self, tiles: usize) -> Self {
        Self { tiles: Cache::new(tiles), ..self }
    }

    /// What it was made from: its `min_y`, `height`, `sea_level` and `palette` among the rest.
    pub fn recipe(&self) -> &Recipe {
        self.world.recipe()
    }

    /// The y of a column's highest solid block, be that ground, a tree or a roof. `None` if it has none.
    pub fn height(&self, x: i64, z: i64) -> Option<i32> {
        let key = tile_at([x, z], 0)?;
        let [west, north] = key.origin();
        let layer = self.read(key, |found| found.highest_layers[(x - west) as usize][(z - north) as usize]);
        (layer >= 0).then(|| self.recipe().min_y + i32::from(layer))
    }

    /// The y, with its fraction, of the smooth ground before any tree, building or tunnel. `None` if there is none.
    pub fn ground(&self, x: i64, z: i64) -> Option<f32> {
        let y = self.read(tile_at([x, z], 0)?, |found| found.tile.ground_y([x, z]))?;
        (y > self.recipe().min_y as f32).then_some(y)
    }

    /// One block. `terrain.recipe().palette[block]` has its name and colour.
    pub fn block(&self, x: i64, y: i32, z: i64) -> BlockId {
        let block = tile_at([x, z], 0).and_then(|key| self.read(key, |found| found.tile.block(BlockPos { x, y, z })));
        block.unwrap_or(BlockId::AIR)
    }

    /// All the blocks of the 16×16 columns that start at 16·`x` and 16·`z`, indexed `(x·height + y − min_y)·16 + z`.
    pub fn chunk(&self, x: i32, z: i32) -> Vec<BlockId> {
        let chunk = ChunkPos { x, z };
        match tile_at(chunk.origin(), 0) {
            Some(key) => self.read(key, |found| found.tile.chunk_blocks(chunk)),
            None => vec![BlockId::AIR; CHUNK_WIDTH * CHUNK_WIDTH * self.recipe().height as usize],
        }
    }

    /// The mesh of the tile that holds this column. `None` beyond the world or above [`MAX_LEVEL`].
    ///
    /// Level 0 is block for block, and 64 blocks wide. Each level above it is twice as wide for about the same work,
    /// and shows only the outside of the ground. Meshes are not kept.
    pub fn mesh(&self, x: i64, z: i64, level: u8) -> Option<Mesh> {
        let key = tile_at([x, z], level)?;
        let quads = match level {
            0 => self.read(key, |found| self.with_tools(|_, mesher| mesher.mesh_with(&found.tile, false))),
            _ => self.with_tools(|generator, mesher| {
                mesher.mesh_with(generator.generate(&self.world, key, Stage::Exterior), false)
            }),
        };
        Some(Mesh::new(&quads, &self.recipe().palette))
    }

    fn read<T>(&self, key: TileKey, read: impl FnOnce(&Generated) -> T) -> T {
        read(self.tiles.slot(key).get_or_init(|| {
            let tile = self.with_tools(|generator, _| generator.generate(&self.world, key, Stage::Full).clone());
            Generated { highest_layers: highest_layers(&tile.solid), tile }
        }))
    }

    fn with_tools<T>(&self, work: impl FnOnce(&mut Generator, &mut Mesher) -> T) -> T {
        let idle = lock(&self.idle_tools).pop();
        let mut tools = idle.unwrap_or_default();
        let result = work(&mut tools.0, &mut tools.1);
        lock(&self.idle_tools).push(tools);
        result
    }
}

fn tile_at(column: [i64; 2], level: u8) -> Option<TileKey> {
    let is_in_world = column.iter().all(|blocks| (-WORLD_RADIUS..WORLD_RADIUS).contains(blocks));
    (is_in_world && level <= MAX_LEVEL).then(|| TileKey::containing(column, level))
}

/// No lock here is held while its data is half changed, so a panic in another thread spoils nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
