//! Built-in functions that stand for the types of mods, where no other does. The editor does not list them.

use super::arithmetic::select;
use super::builtin::Builtin;
use super::builtin::Definition::{Custom, Formula};
use super::call::{ArgumentError, Call};
use super::game::FieldType::{Bounded, Coordinate, Number, Selections, Step, Word};
use super::parameter::{Parameter, noise, value, values};
use super::position;
use super::table::{AXIS, ONE_ARGUMENT, OPERANDS, builtin, builtins};
use crate::density::{NodeId, Op};

const A: Parameter = value("a").key("argument").subject();
const NUMERATOR: Parameter = value("n").key("numerator").subject();
const DENOMINATOR: Parameter = value("d").key("denominator");
const BASE: Parameter = value("base").example("2");
// More Density Functions clamps some results, and gives another where there is none.
const LOW: Parameter = value("low").key("min_output").field(Number).example("-1");
const HIGH: Parameter = value("high").key("max_output").field(Number);
const ERROR: Parameter = value("error").key("error_argument").example("0");
const GUARDED_ARGUMENT: &[Parameter] = &[A, LOW, HIGH, ERROR];
const GUARDED_QUOTIENT: &[Parameter] = &[NUMERATOR, DENOMINATOR, LOW, HIGH, ERROR];
const REMAINDER: &[Parameter] = &[NUMERATOR, DENOMINATOR, ERROR];
const CLAMPED_GRADIENT: &[Parameter] = &[
    value("from").field(Coordinate).example("0"),
    value("to").field(Coordinate),
    value("from_value").field(Bounded),
    value("to_value").field(Bounded),
];

// Tectonic's types stand for formulas that their keys choose, so they have parameters and no function.
const KEY: Parameter = value("key").field(Word);
pub(crate) const TECTONIC_CONSTANT: &[Parameter] = &[KEY];
pub(crate) const TECTONIC_NOISE: &[Parameter] = &[KEY, noise(), value("shift_x"), value("shift_z")];
pub(crate) const TECTONIC_CLAMP: &[Parameter] = &[value("input"), value("min"), value("max")];

builtins! {
    pub(super) MOD_BUILTINS:
    COORDINATE = builtin("coordinate", &[AXIS], Custom(|call| Ok(call.graph.coordinate(call.axis(0)))))
        .help("The block's position along an axis");
    SQRT_OR_ZERO = builtin("sqrt_or_zero", ONE_ARGUMENT, Formula("if(a, sqrt(max(a, 0)), 0)"))
        .help("The square root, or 0 below 0");
    DIVIDE_OR_ZERO = builtin("divide_or_zero", OPERANDS, Formula("if(abs(b), a / b, 0)")).help("a / b, or 0 where b is 0");
    FLAT_DOMAIN_WARP = builtin(
            "flat_domain_warp",
            &[value("input").subject(), value("warp_x"), value("warp_z")],
            Formula("domain_warp(input, warp_x, 0, warp_z)"),
        )
        .help("The input at a column that is moved by whole blocks");

    LITHOSTITCHED_MIX = builtin(
            "lithostitched_mix",
            &[value("input").subject(), value("a").key("argument1"), value("b").key("argument2")],
            Formula("if(input, if(1 - input, a * (1 - input) + b * input, b), a)"),
        )
        .help("Blends from a at 0 to b at 1, and no further");
    LITHOSTITCHED_SELECT = builtin(
            "lithostitched_select",
            &[value("input").subject(), values("selections").field(Selections).example("[0, 1, 2]"), value("fallback")],
            Custom(lithostitched_select),
        )
        .help("Of a list of lowest, highest and function in turn, the first function whose range holds the input");
    LITHOSTITCHED_SHIFT = builtin(
            "lithostitched_shift",
            &[value("input").subject(), value("shift_x"), value("shift_y"), value("shift_z")],
            Custom(position::lithostitched_shift),
        )
        .help("The input at a moved position, which is truncated");

    MOREDFS_RADIUS = builtin("moredfs_radius", &[], Formula("length(x, z)")).help("The distance from x = 0 and z = 0");
    MOREDFS_POLAR_COORDS = builtin("moredfs_polar_coords", &[], Formula("atan2(x, z)")).help("The angle round the origin");
    MOREDFS_ASIN = builtin("moredfs_asin", ONE_ARGUMENT, Formula("atan2(a, sqrt(1 - square(a)))")).help("The arc sine");
    MOREDFS_ACOS = builtin("moredfs_acos", ONE_ARGUMENT, Formula("atan2(sqrt(1 - square(a)), a)")).help("The arc cosine");
    MOREDFS_ATAN = builtin("moredfs_atan", ONE_ARGUMENT, Formula("atan2(a, 1)")).help("The arc tangent");
    MOREDFS_SIGMOID = builtin("moredfs_sigmoid", ONE_ARGUMENT, Formula("1 / (1 + exp(-a))")).help("Eases a into 0 to 1");
    MOREDFS_SQRT = builtin("moredfs_sqrt", &[A, ERROR], Formula("if(-a, error, sqrt(max(a, 0)))"))
        .help("The square root, or the error value below 0");
    MOREDFS_DIV = builtin("moredfs_div", GUARDED_QUOTIENT, Formula("if(abs(d), clamp(n / d, low, high), error)"))
        .help("n / d, clamped, or the error value where d is 0");
    MOREDFS_RECIPROCAL =
        builtin("moredfs_reciprocal", &[DENOMINATOR, LOW, HIGH, ERROR], Formula("moredfs_div(1, d, low, high, error)"))
            .help("1 / d, clamped, or the error value where d is 0");
    MOREDFS_FLOOR_DIV = builtin(
            "moredfs_floor_div",
            GUARDED_QUOTIENT,
            Formula("if(abs(floor(d)), clamp(floor(floor(n) / floor(d)), low, high), error)"),
        )
        .help("The whole quotient of the whole parts, clamped");
    MOREDFS_FLOOR_MOD = builtin("moredfs_floor_mod", REMAINDER, Formula("if(abs(floor(d)), floor(n) % floor(d), error)"))
        .help("The remainder of the whole parts, with the sign of d");
    MOREDFS_REM = builtin("moredfs_rem", REMAINDER, Formula("if(abs(d), n - d * truncate(n / d), error)"))
        .help("The remainder, with the sign of n");
    // A quotient that ends in a half goes to the even number.
    MOREDFS_IEEE_REM = builtin(
            "moredfs_ieee_rem",
            REMAINDER,
            Formula("if(abs(d), n - d * if(abs(fract(n / d) - 0.5), round(n / d), 2 * round(n / d / 2)), error)"),
        )
        .help("The distance from the nearest multiple of d");
    MOREDFS_POWER = builtin(
            "moredfs_power",
            &[BASE.subject(), value("exponent"), LOW, HIGH, ERROR],
            Formula(
                "if(abs(exponent),
                    if(abs(exponent - 1),
                       if(1 + abs(pow(base, exponent)), clamp(pow(base, exponent), low, high), error),
                       base),
                    1)",
            ),
        )
        .help("The power, clamped, or the error value where there is none");
    MOREDFS_LN = builtin("moredfs_ln", GUARDED_ARGUMENT, Formula("if(a, clamp(log(a), low, high), error)"))
        .help("The natural logarithm, clamped");
    MOREDFS_LOG2 =
        builtin("moredfs_log2", GUARDED_ARGUMENT, Formula("if(a, clamp(log(a) * 1.4426950408889634, low, high), error)"))
            .help("The binary logarithm, clamped");
    // The logarithm of a power of 2 may be rounded either way, so the nearest exponent is tested.
    MOREDFS_LOG2_FLOOR = builtin(
            "moredfs_log2_floor",
            GUARDED_ARGUMENT,
            Formula(
                "if(a, clamp(round(log(a) / log(2)) - (a < pow(2, round(log(a) / log(2)))), low, high), error)",
            ),
        )
        .help("The binary exponent, clamped");
    MOREDFS_LOG = builtin(
            "moredfs_log",
            &[A, BASE, LOW, HIGH, ERROR],
            Formula("if(min(a, base, abs(base - 1)), clamp(log(a) / log(base), low, high), error)"),
        )
        .help("The logarithm to a base, clamped");
    MOREDFS_X_GRADIENT = builtin(
            "moredfs_x_gradient",
            CLAMPED_GRADIENT,
            Formula("lerp(clamp((x - from) / (to - from), 0, 1), from_value, to_value)"),
        )
        .help("A straight ramp in x, level beyond its ends");
    MOREDFS_Z_GRADIENT = builtin(
            "moredfs_z_gradient",
            CLAMPED_GRADIENT,
            Formula("lerp(clamp((z - from) / (to - from), 0, 1), from_value, to_value)"),
        )
        .help("A straight ramp in z, level beyond its ends");
    CENTRAL_DIFFERENCE = builtin(
            "central_difference",
            &[A, value("dx"), value("dy").example("0"), value("dz").example("0")],
            Formula(
                "if(dx + dy + dz,
                    (domain_warp(a, dx, dy, dz) - domain_warp(a, -dx, -dy, -dz)) / (2 * (dx + dy + dz)),
                    0)",
            ),
        )
        .help("The slope of a over a step to either side along one axis, or 0 for a step of 0");
    MOREDFS_GRADIENT_MAGNITUDE = builtin(
            "moredfs_gradient_magnitude",
            &[A, step("step_x"), step("step_y"), step("step_z")],
            Formula(
                "if(sign(step_x) + sign(step_y) + sign(step_z) - 1,
                    length(central_difference(a, step_x, 0, 0),
                           central_difference(a, 0, step_y, 0),
                           central_difference(a, 0, 0, step_z)),
                    central_difference(a, step_x, step_y, step_z))",
            ),
        )
        .help("How steep a is along the axes whose step is not 0. Along only one, it has a sign");
    MOREDFS_DERIVATIVE = builtin(
            "moredfs_derivative",
            &[
                A,
                step("step_x").key("component_x.step"),
                value("along_x").key("component_x.direction"),
                step("step_y").key("component_y.step"),
                value("along_y").key("component_y.direction"),
                step("step_z").key("component_z.step"),
                value("along_z").key("component_z.direction"),
            ],
            Formula(
                "divide_or_zero(central_difference(a, step_x, 0, 0) * along_x
                                + central_difference(a, 0, step_y, 0) * along_y
                                + central_difference(a, 0, 0, step_z) * along_z,
                                length(along_x, along_y, along_z))",
            ),
        )
        .help("The slope of a in a direction");
}

const fn step(name: &'static str) -> Parameter {
    value(name).field(Step)
}

fn lithostitched_select(call: &mut Call) -> Result<NodeId, ArgumentError> {
    let input = call.value(0);
    let (selections, []) = call.list(1).as_chunks() else {
        return Err(ArgumentError { index: 1, message: "expected a lowest, a highest and a function in turn".into() });
    };
    let mut chosen = call.value(2);
    for &[lowest, highest, function] in selections.iter().rev() {
        let up_to_highest = call.graph.add(Op::IfBelow, &[highest, input, chosen, function]);
        chosen = select(call.graph, input, &[lowest], &[chosen, up_to_highest]);
    }
    Ok(chosen)
}
