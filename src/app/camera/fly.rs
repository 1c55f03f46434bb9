//! Flight by the keys. An orbiting camera flies too, and takes its pivot along.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::input::{MoveKeys, frame_seconds};
use super::{CameraMode, CameraSystems, ScrollCamera};
use crate::app::view::CameraPose;
use crate::lod::Pose;

pub fn plugin(app: &mut App) {
    let systems = (change_speed, fly.run_if(not(resource_equals(CameraMode::Walk))));
    app.init_resource::<FlySpeed>().add_systems(PostUpdate, systems.chain().in_set(CameraSystems::Move));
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
}

fn change_speed(mut scrolls: MessageReader<ScrollCamera>, mode: Res<CameraMode>, mut speed: ResMut<FlySpeed>) {
    for ScrollCamera(notches) in scrolls.read().filter(|_| *mode == CameraMode::Fly) {
        let faster = speed.blocks_per_second * 1.25f64.powf((*notches).into());
        speed.blocks_per_second = faster.clamp(*FlySpeed::RANGE.start(), *FlySpeed::RANGE.end());
    }
}

fn fly(
    mut camera: ResMut<CameraPose>,
    mode: Res<CameraMode>,
    speed: Res<FlySpeed>,
    keys: Res<MoveKeys>,
    time: Res<Time<Real>>,
    mut was_moving: Local<bool>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    // A pivot that is on the ground should stay there.
    let pitch = if *mode == CameraMode::Orbit { 0.0 } else { camera.pitch };
    let rise = f64::from(keys.is_space_down) - f64::from(keys.is_shift_down);
    let direction = (keys.heading(Pose { pitch, ..camera.0 }) + DVec3::Y * rise).normalize_or_zero();
    let seconds = frame_seconds(&time, *was_moving);
    *was_moving = direction != DVec3::ZERO;
    if *was_moving {
        let eye = camera.eye() + direction * speed.blocks_per_second * seconds;
        camera.0 = Pose { at: eye.into(), ..camera.0 }.confined();
        redraw.write(RequestRedraw);
    }
}
