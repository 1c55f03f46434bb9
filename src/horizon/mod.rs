//! Which tiles a camera needs, and in what order. Start at [`Stream`].
//!
//! Nothing here starts a thread or knows an engine: the caller runs [`Queue::work`] wherever it likes.

mod clearance;
mod cover;
mod landscape;
mod pose;
mod prospect;
mod queue;
mod selection;
mod sight;
mod stream;
mod style;
#[cfg(test)]
mod tests;
mod viewpoint;

pub use clearance::{Enclosure, clear_camera};
pub use landscape::{DrawnTile, Landscape, Medium};
pub use pose::{Frustum, Lens, Pose};
pub use queue::Queue;
pub use selection::{Demand, MAX_DISTANCE, MIN_DISTANCE};
pub use sight::{Scrutiny, Sight, Sighting};
pub use stream::Stream;
pub use style::{Order, Style};
pub use viewpoint::{NotFound, another_good_view, good_view, nearest_view, view_over};
