//! The panel and the other things drawn over the landscape.
//!
//! Everything here is a function of an `egui::Ui` and the [`Session`], so tests can click it.

mod background;
mod bands;
mod comparison;
mod customized;
mod cutaway;
mod difference;
mod editor;
mod export;
mod features;
mod files;
mod gallery;
mod input;
mod inspector;
mod keys;
mod map;
mod noises;
mod overlays;
mod pack;
mod pack_edits;
mod panel;
mod recipe;
mod save_pack;
mod sheet;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod widgets;

use std::time::Duration;

use bevy::camera::CameraOutputMode;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy::window::{FileDragAndDrop, PrimaryWindow, RequestRedraw};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::egui::{self, Key, Modifiers};
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};

use self::comparison::Comparison;
use self::editor::Editor;
use self::export::Export;
use self::files::Files;
use self::gallery::Gallery;
use self::inspector::Inspector;
use self::map::Map;
use super::session::{Outcome, Request, Session};
use super::terrains::Terrains;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), input::plugin))
        .init_non_send::<Interface>()
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, (open_dropped_files, set_title))
        .add_systems(EguiPrimaryContextPass, draw_interface)
        .add_systems(Last, (show_new_glyphs, customized::read_clipboard));
}

/// A letter that is drawn for the first time reaches the device one frame later.
fn show_new_glyphs(mut changes: MessageReader<AssetEvent<Image>>, mut redraw: MessageWriter<RequestRedraw>) {
    if changes.read().count() > 0 {
        redraw.write(RequestRedraw);
    }
}

/// This camera draws the panel over what the terrains' cameras have drawn, and writes it all to the window.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    let clear_color = ClearColorConfig::None;
    let output_mode = CameraOutputMode::Write { blend_state: Some(BlendState::REPLACE), clear_color };
    commands.spawn((Camera2d, Camera { clear_color, output_mode, ..default() }, Msaa::Off, PrimaryEguiContext));
}

fn open_dropped_files(mut session: ResMut<Session>, mut drops: MessageReader<FileDragAndDrop>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            session.open(path_buf);
        }
    }
}

fn set_title(session: Res<Session>, window: Single<&mut Window, With<PrimaryWindow>>) {
    let mark = if session.workbench.is_edited() { "*" } else { "" };
    let title = format!("{}{mark} - Farlands", session.workbench.document().name());
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(title);
}

fn draw_interface(
    mut contexts: EguiContexts,
    mut interface: NonSendMut<Interface>,
    mut session: ResMut<Session>,
    mut winit: ResMut<WinitSettings>,
    terrains: Terrains,
) -> Result {
    interface.inspector.panes = terrains.panes();
    let context = contexts.ctx_mut()?;
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    interface.show(&mut egui::Ui::new(context.clone(), "window".into(), whole), &mut session);

    // A still scene draws nothing: a frame comes from input, from a system that asks for one, or
    // from this timer while something is waited for.
    let is_waiting = !session.jobs.running().is_empty() || !session.notices.is_empty();
    let wait = Duration::from_millis(if is_waiting { 150 } else { 86_400_000 });
    // The mouse's own motion counts as input only while it turns the camera.
    let mode = if session.holds_cursor { UpdateMode::reactive(wait) } else { UpdateMode::reactive_low_power(wait) };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    Ok(())
}

/// What the interface remembers besides the session.
#[derive(Default)]
struct Interface {
    has_theme: bool,
    /// Whether the preset on the clipboard has been asked for.
    wants_paste: bool,
    comparison: Comparison,
    editor: Editor,
    files: Files,
    gallery: Gallery,
    map: Map,
    inspector: Inspector,
    export: Export,
}

impl Interface {
    fn show(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        let context = &ui.ctx().clone();
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::apply(context);
        }
        self.collect_news(session);
        session.report(background::take_failure(context).map_or(Ok(()), Err));
        let wants_save = self.shortcuts(context, session);

        overlays::landscape(ui, session);
        comparison::overlay(ui, session);
        overlays::progress(ui, session);
        if session.shows_panel {
            panel::show(context, session, self);
            overlays::status(context, session);
            overlays::buried(context, session);
            self.gallery.show(context, session);
            if let Some(formula) = self.editor.show(context, session) {
                self.inspector.open_heat_map(formula);
            }
            editor::banners::show(context, session);
        }
        self.map.show(context, session);
        self.inspector.show(context, session, self.editor.is_open());
        if wants_save {
            self.files.save(session);
        }
        self.files.show(context, session);
        overlays::notices(context, session, self.editor.explains_fault(session));

        session.is_typing = context.text_edit_focused() || self.files.is_open();
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            session.workbench.finish_step();
        }
        session.keep_draft();
    }

    fn collect_news(&mut self, session: &mut Session) {
        let failure = session.memory.take_failure();
        for outcome in session.jobs.collect().into_iter().chain(failure.map(Err)) {
            let Some(outcome) = session.report(outcome) else { continue };
            let path = match &outcome {
                Outcome::File(path) | Outcome::Sheet(path) => path,
                Outcome::Place(pose) => {
                    session.view.pose = *pose;
                    continue;
                }
            };
            session.tell(format!("Saved {}", path.display()));
            self.gallery.refresh();
            if let Outcome::Sheet(path) = outcome {
                self.gallery.enlarge(path);
            }
        }
    }

    /// Says whether to save. That waits until a text box has handed in what was being typed.
    fn shortcuts(&mut self, context: &egui::Context, session: &mut Session) -> bool {
        let presses = |modifiers, key| keys::take_presses(context, modifiers, key);
        let pressed = |modifiers, key| presses(modifiers, key) > 0;
        for _ in 0..presses(Modifiers::NONE, Key::F1) {
            session.shows_panel = !session.shows_panel;
        }
        for _ in 0..presses(Modifiers::NONE, Key::F2) {
            session.requests.push(Request::Screenshot);
        }
        let wants_save = pressed(Modifiers::COMMAND, Key::S);
        if wants_save {
            context.memory_mut(egui::Memory::stop_text_input);
        }
        if pressed(Modifiers::COMMAND, Key::O) {
            self.files.browse(session);
        }
        if session.is_typing {
            return wants_save;
        }
        self.wants_paste |= pressed(Modifiers::COMMAND, Key::V);
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            session.workbench.redo();
        }
        if pressed(Modifiers::COMMAND, Key::Z) {
            session.workbench.undo();
        }
        if pressed(Modifiers::NONE, Key::R) {
            session.workbench.regenerate();
        }
        for (key, step) in [(Key::CloseBracket, 1), (Key::OpenBracket, -1)] {
            // Many layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
            for _ in 0..presses(Modifiers::NONE, key) + presses(Modifiers::CTRL | Modifiers::ALT, key) {
                let seed = session.workbench.recipe().seed.0.wrapping_add(step);
                session.workbench.set(&["seed"], seed);
            }
        }
        if pressed(Modifiers::NONE, Key::P) {
            session.pin();
        }
        if session.pinned.is_some() {
            for _ in 0..presses(Modifiers::NONE, Key::F) {
                session.flip();
            }
        }
        wants_save
    }
}
