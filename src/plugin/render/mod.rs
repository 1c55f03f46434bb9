//! Deferred rendering of terrain, and its place in Bevy's `Core3d` schedule.
//!
//! | Step | Where |
//! |---|---|
//! | In the main world, gather a `Scene` for each camera and each terrain that it views | `gather` |
//! | Draw the scene into textures of its own: shadow maps, G-buffer, reflections, lighting, TAA | `deferred` |
//! | Composite the picture and its depth into the camera's targets | `composite` |

mod composite;
mod deferred;
mod gather;

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};

use self::composite::{Compositor, Destination};
#[cfg(feature = "app")]
pub use self::deferred::{DrawCounts, Pass, Phase, Profiler, Scene};
pub use self::deferred::{Renderer, ViewState};
pub use self::gather::Scenes;
use super::TerrainSystems;

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    app.init_resource::<Scenes>()
        .add_plugins(ExtractResourcePlugin::<Scenes>::default())
        .add_systems(PostUpdate, gather::gather_scenes.in_set(TerrainSystems::PrepareScenes));

    // Coming after the opaque pass lets the terrain blend into a skybox.
    let draw_terrain =
        draw_terrain.in_set(Core3dSystems::MainPass).after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create_renderer)
        .add_systems(Render, upload_tiles.in_set(RenderSystems::PrepareResources))
        .add_systems(Core3d, draw_terrain);
}

#[derive(Resource)]
struct TerrainRenderer {
    renderer: Renderer,
    compositor: Compositor,
    /// By the camera's entity and then the terrain's, both of the main world.
    views: EntityHashMap<EntityHashMap<ViewState>>,
}

fn create_renderer(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let device = device.wgpu_device();
    commands.insert_resource(TerrainRenderer {
        renderer: Renderer::new(device.clone(), &queue),
        compositor: Compositor::new(device),
        views: default(),
    });
}

/// Uploads the tiles that are new, and frees all that no scene needs any more.
fn upload_tiles(scenes: Res<Scenes>, mut state: ResMut<TerrainRenderer>) {
    state.renderer.set_tiles(scenes.0.iter().map(|entry| &entry.scene));
    state.views.retain(|&camera, views| {
        views.retain(|&terrain, _| scenes.0.iter().any(|entry| entry.camera == camera && entry.terrain == terrain));
        !views.is_empty()
    });
}

fn draw_terrain(
    view: ViewQuery<(&MainEntity, &ExtractedView, &ViewTarget, &ViewDepthTexture)>,
    scenes: Res<Scenes>,
    state: ResMut<TerrainRenderer>,
    mut context: RenderContext,
) {
    let (camera, view, target, depth) = view.into_inner();
    let TerrainRenderer { renderer, compositor, views } = state.into_inner();
    for entry in scenes.0.iter().filter(|entry| entry.camera == camera.id()) {
        let view_state = views.entry(entry.camera).or_default().entry(entry.terrain).or_default();
        let picture = renderer.draw(context.command_encoder(), view_state, &entry.scene, &mut ());
        let destination = Destination { view, target, depth, units_per_block: entry.units_per_block };
        compositor.draw(context.command_encoder(), &picture, &entry.scene.settings, &destination);
    }
}
