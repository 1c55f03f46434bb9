//! The tab that lists the keys.

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;

use crate::app::ui::common::keys::command_key;
use crate::app::ui::common::widgets::row;

const KEYS: [(&str, &str); 16] = [
    ("W A S D", "Move"),
    ("Space, Shift", "Up, down; on foot jump, run"),
    ("G", "Walk or fly"),
    ("O", "Orbit or fly"),
    ("Drag", "Look"),
    ("Click, then Esc", "Look with the mouse held"),
    ("Wheel", "Speed; in orbit zoom"),
    ("R", "Regenerate"),
    ("], [", "Next seed, previous seed"),
    ("F1", "Hide the tools"),
    ("F2", "Screenshot"),
    ("P, then F", "Pin as A, flip A and B"),
    (concat!(command_key!(), "+Z, ", command_key!(), "+Y"), "Undo, redo"),
    (concat!(command_key!(), "+O, ", command_key!(), "+S"), "Open, save"),
    (concat!(command_key!(), "+V"), "Paste a 1.8 preset"),
    ("Right click", "Pictures of a slider's range"),
];

pub fn show(InMut(ui): InMut<Ui>) {
    for (keys, action) in KEYS {
        row(ui, keys, action, |ui, _| ui.weak(action));
    }
}
