//! Finished pictures, and the settings that make each one repeatable.

mod cutaway;
mod image;
mod shot;
mod view;

pub use cutaway::Cutaway;
pub use image::{Image, MAX_PICTURE_SIDE};
pub use shot::Shot;
pub(crate) use shot::open_world;
pub use view::{DebugView, Quality, View};
