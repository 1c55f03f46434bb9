//! Non-blocking queries of a terrain, from caches that are filled in the background.

mod cache;

use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy::window::RequestRedraw;

use self::cache::BackgroundCache;
use super::TerrainSystems;
use crate::bug::{Bug, contain};
use crate::export::Area;
use crate::export::map::Grid;
use crate::inspect::{Ray, RayHit};
use crate::library::answers::{self, tile_at, within_tile};
use crate::library::{FunctionError, Mesh};
use crate::recipe::{Biome, BlockId};
use crate::terrain::{BlockPos, Generator, PlacedObject, Stage, Tile, World};

/// The longest ray that [`TerrainQuery::cast_ray`] follows, in blocks.
pub const MAX_RAY_BLOCKS: f64 = 1024.0;

/// The greatest width or depth of an area for [`TerrainQuery::objects`], in blocks.
pub const MAX_QUERY_SIDE: u32 = 2048;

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
    /// A side of the area is over [`MAX_QUERY_SIDE`].
    #[error("an area can be at most {MAX_QUERY_SIDE} blocks a side")]
    AreaTooLarge,
    /// A function could not be sampled.
    #[error(transparent)]
    Function(#[from] FunctionError),
    /// The blocks could not be generated.
    #[error(transparent)]
    Failed(#[from] Bug),
}

/// Answers questions about a terrain without holding up the frame. The plugin adds it to the terrain's entity.
///
/// Answers are exact anywhere in the world, near a viewer or not. The first question about a tile of 64×64 columns
/// starts a task and gives [`QueryError::Pending`]; the answer is usually ready by the next frame. The tile is then
/// kept for as long as it is asked about, and five seconds more.
///
/// Positions are in blocks: a translation in the terrain's space, plus the [`TerrainOrigin`](super::TerrainOrigin).
#[derive(Component)]
pub struct TerrainQuery {
    world: Arc<World>,
    tiles: BackgroundCache<Tile>,
    objects: BackgroundCache<Vec<PlacedObject>>,
    smooth_meshes: BackgroundCache<Arc<Mesh>>,
}

impl TerrainQuery {
    pub(super) fn new(world: Arc<World>) -> Self {
        Self {
            tiles: BackgroundCache::new(&world, |generator, world, key| {
                generator.generate(world, key, Stage::Full).clone()
            }),
            objects: BackgroundCache::new(&world, Generator::objects),
            smooth_meshes: BackgroundCache::new(&world, |generator, world, key| {
                answers::smooth_mesh(generator, world, key).into()
            }),
            world,
        }
    }

    /// The y, with its fraction, of the smooth ground before any tree, building or tunnel. `None` if there is none.
    pub fn ground(&self, x: i64, z: i64) -> Result<Option<f32>, QueryError> {
        let Some(key) = tile_at([x, z], 0) else { return Ok(None) };
        Ok(answers::ground(self.tiles.slot(key).get()?, within_tile(key, [x, z])))
    }

    /// One block. The recipe's `palette` has its name and colour. Outside the world there is only air.
    pub fn block(&self, x: i64, y: i32, z: i64) -> Result<BlockId, QueryError> {
        let Some(key) = tile_at([x, z], 0) else { return Ok(BlockId::AIR) };
        Ok(answers::block(self.tiles.slot(key).get()?, BlockPos { x, y, z }))
    }

    /// As [`Terrain::biome`](crate::Terrain::biome). It needs no tile, so it answers at once.
    pub fn biome(&self, x: i64, z: i64) -> Option<&Biome> {
        answers::biome(&self.world, [x, z], None)
    }

    /// As [`Terrain::biome_at`](crate::Terrain::biome_at). It needs no tile, so it answers at once.
    pub fn biome_at(&self, x: i64, y: i32, z: i64) -> Option<&Biome> {
        answers::biome(&self.world, [x, z], Some(y))
    }

    /// As [`Terrain::function`](crate::Terrain::function). It needs no tile, so it answers at once.
    pub fn function(&self, name: &str, position: DVec3) -> Result<f64, FunctionError> {
        answers::function(self.world.recipe(), name, position.into())
    }

    /// As [`Terrain::function_on_grid`](crate::Terrain::function_on_grid), in a task for you to keep and poll.
    pub fn function_on_grid(&self, name: &str, grid: Grid) -> Task<Result<Vec<f32>, QueryError>> {
        let world = Arc::clone(&self.world);
        let name = name.to_owned();
        AsyncComputeTaskPool::get()
            .spawn(async move { Ok(contain(|| answers::function_on_grid(world.recipe(), &name, &grid))??) })
    }

    /// The trees, scattered models and buildings that are centred within `area`.
    pub fn objects(&self, area: Area) -> Result<Vec<PlacedObject>, QueryError> {
        if area.size().iter().any(|&side| side > MAX_QUERY_SIDE) {
            return Err(QueryError::AreaTooLarge);
        }
        let slots = Vec::from_iter(area.tiles(0).into_iter().map(|(key, _)| self.objects.slot(key)));
        let lists = slots.iter().map(|slot| slot.get()).collect::<Result<Vec<_>, _>>()?;
        Ok(lists.into_iter().flatten().filter(|object| area.holds(object)).cloned().collect())
    }

    /// As [`Terrain::smooth_mesh`](crate::Terrain::smooth_mesh).
    pub fn smooth_mesh(&self, x: i64, z: i64, level: u8) -> Result<Option<Arc<Mesh>>, QueryError> {
        tile_at([x, z], level).map(|key| self.smooth_meshes.slot(key).get().cloned()).transpose()
    }

    /// The first block other than air and water within `max_blocks` along a ray, which may be the one that it starts in.
    pub fn cast_ray(&self, origin: DVec3, direction: Dir3, max_blocks: f64) -> Result<Option<RayHit>, QueryError> {
        if !origin.is_finite() || !(0.0..=MAX_RAY_BLOCKS).contains(&max_blocks) {
            return Err(QueryError::InvalidRay);
        }
        let ray = Ray { origin, direction: direction.as_dvec3() };
        // All the tiles are requested at once, so that a long ray does not take a frame for each.
        let crossings = ray.full_detail_tiles(self.world.recipe(), max_blocks);
        let slots: Vec<_> = crossings.iter().map(|crossing| self.tiles.slot(crossing.key)).collect();
        for (crossing, slot) in crossings.iter().zip(&slots) {
            if let Some(hit) = ray.first_obstacle(slot.get()?, crossing) {
                return Ok(Some(hit));
            }
        }
        Ok(None)
    }
}

/// Drops what is no longer used, and asks for another frame while an answer is on its way.
fn maintain_caches(mut queries: Query<&mut TerrainQuery>, mut redraw: MessageWriter<RequestRedraw>) {
    for mut query in &mut queries {
        let TerrainQuery { tiles, objects, smooth_meshes, .. } = query.bypass_change_detection();
        if [tiles.maintain(), objects.maintain(), smooth_meshes.maintain()].contains(&true) {
            redraw.write(RequestRedraw);
        }
    }
}
