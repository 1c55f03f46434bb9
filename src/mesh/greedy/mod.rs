//! Binary greedy meshing: the visible faces of a tile's blocks, merged into rectangles with bit arithmetic.
//!
//! `mesher` walks the tile, `window` holds the piece that is meshed at once, and `merge` is the kernel.

mod merge;
mod mesher;
mod skirts;
mod window;

pub use mesher::Mesher;
