//! Reads the JSON of single terrain files: density functions, noises and noise settings.

mod constant;
mod content;
mod function;
mod noise;
mod settings;

pub(crate) use content::{format_of_content, kind_of_content};
pub(crate) use function::{Function, SPLINE_KEY, WORLD_BOTTOM, WORLD_TOP};
pub(crate) use noise::read_noise;
pub(crate) use settings::{DimensionType, Settings, VeinRule, block_of_state, read_heights};
