//! Reads a density function's JSON into a syntax tree, by the fields that the table of built-in functions gives.
//!
//! The JSON is walked breadth first and the tree is built from its leaves up, so there is no recursion.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::constant::Constant;
use super::file::{File, PackFault};
use super::json::{Node, Read, Value};
use super::meta::{FOR_1_18_2, FOR_26_3};
use crate::density::BinaryOp;
use crate::formula::builtins::table::{OLD_BLENDED_NOISE, SPLINE};
use crate::formula::builtins::{Definition, FieldType};
use crate::formula::{BUILTINS, Builtin, ExprKind, Formula, FormulaBuilder, Span};
use crate::suggest;

/// The largest constant that the game accepts.
pub(super) const LARGEST: f64 = 1e6;
/// The heights that are read, which are a few more than the game accepts.
const READ_HEIGHTS: RangeInclusive<i64> = -4064..=4064;
/// The most constants of one function that are offered for editing.
const MAX_CONSTANTS: usize = 200;
/// The field of a `spline` that holds its coordinate and points.
pub(super) const SPLINE_KEY: &str = "spline";

const TYPES_OF_1_18_2: &[&str] = &["slide", "terrain_shaper_spline"];
#[rustfmt::skip]
const TYPES_OF_26_3: &[&str] = &[
    "reciprocal", "gradient", "end_outer_islands", "cache", "sub", "div", "negate", "sqrt", "log", "sign", "pow", "lerp",
    "floor", "ceil", "round", "truncate", "slice", "distance_to_point",
];
/// Keys, each with what 26.3 calls it in some type.
const KEYS_OF_26_3: [(&str, &str); 4] =
    [("argument1", "left"), ("argument", "input"), ("argument", "noise"), ("argument", "value")];

/// A density function of a pack.
#[derive(Clone, Debug)]
pub struct Function {
    /// The start of each span is the index of a value in the file.
    pub formula: Formula,
    /// Its numbers, except those of splines. Those of one call are adjacent.
    pub constants: Vec<Constant>,
    pub file: Arc<File>,
}

/// What a JSON value is expected to be.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Field(FieldType),
    /// A number, or an object with a coordinate and points.
    Spline,
    Point,
    /// A point's location or derivative.
    PointNumber,
}

/// What a JSON value becomes. A range has the places in the queue of the values within it.
enum Shape {
    Number(f64),
    Leaf(ExprKind),
    List(Range<usize>),
    Call(&'static Builtin, Range<usize>),
    /// Just the one value within it.
    Wrapper(Range<usize>),
}

/// The values of a function, in the order in which they are read.
struct Queue<'a>(Vec<(Node<'a>, Expected)>);

impl Function {
    pub(super) fn read(root: Node) -> Read<Self> {
        let mut queue = Queue(vec![(root, Expected::Field(FieldType::Function))]);
        let mut shapes = Vec::new();
        let mut constants = Vec::new();
        while let Some(&(node, expected)) = queue.0.get(shapes.len()) {
            let shape = queue.shape(node, expected)?;
            if let Shape::Number(value) = shape
                && let Expected::Field(field) = expected
                && value.abs() < LARGEST
                && constants.len() < MAX_CONSTANTS
            {
                let is_whole = matches!(field, FieldType::Height | FieldType::Step);
                constants.push(Constant::new(node, root, value + 0.0, is_whole));
            }
            shapes.push(shape);
        }
        constants.sort_by_key(|constant| constant.holder);
        Ok(Self { formula: queue.build(shapes), constants, file: Arc::clone(root.file) })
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

impl<'a> Queue<'a> {
    /// What `node` becomes. The values within it are added to the queue.
    fn shape(&mut self, node: Node<'a>, expected: Expected) -> Read<Shape> {
        match expected {
            Expected::Field(field) => self.field(node, field),
            Expected::Spline if matches!(node.value(), Value::Object(_)) => {
                Ok(Shape::Call(&SPLINE, self.push_arguments(node, &SPLINE)?))
            }
            // A spline rounds its own numbers to `f32`, but one that is only a number is never lowered as a spline.
            Expected::Spline if node.key() == SPLINE_KEY => Ok(Shape::Number((node.number()? as f32).into())),
            Expected::Spline | Expected::PointNumber => Ok(Shape::Number(node.number()?)),
            Expected::Point => {
                let fields = [
                    ("location", Expected::PointNumber),
                    ("value", Expected::Spline),
                    ("derivative", Expected::PointNumber),
                ];
                Ok(Shape::List(self.push_fields(node, &fields)?))
            }
        }
    }

    fn field(&mut self, node: Node<'a>, field: FieldType) -> Read<Shape> {
        match field {
            FieldType::Function | FieldType::InlineFunctionBefore(_) => match node.value() {
                Value::Text(_) => Ok(Shape::Leaf(ExprKind::Name(node.id()?))),
                Value::Number(_) => self.field(node, FieldType::Bounded),
                Value::Object(_) => self.typed(node),
                _ => Err(node.expected("a density function: a number, an id or an object")),
            },
            FieldType::Bounded => match *node.value() {
                Value::Number(value) if value.abs() <= LARGEST => Ok(Shape::Number(value)),
                _ => Err(node.expected("a number within ±1000000")),
            },
            FieldType::Number => Ok(Shape::Number(node.number()?)),
            FieldType::Height => Ok(Shape::Number(node.integer(READ_HEIGHTS)? as f64)),
            FieldType::Step => Ok(Shape::Number(node.integer(1..=i32::MAX.into())? as f64)),
            FieldType::Functions => self.list(node, Expected::Field(FieldType::Function)),
            FieldType::Thresholds => self.list(node, Expected::Field(FieldType::Bounded)),
            FieldType::Points => self.list(node, Expected::Point),
            FieldType::Noise if matches!(node.value(), Value::Object(_)) => {
                Err(node.fault("a noise needs a file of its own, because the game seeds it by its id"))
            }
            FieldType::Noise => Ok(Shape::Leaf(ExprKind::Text(node.id()?))),
            FieldType::Word => Ok(Shape::Leaf(ExprKind::Text(node.text()?.into()))),
        }
    }

    /// An object with a `type`.
    fn typed(&mut self, node: Node<'a>) -> Read<Shape> {
        let builtin = type_of(node)?;
        if builtin == &SPLINE {
            return Ok(Shape::Wrapper(self.push_fields(node, &[(SPLINE_KEY, Expected::Spline)])?));
        }
        let arguments = match self.push_arguments(node, builtin) {
            Ok(arguments) => arguments,
            Err(missing) => return Err(other_version(node, builtin).map_or(missing, |message| node.fault(message))),
        };
        Ok(match builtin.definition {
            Definition::Identity => Shape::Wrapper(arguments),
            _ => Shape::Call(builtin, arguments),
        })
    }

    fn list(&mut self, node: Node<'a>, expected: Expected) -> Read<Shape> {
        let start = self.0.len();
        self.0.extend(node.items()?.into_iter().map(|item| (item, expected)));
        Ok(Shape::List(start..self.0.len()))
    }

    fn push_arguments(&mut self, node: Node<'a>, builtin: &Builtin) -> Read<Range<usize>> {
        let parameters = builtin.parameters.iter();
        let fields: Vec<_> = parameters.map(|parameter| (parameter.key, Expected::Field(parameter.field))).collect();
        self.push_fields(node, &fields)
    }

    fn push_fields(&mut self, node: Node<'a>, fields: &[(&str, Expected)]) -> Read<Range<usize>> {
        let keys: Vec<_> = fields.iter().map(|&(key, _)| key).collect();
        let start = self.0.len();
        for &(key, expected) in fields {
            self.0.push((node.require_among(key, &keys)?, expected));
        }
        Ok(start..self.0.len())
    }

    /// The syntax tree, given the shape of each value in the queue.
    fn build(&self, shapes: Vec<Shape>) -> Formula {
        let mut builder = FormulaBuilder::default();
        // For each value, the index of its part.
        let mut parts = vec![0; shapes.len()];
        for (position, shape) in shapes.into_iter().enumerate().rev() {
            let index = self.0[position].0.index;
            builder.span = index..index;
            parts[position] = match shape {
                Shape::Number(value) => builder.number(value),
                Shape::Leaf(kind) => builder.push(kind),
                Shape::List(items) => builder.list(&parts[items]),
                Shape::Wrapper(inner) => parts[inner.start],
                Shape::Call(builtin, arguments) => match operator(builtin) {
                    Some(op) => builder.binary(op, parts[arguments.start], parts[arguments.start + 1]),
                    None => builder.call(builtin, &parts[arguments]),
                },
            };
        }
        builder.finish(parts[0])
    }
}

/// The operator that a formula has for this type, if it has one.
pub(super) fn operator(builtin: &Builtin) -> Option<BinaryOp> {
    match builtin.definition {
        Definition::Binary(op @ (BinaryOp::Add | BinaryOp::Mul)) => Some(op),
        _ => None,
    }
}

/// The built-in function that the `type` of an object names.
pub(super) fn type_of(node: Node) -> Read<&'static Builtin> {
    let field = node.require_among("type", &[])?;
    let name = field.game_type()?;
    let types = BUILTINS.iter().copied().filter(|builtin| builtin.game_type.is_some());
    if let Some(builtin) = types.clone().find(|builtin| builtin.name == name) {
        return Ok(builtin);
    }
    let message = if TYPES_OF_1_18_2.contains(&name.as_str()) {
        format!("the type `{name}` is from {FOR_1_18_2}")
    } else if TYPES_OF_26_3.contains(&name.as_str()) {
        format!("the type `{name}` is from {FOR_26_3}")
    } else {
        suggest::unknown("type", &name, types.map(|builtin| builtin.name))
    };
    Err(field.fault(message))
}

impl Node<'_> {
    /// The value of a `type` field without its namespace, which must be the game's.
    pub(super) fn game_type(self) -> Read<String> {
        let id = self.id()?;
        match id.strip_prefix("minecraft:") {
            Some(name) => Ok(name.into()),
            None => {
                Err(self.fault(format!("the type `{id}` belongs to a mod, and only the game's own types are known")))
            }
        }
    }
}

/// For an object that lacks a field: what to say if it is written for a version that is not read.
fn other_version(node: Node, builtin: &Builtin) -> Option<String> {
    let lacks = |key: &str| builtin.parameters.iter().any(|parameter| parameter.key == key) && node.get(key).is_none();
    for (old, new) in KEYS_OF_26_3 {
        if lacks(old) && node.get(new).is_some() {
            return Some(format!("`{new}` in place of `{old}` is {FOR_26_3}"));
        }
    }
    let has_no_fields = builtin == &OLD_BLENDED_NOISE && lacks("xz_factor") && lacks("xz_scale");
    has_no_fields.then(|| format!("`{}` with no fields is {FOR_1_18_2}", builtin.name))
}
