//! The sections that change the picture, and leave the recipe alone.

pub mod camera;
pub mod camera_mode;
pub mod comparison;
pub mod cutaway;
pub mod film;
pub mod screenshots;
pub mod settings;
