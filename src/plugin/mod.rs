//! The Bevy plugin: streams a terrain's tiles around the cameras that view it, and draws them.
//!
//! It needs the feature `bevy`.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use farlands::plugin::{TerrainPlugin, TerrainViewer, VoxelTerrain};
//!
//! fn main() {
//!     App::new().add_plugins((DefaultPlugins, TerrainPlugin)).add_systems(Startup, setup).run();
//! }
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(VoxelTerrain::new(assets.load("island.toml")));
//!     commands.spawn((Camera3d::default(), TerrainViewer::default(), Transform::from_xyz(0.0, 140.0, 0.0)));
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Choose the world | [`VoxelTerrain`], with a [`Recipe`](crate::recipe::Recipe) asset |
//! | Set the view distance and the quality, or leave out the sky | [`TerrainViewer`] |
//! | Set the time of day | [`Sun`] |
//! | Ask for the ground, a block or a ray hit | [`TerrainQuery`] |
//! | Add colliders, or a material of your own | [`TerrainTile`], [`TileSpawned`] and [`TileDespawned`] |
//! | Show a loading screen | [`TerrainStream`] |
//! | Go far from the origin | [`TerrainOrigin`] |

mod asset;
mod query;
pub(crate) mod render;
mod streaming;
mod sun;
mod tiles;
mod viewer;
pub(crate) mod workers;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

pub use self::asset::LoadRecipeError;
pub use self::query::{MAX_QUERY_SIDE, MAX_RAY_BLOCKS, QueryError, TerrainQuery};
pub use self::streaming::{TerrainStream, VoxelTerrain};
pub use self::sun::Sun;
pub use self::tiles::{TerrainTile, TileDespawned, TileSpawned};
pub use self::viewer::{TerrainOrigin, TerrainViewer};
pub use crate::inspect::RayHit;
pub use crate::lod::{Flaw, TileStyle};
pub use crate::picture::{DebugView, Quality};

/// Adds voxel terrain to an app. Add it after `DefaultPlugins`.
///
/// It needs Bevy's asset and transform plugins. Without the render plugins, as on a server, it streams and draws nothing.
pub struct TerrainPlugin;

/// The steps of the plugin's work, in order. They run in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TerrainSystems {
    /// Moves the tile entities when the [`TerrainOrigin`] has changed. Only this step comes before Bevy propagates
    /// transforms and updates cameras.
    FollowOrigin,
    /// Starts or regenerates the terrains whose recipes have loaded or changed.
    ApplyRecipes,
    /// Selects tiles for the viewers, requests the missing ones and collects the finished ones.
    Stream,
    /// Spawns and despawns [`TerrainTile`] entities.
    SpawnTiles,
    /// Gathers what each camera draws.
    PrepareScenes,
}

impl Plugin for TerrainPlugin {
    fn build(&self, app: &mut App) {
        let order = (
            TerrainSystems::ApplyRecipes,
            TerrainSystems::Stream,
            TerrainSystems::SpawnTiles,
            TerrainSystems::PrepareScenes,
        );
        let order = order
            .chain()
            .after(AssetEventSystems)
            .after(CameraUpdateSystems)
            .after(TransformSystems::Propagate)
            .after(VisibilitySystems::VisibilityPropagate);
        app.configure_sets(PostUpdate, (TerrainSystems::FollowOrigin.before(TransformSystems::Propagate), order))
            .add_message::<RequestRedraw>()
            .init_resource::<Sun>()
            .init_resource::<TerrainOrigin>()
            .add_plugins((asset::plugin, streaming::plugin, tiles::plugin, query::plugin, render::plugin));
    }
}
