//! The keyboard shortcuts. The keys that fly are in `camera`.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Modifiers};

use super::common::UiContext;
use super::common::keys::take_presses;
use super::windows::files::FileCommand;
use super::workspace::Workspace;
use crate::app::camera::{CameraMode, InputCapture};
use crate::app::capture::ScreenshotRequest;
use crate::app::comparison::Comparison;
use crate::app::document::Workbench;

/// Asks for the Minecraft 1.8 preset on the clipboard, which only the window's backend can read.
#[derive(Message)]
pub struct PasteRequest;

/// The shortcuts that also work while a text box has the focus.
pub fn handle_global_shortcuts(
    context: Res<UiContext>,
    mut workspace: ResMut<Workspace>,
    mut screenshots: MessageWriter<ScreenshotRequest>,
    mut files: MessageWriter<FileCommand>,
) {
    for _ in 0..take_presses(&context, Modifiers::NONE, Key::F1) {
        workspace.is_hidden = !workspace.is_hidden;
    }
    for _ in 0..take_presses(&context, Modifiers::NONE, Key::F2) {
        screenshots.write(ScreenshotRequest);
    }
    if take_presses(&context, Modifiers::COMMAND, Key::S) > 0 {
        // A text box commits its text when it loses the focus, which is before the command is served.
        context.memory_mut(egui::Memory::stop_text_input);
        files.write(FileCommand::Save);
    }
    if take_presses(&context, Modifiers::COMMAND, Key::O) > 0 {
        files.write(FileCommand::Open);
    }
}

pub fn handle_editing_shortcuts(
    context: Res<UiContext>,
    capture: Res<InputCapture>,
    mut workbench: ResMut<Workbench>,
    mut comparison: ResMut<Comparison>,
    mut camera_mode: ResMut<CameraMode>,
    mut pastes: MessageWriter<PasteRequest>,
) {
    if capture.is_typing {
        return;
    }
    let presses = |modifiers, key| take_presses(&context, modifiers, key);
    let pressed = |modifiers, key| presses(modifiers, key) > 0;
    if pressed(Modifiers::COMMAND, Key::V) {
        pastes.write(PasteRequest);
    }
    if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
        workbench.redo();
    }
    if pressed(Modifiers::COMMAND, Key::Z) {
        workbench.undo();
    }
    if pressed(Modifiers::NONE, Key::R) {
        workbench.regenerate();
    }
    for (key, step) in [(Key::CloseBracket, 1), (Key::OpenBracket, -1)] {
        // Many layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
        for _ in 0..presses(Modifiers::NONE, key) + presses(Modifiers::CTRL | Modifiers::ALT, key) {
            let seed = workbench.recipe().seed.0.wrapping_add(step);
            workbench.set(&["seed"], seed);
        }
    }
    for (key, mode) in [(Key::G, CameraMode::Walk), (Key::O, CameraMode::Orbit)] {
        for _ in 0..presses(Modifiers::NONE, key) {
            camera_mode.toggle(mode);
        }
    }
    if pressed(Modifiers::NONE, Key::P) {
        comparison.pin(&workbench);
    }
    if comparison.pinned.is_some() {
        for _ in 0..presses(Modifiers::NONE, Key::F) {
            comparison.flip();
        }
    }
}
