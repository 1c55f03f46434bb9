//! The fly camera: keys, and the mouse while the cursor is held. Gestures that start with the
//! cursor free are the panel's business, since only it knows what they started on.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, RequestRedraw, WindowFocused};

use crate::app::schedule::ExplorerSystems;
use crate::app::view::CameraPose;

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
    let systems = ((release_cursor, steer_with_held_cursor).chain(), turn, fly);
    app.add_message::<TurnCamera>()
        .init_resource::<FlySpeed>()
        .init_resource::<InputCapture>()
        .add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::Fly));
}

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

#[derive(Resource, Clone, PartialEq)]
pub struct FlySpeed {
    pub blocks_per_second: f64,
}

impl Default for FlySpeed {
    fn default() -> Self {
        Self { blocks_per_second: 80.0 }
    }
}

impl FlySpeed {
    pub const RANGE: std::ops::RangeInclusive<f64> = 2.0..=50_000.0;

    /// Changes the speed for some notches of the mouse wheel.
    pub fn scroll(&mut self, notches: f32) {
        let speed = self.blocks_per_second * 1.25f64.powf(notches.into());
        self.blocks_per_second = speed.clamp(*Self::RANGE.start(), *Self::RANGE.end());
    }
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
    mut speed: ResMut<FlySpeed>,
    mut turns: MessageWriter<TurnCamera>,
) {
    let was_held = !cursor.visible;
    if capture.holds_cursor != was_held {
        cursor.visible = !capture.holds_cursor;
        cursor.grab_mode = if capture.holds_cursor { CursorGrabMode::Locked } else { CursorGrabMode::None };
    } else if was_held {
        turns.write(TurnCamera(motion.delta));
        if wheel.delta.y != 0.0 {
            speed.scroll(wheel.delta.y / if wheel.unit == MouseScrollUnit::Line { 1.0 } else { PIXELS_PER_NOTCH });
        }
    }
}

fn turn(mut turns: MessageReader<TurnCamera>, mut camera: ResMut<CameraPose>) {
    for TurnCamera(pixels) in turns.read() {
        let mut pose = camera.0;
        pose.yaw += pixels.x * DEGREES_PER_PIXEL;
        pose.pitch += pixels.y * DEGREES_PER_PIXEL;
        camera.set_if_neq(CameraPose(pose.confined()));
    }
}

#[derive(Default)]
struct FlightKeys {
    /// The keys that are down, and that went down outside any text box or shortcut.
    held: Vec<KeyCode>,
    was_typing: bool,
}

fn fly(
    mut camera: ResMut<CameraPose>,
    speed: Res<FlySpeed>,
    capture: Res<InputCapture>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut flight: Local<FlightKeys>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let was_moving = !flight.held.is_empty();
    let is_shortcut = keys.any_pressed(COMMAND_KEYS) || keys.any_just_released(COMMAND_KEYS);
    // In a slow frame, the last letters of a text arrive together with the Enter that leaves its box.
    if flight.was_typing || capture.is_typing || is_shortcut {
        flight.held.clear();
    } else {
        flight.held.extend(keys.get_just_pressed());
    }
    flight.was_typing = capture.is_typing;

    let [right, _, ahead] = camera.axes().map(|axis| axis.as_dvec3());
    let heading = |key: &KeyCode| match key {
        KeyCode::KeyW => Some(ahead),
        KeyCode::KeyS => Some(-ahead),
        KeyCode::KeyD => Some(right),
        KeyCode::KeyA => Some(-right),
        KeyCode::Space => Some(DVec3::Y),
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Some(DVec3::NEG_Y),
        _ => None,
    };
    let direction = flight.held.iter().filter_map(heading).sum::<DVec3>().normalize_or_zero();
    flight.held.retain(|key| keys.pressed(*key) && heading(key).is_some());
    if direction != DVec3::ZERO {
        // After a rest, the time since the last frame is not time spent flying.
        let seconds = time.delta_secs_f64().min(if was_moving { 0.5 } else { 1.0 / 60.0 });
        let mut pose = camera.0;
        pose.at = (pose.eye() + direction * speed.blocks_per_second * seconds).into();
        camera.0 = pose.confined();
        redraw.write(RequestRedraw);
    }
}
