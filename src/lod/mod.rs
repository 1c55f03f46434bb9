//! Level of detail and cameras: `streaming` loads tiles around a camera, and `viewpoint` places one.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports, reason = "only the explorer uses every part"))]

mod camera;
mod limits;
mod medium;
mod pose;
#[cfg(any(feature = "bevy", test))]
mod streaming;
#[cfg(any(feature = "cli", test))]
mod viewpoint;

pub use camera::{CameraView, FIELD_OF_VIEW_DEGREES, Frustum, Perspective};
pub use limits::{MAX_DISTANCE, MIN_DISTANCE};
pub use medium::Medium;
pub use pose::Pose;
#[cfg(any(feature = "bevy", test))]
pub use streaming::*;
#[cfg(any(feature = "cli", test))]
pub use viewpoint::*;
