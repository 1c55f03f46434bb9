//! Adjusts what bevy_egui has gathered before egui sees it, so that the panel behaves the same at
//! any frame rate, and sleeps when nothing happens.

use bevy::prelude::*;
use bevy_egui::EguiInput;
use bevy_egui::egui::Event::{Key, ModifiersChanged, MouseWheel, PointerButton, PointerGone, PointerMoved, Text};
use bevy_egui::egui::{Event, Modifiers};

use crate::app::camera::COMMAND_KEYS;
use crate::app::session::Session;

#[derive(Default)]
pub struct Carried {
    modifiers: Modifiers,
    held_cursor: bool,
    events: Vec<Event>,
}

pub fn adjust(
    session: Res<Session>,
    keys: Res<ButtonInput<KeyCode>>,
    mut input: Single<&mut EguiInput>,
    mut carried: Local<Carried>,
) {
    // bevy_egui gives every key the modifiers of the frame's end, when a quick Ctrl+Z is already over.
    let had_command = keys.any_just_released(COMMAND_KEYS);
    input.events.retain_mut(|event| match event {
        // It also sends this every frame, and any event makes egui ask for another frame.
        ModifiersChanged(now) => std::mem::replace(&mut carried.modifiers, *now) != *now,
        // A held cursor is invisible but may still be over the panel, which must not react to it.
        PointerMoved(_) | PointerButton { .. } | MouseWheel { .. } => !session.holds_cursor,
        Key { modifiers, .. } if had_command => {
            modifiers.command = true;
            modifiers.shift |= keys.any_just_released([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
            true
        }
        // Windows reports AltGr as Ctrl and Alt, but that gives no plain letter.
        Text(text) => !(had_command && text.bytes().all(|byte| byte.is_ascii_alphabetic())),
        _ => true,
    });
    if !std::mem::replace(&mut carried.held_cursor, session.holds_cursor) && session.holds_cursor {
        input.events.push(PointerGone);
    }

    input.events.splice(..0, std::mem::take(&mut carried.events));
    let length = one_step(&input.events);
    carried.events = input.events.split_off(length);
}

/// How many of `events` egui can take in one frame. It sees a drag only if the press, the movement
/// and the release come in frames of their own.
fn one_step(events: &[Event]) -> usize {
    match events.iter().position(|event| matches!(event, PointerButton { .. })) {
        Some(0) => 1,
        Some(first_button) => first_button,
        None => events.len(),
    }
}
