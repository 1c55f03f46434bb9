//! The camera, which flies, walks or orbits. These are the only systems that change the
//! [`CameraPose`](super::view::CameraPose).

mod clearance;
mod fly;
mod input;
mod orbit;
mod placement;
mod walk;

use bevy::prelude::*;

pub use self::fly::FlySpeed;
pub use self::input::{InputCapture, PIXELS_PER_NOTCH, ScrollCamera, TurnCamera, frame_seconds};
pub use self::orbit::OrbitRadius;
use super::schedule::ExplorerSystems;

pub fn plugin(app: &mut App) {
    use CameraSystems::{Move, ReadInput};

    app.init_resource::<CameraMode>()
        .configure_sets(PostUpdate, (ReadInput, Move).chain().in_set(ExplorerSystems::Fly))
        .add_plugins((placement::plugin, input::plugin, fly::plugin, orbit::plugin, walk::plugin, clearance::plugin));
}

/// The parts of [`ExplorerSystems::Fly`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum CameraSystems {
    ReadInput,
    Move,
}

/// How the keys and the mouse move the camera.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraMode {
    #[default]
    Fly,
    /// On the ground, with gravity and collision.
    Walk,
    /// Round a pivot in the middle of the view.
    Orbit,
}

impl CameraMode {
    /// Switches to `mode`, or from that back to flying.
    pub fn toggle(&mut self, mode: Self) {
        *self = if *self == mode { Self::Fly } else { mode };
    }
}
