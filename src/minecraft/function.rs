//! Turns a density function's JSON into a formula: each type is the call of the same name.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::constant::Constant;
use super::file::{File, PackFault};
use super::json::{Node, Read, Value};
use super::meta::{FOR_1_18_2, FOR_26_3};
use crate::density::formula::{FARTHEST_HEIGHT, Formula, Kind, Part, Span};
use crate::suggest;

/// The largest constant that the game accepts.
pub(super) const LARGEST: f64 = 1e6;
/// The heights that it accepts.
pub(super) const WRITTEN_HEIGHTS: RangeInclusive<f64> = -4064.0..=4062.0;
/// The most constants of one function that are offered for editing.
const MAX_CONSTANTS: usize = 200;

/// What a JSON value is expected to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Function,
    Functions,
    /// A number within ±[`LARGEST`].
    Limited,
    Thresholds,
    Scale,
    Height,
    Step,
    Noise,
    Word,
    Spline,
    Points,
    Point,
    /// A number within a spline.
    Float,
}

type Fields = &'static [(&'static str, Role)];

const ONE: Fields = &[("argument", Role::Function)];
const TWO: Fields = &[("argument1", Role::Function), ("argument2", Role::Function)];
const SHIFT: Fields = &[("argument", Role::Noise)];
const SPLINE: Fields = &[("coordinate", Role::Function), ("points", Role::Points)];
const POINT: Fields = &[("location", Role::Float), ("value", Role::Spline), ("derivative", Role::Float)];

/// Types that have the same fields, and those fields in the order of the call's arguments.
#[rustfmt::skip]
const TYPES: &[(&[&str], Fields)] = {
    use Role::*;
    &[
        (&["add", "mul", "min", "max"], TWO),
        (&["abs", "square", "cube", "half_negative", "quarter_negative", "squeeze", "invert", "blend_density"], ONE),
        (&["interpolated", "flat_cache", "cache_2d", "cache_once", "cache_all_in_cell"], ONE),
        (&["blend_alpha", "blend_offset", "beardifier", "end_islands"], &[]),
        (&["shift", "shift_a", "shift_b"], SHIFT),
        (&["constant"], &[("argument", Limited)]),
        (&["spline"], &[("spline", Spline)]),
        (&["clamp"], &[("input", Function), ("min", Limited), ("max", Limited)]),
        (&["y_clamped_gradient"], &[("from_y", Height), ("to_y", Height), ("from_value", Limited), ("to_value", Limited)]),
        (&["range_choice"], &[
            ("input", Function), ("min_inclusive", Limited), ("max_exclusive", Limited),
            ("when_in_range", Function), ("when_out_of_range", Function),
        ]),
        (&["interval_select"], &[("input", Function), ("thresholds", Thresholds), ("functions", Functions)]),
        (&["noise"], &[("noise", Noise), ("xz_scale", Scale), ("y_scale", Scale)]),
        (&["shifted_noise"], &[
            ("noise", Noise), ("xz_scale", Scale), ("y_scale", Scale),
            ("shift_x", Function), ("shift_y", Function), ("shift_z", Function),
        ]),
        (&["weird_scaled_sampler"], &[("input", Function), ("noise", Noise), ("rarity_value_mapper", Word)]),
        (&["old_blended_noise"], &[
            ("xz_scale", Scale), ("y_scale", Scale), ("xz_factor", Scale), ("y_factor", Scale),
            ("smear_scale_multiplier", Scale),
        ]),
        (&["find_top_surface"], &[
            ("density", Function), ("upper_bound", Function), ("lower_bound", Height), ("cell_height", Step),
        ]),
    ]
};

/// Every type, with its fields.
fn types() -> impl Iterator<Item = (&'static str, Fields)> {
    TYPES.iter().flat_map(|&(names, fields)| names.iter().map(move |&name| (name, fields)))
}

/// The type that has this name, less its namespace, and its fields.
pub(super) fn type_named(name: &str) -> Option<(&'static str, Fields)> {
    types().find(|&(known, _)| known == name)
}

const TYPES_OF_1_18_2: &[&str] = &["slide", "terrain_shaper_spline"];
#[rustfmt::skip]
const TYPES_OF_26_3: &[&str] = &[
    "reciprocal", "gradient", "end_outer_islands", "cache", "sub", "div", "negate", "sqrt", "log", "sign", "pow", "lerp",
    "floor", "ceil", "round", "truncate", "slice", "distance_to_point",
];

/// A density function of a pack.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its spans stand for values of the file.
    pub formula: Formula,
    /// Its numbers, except those of splines. Those of one call are adjacent.
    pub constants: Vec<Constant>,
    pub file: Arc<File>,
}

impl Function {
    pub(super) fn read(root: Node) -> Read<Self> {
        // Part n comes from entry n of the queue, so there is no recursion.
        let (mut queue, mut parts, mut constants) = (vec![(root, Role::Function)], Vec::new(), Vec::new());
        while let Some(&(node, role)) = queue.get(parts.len()) {
            let (kind, span) = (part(node, role, &mut queue)?, node.index..node.index);
            if let Kind::Number(value) = kind
                && !matches!(role, Role::Spline | Role::Float)
                && value.abs() < LARGEST
                && constants.len() < MAX_CONSTANTS
            {
                constants.push(Constant::new(node, root, value, matches!(role, Role::Height | Role::Step)));
            }
            parts.push(Part { kind, span });
        }
        constants.sort_by_key(|constant| constant.holder);
        Ok(Self { formula: Formula::from_outline(parts), constants, file: Arc::clone(root.file) })
    }

    /// A fault in the part of the formula at `span`.
    pub fn fault(&self, span: &Span, message: impl Into<String>) -> PackFault {
        self.file.root().map_or_else(|fault| fault, |root| root.at(span.start).fault(message))
    }

    /// How deep in its file the part at `span` lies.
    pub fn depth(&self, span: &Span) -> usize {
        self.file.root().map_or(0, |root| root.at(span.start).depth())
    }
}

/// What `node` is in a formula. The values within it are added to `queue`.
fn part<'a>(node: Node<'a>, role: Role, queue: &mut Vec<(Node<'a>, Role)>) -> Read<Kind> {
    let mut enqueue = |children: Vec<(Node<'a>, Role)>| {
        let indices = (queue.len()..queue.len() + children.len()).collect();
        queue.extend(children);
        indices
    };
    let items = |role| Ok(node.items()?.into_iter().map(|item| (item, role)).collect());
    let call = |name: &str, arguments| Kind::Call { name: name.into(), name_span: node.index..node.index, arguments };
    // A formula has no way to write −0, and nothing depends on the sign of a zero.
    let number = |value: f64| Kind::Number(value + 0.0);
    Ok(match (role, node.value()) {
        (Role::Function, Value::Text(_)) => Kind::Name(node.id()?),
        (Role::Function, Value::Object(_)) => {
            let (name, children) = typed(node)?;
            // The spline is the field's value, which may be a plain number.
            call(if name == "spline" { "constant" } else { name }, enqueue(children))
        }
        (Role::Function | Role::Limited, &Value::Number(value)) if value.abs() <= LARGEST => number(value),
        (Role::Limited, _) | (Role::Function, Value::Number(_)) => {
            return Err(node.expected("a number within ±1000000"));
        }
        (Role::Function, _) => return Err(node.expected("a density function: a number, an id or an object")),
        (Role::Functions, _) => Kind::List(enqueue(items(Role::Function)?)),
        (Role::Thresholds, _) => Kind::List(enqueue(items(Role::Limited)?)),
        (Role::Points, _) => Kind::List(enqueue(items(Role::Point)?)),
        (Role::Point, _) => Kind::List(enqueue(children(node, POINT)?)),
        (Role::Spline, Value::Object(_)) => call("spline", enqueue(children(node, SPLINE)?)),
        // A spline rounds its own numbers to `f32`, but this one is a number and no more.
        (Role::Spline, _) if node.key() == "spline" => number((node.number()? as f32).into()),
        (Role::Spline | Role::Float | Role::Scale, _) => number(node.number()?),
        (Role::Height, _) => Kind::Number(node.integer((-FARTHEST_HEIGHT).into()..=FARTHEST_HEIGHT.into())? as f64),
        (Role::Step, _) => Kind::Number(node.integer(1..=i32::MAX.into())? as f64),
        (Role::Noise, Value::Object(_)) => {
            return Err(node.fault("a noise needs a file of its own, because the game seeds it by its id"));
        }
        (Role::Noise, _) => Kind::Text(node.id()?),
        (Role::Word, _) => Kind::Text(node.text()?.into()),
    })
}

fn children<'a>(node: Node<'a>, fields: Fields) -> Read<Vec<(Node<'a>, Role)>> {
    let known: Vec<_> = fields.iter().map(|&(key, _)| key).collect();
    fields.iter().map(|&(key, role)| Ok((node.require_among(key, &known)?, role))).collect()
}

/// The name of an object's type, and its fields.
fn typed(node: Node<'_>) -> Read<(&'static str, Vec<(Node<'_>, Role)>)> {
    let field = node.require_among("type", &[])?;
    let id = field.id()?;
    let Some(name) = id.strip_prefix("minecraft:") else {
        return Err(field.fault(format!("the type `{id}` belongs to a mod, and only the game's own types are known")));
    };
    let Some((name, fields)) = type_named(name) else {
        return Err(field.fault(match () {
            () if TYPES_OF_1_18_2.contains(&name) => format!("the type `{name}` is from {FOR_1_18_2}"),
            () if TYPES_OF_26_3.contains(&name) => format!("the type `{name}` is from {FOR_26_3}"),
            () => suggest::unknown("type", name, types().map(|(name, _)| name)),
        }));
    };
    let foreign = || {
        let lacks = |key| fields.iter().any(|field| field.0 == key) && node.get(key).is_none();
        let renamed = [("argument1", "left"), ("argument", "input"), ("argument", "noise"), ("argument", "value")];
        match renamed.into_iter().find(|&(old, new)| lacks(old) && node.get(new).is_some()) {
            Some((old, new)) => Some(format!("`{new}` in place of `{old}` is {FOR_26_3}")),
            None => {
                (lacks("xz_factor") && lacks("xz_scale")).then(|| format!("`{name}` with no fields is {FOR_1_18_2}"))
            }
        }
    };
    Ok((name, children(node, fields).map_err(|missing| foreign().map_or(missing, |message| node.fault(message)))?))
}
