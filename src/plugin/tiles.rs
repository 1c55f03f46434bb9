//! Tile entities: one child of the terrain for each tile on show.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use foldhash::HashMap;

use super::{TerrainOrigin, TerrainStream, TerrainSystems};
use crate::address::ByAddress;
use crate::library::{Mesh as PlainMesh, Triangles};
use crate::lod::TileSet;
use crate::mesh::TileMesh;
use crate::terrain::{TileKey, World};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<TileSpawned>()
        .add_message::<TileDespawned>()
        .register_required_components::<TerrainStream, TileEntities>()
        .add_systems(PostUpdate, follow_origin.in_set(TerrainSystems::FollowOrigin))
        .add_systems(PostUpdate, spawn_and_despawn_tiles.in_set(TerrainSystems::SpawnTiles))
        .add_observer(announce_despawned_tile)
        .add_observer(despawn_tiles_of_stopped_terrain);
}

/// One tile of a terrain: 64×64 columns, from the floor of the world to its ceiling.
///
/// The tiles of a terrain never overlap. A tile never changes: after an edit, or when it is needed in more detail, it is
/// despawned with its children and another takes its place. Set its `Visibility` to `Hidden`, and the plugin leaves it
/// to you to draw.
#[derive(Component, Clone)]
#[require(Transform, Visibility)]
pub struct TerrainTile {
    terrain: Entity,
    mesh: Arc<TileMesh>,
    world: Arc<World>,
}

impl TerrainTile {
    /// Where it is, and its level of detail. Within the `detail` of a viewer it is block for block.
    pub fn key(&self) -> TileKey {
        self.mesh.key
    }

    /// Its faces as 8-byte quads, and its height field if it is far or smooth.
    pub fn quads(&self) -> &TileMesh {
        &self.mesh
    }

    /// Its faces as triangles, in the space of the tile's entity. They are built anew for each call.
    ///
    /// Each part converts into a Bevy `Mesh`.
    pub fn triangles(&self) -> PlainMesh {
        PlainMesh::new(&self.mesh, &self.world.recipe().palette)
    }

    fn transform(&self, origin: &TerrainOrigin) -> Transform {
        let [x, z] = self.key().origin();
        Transform::from_translation((DVec3::new(x as f64, 0.0, z as f64) - origin.0).as_vec3())
    }
}

impl From<Triangles> for Mesh {
    fn from(triangles: Triangles) -> Self {
        Self::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Self::ATTRIBUTE_POSITION, triangles.positions)
            .with_inserted_attribute(Self::ATTRIBUTE_NORMAL, triangles.normals)
            .with_inserted_attribute(Self::ATTRIBUTE_COLOR, triangles.colours)
            .with_inserted_indices(Indices::U32(triangles.indices))
    }
}

/// A [`TerrainTile`] has been spawned.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileSpawned {
    /// Its parent.
    pub terrain: Entity,
    /// The new entity.
    pub tile: Entity,
    /// Where it is, and its level of detail.
    pub key: TileKey,
}

/// A [`TerrainTile`] has been despawned, by the plugin or with its terrain.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileDespawned {
    /// Its former parent.
    pub terrain: Entity,
    /// The entity that is gone.
    pub tile: Entity,
    /// Where it was, and its level of detail.
    pub key: TileKey,
}

/// The tile entities of a terrain.
#[derive(Component, Default)]
pub(super) struct TileEntities {
    /// The tiles that have been spawned.
    spawned: Option<Arc<TileSet>>,
    by_mesh: HashMap<ByAddress<TileMesh>, Entity>,
}

impl TileEntities {
    pub fn of(&self, mesh: &Arc<TileMesh>) -> Option<Entity> {
        self.by_mesh.get(&ByAddress(Arc::clone(mesh))).copied()
    }
}

fn spawn_and_despawn_tiles(
    mut commands: Commands,
    mut terrains: Query<(Entity, &TerrainStream, &mut TileEntities, &GlobalTransform)>,
    origin: Res<TerrainOrigin>,
    mut spawned: MessageWriter<TileSpawned>,
) {
    for (terrain, state, mut entities, terrain_transform) in &mut terrains {
        let Some(shown) = state.stream.shown() else { continue };
        if entities.spawned.as_ref().is_some_and(|before| Arc::ptr_eq(before, shown)) {
            continue;
        }
        let mut stale = std::mem::take(&mut entities.by_mesh);
        for drawn in &shown.tiles {
            let address = ByAddress(Arc::clone(&drawn.mesh));
            let entity = stale.remove(&address).unwrap_or_else(|| {
                let tile = TerrainTile { terrain, mesh: Arc::clone(&drawn.mesh), world: Arc::clone(&shown.world) };
                let transform = tile.transform(&origin);
                // This frame's transforms have been propagated already.
                let global_transform = terrain_transform.mul_transform(transform);
                let entity = commands.spawn((tile, transform, global_transform, ChildOf(terrain))).id();
                spawned.write(TileSpawned { terrain, tile: entity, key: drawn.mesh.key });
                entity
            });
            entities.by_mesh.insert(address, entity);
        }
        for entity in stale.into_values() {
            commands.entity(entity).try_despawn();
        }
        entities.spawned = Some(Arc::clone(shown));
    }
}

fn follow_origin(origin: Res<TerrainOrigin>, mut tiles: Query<(&TerrainTile, &mut Transform)>) {
    if origin.is_changed() {
        for (tile, mut transform) in &mut tiles {
            *transform = tile.transform(&origin);
        }
    }
}

fn announce_despawned_tile(
    removed: On<Remove, TerrainTile>,
    tiles: Query<&TerrainTile>,
    mut despawned: MessageWriter<TileDespawned>,
) {
    if let Ok(tile) = tiles.get(removed.entity) {
        despawned.write(TileDespawned { terrain: tile.terrain, tile: removed.entity, key: tile.key() });
    }
}

fn despawn_tiles_of_stopped_terrain(
    removed: On<Remove, TerrainStream>,
    mut terrains: Query<&mut TileEntities>,
    mut commands: Commands,
) {
    if let Ok(mut entities) = terrains.get_mut(removed.entity) {
        for entity in std::mem::take(&mut *entities).by_mesh.into_values() {
            commands.entity(entity).try_despawn();
        }
    }
}
