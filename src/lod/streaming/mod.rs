//! Quadtree streaming: which tiles the cameras need, in what order, and which chunks each can see. Start at [`Stream`].
//!
//! Nothing here starts a thread or knows an engine: the caller runs [`Queue::make_next_tile`] wherever it likes.

mod culling;
mod queue;
mod residency;
mod selection;
mod stream;
mod style;
#[cfg(test)]
mod tests;
mod tile_set;

pub use culling::{CullingDetail, CullingResult, VisibleTile};
pub use queue::{Flaw, Queue};
pub use selection::{LodSettings, Viewer};
pub use stream::Stream;
pub use style::{TileRequest, TileStyle};
pub use tile_set::{DrawnTile, TileSet};
