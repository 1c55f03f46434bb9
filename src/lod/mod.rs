//! Quadtree level of detail: which tiles a camera needs, in what order, and which chunks it can see. Start at [`Stream`].
//!
//! Nothing here starts a thread or knows an engine: the caller runs [`Queue::make_next_tile`] wherever it likes.

mod camera;
mod culling;
mod pose;
mod queue;
mod residency;
#[cfg(test)]
mod seed_tests;
mod selection;
mod stream;
mod style;
#[cfg(test)]
mod tests;
mod tile_set;
mod viewpoint;

pub use camera::{CameraView, FIELD_OF_VIEW_DEGREES, Frustum, Perspective};
pub use culling::{CullingDetail, CullingResult, VisibleTile};
pub use pose::Pose;
pub use queue::{Flaw, Queue};
pub use selection::{LodSettings, MAX_DISTANCE, MIN_DISTANCE, Viewer};
pub use stream::Stream;
pub use style::{TileRequest, TileStyle};
pub use tile_set::{DrawnTile, Medium, TileSet};
pub use viewpoint::{Enclosure, NotFound, another_good_view, clear_camera, good_view, nearest_view, view_over};
