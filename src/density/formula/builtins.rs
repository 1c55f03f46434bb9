//! The functions that a formula can call. Those that Minecraft has keep its names and field order.

use std::sync::Arc;

use super::lower::Lowering;
use super::{FormulaError, game, nearby};
use crate::density::BinaryOp::{Add, Div, Max, Min, Mul, Sub};
use crate::density::{Axis, Cache, Graph, Knot, KnotFault, NodeId, Op, Spline, Table, UnaryOp};

pub(super) type Lowered = Result<NodeId, FormulaError>;

/// A function that every formula can call.
pub struct Builtin {
    /// What a formula calls it.
    pub name: &'static str,
    /// The names of its arguments.
    pub fields: &'static [&'static str],
    /// Its value, in one line.
    pub help: &'static str,
    /// Is given one part for each field.
    pub(super) lower: fn(&mut Lowering, &[usize]) -> Lowered,
}

impl Builtin {
    /// The one that formulas call `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// Which of its arguments names a noise, if one does.
    pub fn noise_field(&self) -> Option<usize> {
        self.fields.iter().position(|&field| field == "noise")
    }
}

/// A function that is one node.
macro_rules! primitive {
    ($name:literal, $fields:expr, $help:literal, $op:expr) => {
        Builtin { name: $name, fields: &$fields, help: $help, lower: |lowering, parts| lowering.apply($op, parts) }
    };
}

/// A function whose arguments are all plain values, built from other nodes.
macro_rules! composite {
    ($name:literal, $fields:expr, $help:literal, $build:expr) => {
        Builtin {
            name: $name,
            fields: &$fields,
            help: $help,
            lower: |lowering, parts| compose(lowering, parts, $build),
        }
    };
}

/// A function that reads its own arguments, since some are lists, names or numbers that may not vary.
macro_rules! special {
    ($name:literal, $fields:expr, $help:literal, $lower:expr) => {
        Builtin { name: $name, fields: &$fields, help: $help, lower: $lower }
    };
}

/// Every built-in function.
pub const BUILTINS: &[Builtin] = &[
    primitive!("add", ["a", "b"], "a + b", Op::Binary(Add)),
    primitive!("mul", ["a", "b"], "a × b, and 0 where a is 0", Op::Binary(Mul)),
    primitive!("min", ["a", "b"], "The smaller: where both are solid", Op::Binary(Min)),
    primitive!("max", ["a", "b"], "The larger: where either is solid", Op::Binary(Max)),
    primitive!("abs", ["a"], "The distance from 0, which folds a noise into ridges", Op::Unary(UnaryOp::Abs)),
    primitive!("square", ["a"], "a × a", Op::Unary(UnaryOp::Square)),
    primitive!("cube", ["a"], "a × a × a", Op::Unary(UnaryOp::Cube)),
    primitive!("sqrt", ["a"], "The square root", Op::Unary(UnaryOp::Sqrt)),
    primitive!("floor", ["a"], "The next whole number down, which makes steps", Op::Unary(UnaryOp::Floor)),
    primitive!("half_negative", ["a"], "a, with negative values halved", Op::Unary(UnaryOp::HalfNegative)),
    primitive!("quarter_negative", ["a"], "a, with negative values quartered", Op::Unary(UnaryOp::QuarterNegative)),
    primitive!("squeeze", ["a"], "Eases a into ±0.46", Op::Unary(UnaryOp::Squeeze)),
    primitive!("interpolated", ["a"], "a, sampled at the corners of cells and blended between", Op::Interpolated),
    composite!("invert", ["a"], "1 / a", invert),
    composite!("clamp", ["input", "min", "max"], "The input, kept between min and max", clamp),
    composite!("lerp", ["t", "a", "b"], "Blends from a at t = 0 to b at t = 1", lerp),
    composite!(
        "smoothstep",
        ["from", "to", "input"],
        "Eases from 0 to 1 as the input goes from one limit to the other",
        smoothstep
    ),
    composite!(
        "y_clamped_gradient",
        ["from_y", "to_y", "from_value", "to_value"],
        "A straight ramp in y, level beyond its ends",
        y_clamped_gradient
    ),
    composite!(
        "range_choice",
        ["input", "min_inclusive", "max_exclusive", "when_in_range", "when_out_of_range"],
        "One of two functions, by whether the input is in a range",
        range_choice
    ),
    special!(
        "interval_select",
        ["input", "thresholds", "functions"],
        "The function before the first threshold that the input is below",
        interval_select
    ),
    special!("spline", ["coordinate", "points"], "A curve through points [location, value, derivative]", spline),
    special!("table", ["index", "values"], "The value at an index, counted from 0, or else the nearest end", table),
    special!("nearby", ["a", "dx", "dz"], "a at the column that is dx and dz blocks away", nearby::nearby),
    special!(
        "smoothed",
        ["a", "passes"],
        "a, averaged with its eight neighbouring columns in each pass",
        nearby::smoothed
    ),
    special!(
        "biome_blend",
        ["a", "weight", "rank"],
        "The weighted mean of a over 5×5 columns, where a higher rank counts half",
        nearby::biome_blend
    ),
    special!(
        "octave_stack",
        ["first", "octaves", "x", "y", "z", "held_step", "overflow"],
        "The 3D noise of the game up to 1.8, with its ledges and its Far Lands",
        game::octave_stack
    ),
    special!(
        "flat_octave_stack",
        ["first", "octaves", "x", "z", "overflow"],
        "The 2D noise of the game up to 1.8",
        game::flat_octave_stack
    ),
    primitive!("flat_cache", ["a"], "a at y = 0, once for every 4×4 columns", Op::Cache(Cache::Flat)),
    primitive!("cache_2d", ["a"], "a; the game keeps it for a column", Op::Cache(Cache::Column)),
    primitive!("cache_once", ["a"], "a; the game keeps it for a block", Op::Cache(Cache::Once)),
    primitive!("cache_all_in_cell", ["a"], "a; the game keeps it for a cell", Op::Cache(Cache::Cell)),
    composite!("constant", ["a"], "a", |_, [a]| a),
    // These four differ only beside structures and chunks saved by old versions.
    composite!("blend_density", ["a"], "a; the game blends it with old chunks", |_, [a]| a),
    composite!("blend_alpha", [], "1; the game lowers it beside old chunks", |graph, []| graph.constant(1.0)),
    composite!("blend_offset", [], "0; the game changes it beside old chunks", |graph, []| graph.constant(0.0)),
    composite!("beardifier", [], "0; the game changes it beside structures", |graph, []| graph.constant(0.0)),
    special!("noise", ["noise", "xz_scale", "y_scale"], "A noise at the block's position, scaled", game::noise),
    special!(
        "shifted_noise",
        ["noise", "xz_scale", "y_scale", "shift_x", "shift_y", "shift_z"],
        "A noise at the block's position, scaled and then moved",
        game::noise
    ),
    special!("shift", ["noise"], "A noise for moving others, at (x, y, z) / 4", |lowering, parts| game::shift(
        lowering,
        parts[0],
        [X, Y, Z]
    )),
    special!("shift_a", ["noise"], "A noise for moving others, at (x, 0, z) / 4", |lowering, parts| game::shift(
        lowering,
        parts[0],
        [X, None, Z]
    )),
    special!("shift_b", ["noise"], "A noise for moving others, at (z, x, 0) / 4", |lowering, parts| game::shift(
        lowering,
        parts[0],
        [Z, X, None]
    )),
    special!(
        "weird_scaled_sampler",
        ["input", "noise", "rarity_value_mapper"],
        "The size of a noise, at a scale that the input picks",
        game::weird_scaled_sampler
    ),
    special!(
        "old_blended_noise",
        ["xz_scale", "y_scale", "xz_factor", "y_factor", "smear_scale_multiplier"],
        "The 3D noise of the game's early versions",
        game::old_blended_noise
    ),
    special!("end_islands", [], "The islands of the End", game::end_islands),
    special!(
        "find_top_surface",
        ["density", "upper_bound", "lower_bound", "cell_height"],
        "The highest y at which a density is solid",
        game::find_top_surface
    ),
];

const X: Option<Axis> = Some(Axis::X);
const Y: Option<Axis> = Some(Axis::Y);
const Z: Option<Axis> = Some(Axis::Z);

fn compose<const N: usize>(
    lowering: &mut Lowering,
    parts: &[usize],
    build: fn(&mut Graph, [NodeId; N]) -> NodeId,
) -> Lowered {
    let nodes = lowering.nodes(parts)?;
    Ok(build(lowering.graph, std::array::from_fn(|field| nodes[field])))
}

fn invert(graph: &mut Graph, [a]: [NodeId; 1]) -> NodeId {
    let one = graph.constant(1.0);
    graph.binary(Div, one, a)
}

pub(super) fn clamp(graph: &mut Graph, [input, min, max]: [NodeId; 3]) -> NodeId {
    if let [Some(lowest), Some(highest)] = [min, max].map(|limit| graph.as_constant(limit))
        && lowest > highest
    {
        // The game tests the lower limit first, which makes a step of limits that are the wrong way round.
        let capped = graph.binary(Min, input, max);
        return graph.add(Op::IfBelow, &[input, min, min, capped]);
    }
    let raised = graph.binary(Max, input, min);
    graph.binary(Min, raised, max)
}

pub(super) fn lerp(graph: &mut Graph, [t, a, b]: [NodeId; 3]) -> NodeId {
    let difference = graph.binary(Sub, b, a);
    let part = graph.binary(Mul, t, difference);
    graph.binary(Add, a, part)
}

/// How far `input` has gone from `from` to `to`, clamped to 0…1.
fn progress(graph: &mut Graph, [from, to, input]: [NodeId; 3]) -> NodeId {
    let (gone, whole) = (graph.binary(Sub, input, from), graph.binary(Sub, to, from));
    let fields = [graph.binary(Div, gone, whole), graph.constant(0.0), graph.constant(1.0)];
    clamp(graph, fields)
}

fn smoothstep(graph: &mut Graph, fields: [NodeId; 3]) -> NodeId {
    let t = progress(graph, fields);
    let three_to_one = [t, graph.constant(3.0), graph.constant(1.0)];
    let (square, factor) = (graph.unary(UnaryOp::Square, t), lerp(graph, three_to_one));
    graph.binary(Mul, square, factor)
}

fn y_clamped_gradient(graph: &mut Graph, [from_y, to_y, from_value, to_value]: [NodeId; 4]) -> NodeId {
    let y = graph.coordinate(Axis::Y);
    let t = progress(graph, [from_y, to_y, y]);
    let (blend, one) = (lerp(graph, [t, from_value, to_value]), graph.constant(1.0));
    // Rounding can keep a blend from ever reaching its end.
    let is_exact = lerp(graph, [one, from_value, to_value]) == to_value;
    if is_exact { blend } else { graph.add(Op::IfBelow, &[t, one, blend, to_value]) }
}

fn range_choice(graph: &mut Graph, [input, min, max, inside, outside]: [NodeId; 5]) -> NodeId {
    let from_min = graph.add(Op::IfBelow, &[input, max, inside, outside]);
    graph.add(Op::IfBelow, &[input, min, outside, from_min])
}

fn interval_select(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let (input, thresholds, functions) = (lowering.node(parts[0])?, lowering.list(parts[1])?, lowering.list(parts[2])?);
    if functions.len() != thresholds.len() + 1 {
        return Err(lowering.error(parts[2], "there must be one more function than there are thresholds"));
    }
    let (thresholds, functions) = (lowering.nodes(thresholds)?, lowering.nodes(functions)?);
    Ok(select(lowering.graph, input, &thresholds, &functions))
}

/// The branch of the first threshold that `input` is below, or else the last branch.
pub(super) fn select(graph: &mut Graph, input: NodeId, thresholds: &[NodeId], branches: &[NodeId]) -> NodeId {
    let choose = |otherwise, (&threshold, &branch)| graph.add(Op::IfBelow, &[input, threshold, branch, otherwise]);
    thresholds.iter().zip(branches).rev().fold(branches[thresholds.len()], choose)
}

fn table(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let (index, values) = (lowering.node(parts[0])?, lowering.nodes(lowering.list(parts[1])?)?);
    if values.is_empty() {
        return Err(lowering.error(parts[1], "a table needs at least one value"));
    }
    let graph = &mut *lowering.graph;
    let numbers: Option<Vec<_>> = values.iter().map(|&value| graph.as_constant(value)).collect();
    if let Some(table) = numbers.and_then(|numbers| Table::new(&numbers)) {
        return Ok(graph.add(Op::Table(Arc::new(table)), &[index]));
    }
    let thresholds: Vec<_> = (1..values.len()).map(|position| graph.constant(position as f64)).collect();
    Ok(select(graph, index, &thresholds, &values))
}

fn spline(lowering: &mut Lowering, parts: &[usize]) -> Lowered {
    let points = lowering.list(parts[1])?;
    let (mut knots, mut inputs) = (Vec::new(), vec![parts[0]]);
    for &point in points {
        let &[location, value, derivative] = lowering.list(point)? else {
            return Err(lowering.error(point, "a point is [location, value, derivative]"));
        };
        knots.push(Knot {
            location: lowering.constant(location)? as f32,
            derivative: lowering.constant(derivative)? as f32,
        });
        inputs.push(value);
    }
    let spline = Spline::new(knots.clone()).map_err(|fault| match fault {
        KnotFault::Empty => lowering.error(parts[1], "a spline needs at least one point"),
        KnotFault::NotFinite(index) => {
            lowering.error(points[index], "a point's location and derivative must be finite, and within ±3.4e38")
        }
        KnotFault::Descending { earlier, suspects } => {
            let [high, low] = [earlier, earlier + 1].map(|index| knots[index].location);
            let span = lowering.span(points[*suspects.start()]).start..lowering.span(points[*suspects.end()]).end;
            let message = format!("points must be in ascending order of location, but {high} comes before {low}");
            FormulaError::new(&span, message)
        }
    })?;
    lowering.apply(Op::Spline(Arc::new(spline)), &inputs)
}
