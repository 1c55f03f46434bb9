//! The whole explorer, with an image in place of its window. A benchmark draws it one frame at a time.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::winit::{RawWinitWindowEvent, WinitPlugin, WinitSettings};
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use super::terrains::Panes;
use super::view::MoveCamera;
use super::{Launch, Workbench, add_explorer, bevy_plugins};
use crate::lod::{Flaw, Pose};
use crate::plugin::TerrainStream;
use crate::plugin::render::Scenes;
use crate::recipe::Recipe;

/// A point on the toolbar's margin, where a press does nothing.
const TOOLBAR_MARGIN: egui::Pos2 = egui::pos2(2.0, 2.0);

pub struct WindowlessExplorer(App);

/// Input that egui gets in the next frame.
#[derive(Resource, Default)]
struct PendingInput(Vec<egui::Event>);

impl WindowlessExplorer {
    /// `size` is in pixels.
    pub fn new(launch: Launch, size: [u32; 2]) -> Self {
        let mut app = App::new();
        app.add_plugins(bevy_plugins(Some(size)).disable::<WinitPlugin>())
            .init_resource::<WinitSettings>()
            .add_message::<RawWinitWindowEvent>();
        add_explorer(&mut app, launch);
        let draw_to_image = move |mut targets: Query<&mut RenderTarget>, mut images: ResMut<Assets<Image>>| {
            let image = images.add(Image::new_target_texture(size[0], size[1], TextureFormat::Rgba8UnormSrgb, None));
            for mut target in &mut targets {
                *target = image.clone().into();
            }
        };
        let add_input = |mut pending: ResMut<PendingInput>, mut input: Single<&mut EguiInput>| {
            input.events.append(&mut pending.0);
        };
        app.init_resource::<PendingInput>()
            .add_systems(PostStartup, draw_to_image)
            .add_systems(RunFixedMainLoop, add_input.after(EguiPreUpdateSet::ProcessInput));
        app.finish();
        app.cleanup();
        Self(app)
    }

    pub fn adapter_name(&self) -> String {
        self.0.world().resource::<RenderAdapterInfo>().name.clone()
    }

    /// Runs one frame, and waits until the device has drawn it.
    pub fn draw_frame(&mut self) -> anyhow::Result<()> {
        self.0.update();
        self.0.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely())?;
        anyhow::ensure!(self.0.should_exit().is_none(), "the explorer had to stop");
        let flaw: Option<Flaw> = self.stream().and_then(TerrainStream::flaw);
        flaw.map_or(Ok(()), |flaw| Err(flaw.into()))
    }

    pub fn workbench(&mut self) -> &mut Workbench {
        self.0.world_mut().resource_mut::<Workbench>().into_inner()
    }

    /// Holds the mouse's button down over the interface, as during a drag, or lets it go.
    pub fn hold_button(&mut self, pressed: bool) {
        let button = egui::PointerButton::Primary;
        let event = egui::Event::PointerButton { pos: TOOLBAR_MARGIN, button, pressed, modifiers: default() };
        self.0.world_mut().resource_mut::<PendingInput>().0.push(event);
    }

    pub fn move_camera(&mut self, pose: Pose) {
        self.0.world_mut().write_message(MoveCamera::To(pose));
    }

    /// The world that the last frame showed.
    pub fn shown_recipe(&self) -> Option<&Recipe> {
        Some(self.0.world().resource::<Panes>().0.first()?.tiles.world.recipe())
    }

    /// See [`TileSet::widest_column_pixels`](crate::lod::TileSet::widest_column_pixels).
    pub fn widest_column_pixels(&self) -> f64 {
        let panes = &self.0.world().resource::<Panes>().0;
        panes.first().map_or(0.0, |pane| pane.tiles.widest_column_pixels(&pane.camera))
    }

    /// Whether the last frame showed the newest world, as finely as the camera wants.
    pub fn is_settled(&mut self) -> bool {
        self.stream().is_some_and(TerrainStream::is_settled)
    }

    /// Whether it also had all of its anti-aliasing.
    pub fn is_final(&mut self) -> bool {
        self.is_settled() && self.0.world().resource::<Scenes>().0.iter().all(|entry| entry.scene.is_final())
    }

    fn stream(&mut self) -> Option<&TerrainStream> {
        self.0.world_mut().query::<&TerrainStream>().iter(self.0.world()).next()
    }
}
