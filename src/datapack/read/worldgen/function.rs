//! Reads a density function's JSON into a syntax tree, by the fields that the table of built-in functions gives.
//!
//! The JSON is walked breadth first and the tree is built from its leaves up, so there is no recursion.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::constant::Constant;
use super::function_type::{is_known_type, operator, other_version, type_of};
use crate::datapack::json::{File, Node, PackFault, PackResult, Value};
use crate::datapack::limits::LARGEST;
use crate::datapack::read::mods::name_of_unknown_type;
use crate::formula::builtins::table::SPLINE;
use crate::formula::builtins::{Definition, FieldType};
use crate::formula::{Builtin, ExprKind, Formula, FormulaBuilder, Span};

/// The heights that are read, which are a few more than the game accepts.
const READ_HEIGHTS: RangeInclusive<i64> = -4064..=4064;
/// The most constants of one function that are offered for editing.
const MAX_CONSTANTS: usize = 200;
/// The field of a `spline` that holds its coordinate and points.
pub(crate) const SPLINE_KEY: &str = "spline";

/// A density function of a pack.
#[derive(Clone, Debug)]
pub struct Function {
    /// The start of each span is the index of a value in the file.
    pub formula: Formula,
    /// The numbers that can be edited: all but the points of splines. The numbers of one call are adjacent.
    pub constants: Vec<Constant>,
    pub file: Arc<File>,
    /// Its index among the JSON values of that file.
    pub(crate) root: usize,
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
struct Queue<'a> {
    values: Vec<Queued<'a>>,
}

#[derive(Clone, Copy)]
struct Queued<'a> {
    node: Node<'a>,
    expected: Expected,
}

impl Function {
    pub fn read(root: Node) -> PackResult<Self> {
        let mut queue = Queue { values: vec![Queued { node: root, expected: Expected::Field(FieldType::Function) }] };
        let mut shapes = Vec::new();
        let mut constants = Vec::new();
        while let Some(&Queued { node, expected }) = queue.values.get(shapes.len()) {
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
        Ok(Self { formula: queue.build(shapes), constants, file: Arc::clone(root.file), root: root.index })
    }

    /// A fault in the expression at `span`.
    pub fn fault(&self, span: &Span, message: impl Into<String>) -> PackFault {
        self.file.root().map_or_else(|fault| fault, |root| root.at(span.start).fault(message))
    }

    /// How deep in its file the expression at `span` lies.
    pub fn depth(&self, span: &Span) -> usize {
        self.file.root().map_or(0, |root| root.at(span.start).depth())
    }
}

impl<'a> Queue<'a> {
    /// What `node` becomes. The values within it are added to the queue.
    fn shape(&mut self, node: Node<'a>, expected: Expected) -> PackResult<Shape> {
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

    fn field(&mut self, node: Node<'a>, field: FieldType) -> PackResult<Shape> {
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
    fn typed(&mut self, node: Node<'a>) -> PackResult<Shape> {
        if let Some(id) = node.get("type").and_then(|field| field.id().ok()).filter(|id| !id.starts_with("minecraft:"))
        {
            let name = if is_known_type(&id) { id } else { name_of_unknown_type(&id) };
            return Ok(Shape::Leaf(ExprKind::Name(name)));
        }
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

    fn list(&mut self, node: Node<'a>, expected: Expected) -> PackResult<Shape> {
        let start = self.values.len();
        self.values.extend(node.items()?.into_iter().map(|node| Queued { node, expected }));
        Ok(Shape::List(start..self.values.len()))
    }

    fn push_arguments(&mut self, node: Node<'a>, builtin: &Builtin) -> PackResult<Range<usize>> {
        let parameters = builtin.parameters.iter();
        let fields: Vec<_> = parameters.map(|parameter| (parameter.key, Expected::Field(parameter.field))).collect();
        self.push_fields(node, &fields)
    }

    fn push_fields(&mut self, node: Node<'a>, fields: &[(&str, Expected)]) -> PackResult<Range<usize>> {
        let keys: Vec<_> = fields.iter().map(|&(key, _)| key).collect();
        let start = self.values.len();
        for &(key, expected) in fields {
            self.values.push(Queued { node: node.require_among(key, &keys)?, expected });
        }
        Ok(start..self.values.len())
    }

    /// The syntax tree, given the shape of each value in the queue.
    fn build(&self, shapes: Vec<Shape>) -> Formula {
        let mut builder = FormulaBuilder::default();
        // For each value, the index of its expression.
        let mut exprs = vec![0; shapes.len()];
        for (position, shape) in shapes.into_iter().enumerate().rev() {
            let index = self.values[position].node.index;
            builder.span = index..index;
            exprs[position] = match shape {
                Shape::Number(value) => builder.number(value),
                Shape::Leaf(kind) => builder.push(kind),
                Shape::List(items) => builder.list(&exprs[items]),
                Shape::Wrapper(inner) => exprs[inner.start],
                Shape::Call(builtin, arguments) => match operator(builtin) {
                    Some(op) => builder.binary(op, exprs[arguments.start], exprs[arguments.start + 1]),
                    None => builder.call(builtin, &exprs[arguments]),
                },
            };
        }
        builder.finish(exprs[0])
    }
}
