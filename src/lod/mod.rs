//! Quadtree level of detail: which tiles a camera needs, in what order, and which chunks it can see. Start at [`Stream`].
//!
//! Nothing here starts a thread or knows an engine: the caller runs [`Queue::make_next_tile`] wherever it likes.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports, reason = "only the explorer uses every part"))]

#[cfg(any(feature = "bevy", feature = "cli", test))]
mod camera;
#[cfg(any(feature = "bevy", test))]
mod culling;
mod limits;
mod medium;
mod pose;
#[cfg(any(feature = "bevy", test))]
mod queue;
#[cfg(any(feature = "bevy", test))]
mod residency;
#[cfg(test)]
mod seed_tests;
#[cfg(any(feature = "bevy", test))]
mod selection;
#[cfg(any(feature = "bevy", test))]
mod stream;
#[cfg(any(feature = "bevy", test))]
mod style;
#[cfg(test)]
mod tests;
#[cfg(any(feature = "bevy", test))]
mod tile_set;
#[cfg(any(feature = "cli", test))]
mod viewpoint;

#[cfg(any(feature = "bevy", feature = "cli", test))]
pub use camera::{CameraView, FIELD_OF_VIEW_DEGREES, Perspective};
#[cfg(any(feature = "bevy", test))]
pub use culling::{CullingDetail, CullingResult, VisibleTile};
pub use limits::{MAX_DISTANCE, MIN_DISTANCE};
pub use medium::Medium;
pub use pose::Pose;
#[cfg(any(feature = "bevy", test))]
pub use queue::{Flaw, Queue};
#[cfg(any(feature = "bevy", test))]
pub use selection::{LodSettings, Viewer};
#[cfg(any(feature = "bevy", test))]
pub use stream::Stream;
#[cfg(any(feature = "bevy", test))]
pub use style::{TileRequest, TileStyle};
#[cfg(any(feature = "bevy", test))]
pub use tile_set::{DrawnTile, TileSet};
#[cfg(any(feature = "cli", test))]
pub use viewpoint::{Enclosure, another_good_view, clear_camera, good_view, nearest_view, view_over};
