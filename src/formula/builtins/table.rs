//! The table of built-in functions. To add one, add an entry.
//!
//! The simplest definition is a formula over the parameters, as `lerp` has: packs can then hold the function too,
//! even for a version of the game that has no type for it. `datapack/types` says which types there are.

use std::ops::RangeInclusive;

use super::builtin::Definition::{Binary, Custom, Formula, Identity, Transcendental, Unary};
use super::builtin::{Arity, Builtin, Definition, Lower};
use super::game::FieldType::{self, Bounded, Coordinate, Height, InlineFunction, Number, Step, Thresholds};
use super::game::Rewrite;
use super::mods::MOD_BUILTINS;
use super::noises::Rarity;
use super::parameter::{
    Parameter, ParameterType, constant, constant_in, flat_value, noise, points, value, values, whole_in, word,
};
use super::slider::SliderRange::{self, Centred, Fixed, Ratio, Scale};
use super::{arithmetic, gradient, landforms, nearby, noises, position, upscale};
use crate::density::Transcendental::{Atan2, Cos, Exp, Log, Sin, Tan};
use crate::density::{Axis, BinaryOp, Cache, UnaryOp};
use crate::noise::StackSettings;

/// Defines a static for each entry, by which other code refers to it, and the list of them all.
macro_rules! builtins {
    ($(#[$doc:meta])* $visibility:vis $list:ident: $($id:ident = $builtin:expr;)*) => {
        $(pub(crate) static $id: Builtin = $builtin;)*

        $(#[$doc])*
        $visibility static $list: &[&Builtin] = &[$(&$id),*];
    };
}
pub(super) use builtins;

pub(super) const ONE_ARGUMENT: &[Parameter] = &[value("a").key("argument").subject()];
const NOISE_ARGUMENT: &[Parameter] = &[noise().key("argument")];
const FIRST_OPERAND: Parameter = value("a").key("argument1").subject();
const SECOND_OPERAND: Parameter = value("b").key("argument2");
pub(super) const OPERANDS: &[Parameter] = &[FIRST_OPERAND, SECOND_OPERAND];
const SMOOTH_OPERANDS: &[Parameter] = &[FIRST_OPERAND, SECOND_OPERAND, value("k")];
const CELL_SIZE: &[Parameter] = &[cell_size("width").key("cell_size_xz"), cell_size("height").key("cell_size_y")];
const TO_MULTIPLE: &[Parameter] = &[value("a").key("input").subject(), value("multiple").example("4")];
const TILING: &[Parameter] = &[word("tiling", &gradient::TILINGS)];
pub(super) const AXIS: Parameter = word("axis", &["x", "y", "z"]).example("\"y\"");
const COORDINATES: RangeInclusive<f64> = i32::MIN as f64..=i32::MAX as f64;
const GULLY_WAVELENGTH: Parameter = constant_in("wavelength", 1.0..=1e6).example("160");
const GULLY_OCTAVES: Parameter = whole_in("octaves", 1.0..=12.0).example("5");
const XZ_SCALE: Parameter = value("xz_scale").field(Number).slider(NARROWS, Scale);
const Y_SCALE: Parameter = value("y_scale").field(Number).slider(FLATTENS, Scale);
const BLENDED_SCALES: RangeInclusive<f64> = 0.001..=1000.0;
const BLENDED_SLIDER: SliderRange = Ratio { min: *BLENDED_SCALES.start(), max: *BLENDED_SCALES.end() };
/// How far `nearby` may look, in blocks.
const OFFSETS: RangeInclusive<f64> = -1_048_576.0..=1_048_576.0;

// The help of sliders that several parameters share.
const SCALES_OTHER: &str = "Farther from 0 makes the other factor count for more";
const RAISES_LIMIT: &str = "Larger raises this limit";
const RAISES_END: &str = "Larger moves this end up";
const RAISES_RANGE: &str = "Larger moves this end of the range up";
const NARROWS: &str = "Larger makes the noise's features narrower";
const FLATTENS: &str = "Larger makes the noise's features flatter";
const SLOWS_SWITCHING: &str = "Larger switches more slowly between the two blended noises";

// The operators that have no name to be called by.
pub(crate) static SUBTRACT: Builtin = builtin("-", OPERANDS, Binary(BinaryOp::Sub)).help("The difference");
pub(crate) static DIVIDE: Builtin = builtin("/", OPERANDS, Binary(BinaryOp::Div)).help("The quotient");
pub(crate) static LESS: Builtin =
    builtin("<", OPERANDS, Formula("interval_select(a - b, [0], [1, 0])")).help("1 where a is less than b, or else 0");
pub(crate) static AT_MOST: Builtin =
    builtin("<=", OPERANDS, Formula("interval_select(b - a, [0], [0, 1])")).help("1 where a is at most b, or else 0");
pub(crate) static GREATER: Builtin =
    builtin(">", OPERANDS, Formula("b < a")).help("1 where a is more than b, or else 0");
pub(crate) static AT_LEAST: Builtin =
    builtin(">=", OPERANDS, Formula("b <= a")).help("1 where a is at least b, or else 0");

/// The game's object of the type `spline`, whose one field holds the coordinate and the points.
pub(crate) static SPLINE_HOLDER: Builtin = builtin("spline", &[value("spline").field(FieldType::Spline)], Identity);

/// One of [`RIVER_FUNCTIONS`](landforms::RIVER_FUNCTIONS). Only the reader of `[rivers]` calls it, with a key of that
/// table for each parameter from `amount` on. The examples are their defaults.
pub(crate) static RIVERS: Builtin = builtin(
    "rivers",
    &[
        constant("function"),
        flat_value("height"),
        constant("sea_level"),
        constant_in("amount", 0.0..=1.0).example("0.8").slider("Larger gives more streams. 0 gives none", Centred),
        constant_in("width", 0.0..=8.0).slider("Larger gives wider rivers", Centred),
        constant_in("depth", 0.0..=1.0).example("0.3").slider("Larger cuts deeper valleys", Centred),
        constant_in("valleys", 0.0..=4.0).slider("Larger gives wider valleys", Centred),
        constant_in("lakes", 0.0..=1.0).example("0.6").slider("Larger fills more of the hollows with lakes", Centred),
        constant_in("spacing", 32.0..=1024.0).example("128").slider("Larger scales up the whole network", Centred),
    ],
    Custom(landforms::rivers),
);

builtins! {
    /// Every built-in function that the editor lists, in its order.
    pub BUILTINS:
    ADD = builtin("add", &[FIRST_OPERAND.label("offset"), SECOND_OPERAND.label("offset")], Binary(BinaryOp::Add))
        .help("a + b");
    MUL = builtin(
            "mul",
            &[
                FIRST_OPERAND.label("factor").slider(SCALES_OTHER, Centred),
                SECOND_OPERAND.label("factor").slider(SCALES_OTHER, Centred),
            ],
            Binary(BinaryOp::Mul),
        )
        .help("a × b, and 0 where a is 0");
    MIN = builtin(
            "min",
            &[
                FIRST_OPERAND.label("at most").slider(RAISES_LIMIT, Centred),
                SECOND_OPERAND.label("at most").slider(RAISES_LIMIT, Centred),
            ],
            Binary(BinaryOp::Min),
        )
        .help("The smallest: where all are solid")
        .arity(Arity::Repeating);
    MAX = builtin(
            "max",
            &[
                FIRST_OPERAND.label("at least").slider(RAISES_LIMIT, Centred),
                SECOND_OPERAND.label("at least").slider(RAISES_LIMIT, Centred),
            ],
            Binary(BinaryOp::Max),
        )
        .help("The largest: where any is solid")
        .arity(Arity::Repeating);
    SMOOTH_MIN = builtin(
            "smooth_min",
            SMOOTH_OPERANDS,
            Formula("min(a, b) - square(max(k - abs(a - b), 0)) * (0.25 / max(k, 1e-6))"),
        )
        .help("The smaller, rounded off where a and b are within k");
    SMOOTH_MAX = builtin("smooth_max", SMOOTH_OPERANDS, Formula("-smooth_min(-a, -b, k)"))
        .help("The larger, rounded off where a and b are within k");
    IF = builtin(
            "if",
            &[value("condition").example("y > 64"), value("a").subject(), value("b").example("0")],
            Formula("interval_select(-condition, [0], [a, b])"),
        )
        .help("a where the condition is above 0, and b elsewhere");
    LENGTH = builtin("length", &[value("a").example("x").subject(), value("b").example("z")], Custom(arithmetic::length))
        .help("The distance of (a, b, …) from the origin")
        .arity(Arity::Repeating);
    ABS = builtin("abs", ONE_ARGUMENT, Unary(UnaryOp::Abs))
        .help("The distance from 0, which folds a noise into ridges");
    SQUARE = builtin("square", ONE_ARGUMENT, Unary(UnaryOp::Square)).help("a × a");
    CUBE = builtin("cube", ONE_ARGUMENT, Unary(UnaryOp::Cube)).help("a × a × a");
    SQRT = builtin("sqrt", ONE_ARGUMENT, Unary(UnaryOp::Sqrt)).help("The square root");
    FLOOR = builtin("floor", ONE_ARGUMENT, Unary(UnaryOp::Floor)).help("The next whole number down, which makes steps");
    CEIL = builtin("ceil", ONE_ARGUMENT, Formula("-floor(-a)")).help("The next whole number up");
    ROUND = builtin("round", ONE_ARGUMENT, Formula("floor(a + 0.5)")).help("The nearest whole number; a half goes up");
    TRUNCATE = builtin("truncate", ONE_ARGUMENT, Formula("if(a, floor(a), ceil(a))")).help("The next whole number towards 0");
    FLOOR_TO = builtin("floor_to", TO_MULTIPLE, Formula("if(abs(multiple), floor(a / multiple) * multiple, a)"))
        .help("The next multiple down");
    CEIL_TO = builtin("ceil_to", TO_MULTIPLE, Formula("if(abs(multiple), ceil(a / multiple) * multiple, a)"))
        .help("The next multiple up");
    ROUND_TO = builtin("round_to", TO_MULTIPLE, Formula("if(abs(multiple), round(a / multiple) * multiple, a)"))
        .help("The nearest multiple");
    TRUNCATE_TO = builtin("truncate_to", TO_MULTIPLE, Formula("if(abs(multiple), truncate(a / multiple) * multiple, a)"))
        .help("The next multiple towards 0");
    NEGATE = builtin("negate", ONE_ARGUMENT, Formula("-a")).help("−a");
    // The clamps of these two change no value. They are for the interval bounds.
    FRACT = builtin("fract", ONE_ARGUMENT, Formula("clamp(a - floor(a), 0, 1)")).help("a − floor(a)");
    MOD = builtin("mod", OPERANDS, Formula("clamp(a - b * floor(a / b), min(b, 0), max(b, 0))"))
        .help("The remainder, which repeats every b");
    SIGN = builtin("sign", ONE_ARGUMENT, Formula("(a > 0) - (a < 0)")).help("−1, 0 or 1");
    POW = builtin("pow", &[FIRST_OPERAND, value("b").example("2")], Custom(arithmetic::pow))
        .help("a to the power b")
        .rewrite(Rewrite::Power);
    EXP = builtin("exp", ONE_ARGUMENT, Transcendental(Exp)).help("e to the power a");
    LOG = builtin("log", ONE_ARGUMENT, Transcendental(Log)).help("The natural logarithm");
    SIN = builtin("sin", ONE_ARGUMENT, Transcendental(Sin)).help("The sine, in radians");
    COS = builtin("cos", ONE_ARGUMENT, Transcendental(Cos)).help("The cosine, in radians");
    TAN = builtin("tan", ONE_ARGUMENT, Transcendental(Tan)).help("The tangent, in radians");
    ATAN2 = builtin("atan2", &[value("a").example("z").subject(), value("b").example("x")], Transcendental(Atan2))
        .help("The angle of the point (b, a), from −π to π");
    HALF_NEGATIVE = builtin("half_negative", ONE_ARGUMENT, Unary(UnaryOp::HalfNegative))
        .help("a, with negative values halved");
    QUARTER_NEGATIVE = builtin("quarter_negative", ONE_ARGUMENT, Unary(UnaryOp::QuarterNegative))
        .help("a, with negative values quartered");
    SQUEEZE = builtin("squeeze", ONE_ARGUMENT, Unary(UnaryOp::Squeeze)).help("Eases a into ±0.46");
    INTERPOLATED = builtin("interpolated", ONE_ARGUMENT, Custom(position::interpolated))
        .help("a, sampled at the corners of cells and blended between. A cell's width and height may follow")
        .arity(Arity::Optional(CELL_SIZE))
        .rewrite(Rewrite::Interpolated);
    UPSCALE = builtin(
            "upscale",
            &[
                value("input").subject(),
                upscale_mode("x_mode").key("x.mode"),
                upscale_size("x_size").key("x.cell_size"),
                upscale_mode("y_mode").key("y.mode"),
                upscale_size("y_size").key("y.cell_size"),
                upscale_mode("z_mode").key("z.mode"),
                upscale_size("z_size").key("z.cell_size"),
            ],
            Custom(upscale::upscale),
        )
        .help("The input, sampled at the corners of cells, with a filter and a cell size for each axis");
    INVERT = builtin("invert", ONE_ARGUMENT, Formula("1 / a")).help("1 / a");
    CLAMP = builtin(
            "clamp",
            &[
                value("input").subject().field(InlineFunction).slider(RAISES_LIMIT, Centred),
                value("min").example("-1").field(Bounded).slider(RAISES_LIMIT, Centred),
                value("max").field(Bounded).slider(RAISES_LIMIT, Centred),
            ],
            Custom(arithmetic::clamp),
        )
        .help("The input, kept between min and max")
        .rewrite(Rewrite::Clamp);
    LERP = builtin("lerp", &[value("t").example("0.5"), value("a").subject(), value("b")], Formula("a + t * (b - a)"))
        .help("Blends from a at t = 0 to b at t = 1")
        .in_single_precision(arithmetic::lerp_with_exact_ends);
    SMOOTHSTEP = builtin(
            "smoothstep",
            &[value("from").example("0"), value("to"), value("input").subject()],
            Formula(
                "square(clamp((input - from) / (to - from), 0, 1))
                 * lerp(clamp((input - from) / (to - from), 0, 1), 3, 1)",
            ),
        )
        .help("Eases from 0 to 1 as the input goes from one limit to the other");
    REMAP = builtin(
            "remap",
            &[
                value("input").subject(),
                value("from_low").example("-1"),
                value("from_high"),
                value("to_low").example("0"),
                value("to_high"),
            ],
            Formula("lerp((input - from_low) / (from_high - from_low), to_low, to_high)"),
        )
        .help("The input, with one range mapped onto another");
    TERRACE = builtin(
            "terrace",
            &[value("input").subject(), value("step").example("8"), value("sharpness").example("0.7")],
            Formula(
                "if(abs(step),
                    step * (floor(input / step)
                            + clamp((fract(input / step) - max(sharpness, 0)) / clamp(1 - sharpness, 1e-9, 1), 0, 1)),
                    input)",
            ),
        )
        .help("The input in steps: none at a sharpness of 0, and sheer at 1");
    AT = builtin(
            "at",
            &[value("a").subject(), value("x").example("x"), value("y").example("y"), value("z").example("z")],
            Custom(position::at),
        )
        .help("a at another position")
        .rewrite(Rewrite::At);
    SLICE = builtin("slice", &[AXIS, coordinate("coordinate"), value("input").subject()], Custom(position::slice))
        .help("The input, with one coordinate held at a number");
    DOMAIN_WARP = builtin(
            "domain_warp",
            &[value("input").subject(), value("offset_x"), value("offset_y").example("0"), value("offset_z")],
            Custom(position::domain_warp),
        )
        .help("The input at a position that is moved by whole blocks");
    DISTANCE_TO_POINT = builtin(
            "distance_to_point",
            &[
                coordinate("x").key("point.0"),
                coordinate("y").key("point.1"),
                coordinate("z").key("point.2"),
                word("metric", &gradient::METRICS).example("\"euclidean\""),
            ],
            Custom(gradient::distance_to_point),
        )
        .help("How far the block is from a point");
    SLOPE = builtin(
            "slope",
            ONE_ARGUMENT,
            Formula("length(at(a, x + 1, y, z) - at(a, x - 1, y, z), at(a, x, y, z + 1) - at(a, x, y, z - 1)) / 2"),
        )
        .help("How steep a is: its rise over run in x and z");
    ERODED = builtin(
            "eroded",
            &[flat_value("height").subject(), GULLY_WAVELENGTH, value("depth").example("20"), GULLY_OCTAVES],
            Custom(landforms::eroded),
        )
        .help("A height with branching gullies down its slopes");
    EROSION_RIDGES = builtin(
            "erosion_ridges",
            &[flat_value("height").subject(), GULLY_WAVELENGTH, GULLY_OCTAVES],
            Custom(landforms::erosion_ridges),
        )
        .help("From −1 in the creases that `eroded` gives a height to 1 on its ridges");
    Y_CLAMPED_GRADIENT = builtin(
            "y_clamped_gradient",
            &[
                value("from_y").example("0").field(Height).slider(RAISES_END, SliderRange::Height),
                value("to_y").example("128").field(Height).slider(RAISES_END, SliderRange::Height),
                value("from_value").field(Bounded),
                value("to_value").example("-1").field(Bounded),
            ],
            Custom(arithmetic::y_clamped_gradient),
        )
        .help("A straight ramp in y, level beyond its ends")
        .rewrite(Rewrite::YGradient);
    GRADIENT = builtin(
            "gradient",
            &[
                AXIS,
                coordinate("from_coordinate").slider(RAISES_END, SliderRange::Coordinate),
                coordinate("to_coordinate").example("128").slider(RAISES_END, SliderRange::Coordinate),
                value("from_value").field(Bounded),
                value("to_value").example("-1").field(Bounded),
            ],
            Custom(gradient::gradient),
        )
        .help("A straight ramp along an axis, level beyond its ends. \"repeat\" or \"mirrored_repeat\" may follow")
        .arity(Arity::Optional(TILING))
        .rewrite(Rewrite::Gradient);
    RANGE_CHOICE = builtin(
            "range_choice",
            &[
                value("input").subject(),
                value("min_inclusive").example("-1").field(Bounded).slider(RAISES_RANGE, Centred),
                value("max_exclusive").field(Bounded).slider(RAISES_RANGE, Centred),
                value("when_in_range").label("in range"),
                value("when_out_of_range").example("0").label("out of range"),
            ],
            Custom(arithmetic::range_choice),
        )
        .help("One of two functions, by whether the input is in a range")
        .rewrite(Rewrite::RangeChoice);
    INTERVAL_SELECT = builtin(
            "interval_select",
            &[value("input").subject(), values("thresholds").example("[0]").field(Thresholds), values("functions")],
            Custom(arithmetic::interval_select),
        )
        .help("The function before the first threshold that the input is below")
        .rewrite(Rewrite::IntervalSelect);
    SPLINE = builtin("spline", &[value("coordinate").subject(), points()], Custom(arithmetic::spline))
        .help("A curve through points [location, value, derivative]")
        .rewrite(Rewrite::Spline);
    TABLE = builtin("table", &[value("index").subject(), values("values")], Custom(arithmetic::table))
        .help("The value at an index, counted from 0, or else the nearest end");
    NEARBY = builtin(
            "nearby",
            &[flat_value("a").subject(), whole_in("dx", OFFSETS), whole_in("dz", OFFSETS)],
            Custom(nearby::nearby),
        )
        .help("a at the column that is dx and dz blocks away");
    // Eight passes read 17×17 columns.
    SMOOTHED = builtin("smoothed", &[flat_value("a").subject(), whole_in("passes", 0.0..=8.0)], Custom(nearby::smoothed))
        .help("a, averaged with its eight neighbouring columns in each pass")
        .costly();
    BIOME_BLEND = builtin(
            "biome_blend",
            &[flat_value("a").subject(), flat_value("weight"), flat_value("rank")],
            Custom(nearby::biome_blend),
        )
        .help("The weighted mean of a over 5×5 columns, where a higher rank counts half");
    OCTAVE_STACK = builtin(
            "octave_stack",
            &[
                constant_in("first", StackSettings::FIRST),
                constant_in("octaves", StackSettings::OCTAVES),
                value("x").example("x"),
                value("y").example("y"),
                value("z").example("z"),
                constant("held_step"),
                constant_in("overflow", StackSettings::OVERFLOW),
            ],
            Custom(noises::octave_stack),
        )
        .help("The 3D noise of the game up to 1.8, with its ledges and its Far Lands")
        .depends_on_world()
        .costly();
    FLAT_OCTAVE_STACK = builtin(
            "flat_octave_stack",
            &[
                constant_in("first", StackSettings::FIRST),
                constant_in("octaves", StackSettings::OCTAVES),
                value("x").example("x"),
                value("z").example("z"),
                constant_in("overflow", StackSettings::OVERFLOW),
            ],
            Custom(noises::flat_octave_stack),
        )
        .help("The 2D noise of the game up to 1.8")
        .depends_on_world()
        .costly();
    FLAT_CACHE = builtin("flat_cache", ONE_ARGUMENT, Definition::Cache(Cache::Flat))
        .help("a at y = 0, once for every 4×4 columns")
        .rewrite(Rewrite::FlatCache);
    CACHE = builtin("cache", ONE_ARGUMENT, Custom(|call| Ok(call.value(0))))
        .help("a; the game computes it once for all its uses")
        .rewrite(Rewrite::Argument);
    CACHE_2D = builtin("cache_2d", ONE_ARGUMENT, Definition::Cache(Cache::Column))
        .help("a; the game keeps it for a column");
    CACHE_ONCE = builtin("cache_once", ONE_ARGUMENT, Definition::Cache(Cache::Once))
        .help("a; the game keeps it for a block");
    CACHE_ALL_IN_CELL = builtin("cache_all_in_cell", ONE_ARGUMENT, Definition::Cache(Cache::Cell))
        .help("a; the game keeps it for a cell");
    CONSTANT = builtin("constant", &[value("a").key("argument").subject().field(Bounded).label("value")], Identity)
        .help("a");
    BLEND_DENSITY = builtin("blend_density", ONE_ARGUMENT, Custom(|call| Ok(call.graph.blend_density(call.value(0)))))
        .help("a; the game blends it with old chunks")
        .depends_on_world();
    BLEND_ALPHA = builtin("blend_alpha", &[], Custom(|call| Ok(call.graph.constant(1.0))))
        .help("1; the game lowers it beside old chunks")
        .depends_on_world();
    BLEND_OFFSET = builtin("blend_offset", &[], Custom(|call| Ok(call.graph.constant(0.0))))
        .help("0; the game changes it beside old chunks")
        .depends_on_world();
    BEARDIFIER = builtin("beardifier", &[], Custom(|call| Ok(call.graph.constant(0.0))))
        .help("0; the game changes it beside structures")
        .depends_on_world();
    NOISE = builtin(
            "noise",
            &[noise(), XZ_SCALE, Y_SCALE],
            Custom(noises::noise),
        )
        .help("A noise at the block's position, scaled");
    SHIFTED_NOISE = builtin(
            "shifted_noise",
            &[
                noise(),
                XZ_SCALE,
                Y_SCALE,
                value("shift_x").example("0"),
                value("shift_y").example("0"),
                value("shift_z").example("0"),
            ],
            Custom(noises::shifted_noise),
        )
        .help("A noise at the block's position, scaled and then moved");
    SHIFT = builtin("shift", NOISE_ARGUMENT, Custom(|call| noises::shift(call, [Some(Axis::X), Some(Axis::Y), Some(Axis::Z)])))
        .help("A noise for moving others, at (x, y, z) / 4");
    SHIFT_A = builtin("shift_a", NOISE_ARGUMENT, Custom(|call| noises::shift(call, [Some(Axis::X), None, Some(Axis::Z)])))
        .help("A noise for moving others, at (x, 0, z) / 4");
    SHIFT_B = builtin("shift_b", NOISE_ARGUMENT, Custom(|call| noises::shift(call, [Some(Axis::Z), Some(Axis::X), None])))
        .help("A noise for moving others, at (z, x, 0) / 4");
    WEIRD_SCALED_SAMPLER = builtin(
            "weird_scaled_sampler",
            &[value("input").subject(), noise(), word("rarity_value_mapper", &Rarity::NAMES).example("\"type_1\"")],
            Custom(noises::weird_scaled_sampler),
        )
        .help("The size of a noise, at a scale that the input picks")
        .rewrite(Rewrite::ScaledSampler);
    OLD_BLENDED_NOISE = builtin(
            "old_blended_noise",
            &[
                constant_in("xz_scale", BLENDED_SCALES).slider(NARROWS, BLENDED_SLIDER),
                constant_in("y_scale", BLENDED_SCALES).slider(FLATTENS, BLENDED_SLIDER),
                constant_in("xz_factor", BLENDED_SCALES).slider(SLOWS_SWITCHING, BLENDED_SLIDER),
                constant_in("y_factor", BLENDED_SCALES).slider(SLOWS_SWITCHING, BLENDED_SLIDER),
                constant_in("smear_scale_multiplier", 1.0..=8.0)
                    .label("smear")
                    .slider("Larger gives more ledges", Fixed { min: 1.0, max: 8.0 }),
            ],
            Custom(noises::old_blended_noise),
        )
        .help("The 3D noise of the game's early versions")
        .depends_on_world()
        .costly();
    END_ISLANDS = builtin("end_islands", &[], Custom(noises::end_islands))
        .help("The islands of the End")
        .rewrite(Rewrite::EndIslands)
        .depends_on_world()
        .costly();
    END_OUTER_ISLANDS = builtin("end_outer_islands", &[], Custom(noises::end_outer_islands))
        .help("The islands of the End, without the main one")
        .depends_on_world()
        .costly();
    FIND_TOP_SURFACE = builtin(
            "find_top_surface",
            &[
                value("density").subject(),
                value("upper_bound").example("256"),
                constant_in("lower_bound", -4064.0..=4064.0)
                    .example("0")
                    .field(Height)
                    .slider(RAISES_END, SliderRange::Height),
                constant_in("cell_height", 1.0..=i32::MAX as f64)
                    .example("8")
                    .field(Step)
                    .slider("Larger searches for the ground in coarser steps", SliderRange::Step),
            ],
            Custom(arithmetic::find_top_surface),
        )
        .help("The highest y at which a density is solid");
}

const fn cell_size(name: &'static str) -> Parameter {
    whole_in(name, 1.0..=1_048_576.0).field(Step).slider("Larger gives coarser cells", SliderRange::Step)
}

const fn upscale_mode(name: &'static str) -> Parameter {
    word(name, &upscale::MODES).example("\"interpolate_linear\"")
}

const fn upscale_size(name: &'static str) -> Parameter {
    Parameter { kind: ParameterType::Whole(1.0..=upscale::LARGEST_UPSCALE), ..cell_size(name) }.example("4")
}

const fn coordinate(name: &'static str) -> Parameter {
    constant_in(name, COORDINATES)
        .example("0")
        .field(Coordinate)
        .slider("Larger moves it along its axis", SliderRange::Coordinate)
}

pub(super) const fn builtin(name: &'static str, parameters: &'static [Parameter], definition: Definition) -> Builtin {
    Builtin {
        name,
        help: "",
        parameters,
        arity: Arity::Fixed,
        definition,
        in_single_precision: None,
        rewrite: None,
        depends_on_world: false,
        terms: 1,
    }
}

impl Builtin {
    /// Those that the editor lists, and then those that only stand for the types of mods.
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        BUILTINS.iter().chain(MOD_BUILTINS).copied()
    }

    /// The built-in function that formulas call `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|builtin| builtin.name == name)
    }

    pub(super) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    const fn arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    const fn in_single_precision(self, lower: Lower) -> Self {
        Self { in_single_precision: Some(lower), ..self }
    }

    const fn rewrite(self, rewrite: Rewrite) -> Self {
        Self { rewrite: Some(rewrite), ..self }
    }

    const fn depends_on_world(self) -> Self {
        Self { depends_on_world: true, ..self }
    }

    /// For a function that builds noises or weights of its own at each call.
    const fn costly(self) -> Self {
        Self { terms: 200, ..self }
    }
}
