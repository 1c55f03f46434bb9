//! Draws the explorer's scene into its window, under the panel.

use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderStartup};
use wgpu::util::TextureBlitter;

use super::{Renderer, Scene};

pub fn plugin(app: &mut App) {
    app.init_resource::<WindowScene>().add_plugins(ExtractResourcePlugin::<WindowScene>::default());
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create_renderer)
        .add_systems(Core2d, draw_scene.in_set(Core2dSystems::MainPass));
}

/// What the window should show.
#[derive(Resource, Clone, Default, ExtractResource)]
pub struct WindowScene(pub Option<Scene>);

#[derive(Resource)]
struct WindowRenderer {
    renderer: Renderer,
    /// The last scene and its picture. While only the panel changes, the picture is used again.
    drawn: Option<(Scene, wgpu::TextureView)>,
    blitter: Option<(wgpu::TextureFormat, TextureBlitter)>,
}

fn create_renderer(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let renderer = Renderer::new(device.wgpu_device().clone(), wgpu::Queue::clone(&queue));
    commands.insert_resource(WindowRenderer { renderer, drawn: None, blitter: None });
}

fn draw_scene(
    target: ViewQuery<&ViewTarget>,
    scene: Res<WindowScene>,
    state: ResMut<WindowRenderer>,
    mut context: RenderContext,
) {
    let Some(scene) = &scene.0 else { return };
    let (target, state) = (target.into_inner(), state.into_inner());
    let device = context.render_device().wgpu_device().clone();

    state.drawn.take_if(|(drawn, _)| drawn != scene || state.renderer.is_behind());
    let (_, picture) = state.drawn.get_or_insert_with(|| {
        let picture = state.renderer.draw(context.command_encoder(), scene);
        let (format, usage) = (Some(picture.format().add_srgb_suffix()), Some(wgpu::TextureUsages::TEXTURE_BINDING));
        (scene.clone(), picture.create_view(&wgpu::TextureViewDescriptor { format, usage, ..default() }))
    });

    let format = target.main_texture_format();
    state.blitter.take_if(|(built_for, _)| *built_for != format);
    let (_, blitter) = state.blitter.get_or_insert_with(|| (format, TextureBlitter::new(&device, format)));
    blitter.copy(&device, context.command_encoder(), picture, target.main_texture_view());
}
