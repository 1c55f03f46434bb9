//! The fly camera. These are the only systems that change the [`CameraPose`](super::view::CameraPose).

mod clearance;
mod fly;
mod placement;

use bevy::prelude::*;

pub use self::fly::{FlySpeed, InputCapture, PIXELS_PER_NOTCH, TurnCamera};

pub fn plugin(app: &mut App) {
    app.add_plugins((placement::plugin, fly::plugin, clearance::plugin));
}
