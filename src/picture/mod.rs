//! Screenshots: a [`Shot`] is the recipe and the [`View`] that a screenshot carries, and an [`Image`] is its pixels.

mod cutaway;
mod image;
mod shot;
mod view;

pub use cutaway::{Cutaway, ParseCutawayError};
pub use image::{Image, MAX_PICTURE_SIDE};
pub use shot::Shot;
pub(crate) use shot::open_world;
pub use view::{DebugView, Quality, View};

pub use crate::lod::Pose;
