//! Keyboard shortcuts: counting their presses, and naming their modifier as the platform does.

use bevy_egui::egui::{Context, Event, Key, Modifiers};

/// The name of [`Modifiers::COMMAND`], as a literal for `concat!`.
#[cfg(target_os = "macos")]
macro_rules! command_key {
    () => {
        "Cmd"
    };
}

/// The name of [`Modifiers::COMMAND`], as a literal for `concat!`.
#[cfg(not(target_os = "macos"))]
macro_rules! command_key {
    () => {
        "Ctrl"
    };
}

pub(in crate::app::ui) use command_key;

/// Consumes this frame's presses of a shortcut, of which a slow frame may have several, and counts them. A key that
/// is held down counts once.
pub fn take_presses(context: &Context, shortcut_modifiers: Modifiers, shortcut_key: Key) -> usize {
    let is_press = |event: &mut Event| match event {
        Event::Key { key, modifiers, pressed: true, repeat: false, .. } => {
            *key == shortcut_key && modifiers.matches_logically(shortcut_modifiers)
        }
        _ => false,
    };
    context.input_mut(|input| input.events.extract_if(.., is_press).count())
}
