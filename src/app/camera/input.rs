//! The camera's input: the keys that move it, and the mouse while the cursor is held. Gestures that start with the
//! cursor free are the panel's business, since only it knows what they started on.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowFocused};

use super::{CameraSystems, OrbitRadius};
use crate::app::view::CameraPose;
use crate::lod::Pose;

const DEGREES_PER_PIXEL: f32 = 0.14;
/// How far a touchpad scrolls, in pixels, for what counts as one notch of a wheel.
pub const PIXELS_PER_NOTCH: f32 = 40.0;

/// The keys that make other keys shortcuts.
const COMMAND_KEYS: [KeyCode; 2] = if cfg!(target_os = "macos") {
    [KeyCode::SuperLeft, KeyCode::SuperRight]
} else {
    [KeyCode::ControlLeft, KeyCode::ControlRight]
};

pub fn plugin(app: &mut App) {
    let systems = (release_cursor, steer_with_held_cursor, turn, read_keys);
    app.add_message::<TurnCamera>()
        .add_message::<ScrollCamera>()
        .init_resource::<InputCapture>()
        .init_resource::<MoveKeys>()
        .add_systems(PostUpdate, systems.chain().in_set(CameraSystems::ReadInput));
}

/// Notches of the mouse wheel, away from the user. They change the speed of a flight, or the radius of an orbit.
#[derive(Message)]
pub struct ScrollCamera(pub f32);

/// Turns the camera for a movement of the mouse, in pixels to the right and down.
#[derive(Message)]
pub struct TurnCamera(pub Vec2);

/// Whether the keyboard and the mouse belong to the interface or to the camera.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct InputCapture {
    /// Keys go to a text box or a dialog, so they neither fly nor act as shortcuts.
    pub is_typing: bool,
    /// The cursor is hidden, and the mouse turns the camera with no button down.
    pub holds_cursor: bool,
}

/// What the keys ask for in this frame. The numbers are −1, 0 or 1.
#[derive(Resource, Clone, Copy, Default)]
pub struct MoveKeys {
    pub right: f64,
    pub ahead: f64,
    pub is_space_down: bool,
    pub is_shift_down: bool,
}

impl MoveKeys {
    /// Where W, A, S and D lead from `pose`. It is not normalised.
    pub fn heading(self, pose: Pose) -> DVec3 {
        let [right, _, ahead] = pose.axes().map(|axis| axis.as_dvec3());
        right * self.right + ahead * self.ahead
    }
}

/// The length of this frame, for something that moves. After a rest, the time since the last frame was not spent moving.
pub fn frame_seconds(time: &Time<Real>, was_moving: bool) -> f64 {
    time.delta_secs_f64().min(if was_moving { 0.5 } else { 1.0 / 60.0 })
}

fn release_cursor(
    mut capture: ResMut<InputCapture>,
    cursor: Single<&CursorOptions, With<PrimaryWindow>>,
    mut focus: MessageReader<WindowFocused>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
) {
    let lost_focus = focus.read().filter(|change| !change.focused).count() > 0;
    let was_held = !cursor.visible;
    if lost_focus || keys.just_pressed(KeyCode::Escape) || (was_held && buttons.just_pressed(MouseButton::Right)) {
        capture.holds_cursor = false;
    }
}

fn steer_with_held_cursor(
    capture: Res<InputCapture>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    motion: Res<AccumulatedMouseMotion>,
    wheel: Res<AccumulatedMouseScroll>,
    mut scrolls: MessageWriter<ScrollCamera>,
    mut turns: MessageWriter<TurnCamera>,
) {
    let was_held = !cursor.visible;
    if capture.holds_cursor != was_held {
        cursor.visible = !capture.holds_cursor;
        cursor.grab_mode = if capture.holds_cursor { CursorGrabMode::Locked } else { CursorGrabMode::None };
    } else if was_held {
        turns.write(TurnCamera(motion.delta));
        if wheel.delta.y != 0.0 {
            let units_per_notch = if wheel.unit == MouseScrollUnit::Line { 1.0 } else { PIXELS_PER_NOTCH };
            scrolls.write(ScrollCamera(wheel.delta.y / units_per_notch));
        }
    }
}

fn turn(mut turns: MessageReader<TurnCamera>, mut camera: ResMut<CameraPose>, radius: Res<OrbitRadius>) {
    for TurnCamera(pixels) in turns.read() {
        let degrees = *pixels * DEGREES_PER_PIXEL;
        let turned = camera.orbited(radius.0.unwrap_or(0.0), degrees.x, degrees.y);
        camera.set_if_neq(CameraPose(turned));
    }
}

#[derive(Default)]
struct HeldKeys {
    /// The keys that are down, and that went down outside any text box or shortcut.
    keys: Vec<KeyCode>,
    was_typing: bool,
}

fn read_keys(
    mut move_keys: ResMut<MoveKeys>,
    capture: Res<InputCapture>,
    keys: Res<ButtonInput<KeyCode>>,
    mut held: Local<HeldKeys>,
) {
    let is_shortcut = keys.any_pressed(COMMAND_KEYS) || keys.any_just_released(COMMAND_KEYS);
    // In a slow frame, the last letters of a text arrive together with the Enter that leaves its box.
    if held.was_typing || capture.is_typing || is_shortcut {
        held.keys.clear();
    } else {
        held.keys.extend(keys.get_just_pressed());
    }
    held.was_typing = capture.is_typing;

    let is_down = |key| held.keys.contains(&key);
    *move_keys = MoveKeys {
        right: f64::from(is_down(KeyCode::KeyD)) - f64::from(is_down(KeyCode::KeyA)),
        ahead: f64::from(is_down(KeyCode::KeyW)) - f64::from(is_down(KeyCode::KeyS)),
        is_space_down: is_down(KeyCode::Space),
        is_shift_down: is_down(KeyCode::ShiftLeft) || is_down(KeyCode::ShiftRight),
    };
    held.keys.retain(|key| keys.pressed(*key));
}
