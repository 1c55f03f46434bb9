//! The formulas of Tectonic's types. Each reads the mod's settings by their names in formulas.

use super::Template;
use crate::datapack::read::mods::tectonic::Version::{self, V2, V3};
use crate::formula::builtins::mods::{TECTONIC_CLAMP, TECTONIC_CONSTANT, TECTONIC_NOISE};
use crate::suggest;

pub(super) static CONSTANT: Template = Template { parameters: TECTONIC_CONSTANT, formula: constant };
pub(super) static NOISE: Template = Template { parameters: TECTONIC_NOISE, formula: noise };
pub(super) static CLAMP: Template =
    Template { parameters: TECTONIC_CLAMP, formula: |_| Ok("clamp(input, min, max)".into()) };
pub(super) static CONSTANT_OF_2: Template = Template { parameters: TECTONIC_CONSTANT, formula: constant_of_2 };
pub(super) static NOISE_OF_2: Template = Template { parameters: TECTONIC_NOISE, formula: noise_of_2 };

/// The keys of `config_constant` that are simply the settings of those names.
#[rustfmt::skip]
const CONSTANTS: [&str; 19] = [
    "vertical_scale", "elevation_boost", "min_y", "max_y", "lava_tunnels", "ocean_offset", "flat_terrain_skew",
    "rolling_hills", "jungle_pillars", "ocean_depth", "deep_ocean_depth", "depth_cutoff_start", "depth_cutoff_size",
    "cheese_enabled", "cheese_additive", "noodle_enabled", "noodle_additive", "temperature_multiplier",
    "vegetation_multiplier",
];
/// The same for the options of version 2.4.
const CONSTANTS_OF_2: [&str; 6] =
    ["erosion_scale", "ocean_depth", "deep_ocean_depth", "desert_dunes", "underground_rivers", "lava_rivers"];
const NOISES: [&str; 6] = ["continents", "erosion", "ridge", "island", "temperature", "vegetation"];

fn setting(version: Version, name: &str) -> String {
    format!("`{}`", version.name_in_formulas(name))
}

fn constant(key: &str) -> Result<String, String> {
    Ok(match key {
        "underground_rivers" => format!("-{}", setting(V3, key)),
        "alternate_erosion_scale" => format!("4 * {}", setting(V3, "erosion_scale")),
        _ if CONSTANTS.contains(&key) => setting(V3, key),
        _ => "0".into(),
    })
}

fn noise(key: &str) -> Result<String, String> {
    let [scale, multiplier, offset] = ["scale", "multiplier", "offset"].map(|end| setting(V3, &format!("{key}_{end}")));
    Ok(match key {
        "continents" | "erosion" => {
            let factor = format!(" * if({}, {scale}, 1)", setting(V3, "alternate_erosion_scaling"));
            flat_noise(&scale, &factor)
        }
        "ridge" => flat_noise(&scale, ""),
        _ if NOISES.contains(&key) => format!("{} * {multiplier} + {offset}", flat_noise(&scale, "")),
        _ => return Err(suggest::unknown("noise of Tectonic", key, NOISES)),
    })
}

fn constant_of_2(option: &str) -> Result<String, String> {
    Ok(match option {
        "final_multiplier" => setting(V2, "vertical_multiplier"),
        _ if CONSTANTS_OF_2.contains(&option) => setting(V2, option),
        _ => "0".into(),
    })
}

fn noise_of_2(option: &str) -> Result<String, String> {
    Ok(flat_noise(&constant_of_2(option)?, ""))
}

/// `after_shift` is text that follows each of the two shifts.
fn flat_noise(scale: &str, after_shift: &str) -> String {
    format!("shifted_noise(noise, {scale}, 0, shift_x{after_shift}, 0, shift_z{after_shift})")
}
