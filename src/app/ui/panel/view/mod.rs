//! The sections that change the picture, and leave the recipe alone.

pub mod camera;
pub mod comparison;
pub mod cutaway;
pub mod screenshots;
pub mod settings;
