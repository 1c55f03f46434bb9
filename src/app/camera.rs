//! The fly camera: keys, and the mouse while the cursor is held. Gestures that start with the
//! cursor free are the panel's business, since only it knows what they started on.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, RequestRedraw, WindowFocused};

use super::ExplorerSystems;
use super::session::Session;

const DEGREES_PER_PIXEL: f32 = 0.14;
/// How far a touchpad scrolls, in pixels, for what counts as one notch of a wheel.
pub const PIXELS_PER_NOTCH: f32 = 40.0;
/// In blocks a second.
pub const SPEEDS: std::ops::RangeInclusive<f64> = 2.0..=50_000.0;

/// The keys that make other keys shortcuts.
const COMMAND_KEYS: [KeyCode; 2] = if cfg!(target_os = "macos") {
    [KeyCode::SuperLeft, KeyCode::SuperRight]
} else {
    [KeyCode::ControlLeft, KeyCode::ControlRight]
};

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (look_with_held_cursor, fly).chain().in_set(ExplorerSystems::Fly));
}

impl Session {
    /// Turns the camera for a movement of the mouse.
    pub fn look(&mut self, [right, down]: [f32; 2]) {
        self.view.pose.yaw += right * DEGREES_PER_PIXEL;
        self.view.pose.pitch += down * DEGREES_PER_PIXEL;
        self.view.pose = self.view.pose.confined();
    }

    /// Changes the speed for some notches of the wheel.
    pub fn change_speed(&mut self, notches: f32) {
        self.blocks_per_second =
            (self.blocks_per_second * 1.25f64.powf(notches.into())).clamp(*SPEEDS.start(), *SPEEDS.end());
    }
}

fn look_with_held_cursor(
    mut session: ResMut<Session>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    mut focus: MessageReader<WindowFocused>,
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, wheel): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
) {
    let lost_focus = focus.read().filter(|change| !change.focused).count() > 0;
    let was_held = !cursor.visible;
    if lost_focus || keys.just_pressed(KeyCode::Escape) || (was_held && buttons.just_pressed(MouseButton::Right)) {
        session.holds_cursor = false;
    }
    if session.holds_cursor != was_held {
        cursor.visible = was_held;
        cursor.grab_mode = if was_held { CursorGrabMode::None } else { CursorGrabMode::Locked };
    } else if was_held {
        session.look(motion.delta.into());
        session.change_speed(wheel.delta.y / if wheel.unit == MouseScrollUnit::Line { 1.0 } else { PIXELS_PER_NOTCH });
    }
}

fn fly(
    mut session: ResMut<Session>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut held: Local<Vec<KeyCode>>,
    mut was_typing: Local<bool>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    // A key counts only if it went down outside any text box or shortcut. In a slow frame, the last letters
    // come together with the Enter that leaves the box.
    let was_moving = !held.is_empty();
    let is_shortcut = keys.any_pressed(COMMAND_KEYS) || keys.any_just_released(COMMAND_KEYS);
    if std::mem::replace(&mut *was_typing, session.is_typing) || session.is_typing || is_shortcut {
        held.clear();
    } else {
        held.extend(keys.get_just_pressed());
    }
    let [right, _, ahead] = session.view.pose.axes().map(|axis| axis.as_dvec3());
    let heading = |key: &KeyCode| match key {
        KeyCode::KeyW => Some(ahead),
        KeyCode::KeyS => Some(-ahead),
        KeyCode::KeyD => Some(right),
        KeyCode::KeyA => Some(-right),
        KeyCode::Space => Some(DVec3::Y),
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Some(DVec3::NEG_Y),
        _ => None,
    };
    let direction = held.iter().filter_map(heading).sum::<DVec3>().normalize_or_zero();
    if direction != DVec3::ZERO {
        // After a rest, the time since the last frame is not time spent flying.
        let seconds = time.delta_secs_f64().min(if was_moving { 0.5 } else { 1.0 / 60.0 });
        session.view.pose.at = (session.view.pose.eye() + direction * session.blocks_per_second * seconds).into();
        session.view.pose = session.view.pose.confined();
    }
    held.retain(|key| keys.pressed(*key) && heading(key).is_some());
    if direction != DVec3::ZERO {
        redraw.write(RequestRedraw);
    }
}
