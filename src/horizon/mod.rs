//! Which tiles a camera needs, and in what order. Start at [`Stream`].
//!
//! Nothing here starts a thread or knows an engine: the caller runs [`Queue::work`] wherever it likes.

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

pub use landscape::{DrawnTile, Landscape, Medium};
pub use pose::{Frustum, Lens, Pose};
pub use queue::Queue;
pub use selection::{Demand, MAX_DISTANCE, MIN_DISTANCE};
pub use sight::{Scrutiny, Sight, Sighting};
pub use stream::Stream;
pub use style::{Order, Style};
pub use viewpoint::{NotFound, good_view, nearest_view, open_place, out_of_ground};
