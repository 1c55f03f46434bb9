//! The interface for games: a [`Terrain`] gives heights, blocks, biomes, objects and meshes, and caches the tiles behind them.

pub(crate) mod answers;
#[cfg(test)]
mod palette_tests;
#[cfg(test)]
mod tests;
mod triangles;

use std::array::from_fn;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::answers::FunctionError;
use self::answers::{tile_at, within_tile};
pub use self::triangles::{Mesh, Triangles};
use crate::cache::Cache;
use crate::export::Area;
use crate::export::map::Grid;
use crate::mesh::Mesher;
use crate::picture::open_world;
use crate::recipe::{Biome, BlockId, Recipe, RecipeError};
use crate::terrain::{
    BlockPos, CHUNK_WIDTH, ChunkPos, Generator, PlacedObject, Stage, TILE_WIDTH, Tile, TileKey, World, highest_layers,
};

/// A tile's memory grows with its height, so by default a cache holds this many layers in all.
const CACHED_LAYERS: u32 = 64 * 256;
/// A surface is far smaller than its tile, so more are kept, and heights can be read in long rows or at random.
const SURFACES_PER_TILE: usize = 16;

/// A world's heights, blocks and meshes, generated as they are asked for.
///
/// Share one between threads, by reference or in an `Arc`. It starts no threads of its own: a call that needs a new
/// tile of 64×64 columns generates it on the calling thread, while other threads go on with theirs. The tiles used
/// last are kept: see [`Self::with_cache`].
///
/// Any coordinate is allowed. Beyond [`WORLD_RADIUS`](crate::terrain::WORLD_RADIUS), and above and below the world, there is only air.
pub struct Terrain {
    world: World,
    /// At full detail.
    tiles: Cache<TileKey, Tile>,
    surfaces: Cache<TileKey, Surface>,
    idle_buffers: Mutex<IdleBuffers>,
}

/// The buffers that a thread borrows for one tile.
#[derive(Default)]
struct Buffers {
    generator: Generator,
    mesher: Mesher,
}

/// Boxed, so that taking one and putting it back copies only a pointer.
type IdleBuffers = Vec<Box<Buffers>>;

/// A value for each column of a tile, by x and then z.
type Columns<T> = [[T; TILE_WIDTH]; TILE_WIDTH];

/// The heights of a tile's columns.
struct Surface {
    /// −1 where there is no solid block.
    highest_layers: Columns<i16>,
    /// NaN where there is no ground.
    ground_ys: Columns<f32>,
}

impl Surface {
    fn of(tile: &Tile) -> Self {
        let ground_y = |x, z| answers::ground(tile, [x, z]).unwrap_or(f32::NAN);
        Self { highest_layers: highest_layers(&tile.solid), ground_ys: from_fn(|x| from_fn(|z| ground_y(x, z))) }
    }
}

impl Terrain {
    /// The preset with this name, or else the recipe, screenshot or data pack at this path.
    pub fn open(world: impl AsRef<Path>) -> Result<Self, RecipeError> {
        let (document, _) = open_world(world.as_ref())?;
        document.check().map(Self::new)
    }

    /// The world of a checked [`Document`](crate::recipe::Document), which is the way to change its seed or to embed its text.
    pub fn new(recipe: Recipe) -> Self {
        let tiles = (CACHED_LAYERS / recipe.height).clamp(16, 64) as usize;
        Self::with_capacity(World::new(recipe), tiles)
    }

    /// Keeps the blocks of this many tiles, and the heights of 16 times as many. The default is 64, falling to 16 for
    /// worlds that are more than 256 blocks high.
    pub fn with_cache(self, tiles: usize) -> Self {
        Self::with_capacity(self.world, tiles)
    }

    fn with_capacity(world: World, tiles: usize) -> Self {
        let surfaces = Cache::new(tiles.saturating_mul(SURFACES_PER_TILE));
        Self { world, tiles: Cache::new(tiles), surfaces, idle_buffers: Mutex::default() }
    }

    /// What it was made from: its `min_y`, `height`, `sea_level` and `palette` among the rest.
    pub fn recipe(&self) -> &Recipe {
        self.world.recipe()
    }

    /// The y of a column's highest solid block, be that ground, a tree or a roof. `None` if it has none.
    pub fn height(&self, x: i64, z: i64) -> Option<i32> {
        let layer = self.read_column([x, z], |surface| &surface.highest_layers)?;
        (layer >= 0).then(|| self.recipe().min_y + i32::from(layer))
    }

    /// The y, with its fraction, of the smooth ground before any tree, building or tunnel. `None` if there is none.
    pub fn ground(&self, x: i64, z: i64) -> Option<f32> {
        self.read_column([x, z], |surface| &surface.ground_ys).filter(|y| !y.is_nan())
    }

    /// One block. `terrain.recipe().palette[block]` has its name and colour.
    pub fn block(&self, x: i64, y: i32, z: i64) -> BlockId {
        let Some(key) = tile_at([x, z], 0) else { return BlockId::AIR };
        self.read(key, |tile| answers::block(tile, BlockPos { x, y, z }))
    }

    /// The biome at the surface of a column. `None` beyond the world, and in a world with no biomes. It needs no tile.
    pub fn biome(&self, x: i64, z: i64) -> Option<&Biome> {
        answers::biome(&self.world, [x, z], None)
    }

    /// [`Self::biome`], at one block. Only the game's biomes change with height.
    pub fn biome_at(&self, x: i64, y: i32, z: i64) -> Option<&Biome> {
        answers::biome(&self.world, [x, z], Some(y))
    }

    /// The value of the recipe's function or parameter `name` at an x, y and z, with no interpolation. It needs no tile.
    pub fn function(&self, name: &str, position: [f64; 3]) -> Result<f64, FunctionError> {
        answers::function(self.recipe(), name, position)
    }

    /// [`Self::function`] at every combination of some xs, ys and zs, in `f32` and many times faster for each value.
    /// In the result x changes fastest, then z, then y.
    pub fn function_on_grid(&self, name: &str, grid: &Grid) -> Result<Vec<f32>, FunctionError> {
        answers::function_on_grid(self.recipe(), name, grid)
    }

    /// The trees, scattered models and buildings that are centred within `area`, in the order of a `.csv` export. It
    /// generates every tile of the area, and keeps none.
    pub fn objects(&self, area: Area) -> Vec<PlacedObject> {
        self.with_buffers(|generator, _| {
            let objects = area.tiles(0).into_iter().flat_map(|(key, _)| generator.objects(&self.world, key));
            objects.filter(|object| area.holds(object)).collect()
        })
    }

    /// All the blocks of the 16×16 columns that start at 16·`x` and 16·`z`, indexed `(x·height + y − min_y)·16 + z`.
    pub fn chunk(&self, x: i32, z: i32) -> Vec<BlockId> {
        let chunk = ChunkPos { x, z };
        match tile_at(chunk.origin(), 0) {
            Some(key) => self.read(key, |tile| tile.chunk_blocks(chunk)),
            None => vec![BlockId::AIR; CHUNK_WIDTH * CHUNK_WIDTH * self.recipe().height as usize],
        }
    }

    /// The mesh of the tile that holds this column. `None` beyond the world or above [`MAX_LEVEL`](crate::terrain::MAX_LEVEL).
    ///
    /// Level 0 is block for block, and 64 blocks wide. Each level above it is twice as wide for about the same work,
    /// and shows only the outside of the ground. Meshes are not kept.
    pub fn mesh(&self, x: i64, z: i64, level: u8) -> Option<Mesh> {
        let key = tile_at([x, z], level)?;
        let quads = match level {
            0 => self.read(key, |tile| self.with_buffers(|_, mesher| mesher.mesh_with(tile, false))),
            _ => self.with_buffers(|generator, mesher| {
                mesher.mesh_with(generator.generate(&self.world, key, Stage::Exterior), false)
            }),
        };
        Some(Mesh::new(&quads, &self.recipe().palette))
    }

    /// [`Self::mesh`], for the bare ground as the smooth view draws it: a simplified height field, and its open water.
    pub fn smooth_mesh(&self, x: i64, z: i64, level: u8) -> Option<Mesh> {
        let key = tile_at([x, z], level)?;
        Some(self.with_buffers(|generator, _| answers::smooth_mesh(generator, &self.world, key)))
    }

    fn read<T>(&self, key: TileKey, read: impl FnOnce(&Tile) -> T) -> T {
        let generate = || self.with_buffers(|generator, _| generator.generate(&self.world, key, Stage::Full).clone());
        read(self.tiles.slot(key).get_or_init(generate))
    }

    /// One column's entry in a part of its tile's surface. `None` beyond the world.
    fn read_column<T: Copy>(&self, [x, z]: [i64; 2], part: impl FnOnce(&Surface) -> &Columns<T>) -> Option<T> {
        let key = tile_at([x, z], 0)?;
        let [x, z] = within_tile(key, [x, z]);
        let slot = self.surfaces.slot(key);
        let surface = slot.get_or_init(|| self.read(key, Surface::of));
        Some(part(surface)[x][z])
    }

    fn with_buffers<T>(&self, work: impl FnOnce(&mut Generator, &mut Mesher) -> T) -> T {
        let idle = self.lock_idle_buffers().pop();
        let mut buffers = idle.unwrap_or_default();
        let result = work(&mut buffers.generator, &mut buffers.mesher);
        self.lock_idle_buffers().push(buffers);
        result
    }

    /// The lock is held only to push or pop, so a panic in another thread does no harm.
    fn lock_idle_buffers(&self) -> MutexGuard<'_, IdleBuffers> {
        self.idle_buffers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
