//! The explorer: a Bevy app that is built on the [`TerrainPlugin`], with one plugin for each concern.
//!
//! Each plugin owns its resources, and others reach it through messages. `schedule` orders their systems.

mod background;
mod camera;
mod capture;
mod comparison;
mod document;
mod export;
mod external_editor;
mod failure;
mod film;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod notices;
pub(crate) mod offscreen;
mod schedule;
mod status;
mod terrains;
#[cfg(test)]
mod testing;
mod tracked;
mod ui;
mod view;
mod watch;
mod windowless;
#[cfg(target_os = "linux")]
pub(crate) mod xwayland;

use std::panic;
use std::path::PathBuf;

use anyhow::Context;
use bevy::app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::WindowResolution;

use self::capture::CaptureSettings;
use self::document::PersistentState;
pub(crate) use self::document::Workbench;
pub(crate) use self::view::Hardware;
use self::view::{CameraPose, ViewSettings};
pub(crate) use self::windowless::WindowlessExplorer;
use crate::bug::contain;
use crate::picture::View;
use crate::plugin::TerrainPlugin;

/// What the explorer starts with.
pub(crate) struct Launch {
    pub workbench: Workbench,
    pub view: View,
    pub hardware: Hardware,
    pub shots_folder: PathBuf,
    /// Where recent worlds, bookmarks and drafts are kept.
    pub state_folder: PathBuf,
}

/// Adds the resources and the plugins that work without a window or a GPU.
fn add_state(app: &mut App, launch: Launch) {
    app.insert_resource(launch.workbench)
        .insert_resource(CameraPose(launch.view.pose))
        .insert_resource(ViewSettings::of(&launch.view))
        .insert_resource(launch.hardware)
        .insert_resource(CaptureSettings::new(launch.shots_folder))
        .insert_resource(PersistentState::open(launch.state_folder))
        .add_plugins((
            schedule::plugin,
            notices::plugin,
            background::plugin,
            document::plugin,
            comparison::plugin,
            camera::plugin,
            capture::requests_plugin,
            export::plugin,
            film::plugin,
        ));
}

/// Adds the explorer, but for the watching of files, to an app that has [`bevy_plugins`].
fn add_explorer(app: &mut App, launch: Launch) {
    add_state(app, launch);
    app.add_plugins((
        TerrainPlugin,
        terrains::plugin,
        status::plugin,
        capture::plugin,
        ui::plugin,
        ui::backend::plugin,
    ));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    app.add_plugins(heap::plugin);
}

/// Opens the window, and returns when it is closed. `size` is in pixels.
pub(crate) fn explore(launch: Launch, size: Option<[u32; 2]>) -> anyhow::Result<()> {
    let mut app = open_window(size)?;
    add_explorer(&mut app, launch);
    app.add_plugins((watch::plugin, external_editor::plugin));
    if let Some([width, height]) = size {
        // At its creation a window's size is multiplied by the screen's scale factor.
        app.add_systems(Startup, move |mut window: Single<&mut Window>| {
            window.resolution.set_physical_resolution(width, height)
        });
    }
    failure::run(app)
}

fn bevy_plugins(size: Option<[u32; 2]>) -> PluginGroupBuilder {
    let resolution = size.map_or_else(default, WindowResolution::from);
    let wgpu_settings = WgpuSettings { memory_hints: wgpu::MemoryHints::MemoryUsage, ..default() };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(Window { title: "Farlands".into(), resolution, ..default() }),
            ..default()
        })
        // The explorer watches its own files, which are not in an assets folder.
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        // On Wayland the title bar reports it as an error if the desktop does not say which colours it likes.
        .set(LogPlugin { level: Level::ERROR, filter: "sctk_adwaita=off".into(), ..default() })
        .set(RenderPlugin {
            render_creation: wgpu_settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        // It would show each frame one late, and the last one of a still scene never.
        .disable::<PipelinedRenderingPlugin>()
        // It acts only in the next frame, and a still scene has none.
        .disable::<TerminalCtrlCHandlerPlugin>()
}

fn open_window(size: Option<[u32; 2]>) -> anyhow::Result<App> {
    // Bevy panics when there is no display to connect to.
    let mut app = App::new();
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = contain(|| {
        app.add_plugins(bevy_plugins(size));
    });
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
