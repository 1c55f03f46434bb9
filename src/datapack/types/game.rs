//! The game's own types of density function.
//!
//! Where several rows have one id and the same fields, the first is read, and the others are only written.

use super::{FunctionType, call};
use crate::datapack::version::Format;
use crate::formula::builtins::table::*;

const V26_3: Format = Format::V26_3;
const NO_SHIFTS: &[(&str, f64)] = &[("shift_x", 0.0), ("shift_y", 0.0), ("shift_z", 0.0)];
const GRADIENT_KEYS: &[&str] = &["axis", "from_coordinate", "to_coordinate", "from_value", "to_value", "tiling"];

/// The object within a `spline`, and any spline that is the value of a point. It has no `type`.
pub(crate) static SPLINE_BODY: FunctionType = call("minecraft:spline", &SPLINE);

pub(super) static TYPES: &[FunctionType] = &[
    // In every version.
    call("minecraft:add", &ADD),
    call("minecraft:mul", &MUL),
    call("minecraft:min", &MIN),
    call("minecraft:max", &MAX),
    call("minecraft:abs", &ABS),
    call("minecraft:square", &SQUARE),
    call("minecraft:cube", &CUBE),
    call("minecraft:half_negative", &HALF_NEGATIVE),
    call("minecraft:quarter_negative", &QUARTER_NEGATIVE),
    call("minecraft:squeeze", &SQUEEZE),
    call("minecraft:clamp", &CLAMP),
    call("minecraft:range_choice", &RANGE_CHOICE),
    call("minecraft:spline", &SPLINE_HOLDER),
    call("minecraft:noise", &NOISE),
    call("minecraft:old_blended_noise", &OLD_BLENDED_NOISE),
    call("minecraft:blend_density", &BLEND_DENSITY),
    call("minecraft:blend_alpha", &BLEND_ALPHA),
    call("minecraft:blend_offset", &BLEND_OFFSET),
    call("minecraft:beardifier", &BEARDIFIER),
    // Added or removed before 26.3.
    call("minecraft:find_top_surface", &FIND_TOP_SURFACE).since(Format::V1_21_9),
    call("minecraft:interval_select", &INTERVAL_SELECT).since(Format::V26_2),
    call("minecraft:weird_scaled_sampler", &WEIRD_SCALED_SAMPLER).until(Format::V26_2),
    // Up to 26.2.
    call("minecraft:constant", &CONSTANT).until(V26_3),
    call("minecraft:invert", &INVERT).since(Format::V1_21_9).until(V26_3),
    call("minecraft:y_clamped_gradient", &Y_CLAMPED_GRADIENT).until(V26_3),
    call("minecraft:shifted_noise", &SHIFTED_NOISE).until(V26_3),
    call("minecraft:shift", &SHIFT).until(V26_3),
    call("minecraft:shift_a", &SHIFT_A).until(V26_3),
    call("minecraft:shift_b", &SHIFT_B).until(V26_3),
    call("minecraft:end_islands", &END_ISLANDS).until(V26_3),
    call("minecraft:interpolated", &INTERPOLATED).until(V26_3),
    call("minecraft:flat_cache", &FLAT_CACHE).until(V26_3),
    call("minecraft:cache_2d", &CACHE_2D).until(V26_3),
    call("minecraft:cache_once", &CACHE_ONCE).until(V26_3),
    call("minecraft:cache_all_in_cell", &CACHE_ALL_IN_CELL).until(V26_3),
    // From 26.3.
    call("minecraft:constant", &CONSTANT).since(V26_3).keys(&["value"]),
    call("minecraft:sub", &SUBTRACT).since(V26_3),
    call("minecraft:div", &DIVIDE).since(V26_3),
    call("minecraft:reciprocal", &INVERT).since(V26_3),
    call("minecraft:negate", &NEGATE).since(V26_3),
    call("minecraft:sqrt", &SQRT).since(V26_3),
    call("minecraft:log", &LOG).since(V26_3),
    call("minecraft:sign", &SIGN).since(V26_3),
    call("minecraft:pow", &POW).since(V26_3).keys(&["base", "exponent"]),
    call("minecraft:floor", &FLOOR).since(V26_3),
    call("minecraft:floor", &FLOOR_TO).since(V26_3),
    call("minecraft:ceil", &CEIL).since(V26_3),
    call("minecraft:ceil", &CEIL_TO).since(V26_3),
    call("minecraft:round", &ROUND).since(V26_3),
    call("minecraft:round", &ROUND_TO).since(V26_3),
    call("minecraft:truncate", &TRUNCATE).since(V26_3),
    call("minecraft:truncate", &TRUNCATE_TO).since(V26_3),
    call("minecraft:lerp", &LERP).since(V26_3).keys(&["alpha", "first", "second"]),
    call("minecraft:gradient", &GRADIENT).since(V26_3),
    call("minecraft:gradient", &GRADIENT).since(V26_3).keys(GRADIENT_KEYS),
    call("minecraft:distance_to_point", &DISTANCE_TO_POINT).since(V26_3),
    call("minecraft:slice", &SLICE).since(V26_3),
    call("minecraft:noise", &SHIFTED_NOISE).since(V26_3).defaults(NO_SHIFTS),
    call("minecraft:shift", &SHIFT).since(V26_3).keys(&["noise"]),
    call("minecraft:shift_a", &SHIFT_A).since(V26_3).keys(&["noise"]),
    call("minecraft:shift_b", &SHIFT_B).since(V26_3).keys(&["noise"]),
    call("minecraft:end_outer_islands", &END_OUTER_ISLANDS).since(V26_3),
    call("minecraft:cache", &CACHE).since(V26_3),
    call("minecraft:cache", &CACHE_2D).since(V26_3),
    call("minecraft:cache", &CACHE_ONCE).since(V26_3),
    call("minecraft:cache", &CACHE_ALL_IN_CELL).since(V26_3),
    call("minecraft:interpolated", &INTERPOLATED).since(V26_3).until(Format::V26_4_SNAPSHOT_5).keys(&[
        "input",
        "cell_size_xz",
        "cell_size_y",
    ]),
    // From 26.4.
    call("minecraft:upscale", &UPSCALE).since(Format::V26_4_SNAPSHOT_5),
    call("minecraft:domain_warp", &DOMAIN_WARP).since(Format::V26_4_SNAPSHOT_6).defaults(&[
        ("offset_x", 0.0),
        ("offset_y", 0.0),
        ("offset_z", 0.0),
    ]),
];
