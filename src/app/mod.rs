//! The explorer: a Bevy app that is built on the [`TerrainPlugin`], with one plugin for each concern.

mod camera;
mod capture;
mod clearance;
mod failure;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
pub(crate) mod offscreen;
pub(crate) mod session;
mod status;
mod terrains;
mod ui;
mod watch;
#[cfg(target_os = "linux")]
pub(crate) mod xwayland;

use std::panic;

use anyhow::Context;
use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::WindowResolution;
use bevy_egui::EguiPostUpdateSet;

use self::session::Session;
use crate::bug::contain;
use crate::plugin::{TerrainPlugin, TerrainSystems};

/// The steps of a frame after the panel has run, so that an edit starts work in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ExplorerSystems {
    /// Moves the camera.
    Fly,
    /// Hands the worlds and the view to the terrain entities and their cameras.
    Terrains,
    /// After the plugin has streamed: updates the status, and takes screenshots.
    Report,
}

fn configure_sets(app: &mut App) {
    let before_plugin = (ExplorerSystems::Fly, ExplorerSystems::Terrains)
        .chain()
        .after(EguiPostUpdateSet::EndPass)
        .before(CameraUpdateSystems)
        .before(AssetEventSystems)
        .before(TerrainSystems::FollowOrigin);
    app.configure_sets(PostUpdate, (before_plugin, ExplorerSystems::Report.after(TerrainSystems::PrepareScenes)));
}

/// Opens the window, and returns when it is closed. `size` is in pixels.
pub(crate) fn explore(session: Session, size: Option<[u32; 2]>) -> anyhow::Result<()> {
    let mut app = open_window(size)?;
    app.insert_resource(session).add_plugins((
        TerrainPlugin,
        configure_sets,
        camera::plugin,
        clearance::plugin,
        terrains::plugin,
        status::plugin,
        capture::plugin,
        ui::plugin,
        watch::plugin,
    ));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    app.add_plugins(heap::plugin);
    if let Some([width, height]) = size {
        // At its creation a window's size is multiplied by the screen's scale factor.
        app.add_systems(Startup, move |mut window: Single<&mut Window>| {
            window.resolution.set_physical_resolution(width, height)
        });
    }
    failure::run(app)
}

fn open_window(size: Option<[u32; 2]>) -> anyhow::Result<App> {
    let resolution = size.map_or_else(default, WindowResolution::from);
    let thrifty = WgpuSettings { memory_hints: wgpu::MemoryHints::MemoryUsage, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(Window { title: "Farlands".into(), resolution, ..default() }),
            ..default()
        })
        // The explorer watches its own files, which are not in an assets folder.
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        // On Wayland the title bar reports it as an error if the desktop does not say which colours it likes.
        .set(LogPlugin { level: Level::ERROR, filter: "sctk_adwaita=off".into(), ..default() })
        .set(RenderPlugin { render_creation: thrifty.into(), synchronous_pipeline_compilation: true, ..default() })
        // It would show each frame one late, and the last one of a still scene never.
        .disable::<PipelinedRenderingPlugin>()
        // It acts only in the next frame, and a still scene has none.
        .disable::<TerminalCtrlCHandlerPlugin>();

    // Bevy panics when there is no display to connect to.
    let mut app = App::new();
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = contain(|| _ = app.add_plugins(plugins));
    panic::set_hook(usual_hook);
    #[cfg(target_os = "linux")]
    if outcome.is_err() {
        xwayland::fall_back_to_wayland();
    }
    outcome.ok().map(|()| app).context(
        "cannot open a window. With no display, `farlands shot -o world.png` renders a picture. On Debian and \
        Ubuntu, X11 needs: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1",
    )
}
