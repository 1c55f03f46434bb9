//! What the user is looking at: the camera's pose and the view settings. A [`View`] is the two together.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::offscreen::find_adapter;
use crate::lod::Pose;
use crate::picture::View;

/// Only the systems in `camera` change this. Others send [`MoveCamera`].
#[derive(Resource, Clone, Copy, PartialEq, Deref)]
pub struct CameraPose(pub Pose);

/// A [`View`] without its pose: the distance, the quality, the time of day, the cutaway and so on.
#[derive(Resource, Clone, PartialEq)]
pub struct ViewSettings(View);

impl ViewSettings {
    pub fn of(view: &View) -> Self {
        Self(View { pose: Pose::default(), ..view.clone() })
    }

    pub fn shows_biomes(&self) -> bool {
        self.0.biomes
    }

    pub fn with_pose(&self, pose: Pose) -> View {
        View { pose, ..self.0.clone() }
    }
}

/// Reads the whole [`View`].
#[derive(SystemParam)]
pub struct CurrentView<'w> {
    pose: Res<'w, CameraPose>,
    settings: Res<'w, ViewSettings>,
}

impl CurrentView<'_> {
    pub fn get(&self) -> View {
        self.settings.with_pose(self.pose.0)
    }

    /// Whether the pose or the settings have changed since this system last ran.
    pub fn is_changed(&self) -> bool {
        self.pose.is_changed() || self.settings.is_changed()
    }
}

/// Asks for the camera to jump.
#[derive(Message, Clone)]
pub enum MoveCamera {
    To(Pose),
    /// To the pose of a screenshot, with its view settings.
    Restore(View),
    /// To a scenic view of a new world. Ignored during a comparison, which needs the camera to stay.
    FrameWorld,
    /// To open space near where it is.
    LeaveGround,
}

/// What the explorer knows about the machine.
#[derive(Resource, Clone, Copy)]
pub struct Hardware {
    /// Whether the graphics adapter draws with the CPU.
    pub is_software: bool,
    /// How many threads generate terrain.
    pub threads: usize,
}

impl Hardware {
    /// Asks for the adapter that Bevy will choose.
    pub fn detect(threads: usize) -> anyhow::Result<Self> {
        Ok(Self { is_software: find_adapter()?.get_info().device_type == wgpu::DeviceType::Cpu, threads })
    }

    /// How long a frame waits for the tiles of its edit: no longer than another frame would take.
    pub fn edit_wait(self) -> Duration {
        Duration::from_millis(if self.is_software { 160 } else { 12 })
    }

    /// The view settings that the explorer starts with, and that the panel resets to.
    pub fn default_view(self) -> View {
        if self.is_software { View::for_software() } else { View::default() }
    }
}
