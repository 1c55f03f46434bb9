//! Reads the JSON of single terrain files: density functions, noises and noise settings.

mod constant;
mod content;
mod function;
mod function_type;
mod noise;
mod settings;

pub(crate) use content::kind_of_content;
pub(crate) use function::{Function, SPLINE_KEY};
pub(crate) use function_type::is_known_type;
pub(crate) use noise::read_noise;
pub(crate) use settings::{DimensionType, Settings, read_heights};
