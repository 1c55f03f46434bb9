//! Controls that edit the recipe, for both the panel and the editor.

pub mod entries;
pub mod linked_file;
pub mod noises;
mod sliders;

pub use self::sliders::{
    RecipeForm, SliderRange, VaryRequest, dotted_key, number_value, pack_slider, range_around, setting,
};
