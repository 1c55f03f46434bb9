//! Non-blocking queries of a terrain's blocks, from a cache of tiles that is filled in the background.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy::window::RequestRedraw;
use foldhash::HashMap;

use super::TerrainSystems;
use crate::bug::{Bug, contain};
use crate::inspect::{Ray, RayHit};
use crate::library::tile_at;
use crate::recipe::BlockId;
use crate::terrain::{BlockPos, Generator, Stage, Tile, TileKey, World};

/// The longest ray that [`TerrainQuery::cast_ray`] follows, in blocks.
pub const MAX_RAY_BLOCKS: f64 = 1024.0;

/// A tile that no query has needed for this long is dropped.
const TILE_LIFETIME: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, maintain_caches.in_set(TerrainSystems::Stream));
}

/// Why a [`TerrainQuery`] has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    /// The blocks are being generated. Ask again in a later frame.
    #[error("the blocks are still being generated")]
    Pending,
    /// The ray's origin is not finite, or its length is not between 0 and [`MAX_RAY_BLOCKS`].
    #[error("a ray needs a finite origin, and a length from 0 to {MAX_RAY_BLOCKS} blocks")]
    InvalidRay,
    /// The blocks could not be generated.
    #[error(transparent)]
    Failed(#[from] Bug),
}

/// Answers questions about a terrain's blocks without holding up the frame. The plugin adds it to the terrain's entity.
///
/// Answers are exact anywhere in the world, near a viewer or not. The first question about a tile of 64×64 columns
/// starts a task and gives [`QueryError::Pending`]; the answer is usually ready by the next frame. The tile is then
/// kept for as long as it is asked about, and five seconds more.
///
/// Positions are in blocks: a translation in the terrain's space, plus the [`TerrainOrigin`](super::TerrainOrigin).
#[derive(Component)]
pub struct TerrainQuery {
    world: Arc<World>,
    cache: Mutex<HashMap<TileKey, CacheEntry>>,
}

type TileSlot = Arc<OnceLock<Result<Tile, Bug>>>;

struct CacheEntry {
    slot: TileSlot,
    /// Dropping it cancels the work. It is taken out in the frame after it has finished.
    task: Option<Task<()>>,
    last_used: Instant,
}

impl TerrainQuery {
    pub(super) fn new(world: Arc<World>) -> Self {
        Self { world, cache: Mutex::default() }
    }

    /// The y, with its fraction, of the smooth ground before any tree, building or tunnel. `None` if there is none.
    pub fn ground(&self, x: i64, z: i64) -> Result<Option<f32>, QueryError> {
        let Some(key) = tile_at([x, z], 0) else { return Ok(None) };
        let floor = self.world.recipe().min_y as f32;
        read(&self.slot(key), |tile| tile.ground_y([x, z]).filter(|&y| y > floor))
    }

    /// One block. The recipe's `palette` has its name and colour. Outside the world there is only air.
    pub fn block(&self, x: i64, y: i32, z: i64) -> Result<BlockId, QueryError> {
        let Some(key) = tile_at([x, z], 0) else { return Ok(BlockId::AIR) };
        read(&self.slot(key), |tile| tile.block(BlockPos { x, y, z }).unwrap_or(BlockId::AIR))
    }

    /// The first block other than air and water within `max_blocks` along a ray, which may be the one that it starts in.
    pub fn cast_ray(&self, origin: DVec3, direction: Dir3, max_blocks: f64) -> Result<Option<RayHit>, QueryError> {
        if !origin.is_finite() || !(0.0..=MAX_RAY_BLOCKS).contains(&max_blocks) {
            return Err(QueryError::InvalidRay);
        }
        let ray = Ray { origin, direction: direction.as_dvec3() };
        // All the tiles are requested at once, so that a long ray does not take a frame for each.
        let crossings = ray.full_detail_tiles(self.world.recipe(), max_blocks);
        let slots: Vec<_> = crossings.iter().map(|crossing| self.slot(crossing.key)).collect();
        for (crossing, slot) in crossings.iter().zip(&slots) {
            if let Some(hit) = read(slot, |tile| ray.first_obstacle(tile, crossing))? {
                return Ok(Some(hit));
            }
        }
        Ok(None)
    }

    /// Starts generating the tile, unless that has been done.
    fn slot(&self, key: TileKey) -> TileSlot {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = cache.entry(key).or_insert_with(|| {
            let slot = TileSlot::default();
            let world = Arc::clone(&self.world);
            let destination = Arc::clone(&slot);
            let task = AsyncComputeTaskPool::get().spawn(async move {
                destination.get_or_init(|| contain(|| Generator::default().generate(&world, key, Stage::Full).clone()));
            });
            CacheEntry { slot, task: Some(task), last_used: Instant::now() }
        });
        entry.last_used = Instant::now();
        Arc::clone(&entry.slot)
    }
}

fn read<T>(slot: &TileSlot, read: impl FnOnce(&Tile) -> T) -> Result<T, QueryError> {
    match slot.get() {
        Some(Ok(tile)) => Ok(read(tile)),
        Some(Err(bug)) => Err(bug.clone().into()),
        None => Err(QueryError::Pending),
    }
}

/// Drops the tiles that are no longer used, and asks for another frame while an answer is on its way.
fn maintain_caches(mut queries: Query<&mut TerrainQuery>, mut redraw: MessageWriter<RequestRedraw>) {
    for mut query in &mut queries {
        let cache = query.bypass_change_detection().cache.get_mut().unwrap_or_else(PoisonError::into_inner);
        cache.retain(|_, entry| entry.last_used.elapsed() < TILE_LIFETIME);
        let mut is_awaited = false;
        for entry in cache.values_mut() {
            is_awaited |= entry.task.is_some();
            entry.task.take_if(|task| task.is_finished());
        }
        if is_awaited {
            redraw.write(RequestRedraw);
        }
    }
}
