//! The sections that edit the recipe.

pub mod bands;
pub mod colours;
pub mod constants;
pub mod customized;
pub mod features;
pub mod minecraft;
pub mod mods;
pub mod pack_edits;
mod pack_stack;
pub mod rivers;
pub mod terrain;
pub mod warnings;
