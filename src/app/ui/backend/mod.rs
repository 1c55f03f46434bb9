//! Connects the interface to the real window: `bevy_egui`, input, the clipboard, the title, and when frames are drawn.

mod input;

use std::time::Duration;

use bevy::camera::CameraOutputMode;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy::window::{FileDragAndDrop, PrimaryWindow};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{
    EguiClipboard, EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext,
};

use super::common::{InterfaceSystems, UiContext};
use super::shortcuts::PasteRequest;
use crate::app::background::Jobs;
use crate::app::camera::InputCapture;
use crate::app::document::{DocumentRequest, Workbench};
use crate::app::notices::Notices;
use crate::app::schedule::{ExplorerSystems, request_redraw};

/// The time between frames while a job's progress or a notice's expiry must be shown.
const WAITING_INTERVAL: Duration = Duration::from_millis(150);
const IDLE_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);

pub fn plugin(app: &mut App) {
    let paste = paste_preset.run_if(on_message::<PasteRequest>);
    // A letter that is drawn for the first time reaches the GPU one frame later, in the font's image.
    let show_new_glyphs = request_redraw.run_if(on_message::<AssetEvent<Image>>);
    app.add_plugins((EguiPlugin::default(), input::plugin))
        .insert_resource(UiContext(default()))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, open_dropped_files)
        .add_systems(EguiPrimaryContextPass, use_window_context.before(InterfaceSystems::Prepare))
        .add_systems(PostUpdate, paste.after(EguiPostUpdateSet::EndPass).before(ExplorerSystems::Document))
        .add_systems(PostUpdate, set_title.run_if(resource_changed::<Workbench>).in_set(ExplorerSystems::Report))
        .add_systems(Last, (show_new_glyphs, pace_frames));
}

/// This camera draws the panel over what the terrains' cameras have drawn, and writes it all to the window.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    let clear_color = ClearColorConfig::None;
    let output_mode = CameraOutputMode::Write { blend_state: Some(BlendState::REPLACE), clear_color };
    commands.spawn((Camera2d, Camera { clear_color, output_mode, ..default() }, Msaa::Off, PrimaryEguiContext));
}

fn use_window_context(mut contexts: EguiContexts, mut context: ResMut<UiContext>) -> Result {
    context.0 = contexts.ctx_mut()?.clone();
    Ok(())
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut requests: MessageWriter<DocumentRequest>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            requests.write(DocumentRequest::Open(path_buf.clone()));
        }
    }
}

fn paste_preset(mut clipboard: ResMut<EguiClipboard>, mut requests: MessageWriter<DocumentRequest>) {
    requests.write(DocumentRequest::PastePreset(clipboard.get_text().unwrap_or_default()));
}

fn set_title(workbench: Res<Workbench>, window: Single<&mut Window, With<PrimaryWindow>>) {
    let mark = if workbench.is_edited() { "*" } else { "" };
    let title = format!("{}{mark} - Farlands", workbench.document().name());
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(title);
}

/// A still scene draws nothing. A frame comes from input, from a system that asks for one, or from this timer.
fn pace_frames(jobs: Res<Jobs>, notices: Res<Notices>, capture: Res<InputCapture>, mut winit: ResMut<WinitSettings>) {
    let is_waiting = !jobs.running().is_empty() || !notices.is_empty();
    let wait = if is_waiting { WAITING_INTERVAL } else { IDLE_INTERVAL };
    // The mouse's own motion counts as input only while it turns the camera.
    let mode = if capture.holds_cursor { UpdateMode::reactive(wait) } else { UpdateMode::reactive_low_power(wait) };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
