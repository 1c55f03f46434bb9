//! The types of density function that mods add.

use super::{FunctionType, call, name, tectonic, template};
use crate::datapack::read::mods::{ORIGINAL_MARKER, WRAPPED_MARKER};
use crate::formula::builtins::mods::*;
use crate::formula::builtins::table::{
    ATAN2, CACHE, CEIL, CLAMP, COS, DOMAIN_WARP, FLOOR, INVERT, NEGATE, ROUND, SIGN, SIN, SUBTRACT, TAN,
};

/// The optional fields of More Density Functions: the limits of a result, and the value where there is none.
const GUARDS: &[(&str, f64)] = &[("min_output", -1.0), ("max_output", 1.0), ("error_argument", 0.0)];
const SHIFT_KEYS: &[&str] = &["argument", "shift_x", "shift_y", "shift_z"];
/// A step of 0 leaves an axis out.
const NO_STEPS: &[(&str, f64)] = &[("step_x", 0.0), ("step_y", 0.0), ("step_z", 0.0)];
const NO_COMPONENTS: &[(&str, f64)] = &[
    ("component_x.step", 0.0),
    ("component_x.direction", 0.0),
    ("component_y.step", 0.0),
    ("component_y.direction", 0.0),
    ("component_z.step", 0.0),
    ("component_z.direction", 0.0),
];

pub(super) static TYPES: &[FunctionType] = &[
    // Lithostitched.
    name(WRAPPED_MARKER, WRAPPED_MARKER),
    name(ORIGINAL_MARKER, ORIGINAL_MARKER),
    call("lithostitched:axis", &COORDINATE),
    call("lithostitched:floor", &FLOOR),
    call("lithostitched:ceil", &CEIL),
    call("lithostitched:sin", &SIN),
    call("lithostitched:cos", &COS),
    call("lithostitched:sqrt", &SQRT_OR_ZERO),
    call("lithostitched:mix", &LITHOSTITCHED_MIX),
    call("lithostitched:select", &LITHOSTITCHED_SELECT),
    call("lithostitched:shift", &LITHOSTITCHED_SHIFT),
    // Tectonic 3, and then 2.4.
    template("tectonic:config_constant", &tectonic::CONSTANT),
    template("tectonic:config_noise", &tectonic::NOISE),
    template("tectonic:config_clamp", &tectonic::CLAMP),
    call("tectonic:invert", &INVERT),
    template("tectonic:config", &tectonic::CONSTANT_OF_2).keys(&["option"]),
    template("tectonic:config_noise", &tectonic::NOISE_OF_2).keys(&["option", "noise", "shift_x", "shift_z"]),
    // More Density Functions.
    name("moredfs:x", "x"),
    name("moredfs:y", "y"),
    name("moredfs:z", "z"),
    call("moredfs:radius", &MOREDFS_RADIUS),
    call("moredfs:polar_coords", &MOREDFS_POLAR_COORDS),
    call("moredfs:subtract", &SUBTRACT),
    call("moredfs:negate", &NEGATE),
    call("moredfs:signum", &SIGN),
    call("moredfs:sine", &SIN),
    call("moredfs:sin", &SIN),
    call("moredfs:cos", &COS),
    call("moredfs:tan", &TAN),
    call("moredfs:asin", &MOREDFS_ASIN),
    call("moredfs:acos", &MOREDFS_ACOS),
    call("moredfs:atan", &MOREDFS_ATAN),
    call("moredfs:vector_angle", &ATAN2).keys(&["argument1", "argument2"]),
    call("moredfs:floor", &FLOOR),
    call("moredfs:ceil", &CEIL),
    call("moredfs:round", &ROUND),
    call("moredfs:sigmoid", &MOREDFS_SIGMOID),
    call("moredfs:clamp", &CLAMP).keys(&["argument", "min", "max"]),
    call("moredfs:sqrt", &MOREDFS_SQRT).defaults(GUARDS),
    call("moredfs:div", &MOREDFS_DIV).defaults(GUARDS),
    call("moredfs:reciprocal", &MOREDFS_RECIPROCAL).defaults(GUARDS),
    call("moredfs:floor_div", &MOREDFS_FLOOR_DIV).defaults(GUARDS),
    call("moredfs:floor_mod", &MOREDFS_FLOOR_MOD).defaults(GUARDS),
    call("moredfs:rem", &MOREDFS_REM).defaults(GUARDS),
    call("moredfs:ieee_rem", &MOREDFS_IEEE_REM).defaults(GUARDS),
    call("moredfs:power", &MOREDFS_POWER).defaults(GUARDS),
    call("moredfs:ln", &MOREDFS_LN).defaults(GUARDS),
    call("moredfs:log2", &MOREDFS_LOG2).defaults(GUARDS),
    call("moredfs:log2_floor", &MOREDFS_LOG2_FLOOR).defaults(GUARDS),
    call("moredfs:log", &MOREDFS_LOG).defaults(GUARDS),
    call("moredfs:x_clamped_gradient", &MOREDFS_X_GRADIENT).keys(&["from_x", "to_x", "from_value", "to_value"]),
    call("moredfs:z_clamped_gradient", &MOREDFS_Z_GRADIENT).keys(&["from_z", "to_z", "from_value", "to_value"]),
    call("moredfs:profiler", &CACHE),
    call("moredfs:shift_df", &DOMAIN_WARP).keys(SHIFT_KEYS),
    call("moredfs:shift", &DOMAIN_WARP).keys(SHIFT_KEYS),
    call("moredfs:gradient_magnitude", &MOREDFS_GRADIENT_MAGNITUDE).defaults(NO_STEPS),
    call("moredfs:derivative", &MOREDFS_DERIVATIVE).defaults(NO_COMPONENTS),
    // Larion.
    name("larion:x", "x"),
    name("larion:z", "z"),
    call("larion:div", &DIVIDE_OR_ZERO),
    call("larion:sqrt", &SQRT_OR_ZERO),
    call("larion:signum", &SIGN),
    call("larion:sine", &SIN),
    call("larion:flat_domain_warp", &FLAT_DOMAIN_WARP),
];
